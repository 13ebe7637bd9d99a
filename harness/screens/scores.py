"""A score that is opened again, and a card that a finger has chosen."""

from .positions import CALLS, TAKEN, with_a_pot
from .scene import screen


@screen
async def deal_again(scene):
    await scene.sit(with_a_pot(4, *TAKEN))
    await scene.click("Score sheet")
    await scene.visitor.press(scene.page.locator(".paper tbody button").last)
    await scene.see("dialog .sum")


@screen
async def chosen_card(scene):
    await scene.sit(with_a_pot(4, *TAKEN, *CALLS))
    await scene.page.locator(".hand [aria-disabled=false]").last.tap(position={"x": 20, "y": 50})
    await scene.see(".chosen")
