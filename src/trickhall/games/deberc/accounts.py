"""What a Deberc deal's score was made of, and what about it needs a word."""

from collections.abc import Iterator

from ..accounts import Account, Part, PartKind, Remark, RemarkKind
from ..cards import rank_of, suit_of
from ..catalog import Rules
from ..state import Deal, Outcome, ScoreLine, State
from . import kernels
from .state import follows_two_voids, trump_of


def account(state: State) -> Account:
    rules, line = state.rules, state.sheet[-1]
    if line.outcome is Outcome.VOID:
        forced = [Remark(RemarkKind.SECOND_VOID)] if follows_two_voids(state.sheet) else []
        return Account(((),) * rules.seats, (Remark(RemarkKind.VOID), *forced))
    if line.outcome is Outcome.DEBERC:
        return Account(((),) * rules.seats, (Remark(RemarkKind.DEBERC, tuple(state.winners)),))
    sides = tuple(tuple(_parts(state, side)) for side in range(rules.sides))
    remarks = (*_on_result(rules, line), *_on_calls(state), *_on_pot_and_lead(state))
    return Account(sides * (rules.seats // rules.sides), remarks)


def bide_cost(rules: Rules, line: ScoreLine) -> int:
    """The penalty for a deal's bide, if it had one: all that the declarer lost, but for a ski."""
    if line.outcome is not Outcome.BIDE or line.declarer is None:
        return 0
    score = line.seats[line.declarer]
    return -score.change - rules.ski_penalty * score.ski


def lost_runs(deal: Deal) -> Iterator[Remark]:
    """Why each other call lost to the runs that were shown. It tells no more than those do."""
    if (shown := deal.shown_runs) is None:
        return
    best = kernels.best_run(sum(shown.runs), trump_of(deal))
    top = kernels.run_top(best)
    for call in deal.run_calls:
        if call.seat == shown.seat:
            continue
        if call.value != kernels.run_value(best):
            kind = RemarkKind.RUN_LOST_ON_KIND
        elif call.top_rank != rank_of(top):
            kind = RemarkKind.RUN_LOST_ON_RANK
        elif suit_of(top) == deal.trump:
            kind = RemarkKind.RUN_LOST_TO_TRUMP
        else:
            kind = RemarkKind.RUN_LOST_ON_TURN
        yield Remark(kind, (call.seat,))


def _parts(state: State, side: int) -> Iterator[Part]:
    rules, line = state.rules, state.sheet[-1]
    score, declared = line.seats[side], line.declarer in _seats(rules, side)
    last_trick = any(trick.winner % rules.sides == side for trick in state.deal.tricks[-1:])
    extras = {
        PartKind.LAST_TRICK: kernels.LAST_TRICK * last_trick,
        PartKind.RUNS: score.runs,
        PartKind.BELLA: kernels.BELLA * score.bella,
    }
    penalty, ski = bide_cost(rules, line) * declared, rules.ski_penalty * score.ski
    moved = score.change + penalty + ski - score.pot_won - score.points
    given_up = PartKind.INTO_POT if line.outcome is Outcome.HANGING else PartKind.HANDED_OVER
    settled = {
        PartKind.TAKEN_OVER if moved > 0 else given_up: moved,
        PartKind.POT_WON: score.pot_won,
        PartKind.BIDE_PENALTY: -penalty,
        PartKind.SKI: -ski,
    }
    yield Part(PartKind.CARDS, score.points - sum(extras.values()))
    yield from (Part(kind, points) for kind, points in (extras | settled).items() if points)


def _on_result(rules: Rules, line: ScoreLine) -> Iterator[Remark]:
    declarer = (line.declarer or 0) % rules.sides
    seats, score = _seats(rules, declarer), line.seats[declarer]
    points = [each.points for each in line.seats[: rules.sides]]
    rival = kernels.best_other(points, declarer)
    if line.outcome is Outcome.BIDE:
        yield Remark(RemarkKind.BIDE, seats, score.points, rival)
        if score.points and points.count(rival) > 1:
            yield Remark(RemarkKind.BIDE_SHARED)
        if cost := bide_cost(rules, line):
            yield Remark(RemarkKind.BIDE_PENALTY, seats, cost, bides=score.bides)
    elif line.outcome is Outcome.HANGING:
        yield Remark(RemarkKind.HANGING_BIDE, seats, score.points)
    elif rules.winner_takes_all:
        yield Remark(RemarkKind.TAKES_ALL, seats)
    for side in range(rules.sides):
        if line.seats[side].ski:
            yield Remark(RemarkKind.SKI, _seats(rules, side))


def _on_calls(state: State) -> Iterator[Remark]:
    yield from lost_runs(state.deal)
    if (shown := state.deal.shown_runs) and not state.sheet[-1].seats[shown.seat].runs:
        yield Remark(RemarkKind.RUNS_WITHOUT_TRICK, (shown.seat,), shown.points)


def _on_pot_and_lead(state: State) -> Iterator[Remark]:
    rules, line = state.rules, state.sheet[-1]
    waiting = state.sheet[-2].pot if len(state.sheet) > 1 else 0
    takers = tuple(seat for seat, score in enumerate(line.seats) if score.pot_won)
    if takers:
        yield Remark(RemarkKind.POT_WON, takers, waiting)
    if state.places:
        if line.pot:
            yield Remark(RemarkKind.POT_LOST, points=line.pot)
        return
    if waiting and not takers:
        yield Remark(RemarkKind.POT_STAYS, points=waiting)
    if 0 < rules.target <= max(state.totals):
        yield Remark(RemarkKind.LEAD_SHARED, points=max(state.totals))


def _seats(rules: Rules, side: int) -> tuple[int, ...]:
    return tuple(range(side, rules.seats, rules.sides))
