"""The full screen at 80x24, driven by keys against a real server."""

import asyncio
import io
from contextlib import asynccontextmanager

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.formatted_text import fragment_list_to_text
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.cells import cell_len

from harness.system import eventually
from harness.tables import start_table, until
from trickhall.cli.play.cards import card_text
from trickhall.cli.play.screen import Screen
from trickhall.cli.play.sitting import Sitting
from trickhall.cli.play.terminal import Quit
from trickhall.rules import Match, Rules

RIGHT, ENTER = "\x1b[C", "\r"


class Player:
    def __init__(self, keys):
        self.screen, self.press, self.sitting = Screen(), keys.send_text, None

    def sees(self):
        rows = fragment_list_to_text(self.screen._picture()).split("\n")
        assert len(rows) == 22 and max(map(cell_len, rows)) <= 80
        return "\n".join(rows)


@asynccontextmanager
async def at_the_screen(stream, name="Zoë"):
    async def names(ids):
        return dict.fromkeys(ids, name)

    async def game():
        async with stream:
            player.sitting = await Sitting.begin(player.screen, stream, names)
            await player.sitting.play()

    output = Vt100_Output(io.StringIO(), lambda: Size(24, 80), enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        player = Player(keys)
        player.running = asyncio.create_task(player.screen.run(game()))
        try:
            await eventually(lambda: player.sitting)
            yield player
        finally:
            player.running.cancel()
            await asyncio.gather(player.running, return_exceptions=True)


@pytest.mark.parametrize("rules", [Rules("deberc", seats, target=0) for seats in (2, 3, 4)])
async def test_a_deal_is_played_with_the_arrow_keys_and_the_hand_is_always_in_sight(system, rules):
    # Cards with no deberc in them, which would end the deal before its first trick.
    dealt = Match(rules, bytes(32), dealer=rules.seats - 1).state.dealt
    table = await start_table(system, rules, 1, deals=[dealt])
    async with at_the_screen(table.stream(0)) as player:
        answered = 0

        def is_asked_or_done():
            position = player.sitting.position
            is_asked = position.legal and position.view.turn.id != answered
            return player.running.done() or (is_asked and "Your turn" in player.sees())

        while await eventually(is_asked_or_done) and not player.running.done():
            position, picture = player.sitting.position, player.sees()
            assert all(f"{card_text(card).plain}│" in picture for card in position.hand)
            answered = position.view.turn.id
            player.press(RIGHT + ENTER)
        player.running.result()
        assert player.sitting.position.view.result.places
        assert await player.sitting.commands.obey("deal")
        assert " in cards" in player.sees()


async def test_an_update_leaves_half_a_typed_move_alone(system):
    table = await start_table(system, Rules("trick_call", 2))
    name = "李[red]\x1b[2J" + "李" * 20
    async with at_the_screen(table.stream(1), name) as player, table.stream(0) as other:
        player.press("bi")
        await eventually(lambda: player.screen._input.text == "bi")
        assert "Waiting for 李[red]�[2J" in player.sees()
        await until(other, lambda view: view.turn.legal)
        await other.act(other.view.turn.legal[0])
        await eventually(lambda: "Your turn" in player.sees())
        assert "You dealt, so may not bid 1: the bids must not add up to 1." in player.sees()

        player.press("d 0" + ENTER)
        await until(other, lambda view: list(view.deal.bids) == [0, 0])

        player.press("\t")
        await eventually(lambda: "Deal   " in player.sees())
        player.press("\x03")
        with pytest.raises(Quit):
            await player.running
