import random

import pytest

from tests.bots.support import QUICK_LEVELS
from tests.rules.support import HOUSE_TABLES, TABLES, table_id
from trickhall.bots import choose
from trickhall.rules import Game, Match


def matches_for(rules):
    """Over two thousand in all, and most of the kind that is a single deal."""
    if rules in HOUSE_TABLES:
        return 4
    if rules.game is Game.TRICK_CALL:
        return 40
    return 480 if rules.target == 0 else 8


@pytest.mark.parametrize("one_in", [8, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize("rules", TABLES, ids=table_id)
def test_every_quick_level_plays_matches_to_their_end_with_legal_moves(rules, one_in):
    chance = random.Random(f"{table_id(rules)} {one_in}")
    for seed in range(0, matches_for(rules), one_in):
        match = Match(rules, chance.randbytes(8))
        levels = chance.choices(QUICK_LEVELS, k=rules.seats)
        while (seat := match.turn) is not None:
            move = choose(match.view(seat), levels[seat], seed)
            assert move in match.legal
            match.play(move)
        assert match.state.winners
