"""Careless fingers and a bad network bring no error, raw message, dead end or unintended move."""

import os
from contextlib import suppress

import pytest

from harness.monkey import EYES, Monkey
from harness.screens import NAMES, setting
from harness.screens.scene import Refused

pytestmark = pytest.mark.screens
SEED = os.environ.get("MONKEY_SEED", "1")
SAVED = """Object.entries(localStorage)
  .filter(([key]) => !/login|seats|known-games/.test(key)).sort()"""

SABOTAGE = {
    "errors": "addEventListener('click', () => console.error('a fault'), true)",
    "raw words": "document.querySelector('.bar').append('match_id must be a UUID')",
    "unintended": """addEventListener("touchstart", () => setTimeout(() =>
      document.querySelector(".offers button:enabled")?.click()), true);
      for (const each of document.querySelectorAll("[data-move]")) delete each.dataset.move""",
}


@pytest.fixture(scope="module")
async def scene(browser, theatre):
    # In which a server's English stands out.
    async with setting(browser, theatre, "uk") as scene:
        await scene.page.context.add_init_script(path=EYES)
        yield scene


async def standing(scene):
    """What the next screen counts on, and the monkey may have changed."""
    with suppress(Refused):
        return [
            await scene.page.evaluate(SAVED),
            await scene.me.call("lobby.AccountService/GetAccount"),
            await scene.me.call("lobby.SocialService/GetContacts"),
        ]


@pytest.mark.parametrize("name", NAMES)
async def test_it_bears_the_monkey(scene, name):
    scene.visitor.errors.clear()
    await scene.enter(name)
    before, was_spent, scene.spent = await standing(scene), scene.spent, True
    await Monkey(scene, f"{SEED} {name}").shake()
    scene.spent = was_spent or await standing(scene) != before


@pytest.mark.parametrize("complaint", SABOTAGE)
async def test_the_monkey_notices(scene, complaint):
    scene.visitor.errors.clear()
    await scene.enter("bid")
    scene.spent = True
    await scene.page.evaluate(SABOTAGE[complaint])
    with pytest.raises(AssertionError, match=f"^{complaint}"):
        await Monkey(scene, 0).shake()
