"""Makes Playwright look before it presses again, as a person does.

The client takes two quick presses at one place for a double press, and drops the second if another
control has come there. A test means both, so its second waits. `force`, `dblclick`, the mouse and
the touchscreen are left as quick as they are.
"""

from functools import wraps

from playwright.async_api import Locator

# Playwright swallows a press whose control has just been replaced, and presses again at once. The
# client listens ahead of Playwright, and would count the swallowed press as the first of two.
WATCH_PRESSES = """{
  const capture = { capture: true };
  let isSwallowed = false;
  addEventListener("pointerdown", () => (isSwallowed = true), capture);
  document.addEventListener("pointerdown", () => (isSwallowed = false), capture);
  addEventListener("click", (click) => {
    if (!click.detail) return;
    if (isSwallowed) {
      click.preventDefault();
      click.stopImmediatePropagation();
    } else window.lastPress = { x: click.x, y: click.y, at: performance.now() };
  }, capture);
}"""
_LOOK = """async (control) => {
  const { x, y, at } = window.lastPress ?? { at: -Infinity };
  const wait = at + 360 - performance.now();
  if (wait <= 0) return;
  // One that is out of sight may be scrolled to any place.
  const { left, right, top, bottom } = control.getBoundingClientRect();
  const isInSight = right > left && top >= 0 && bottom <= innerHeight;
  const distance = Math.max(left - x, x - right, top - y, y - bottom);
  if (!isInSight || distance < 48) await new Promise((resolve) => setTimeout(resolve, wait));
}"""


def _after_a_look(press):
    @wraps(press)
    async def deliberately(control, **options):
        if not options.get("force"):
            await control.evaluate(_LOOK, timeout=options.get("timeout"))
        await press(control, **options)

    return deliberately


for _name in ("click", "tap", "check", "uncheck"):
    setattr(Locator, _name, _after_a_look(getattr(Locator, _name)))
