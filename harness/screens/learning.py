"""The guided first match."""

from .pages import DEBERC, home
from .scene import screen


@screen
async def guide_welcome(scene):
    await home(scene)
    await scene.click("Learn by playing, in 3 minutes", DEBERC)
    await scene.see("dialog")


@screen
async def guide(scene):
    await guide_welcome(scene)
    await scene.click("Let's go")
    await scene.see(".hinted")


@screen
async def guide_in_trick_call(scene):
    await home(scene)
    await scene.click("Learn by playing, in 3 minutes", "[data-game=GAME_TRICK_CALL]")
    await scene.see("dialog")
    await scene.click("Let's go")
    await scene.see(".hinted")
