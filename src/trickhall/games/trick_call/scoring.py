"""How a Trick Call deal goes onto the score sheet, and when that ends the match."""

from ..events import DealScored, MatchFinished, Step
from ..state import Outcome, ScoreLine, SeatScore, State, places_by
from .dealing import deal_count
from .kernels import trick_call_score
from .state import bid_of


def score_deal(step: Step) -> None:
    step.record(DealScored(_score_line(step.state)))
    if len(step.state.sheet) == deal_count(step.state.rules):
        step.record(MatchFinished(places_by(list(step.state.totals))))


def _score_line(state: State) -> ScoreLine:
    deal, seats = state.deal, state.rules.seats
    scores = []
    for seat, (total, tricks) in enumerate(zip(state.totals, deal.tricks_won(seats), strict=True)):
        bid = bid_of(deal, seat, seats)
        assert bid is not None
        change = trick_call_score(bid, tricks, state.rules.scoring == "classic")
        scores.append(SeatScore(change, total + change, tricks, bid))
    return ScoreLine(deal.number, deal.dealer, Outcome.SCORED, tuple(scores), deal.trump)
