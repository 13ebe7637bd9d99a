import json
import random
from collections import Counter
from functools import reduce

import pytest

from tests.rules.support import TABLES, cards, random_play, rearranged, table_id
from trickhall.games.moves import KEEP, PASS, SWAP, TAKE
from trickhall.rules import (
    Game,
    Move,
    MoveKind,
    Reason,
    Rules,
    card_name,
    cards_in,
    decide,
    evolve,
    new_match,
    seat_view,
)
from trickhall.rules.records import judge_record, record_of
from trickhall.rules.shuffle import drawn_dealer, seed_commitment, shuffled_deal

every_table = pytest.mark.parametrize("rules", TABLES, ids=table_id)
EVERY_MOVE = [
    *(PASS, TAKE, SWAP, KEEP),
    *(Move(kind, value) for kind in (MoveKind.BID, MoveKind.TRUMP) for value in range(-1, 10)),
    *(Move(MoveKind.CARD, c, bool(n & 1), bool(n & 2)) for c in range(-1, 33) for n in range(4)),
]


@every_table
def test_cards_are_conserved(rules):
    for match in random_play(rules):
        deal, dealt, hands = match.state.deal, match.state.dealt, match.state.hands
        given = [*dealt.hands, *(dealt.draws if deal.declarer is not None else ())]
        before = [card for hand in given for card in cards_in(hand)]
        now = [card for hand in hands for card in cards_in(hand)]
        now += [*deal.trick, *(card for trick in deal.tricks for card in trick.cards)]
        if deal.swapper is not None and rules.seats < 4:
            before.append(deal.upcard)
            now.append(deal.trump * 8)
        assert sorted(now) == sorted(set(before))


@every_table
def test_every_listed_move_is_accepted_and_no_other(rules):
    for match in random_play(rules, moves=180):
        state, seat = match.state, match.turn
        accepted = [m for m in EVERY_MOVE if not isinstance(decide(state, seat, m), Reason)]
        assert sorted(accepted) == sorted(match.legal)
        assert decide(state, (seat + 1) % rules.seats, accepted[0]) is Reason.NOT_YOUR_TURN


@every_table
def test_rearranging_unseen_cards_never_changes_a_view(rules):
    rng = random.Random(1)
    for match in random_play(rules, moves=180):
        for seat in range(rules.seats):
            assert seat_view(rearranged(match.state, seat, rng), seat) == match.view(seat)


@every_table
def test_events_and_records_both_rebuild_the_match(rules):
    *_, match = random_play(rules)
    assert reduce(evolve, match.events, new_match(rules, match.events[0].dealer)) == match.state
    judged = judge_record(json.loads(json.dumps(record_of(rules, match.events))))
    assert (judged.state, judged.events) == (match.state, match.events)


def test_the_shuffle_sends_each_card_to_each_seat_equally_often():
    rules, deals = Rules(Game.TRICK_CALL), 2000
    seen = Counter(
        (seat, card)
        for seed in range(deals)
        for seat, hand in enumerate(shuffled_deal(seed.to_bytes(32), rules, 0, 0).hands)
        for card in cards_in(hand)
    )
    expected = deals / 32
    assert len(seen) == 128
    # Chi-squared with 124 degrees of freedom passes 178 once in a thousand.
    assert sum((count - expected) ** 2 / expected for count in seen.values()) < 178


def test_the_shuffle_matches_its_documented_vector():
    seed = bytes(range(32))
    assert (
        seed_commitment(seed) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    )
    assert drawn_dealer(seed, 4) == 1
    dealt = shuffled_deal(seed, Rules(Game.DEBERC, 2), 1, 0)
    assert dealt.hands == (cards("9S 8H QC AC 9D QD"), cards("TD AD TS 8D JD 7S"))
    assert dealt.draws == (cards("KD QS AH"), cards("TC JH JS"))
    assert (card_name(dealt.upcard), card_name(dealt.bottom)) == ("7C", "9H")
