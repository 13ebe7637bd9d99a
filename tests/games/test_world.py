"""Self-play's world, run here as plain Python, is held to the engine."""

import random

import numpy as np
import pytest

from tests.rules.support import TABLES, random_play, table_id
from trickhall.bots.appraisal import FEATURES, SLATES
from trickhall.games import slate as at
from trickhall.games import world as worlds
from trickhall.games.deberc import world as deberc
from trickhall.games.interface import modules_named
from trickhall.games.rows import MOST_ROWS
from trickhall.rules import Phase

WORLDS = modules_named("world")

every_table = pytest.mark.parametrize("rules", TABLES, ids=table_id)


def slate_of(view):
    return SLATES[view.rules.game].slate_of(view)


def dealt_as(world, state):
    """Has the world deal, and then gives it the engine's cards."""
    dealt, game = state.dealt, state.rules.game
    WORLDS[game].deal(world)
    world[worlds.HAND : worlds.HAND + len(dealt.hands)] = dealt.hands
    if dealt.upcard is not None:
        SLATES[game].open_deal(world, dealt.upcard)
        world[deberc.DRAW : deberc.DRAW + len(dealt.draws)] = dealt.draws
        world[deberc.BOTTOM] = at.NONE if dealt.bottom is None else dealt.bottom


@every_table
@pytest.mark.parametrize("seed", range(2))
def test_the_world_and_a_seats_view_give_the_same_slate_moves_and_scores(rules, seed):
    world, moves, made = None, [0] * worlds.MOST_MOVES, []
    for match in random_play(rules, seed):
        view = match.view(match.turn)
        if world is None:
            world = slate_of(view) + [0] * (worlds.SIZE - at.SIZE)
            dealt_as(world, match.state)
            play_in_engine = match.play
            match.play = lambda move, play=play_in_engine: (made.append(move), play(move))
        else:
            WORLDS[rules.game].play(world, at.move_code(made[-1]))
            if world[at.PHASE] == at.OVER:
                assert not WORLDS[rules.game].settle(world)
                dealt_as(world, match.state)
        assert world[: at.SIZE] == slate_of(view)
        assert moves[: WORLDS[rules.game].legal_moves(world, moves)] == list(
            map(at.move_code, view.legal)
        )
    if match.state.deal.phase is Phase.FINISHED:
        WORLDS[rules.game].play(world, at.move_code(made[-1]))
        assert WORLDS[rules.game].settle(world)
        assert world[at.TOTAL : at.TOTAL + rules.sides] == list(match.state.totals[: rules.sides])


@every_table
def test_resampling_reads_no_hidden_card_and_keeps_to_what_is_known(rules):
    for number, match in enumerate(random_play(rules, moves=150)):
        view = match.view(match.turn)
        slate, hands = slate_of(view), match.state.hands
        true, blind = (slate + [0] * (worlds.SIZE - at.SIZE) for _ in range(2))
        true[worlds.HAND : worlds.HAND + rules.seats] = hands
        blind[worlds.HAND + view.seat] = view.hand
        true, blind = np.array(true), np.array(blind)
        for world in (true, blind):
            random.seed(number)
            WORLDS[rules.game].resample(world)
        assert true.tolist() == blind.tolist()
        dealt = true[worlds.HAND : worlds.HAND + rules.seats].tolist()
        assert dealt[view.seat] == view.hand
        assert sum(dealt).bit_count() == sum(hands).bit_count()
        for seat, (hand, real) in enumerate(zip(dealt, hands, strict=True)):
            assert hand.bit_count() == real.bit_count()
            assert not (hand | real) & (slate[at.DENIED + seat] | slate[at.GONE])
            assert hand & slate[at.SHOWN + seat] == real & slate[at.SHOWN + seat]


@every_table
def test_descriptions_fit_the_room_that_compiled_code_gives_them(rules):
    features = FEATURES[rules.game]
    for number, match in enumerate(random_play(rules, moves=150)):
        view = match.view(match.turn)
        slate = slate_of(view)
        slate[at.IN_VARIANT] = number % 2
        row_count = features.ROW_COUNT if number % 2 else features.USUAL_ROW_COUNT
        for move in (None, *view.legal):
            rows = [0] * (1 + MOST_ROWS)
            if move is None:
                features.describe_position(slate, view.hand, rows)
            else:
                features.describe_move(slate, view.hand, at.move_code(move), rows)
            assert rows[0] > 0
            assert all(0 <= row < row_count for row in rows[1:])
