"""What axe-core finds to mend on a page."""

from pathlib import Path

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
AUDIT = """async () => {
  const rules = { "target-size": { enabled: true } };
  const { violations } = await axe.run({ rules, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


async def violations(page):
    # So long that no control is halfway under a bar, where axe would take it for too small.
    await page.set_viewport_size({"width": 390, "height": 2400})
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text())
    return await page.evaluate(AUDIT)
