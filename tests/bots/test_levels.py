import random
import subprocess
import sys

import pytest

from tests.bots.support import QUICK_LEVELS, last_to_play_on_a_trick
from tests.rules.support import TABLES, after, deberc, random_play, rearranged, table_id, trick_call
from trickhall.bots import Level, choose, plain_move
from trickhall.bots.appraisal import WEIGHTS, appraise
from trickhall.bots.arena import figures, level_player, play_round
from trickhall.bots.shapes import EXPERTS
from trickhall.rules import Game, Match, MoveKind, Rules, seat_to_move, seat_view

every_table = pytest.mark.parametrize("rules", TABLES, ids=table_id)


def view_of(state):
    return seat_view(state, seat_to_move(state))


def moves_of(state, level):
    return {
        str(choose(view_of(state), level, seed))
        for seed in range(2 if level is Level.MASTER else 20)
    }


@every_table
def test_cards_that_a_seat_cannot_see_never_change_its_move(rules):
    rng = random.Random(1)
    for match in random_play(rules, moves=120):
        view, level = match.view(match.turn), rng.choice(QUICK_LEVELS)
        move = choose(view, level, 7)
        assert move in match.legal
        assert choose(view_of(rearranged(match.state, match.turn, rng)), level, 7) == move


@every_table
def test_every_legal_move_is_valued_and_none_above_the_experts(rules):
    for match in random_play(rules, seed=1, moves=120):
        view = match.view(match.turn)
        best, *others = estimates = appraise(view)
        assert sorted(estimate.move for estimate in estimates) == sorted(view.legal)
        assert best.move == choose(view, Level.EXPERT, 0)
        assert (best.loss, best.error) == (0, 0)
        assert [other.loss for other in others] == sorted(other.loss for other in others)
        for other in others:
            assert other.value == pytest.approx(best.value - other.loss)
            assert other.loss >= 0 < other.error


@every_table
def test_easy_finishes_its_matches_and_is_never_absurd(rules):
    match = Match(rules, b"easy")
    while match.turn is not None:
        view = match.view(match.turn)
        move = choose(view, Level.EASY, 3)
        loss = next(estimate.loss for estimate in appraise(view) if estimate.move == move)
        assert loss <= EXPERTS[rules.game].SLIPS[Level.EASY].worst * EXPERTS[rules.game].scale(
            rules
        )
        if move.kind is MoveKind.CARD and move != choose(view, Level.EXPERT, 3):
            assert move == max(other for other in view.legal if other.value == move.value)
        match.play(move)
    assert match.state.winners


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("other_card", ["7C", "9D", "KS", "AC", "7H"])
def test_a_dealer_with_the_trump_ace_who_may_not_bid_1_does_not_bid_0(level, other_card):
    start = trick_call("8C 8D", "JC JD", "QC 9H", f"AH {other_card}")
    for bids in ("bid 1, bid 0, bid 0", "bid 0, bid 1, bid 0", "bid 0, bid 0, bid 1"):
        assert moves_of(after(start, bids), level) == {"bid 2"}


@pytest.mark.parametrize("level", Level)
def test_plain_trick_call_positions(level):
    assert moves_of(trick_call("AH", "7C", "8C", "9C"), level) == {"bid 1"}
    assert moves_of(trick_call("7C", "AH", "8C", "9C"), level) == {"bid 0"}
    start = trick_call("KS 7C", "8S 8C", "9S 9C", "AS 7S")
    assert moves_of(after(start, "bid 1, bid 0, bid 0, bid 0, KS, 8S, 9S"), level) == {"7S"}


@pytest.mark.parametrize("level", Level)
def test_plain_deberc_positions(level):
    strong, weak = "JH 9H AH 7H AS AC | 8C 9D QS", "7C 8D QD 7S 9S QC | KD TD JS"
    assert moves_of(deberc(weak, strong, upcard="TH"), level) == {"pass"}
    assert moves_of(deberc(strong, weak, upcard="TH"), level) == {"take"}
    assert moves_of(after(deberc(strong, weak, upcard="TH"), "take"), level) == {"swap"}


def test_the_expert_gives_points_to_its_partners_trick_and_not_to_a_rivals():
    rivals = last_to_play_on_a_trick(partner_is_winning=False)
    assert moves_of(rivals, Level.EXPERT) <= {"8C", "8C runs"}
    partners = last_to_play_on_a_trick(partner_is_winning=True)
    assert moves_of(partners, Level.EXPERT) <= {"TC", "TC runs"}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_two_bides_on_the_sheet_make_the_expert_slower_to_declare(seats):
    rules, takes = Rules(Game.DEBERC, seats), {0: 0, 2: 0}
    played = Match(rules, b"sheet")
    while not any(line.declarer is not None for line in played.state.sheet):
        played.play(plain_move(played.view(played.turn)))
    line = played.state.sheet[-1]
    for seed in range(400):
        match = Match(rules, seed.to_bytes(2))
        view = match.view(match.turn)
        for bides in takes:
            scores = tuple(
                score._replace(total=200, bides=bides * ((seat - view.seat) % rules.sides == 0))
                for seat, score in enumerate(line.seats)
            )
            sheet = (line._replace(seats=scores, pot=0),)
            takes[bides] += str(choose(view._replace(sheet=sheet), Level.EXPERT, 0)) == "take"
    assert 0 < takes[2] < takes[0]


@pytest.mark.long
@pytest.mark.parametrize("game", Game)
def test_the_expert_beats_easy(game):
    expert, easy = level_player(Level.EXPERT, 0), level_player(Level.EASY, 0)
    wins, lead = figures([play_round(Rules(game, 2), expert, easy, 0, n) for n in range(80)])
    assert wins.mean > 0.6
    assert lead.mean > 2 * lead.error


def test_a_seat_that_is_not_to_move_gets_no_move():
    with pytest.raises(ValueError, match="seat 1 is not to move"):
        choose(seat_view(trick_call("AH", "7C"), 1), Level.EXPERT, 0)


def test_the_weights_are_under_five_megabytes():
    assert 0 < sum(len(file.read_bytes()) for file in WEIGHTS.iterdir()) < 5_000_000


def test_the_rule_based_move_needs_no_numpy_and_the_levels_no_numba():
    script = """if True:
        import sys
        from trickhall.bots import Level, choose, plain_move
        from trickhall.rules import Match, Rules
        match = Match(Rules("deberc"), b"")
        plain_move(match.view(match.turn))
        assert "numpy" not in sys.modules
        choose(match.view(match.turn), Level.EXPERT, 0)
        assert "numpy" in sys.modules and "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
