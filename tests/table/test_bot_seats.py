"""Without the ai service, table makes the moves that it would have made."""

from types import SimpleNamespace

import pytest

from tests.matches.lives import setup_of
from tests.table.match.bench import Bench
from trickhall.api.game.v1 import match_pb2
from trickhall.bots import Level, choose, plain_move
from trickhall.rules import Game, Rules, seat_to_move, seat_view
from trickhall.services.table.bot_seats import BotSeats
from trickhall.services.table.match import referee


@pytest.mark.parametrize(("bot", "level"), [("EASY", Level.EASY), ("MASTER", Level.EXPERT)])
async def test_a_bot_that_ai_does_not_answer_for_still_makes_its_own_moves(bot, level):
    setup = setup_of(Rules(Game.DEBERC, 2, target=0), [], match_pb2.MODE_SOLO)
    setup.settings.bot_pace.FromSeconds(0)
    for seat in setup.seats:
        seat.bot = match_pb2.BotLevel.Value(f"BOT_LEVEL_{bot}")
    state, bots, made = Bench(setup).state, BotSeats(SimpleNamespace(connected=False)), []

    while not state.ending:
        if (seat := seat_to_move(state.game)) is None:
            decision = referee.close_secret_turn(state)
        else:
            move, actor = await bots.choose(state, seat, None)
            made.append((seat_view(state.game, seat), move))
            decision = referee.make_move(state, seat, move, actor)
        state = referee.enact(state, decision, 0)

    assert all(move == choose(view, level, seed=0) for view, move in made)
    assert any(move != plain_move(view) for view, move in made)
