import pytest

from tests.rules.support import after, cards, legal, trick_call
from trickhall.games.state import places_by
from trickhall.rules import Game, Match, Move, MoveKind, Reason, Rules, decide, kernels, parse_card

BIDDING = trick_call("AS 9C", "KS 9H", "TD AC")
PLAYING = after(BIDDING, "bid 1, bid 0, bid 2")


def test_the_deck_is_the_highest_eight_cards_a_seat():
    clubs = [kernels.trick_call_deck(seats) & 0xFF for seats in (2, 3, 4)]
    assert clubs == [cards("JC QC KC AC"), cards("9C TC JC QC KC AC"), 0xFF]


def test_a_match_is_eight_growing_deals_and_the_deal_passes_on():
    match = Match(Rules(Game.TRICK_CALL, 3), b"seed", dealer=1)
    while match.turn is not None:
        match.play(match.legal[0])
    sheet = match.state.sheet
    assert [sum(seat.tricks for seat in line.seats) for line in sheet] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert [line.dealer for line in sheet] == [1, 2, 0, 1, 2, 0, 1, 2]


def test_only_eldest_may_speak_first():
    assert decide(BIDDING, 1, Move(MoveKind.BID, 0)) is Reason.NOT_YOUR_TURN


@pytest.mark.parametrize("bid", [-1, 3])
def test_a_bid_runs_from_zero_to_the_hand_size(bid):
    assert after(BIDDING, f"bid {bid}") is Reason.BID_OUT_OF_RANGE


def test_the_dealer_may_not_make_the_bids_add_up():
    assert after(BIDDING, "bid 1, bid 0, bid 1") is Reason.BID_FORBIDDEN


def test_a_seat_must_follow_suit():
    assert after(PLAYING, "AS, 9H") is Reason.MUST_FOLLOW_SUIT


def test_nobody_has_to_trump():
    assert legal(after(PLAYING, "9C")) == {"KS", "9H"}


def test_a_heart_wins_the_trick_and_may_be_led():
    assert after(PLAYING, "9C, 9H, AC").deal.turn == 1
    assert legal(after(trick_call("AH AS", "JC JD"), "bid 0, bid 0")) == {"AH", "AS"}


def test_an_exact_bid_scores_one_more_and_a_wrong_one_minus_two_a_trick():
    assert after(PLAYING, "AS, KS, TD, 9C, 9H, AC").totals == (2, -2, -4)


def test_equal_totals_share_the_place():
    assert places_by([5, 9, 9, 1]) == (3, 1, 1, 4)


@pytest.mark.parametrize("move", ["pass", "AS runs", "bid 0"])
def test_a_move_of_another_phase_or_game_is_refused(move):
    assert after(PLAYING, move) is Reason.WRONG_PHASE


def test_a_kind_given_as_a_bare_number_is_judged_like_any_other():
    assert decide(PLAYING, 0, Move(7, parse_card("KS"))) is Reason.CARD_NOT_HELD
