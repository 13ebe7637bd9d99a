"""The client in a second engine."""

import pytest

from harness.boxes import MEASURE, SHAPES
from harness.browser import OFFERS, QUICK, TURN_OR_END
from harness.firefox import firefox
from harness.positions import stage
from harness.screens.positions import CALLS, EIGHT_CARDS, TAKEN, with_a_pot

ONE_DEAL = QUICK | {"rules": {"GAME_DEBERC": {"seats": 3, "target": "TARGET_SINGLE_DEAL"}}}
SAVE = """(saved) => Object.entries(saved).forEach(([name, value]) =>
  localStorage.setItem(`trickhall.${name}`, JSON.stringify(value)))"""
ARCHIVED = """async () => {
  const { call } = await import("/js/api/calls.js");
  const matchId = location.hash.split("/")[2];
  return (await call("replay.ReplayService/GetMatch", { matchId })).match.totals;
}"""
SHOWN = """() => [...document.querySelectorAll(".seat .total")]
  .map((total) => Number(total.textContent.replace("−", "-")))"""
IS_THERE = "(selector) => Boolean(document.querySelector(selector))"


@pytest.mark.long
async def test_a_match_is_played_and_replayed_and_the_table_fits(site, tmp_path):
    async with firefox(tmp_path) as tab:
        await tab.open(site.url)
        await tab.evaluate(SAVE, ONE_DEAL)
        await tab.reload()
        await tab.click("[data-game=GAME_DEBERC] .primary.big")
        await tab.wait_for(TURN_OR_END, OFFERS)
        await tab.reload()
        while await tab.wait_for(TURN_OR_END, OFFERS) == "turn":
            await tab.click(OFFERS)
            # Or the next click at that place would be the second of a double one.
            await tab.click(".bar h1")
        totals = await tab.evaluate(ARCHIVED)
        assert any(totals) and await tab.evaluate(SHOWN) == totals

        await tab.click(".results [href*=replay]")
        for _ in range(8):
            await tab.click("[aria-label='Next deal']")
        assert await tab.evaluate(SHOWN) == totals

        me = await tab.evaluate("() => JSON.parse(localStorage['trickhall.login']).playerId")
        for record in (EIGHT_CARDS, with_a_pot(4, *TAKEN, *CALLS)):
            await tab.open(f"{site.url}/#/match/{await stage(site, record, [me])}")
            await tab.reload()
            await tab.wait_for(IS_THERE, OFFERS)
            for shape in ("small", "small-sideways", "desktop"):
                await tab.resize(*SHAPES[shape][:2])
                assert await tab.evaluate(MEASURE) == [], shape
        assert tab.errors == []
