"""The shapes of window that the client must fit, and what does not fit in one."""

from contextlib import aclosing
from pathlib import Path

MEASURE = Path(__file__).with_suffix(".js").read_text()
USUAL_TEXT = 16
# Width, height, and the size of text in percent.
SHAPES = {
    "small": (320, 568, 100),
    "android": (360, 640, 100),
    "phone": (390, 780, 100),
    "small-sideways": (568, 320, 100),
    "sideways": (844, 340, 100),
    "tablet": (768, 1024, 100),
    "desktop": (1280, 800, 100),
    "small-200": (320, 568, 200),
    "sideways-200": (844, 340, 200),
    "desktop-200": (1280, 800, 200),
}
WORST_SHAPES = ("small-sideways", "small-200", "small")


async def in_each_shape(page, names=SHAPES):
    """Gives the page each shape in turn. Text is enlarged by the browser's own setting."""
    tools = await page.context.new_cdp_session(page)

    async def enlarge(percent):
        sizes = {"standard": USUAL_TEXT * percent // 100}
        await tools.send("Page.setFontSizes", {"fontSizes": sizes})

    try:
        for name in names:
            width, height, percent = SHAPES[name]
            await enlarge(percent)
            await page.set_viewport_size({"width": width, "height": height})
            yield name
    finally:
        await enlarge(100)
        await tools.detach()


async def misfits(page, names=SHAPES):
    async with aclosing(in_each_shape(page, names)) as shapes:
        found = {name: await page.evaluate(MEASURE) async for name in shapes}
    return [f"{name}: {fault}" for name, faults in found.items() for fault in faults]
