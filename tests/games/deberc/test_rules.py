import pytest

from tests.rules.support import after, cards, deberc, legal
from trickhall.games.cards import HEARTS, SPADES
from trickhall.games.state import RunCall
from trickhall.rules import Outcome, Phase, Reason, kernels, parse_card, seat_view

TWO = ("7C 8C 9C AS KH QH | AD TD 8D", "7H 9H 8H TC JC QC | 7D KD AC")
FOUR = (
    "7H 7C 9C JC KC 8D | TD QD",
    "8C TC QC AC 7D 9D | JD KD",
    "7S 9S JS KS AD 8H | TH QH",
    "8S TS QS AS 9H JH | KH AH",
)
START = deberc(*TWO, upcard="AH")
PLAYING = after(START, "take, keep")


def changes(points, *, pot=0, bides=0, eldest=0, skis=()):
    """Each side's score when side 0 declared."""
    sides = range(len(points))
    return [kernels.deberc_score(points, s, 0, eldest, pot, bides, s in skis) for s in sides]


def test_the_first_round_is_for_the_upcards_suit_alone():
    assert after(START, "trump S") is Reason.WRONG_PHASE


def test_the_second_round_is_for_the_other_suits():
    assert legal(after(START, "pass, pass")) == {"pass", "trump C", "trump D", "trump S"}
    assert after(START, "pass, pass, trump H") is Reason.SUIT_REFUSED


def test_a_deal_that_all_pass_twice_is_void():
    state = after(START, "pass, pass, pass, pass")
    assert (state.sheet[0].outcome, state.totals, state.next_dealer) == (Outcome.VOID, (0, 0), 0)


def test_after_two_void_deals_the_dealer_must_choose():
    void = after(START, "pass, pass, pass, pass").sheet
    assert "pass" in legal(after(deberc(*TWO, upcard="AH", sheet=void), "pass, pass, pass"))
    third = deberc(*TWO, upcard="AH", sheet=void * 2)
    assert after(third, "pass, pass, pass, pass") is Reason.DEALER_MUST_CHOOSE


def test_a_forced_dealer_may_never_pass_the_second_time():
    start = deberc(*TWO, upcard="AH", forced_dealer=True)
    assert after(start, "pass, pass, pass, pass") is Reason.DEALER_MUST_CHOOSE


def test_the_seven_is_swapped_for_the_upcard():
    assert after(START, "take, swap").hands[1] & cards("7H AH") == cards("AH")


def test_with_four_seats_the_swap_is_with_the_dealer():
    hands = after(deberc(*FOUR, upcard="AH"), "take, swap").hands
    assert [hand & cards("7H AH") for hand in hands] == [cards("AH"), 0, 0, cards("7H")]


def test_a_seat_that_holds_the_upcard_has_no_swap():
    start = deberc(
        FOUR[0].replace("7H", "KH"), *FOUR[1:3], FOUR[3].replace("KH", "7H"), upcard="AH"
    )
    assert after(start, "take").deal.phase is Phase.PLAY


def test_a_kept_seven_looks_the_same_as_one_that_nobody_held():
    unheld = deberc(TWO[0], TWO[1].replace("7H", "7S"), upcard="AH")
    assert seat_view(after(unheld, "take"), 0) == seat_view(PLAYING, 0)


def test_seven_trumps_in_a_row_win_the_match_at_once():
    start = deberc("7C 8C 9C AS KS QS | AD TD 8D", "7H 9H 8H TH JH QH | 7D KH AC", upcard="7S")
    state = after(start, "pass, pass, trump H")
    assert (state.winners, state.totals) == ([1], (0, 0))


@pytest.mark.parametrize(
    ("hand", "points"),
    [("7C 8C 9C", 20), ("7C 8C 9C TC JC QC", 50), ("KC AC 7D", 0), ("7C 8C 9C JC QC KC AC", 70)],
)
def test_a_run_is_taken_at_full_length_within_one_suit(hand, points):
    assert kernels.run_points(cards(hand)) == points


def test_runs_rank_by_kind_then_top_card_then_trump_and_never_length():
    def strength(run):
        return kernels.run_strength(cards(run), SPADES)

    assert (
        strength("7C 8C 9C TC") > strength("QS KS AS") > strength("QC KC AC") > strength("JS QS KS")
    )
    assert strength("7C 8C 9C TC JC") == strength("8D 9D TD JD")


def test_the_table_hears_the_kind_and_top_rank_of_a_call():
    assert after(PLAYING, "7C runs").deal.run_calls == (RunCall(0, 20, 2),)


def test_the_best_caller_alone_shows_all_its_runs():
    shown = after(PLAYING, "7C runs, TC runs").deal.shown_runs
    assert shown == (1, (cards("TC JC QC"), cards("7H 8H 9H")), 40)


def test_runs_are_called_in_the_first_trick_only():
    assert after(PLAYING, "AD, 7D, 7C runs") is Reason.NO_RUNS_TO_CALL


def test_runs_need_a_trick_and_bella_does_not():
    assert kernels.deal_points(0, HEARTS, False, 50, True) == 20
    assert kernels.deal_points(cards("7C 8C"), HEARTS, False, 50, False) == 50


def test_bella_is_called_with_the_first_of_the_pair():
    assert after(PLAYING, "QH bella").deal.bella == 0
    assert after(PLAYING, "QH, 9H, 7D, AD, KH bella") is Reason.NO_BELLA_TO_CALL


def test_a_seat_follows_suit_and_otherwise_trumps():
    assert after(PLAYING, "AD, 7H") is Reason.MUST_FOLLOW_SUIT
    assert after(PLAYING, "AS, 7D") is Reason.MUST_TRUMP


def test_a_led_trump_must_be_beaten():
    assert after(PLAYING, "KH, 8H") is Reason.MUST_OVERTRUMP


@pytest.mark.parametrize(("always", "allowed"), [(False, "7H JH"), (True, "JH")])
def test_always_overtrump_extends_that_to_plain_leads(always, allowed):
    hand, trick = cards("7H JH 8C"), cards("AS 9H")
    assert kernels.deberc_legal_cards(hand, trick, SPADES, HEARTS, always) == cards(allowed)


def test_the_jack_and_nine_top_the_trumps_and_a_ten_beats_a_king():
    assert kernels.deberc_winning_card(cards("AS AH 9H"), SPADES, HEARTS) == parse_card("9H")
    assert kernels.deberc_winning_card(cards("KS TS JS AC"), SPADES, HEARTS) == parse_card("TS")


def test_the_deck_and_the_last_trick_are_worth_162():
    assert kernels.deal_points(2**32 - 1, HEARTS, True, 0, False) == 162


def test_a_declarer_with_the_most_lets_each_side_keep_its_points():
    assert changes([70, 50, 42]) == [70, 50, 42]


def test_a_bide_gives_the_declarers_points_to_the_best_other_side():
    assert changes([50, 70, 42]) == [0, 120, 42]


def test_tied_sides_split_a_bide_with_odd_points_from_eldest():
    assert changes([41, 60, 60], eldest=2) == [0, 80, 81]


def test_the_third_bide_and_each_later_one_costs_100():
    assert [changes([50, 70], bides=before)[0] for before in range(4)] == [0, 0, -100, -100]


def test_a_hanging_bide_puts_the_declarers_points_in_the_pot():
    assert changes([81, 81], bides=2, pot=30) == [0, 81]
    assert kernels.next_pot([81, 81], 0, 30) == 111


def test_the_pot_goes_to_the_side_with_the_most_deal_points():
    assert changes([62, 100], pot=81) == [0, 243]
    assert kernels.next_pot([62, 100], 0, 81) == 0


def test_a_side_with_no_trick_loses_50_on_top():
    assert changes([0, 162], bides=2, skis=[0]) == [-150, 162]


@pytest.mark.parametrize(
    ("totals", "target", "over"),
    [([501, 9], 501, True), ([500, 9], 501, False), ([600, 600], 501, False), ([8, 8], 0, True)],
)
def test_the_match_ends_when_one_side_leads_at_the_target(totals, target, over):
    assert kernels.deberc_is_over(totals, target) is over
