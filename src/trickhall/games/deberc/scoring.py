"""How a Deberc deal goes onto the score sheet, and when that ends the match."""

from ..cards import mask_of
from ..events import DealScored, MatchFinished, Step
from ..state import Outcome, ScoreLine, SeatScore, State, places_by
from . import kernels

_OUTCOMES = {
    kernels.MADE: Outcome.SCORED,
    kernels.BIDE: Outcome.BIDE,
    kernels.HANGING: Outcome.HANGING,
}


def score_void_deal(step: Step) -> None:
    _score_zeros(step, Outcome.VOID)


def score_deberc(step: Step, seat: int) -> None:
    """The seat's side wins the match, and the others place by their totals."""
    _score_zeros(step, Outcome.DEBERC)
    standings = _side_totals(step.state)
    standings[seat % len(standings)] = max(standings) + 1
    _finish(step, standings)


def score_deal(step: Step) -> None:
    state = step.state
    rules, deal, sides = state.rules, state.deal, state.rules.sides
    assert deal.trump is not None
    assert deal.declarer is not None
    declarer, eldest = deal.declarer % sides, (deal.dealer + 1) % sides
    takings = [_takings(state, side, deal.trump) for side in range(sides)]
    points = [taken.points for taken in takings]
    outcome = _OUTCOMES[kernels.deal_outcome(points, declarer)]
    pot = _pot(state)
    house_rules = rules.winner_takes_all, rules.ski_penalty, rules.number("bide_penalty")

    scores = []
    for side, (taken, before) in enumerate(zip(takings, _carried(state), strict=True)):
        change = kernels.deberc_score(
            points, side, declarer, eldest, pot, before.bides, taken.ski, *house_rules
        )
        scores.append(
            taken._replace(
                change=change,
                total=before.total + change,
                bides=before.bides + (outcome is Outcome.BIDE and side == declarer),
                pot_won=kernels.pot_share(points, side, pot),
            )
        )
    _write_line(step, outcome, scores, kernels.next_pot(points, declarer, pot))

    totals = _side_totals(step.state)
    if kernels.deberc_is_over(totals, rules.target):
        _finish(step, totals)


def _takings(state: State, side: int, trump: int) -> SeatScore:
    """What one side made in the deal, before the result is settled."""
    deal, sides = state.deal, state.rules.sides
    tricks = [trick for trick in deal.tricks if trick.winner % sides == side]
    shown = deal.shown_runs
    runs = shown.points if shown and shown.seat % sides == side else 0
    bella = deal.bella is not None and deal.bella % sides == side
    points = kernels.deal_points(
        taken=mask_of(card for trick in tricks for card in trick.cards),
        trump=trump,
        last_trick=deal.tricks[-1].winner % sides == side,
        runs=runs,
        bella=bella,
    )
    return SeatScore(
        0, 0, len(tricks), points=points, runs=runs if tricks else 0, bella=bella, ski=not tricks
    )


def _score_zeros(step: Step, outcome: Outcome) -> None:
    _write_line(step, outcome, _carried(step.state), _pot(step.state))


def _carried(state: State) -> list[SeatScore]:
    """Each side's total and bides as they stand."""
    sides = state.rules.sides
    if not state.sheet:
        return [SeatScore(0, 0)] * sides
    return [SeatScore(0, last.total, bides=last.bides) for last in state.sheet[-1].seats[:sides]]


def _pot(state: State) -> int:
    return state.sheet[-1].pot if state.sheet else 0


def _side_totals(state: State) -> list[int]:
    return list(state.totals[: state.rules.sides])


def _write_line(step: Step, outcome: Outcome, sides: list[SeatScore], pot: int) -> None:
    deal = step.state.deal
    seats = tuple(sides[seat % len(sides)] for seat in range(step.state.rules.seats))
    line = ScoreLine(deal.number, deal.dealer, outcome, seats, deal.trump, deal.declarer, pot)
    step.record(DealScored(line))


def _finish(step: Step, standings: list[int]) -> None:
    places = places_by(standings)
    seats = range(step.state.rules.seats)
    step.record(MatchFinished(tuple(places[seat % len(places)] for seat in seats)))
