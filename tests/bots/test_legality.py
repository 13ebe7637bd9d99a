import random

import pytest

from tests.rules.support import HOUSE_TABLES, TABLES, table_id
from trickhall.bots import Level, choose
from trickhall.rules import Game, Match


def matches_for(rules):
    """Over two thousand in all, and most of the kind that is a single deal."""
    if rules in HOUSE_TABLES:
        return 4
    if rules.game is Game.TRICK_CALL:
        return 40
    return 480 if rules.target == 0 else 8


@pytest.mark.parametrize("rules", TABLES, ids=table_id)
def test_every_level_plays_matches_to_their_end_with_legal_moves(rules):
    chance = random.Random(table_id(rules))
    for seed in range(matches_for(rules)):
        match = Match(rules, chance.randbytes(8))
        levels = chance.choices(list(Level), k=rules.seats)
        while (seat := match.turn) is not None:
            move = choose(match.view(seat), levels[seat], seed)
            assert move in match.legal
            match.play(move)
        assert match.state.winners
