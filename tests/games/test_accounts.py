"""Accounts and duties, checked against the tricks and the refusals that they explain."""

import random
from collections import Counter
from functools import cache

import pytest

from tests.rules.support import TABLES, after, deberc, random_play, table_id
from trickhall.api.game.v1 import game_pb2
from trickhall.cli.accounts import account_told, remark_told
from trickhall.games.accounts import PartKind, Remark, RemarkKind
from trickhall.games.deberc.accounts import lost_runs
from trickhall.games.events import DealStarted
from trickhall.games.moves import PASS, Duty
from trickhall.rules import (
    Game,
    Match,
    Move,
    MoveKind,
    Outcome,
    Reason,
    Rules,
    ScoreLine,
    SeatScore,
    cards_in,
    decide,
    evolve,
    kernels,
    legal_moves,
    mask_of,
    new_match,
    seat_to_move,
)
from trickhall.rules.engine import account_of, duties
from trickhall.services.web.files import FOLDER
from trickhall.wire.accounts import decode_account, encode_explained_line

every_table = pytest.mark.parametrize("rules", TABLES, ids=table_id)


@cache
def scored_states(rules):
    """The state after each deal of a few random matches, in which passing is common."""
    found = []
    for seed in range(4):
        chance, match = random.Random(seed), Match(rules, f"{rules}{seed}".encode(), dealer=0)
        while match.turn is not None and len(match.state.sheet) < 14:
            passes = PASS in match.legal and chance.random() < 0.6
            match.play(PASS if passes else chance.choice(match.legal))
        state = new_match(rules, 0)
        for event in match.events:
            if isinstance(event, DealStarted) and state.sheet:
                found.append(state)
            state = evolve(state, event)
        found += [state] * bool(state.places)
    return found


@every_table
def test_the_parts_add_up_to_the_change_of_total(rules):
    for state in scored_states(rules):
        line, account = state.sheet[-1], account_of(state)
        totals = [each.total for each in state.sheet[-2].seats] if line.number else [0] * 4
        for score, parts, before in zip(line.seats, account.parts, totals, strict=False):
            assert before + sum(part.points for part in parts) == score.total
            assert [part.kind for part in parts] == sorted({part.kind for part in parts})
        assert len(account.parts) == rules.seats
        assert decode_account(encode_explained_line(line, account)) == account
        assert list(account_told(rules, line, account, "ABCD"))


@every_table
def test_each_part_is_what_the_rules_say(rules):
    for state in scored_states(rules):
        sides = [Counter(dict(parts)) for parts in account_of(state).parts[: rules.sides]]
        if rules.game is Game.TRICK_CALL:
            check_bids(rules, state.sheet[-1], sides)
        elif state.deal.tricks:
            check_points(state, sides)


def check_bids(rules, line, sides):
    bonus, cost = (10, 0) if rules.scoring == "classic" else (1, -2)
    for score, parts in zip(line.seats, sides, strict=True):
        over = score.tricks - score.bid
        miss = PartKind.OVERTRICKS if over > 0 else PartKind.UNDERTRICKS
        exact = {PartKind.TRICKS: score.bid, PartKind.EXACT_BID: bonus}
        assert parts == Counter({miss: cost * abs(over)} if over else exact)
        assert (miss in parts) == bool(over)


def check_points(state, sides):
    rules, deal, line = state.rules, state.deal, state.sheet[-1]
    for side, parts in enumerate(sides):
        tricks = [trick for trick in deal.tricks if trick.winner % rules.sides == side]
        taken = mask_of(card for trick in tricks for card in trick.cards)
        shows = tricks and deal.shown_runs and deal.shown_runs.seat % rules.sides == side
        bides = line.seats[side].bides
        costs = {"from_third": bides > 2, "every_third": bides % 3 == 0, "none": False}
        has_bide = line.outcome is Outcome.BIDE and deal.declarer % rules.sides == side
        assert parts[PartKind.CARDS] == kernels.card_points(taken, deal.trump)
        assert parts[PartKind.LAST_TRICK] == 10 * (deal.tricks[-1] in tricks)
        assert parts[PartKind.RUNS] == (deal.shown_runs.points if shows else 0)
        assert parts[PartKind.BELLA] == 20 * (deal.bella in range(side, 4, rules.sides))
        assert parts[PartKind.SKI] == -rules.ski_penalty * (not tricks)
        assert parts[PartKind.BIDE_PENALTY] == -100 * (has_bide and costs[rules.bide_penalty])

    def moved(*kinds):
        return sum(parts[kind] for parts in sides for kind in kinds)

    pot = state.sheet[-2].pot if line.number else 0
    assert moved(PartKind.HANDED_OVER, PartKind.TAKEN_OVER) == 0
    assert line.pot == pot - moved(PartKind.INTO_POT, PartKind.POT_WON)


def test_the_random_matches_have_every_part_and_the_common_surprises():
    accounts = [account_of(state) for rules in TABLES for state in scored_states(rules)]
    parts = {part.kind for each in accounts for parts in each.parts for part in parts}
    remarks = {remark.kind.name for each in accounts for remark in each.remarks}
    assert parts == set(PartKind)
    assert remarks >= {"VOID", "SECOND_VOID", "BIDE", "BIDE_PENALTY", "HANGING_BIDE", "POT_WON"}
    assert remarks >= {"SKI", "TAKES_ALL", "RUNS_WITHOUT_TRICK"}


@pytest.mark.parametrize(
    ("first", "second", "loser", "kind"),
    [
        ("QC KC AC 7S | 9S JS", "7D 8D 9D TD | 8S TS", 0, RemarkKind.RUN_LOST_ON_KIND),
        ("QC KC AC 7S | 9S JS", "7D 8D 9D AD | 8S TS", 1, RemarkKind.RUN_LOST_ON_RANK),
        ("QC KC AC 7S | 9S JS", "QH KH AH 7D | 8S TS", 0, RemarkKind.RUN_LOST_TO_TRUMP),
        ("QC KC AC 7S | 9S JS", "QD KD AD 7D | 8S TS", 1, RemarkKind.RUN_LOST_ON_TURN),
    ],
)
def test_a_lost_run_is_told_why(first, second, loser, kind):
    state = after(deberc(first, second, upcard="8H"), "take, 7S runs, 8S runs")
    assert list(lost_runs(state.deal)) == [Remark(kind, (loser,))]


def earlier(*totals, pot=0):
    return (ScoreLine(0, 0, Outcome.SCORED, tuple(SeatScore(0, each) for each in totals), pot=pot),)


def remarks_after(state, moves):
    return [(each.kind.name, each.points) for each in account_of(after(state, moves)).remarks]


def test_ties_are_explained():
    # Each takes one trick, worth 21.
    hands, moves = ("AS 7C |", "TS AC |"), "take, AS, TS, 7C, AC"
    hanging = ("HANGING_BIDE", 21)
    state = deberc(*hands, upcard="8H", sheet=earlier(501, 480, pot=40))
    assert remarks_after(state, moves) == [hanging, ("POT_STAYS", 40), ("LEAD_SHARED", 501)]
    assert remarks_after(deberc(*hands, upcard="8H", target=0), moves) == [
        hanging,
        ("POT_LOST", 21),
    ]


def test_a_bide_that_two_rivals_share_is_explained():
    state = deberc("KS 7C 7D |", "7S AC 8D |", "8S TC AD |", upcard="8H")
    told = remarks_after(state, "take, KS, 7S, 8S, 7C, AC, TC, 8D, AD, 7D")
    assert told == [("BIDE", 4), ("BIDE_SHARED", 0)]


def test_the_terminal_tells_a_sum_and_its_surprises():
    state = after(deberc("KS 7C |", "AS AC |", upcard="8H"), "take, KS, AS, AC, 7C")
    assert list(account_told(state.rules, state.sheet[-1], account_of(state), ["You", "Zoë"])) == [
        "You: 0 in cards - 50 ski = -50, total -50.",
        "Zoë: 26 in cards + 10 last trick = +36, total 36.",
        "A bide: You chose trump and made 0 against 36, and so kept nothing.",
        "A ski: You took no trick.",
    ]


@pytest.mark.parametrize(
    ("kinds", "prefix", "words"),
    [(PartKind, "PART_KIND_", "summary"), (RemarkKind, "", "remarks"), (Duty, "DUTY_", "prompt")],
)
def test_every_kind_is_in_the_api_and_has_words_in_the_browser(kinds, prefix, words):
    unspecified, *known = getattr(game_pb2, kinds.__name__).items()
    start = unspecified[0].removesuffix("UNSPECIFIED")
    assert known == [(start + kind.name, kind.value) for kind in kinds]
    script = (FOLDER / f"js/table/{words}.js").read_text()
    assert [kind for kind in kinds if f"  {prefix}{kind.name}: " not in script] == []


def test_every_remark_has_words_in_the_terminal():
    assert len({remark_told(Remark(kind, (0,)), ["You"]) for kind in RemarkKind}) == len(RemarkKind)


def test_a_deberc_names_its_side():
    state = after(deberc("7C | 8C", "8S 9S TS JS QS KS | AS", upcard="7S"), "take")
    assert account_of(state).remarks == (Remark(RemarkKind.DEBERC, (1,)),)


DUTIES = {
    Reason.MUST_FOLLOW_SUIT: Duty.FOLLOW_SUIT,
    Reason.MUST_TRUMP: Duty.TRUMP,
    Reason.MUST_OVERTRUMP: Duty.OVERTRUMP,
    Reason.BID_FORBIDDEN: Duty.AVOID_BID,
    Reason.DEALER_MUST_CHOOSE: Duty.CHOOSE_AS_FORCED_DEALER,
}


@every_table
def test_the_duties_are_the_reasons_for_which_moves_would_be_refused(rules):
    for match in random_play(rules, moves=150):
        state, seat = match.state, match.turn
        cards = [Move(MoveKind.CARD, card) for card in cards_in(state.hands[seat])]
        tried = {PASS, *cards, *(Move(MoveKind.BID, bid) for bid in range(9))} - {*match.legal}
        refused = {DUTIES.get(decide(state, seat, move)) for move in tried} - {None}
        assert duties(state, seat) == tuple(sorted(refused))


def test_after_two_void_deals_the_dealer_is_told_why_there_is_no_pass():
    match = Match(Rules(Game.DEBERC, 2), bytes(32))
    for _ in range(11):
        match.play(PASS)
    seat = seat_to_move(match.state)
    assert PASS not in legal_moves(match.state, seat)
    assert duties(match.state, seat) == (Duty.CHOOSE_AFTER_VOID_DEALS,)
