"""The harness presses as a person does, which every other browser test relies on."""

from playwright.async_api import expect

# One redraw comes as the pointer arrives, and one before Playwright tries again.
REDRAWN_TWICE = """async () => {
  const { button } = await import("./js/ui/controls.js");
  const { h, redraw } = await import("./js/ui/dom.js");
  const [main, row] = [document.querySelector("main"), h("div")];
  const draw = () => redraw(row, button("Press", () => main.append("Pressed")));
  draw();
  main.replaceChildren(row);
  addEventListener("pointermove", draw, { once: true });
  window.afterNextPress = draw;
}"""
# Added before Playwright's own listener, so it also hears what that swallows.
HEAR_PRESSES = """addEventListener("pointerup", () => {
  setTimeout(window.afterNextPress);
  window.afterNextPress = () => {};
}, { capture: true });"""


async def test_a_control_that_is_redrawn_under_the_pointer_is_pressed_once(visit):
    me = await visit("rules")
    await me.page.add_init_script(HEAR_PRESSES)
    await me.page.reload()
    await me.open("rules")
    await me.page.evaluate(REDRAWN_TWICE)
    await me.button("Press").click()
    await expect(me.page.locator("main")).to_have_text("PressPressed")
