import random

import pytest

from tests.rules.support import TABLES, random_play, table_id
from trickhall.bots.disguise import disguised_record
from trickhall.rules import seat_view
from trickhall.rules.records import judge_record


@pytest.mark.parametrize("rules", TABLES, ids=table_id)
def test_the_record_gives_the_seat_its_true_view_and_other_hands(rules):
    changed = positions = 0
    for seed in range(2):
        for match in random_play(rules, seed, moves=60):
            judged = judge_record(disguised_record(match, random.Random(positions)))
            assert (judged.bad_move, judged.turn) == (None, match.turn)
            assert seat_view(judged.state, match.turn) == match.view(match.turn)
            changed += judged.state.hands != match.state.hands
            positions += 1
    assert changed > positions / 2
