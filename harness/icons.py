"""Draws the home screen's icons from icon.svg: `python -m harness.icons`."""

import asyncio
from urllib.parse import quote

from harness.browser import chromium
from trickhall.services.web.files import FOLDER

GREEN = "#13865c"
# The size, and for an icon that the system cuts to its own shape, how much of it the picture takes.
ICONS = {
    "icon-192": (192, None),
    "icon-512": (512, None),
    "icon-maskable": (512, 0.84),
    "apple-touch-icon": (180, 1),
}


async def main():
    picture = f"url('data:image/svg+xml,{quote((FOLDER / 'icon.svg').read_text())}')"
    async with chromium() as browser:
        for name, (size, share) in ICONS.items():
            page = await browser.new_page(viewport={"width": size, "height": size})
            fill = f"center / {share or 1:.0%} no-repeat {GREEN if share else ''}"
            await page.set_content(f'<html style="height: 100%; background: {picture} {fill}">')
            await page.screenshot(path=FOLDER / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    asyncio.run(main())
