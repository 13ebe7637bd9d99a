"""Weighs a player's recent matches. Pure: it reads what was measured, and returns evidence.

Each test multiplies, match by match, the odds of cheating against those of the most cheat-like
honest play. For an honest player the product seldom passes a bar, by about one in that many.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import log, prod, sqrt
from typing import NamedTuple, TypeAlias

from trickhall.api.ai.v1.conduct_pb2 import SeatConduct
from trickhall.api.lobby.v1 import flags_pb2 as pb
from trickhall.wire.evidence import Label

WINDOW = 60
"""How many of a player's latest matches are weighed."""

ADVICE_BAR, THROWING_BAR = log(1e6), log(1e4)
COPIER_AGREES = 0.97
HONEST_WITH_EXPERT, HONEST_WITH_MASTER = 0.7, 0.6
"""The most that honest play is taken to agree: in close calls, and when it leaves the expert."""
STRONG, MATCHES_TO_BE_STRONG = 0.15, 3
"""A strong player gives up less than this share of what random moves would."""

MEETINGS_TO_LOOK = 2
INSIGHT_BAR, HONEST_INSIGHT = 3.8, 0.07
"""In standard errors, and in standard deviations a move: a good player reads some cards."""

CARELESS, LEAST_STAKE = 0.7, 1.5
THROWER_GIVES_UP = 0.9
STRANGER_GIVES_UP, RAREST, COMMONEST, STRANGERS_WEIGHT = 0.3, 0.15, 0.8, 4


class Seat(NamedTuple):
    player_id: str
    """Empty for a bot or a deleted player."""
    side: int
    place: int
    has_left: bool
    conduct: SeatConduct

    @property
    def gave_up(self) -> bool:
        stake, lost = self.conduct.stake, self.conduct.lost
        return self.has_left or (stake >= LEAST_STAKE and lost >= CARELESS * stake)


class Sitting(NamedTuple):
    match_id: str
    seats: Sequence[Seat]

    def of(self, player_id: str) -> Seat:
        return next(seat for seat in self.seats if seat.player_id == player_id)

    def others(self, player_id: str) -> list[Seat]:
        return [seat for seat in self.seats if seat.player_id not in (player_id, "")]


Past: TypeAlias = Sequence[Sitting]
"""One player's, the latest first."""


def is_strong(player_id: str, past: Past) -> bool:
    own = [sitting.of(player_id).conduct for sitting in past[:10]]
    lost, stake = sum(each.lost for each in own), sum(each.stake for each in own)
    return len(own) >= MATCHES_TO_BE_STRONG and lost < STRONG * stake


def regulars(player_id: str, past: Past) -> set[str]:
    """Those whom the player has met often enough to have an understanding with."""
    met = Counter(seat.player_id for sitting in past for seat in sitting.others(player_id))
    return {other for other, times in met.items() if times >= MEETINGS_TO_LOOK}


def bot_advice(player_id: str, past: Past) -> Iterator[pb.Evidence]:
    own = [sitting.of(player_id).conduct for sitting in past]
    tests = {
        Label.WITH_EXPERT: (
            [(each.agreed, each.close_calls) for each in own],
            HONEST_WITH_EXPERT,
        ),
        Label.WITH_MASTER: (
            [(each.with_master, each.departures) for each in own],
            HONEST_WITH_MASTER,
        ),
    }
    for label, (counts, honest) in tests.items():
        # A cheat may play any one match honestly.
        odds = [log(0.5 + 0.5 * _odds(*count, COPIER_AGREES, honest)) for count in counts]
        if run := _telling_run(odds, ADVICE_BAR):
            agreed, choices = map(sum, zip(*counts[:run], strict=True))
            figures = [
                pb.Figure(label=label, value=agreed / choices, usual=honest, share=True),
                pb.Figure(label=Label.MOVES, value=choices),
            ]
            yield _evidence(pb.FLAG_KIND_BOT_ADVICE, [player_id], figures, past[:run], odds)
            return


def shared_cards(player_id: str, past: Past) -> Iterator[pb.Evidence]:
    by_other = defaultdict(list)
    for sitting in past:
        for insight in sitting.of(player_id).conduct.insights:
            if other := sitting.seats[insight.other_seat].player_id:
                by_other[other].append((sitting, insight))
    for other, found in by_other.items():
        sittings, insights = zip(*found, strict=True)
        moves, gains = sum(each.moves for each in insights), [each.sum for each in insights]
        errors = sum(gains) / (sqrt(sum(each.sum_of_squares for each in insights)) or 1)
        honest = HONEST_INSIGHT * sqrt(moves)
        if errors - honest >= INSIGHT_BAR:
            figures = [
                pb.Figure(label=Label.INSIGHT, value=errors, usual=honest),
                pb.Figure(label=Label.MOVES, value=moves),
            ]
            yield _evidence(pb.FLAG_KIND_SHARED_CARDS, [player_id, other], figures, sittings, gains)


class _Loss(NamedTuple):
    """A chance that an opponent had to hand the player a match."""

    sitting: Sitting
    was_taken: bool
    likelihood: float


def thrown_matches(
    player_id: str, past: Past, pasts: Mapping[str, Past] | None
) -> Iterator[pb.Evidence]:
    """To the player. Without the opponents' `pasts`, it finds all that it might with them."""

    def chance(sitting: Sitting, seats: Sequence[Seat]) -> _Loss:
        place = sitting.of(player_id).place
        was_taken = any(seat.gave_up and seat.place > place for seat in seats)
        return _Loss(sitting, was_taken, 1 - prod(1 - habits[seat.player_id] for seat in seats))

    rivals = [(sitting, _rivals(sitting, player_id)) for sitting in past]
    habits = {
        seat.player_id: RAREST if pasts is None else _habit(seat.player_id, pasts, player_id)
        for _, seats in rivals
        for seat in seats
    }
    by_rival, throwers = defaultdict(list), set()
    for sitting, seats in rivals:
        for seat in seats:
            by_rival[seat.player_id].append(chance(sitting, [seat]))
    for rival, chances in by_rival.items():
        for evidence in _throwing(pb.FLAG_KIND_THROWN_MATCHES, [player_id, rival], chances):
            throwers.add(rival)
            yield evidence
    # Partners leave together, so a side counts once.
    by_sides = [
        chance(sitting, [seat for seat in seats if seat.side == side])
        for sitting, seats in rivals
        if throwers.isdisjoint(seat.player_id for seat in seats)
        for side in {seat.side for seat in seats}
    ]
    yield from _throwing(pb.FLAG_KIND_RING, [player_id], by_sides)


def _rivals(sitting: Sitting, player_id: str) -> list[Seat]:
    side = sitting.of(player_id).side
    return [seat for seat in sitting.others(player_id) if seat.side != side]


def _habit(player_id: str, pasts: Mapping[str, Past], apart_from: str) -> float:
    """How often someone gives up when the other is not there."""
    elsewhere = [
        sitting.of(player_id).gave_up
        for sitting in pasts.get(player_id, ())
        if all(seat.player_id != apart_from for seat in sitting.seats)
    ]
    times = sum(elsewhere) + STRANGER_GIVES_UP * STRANGERS_WEIGHT
    return max(RAREST, min(times / (len(elsewhere) + STRANGERS_WEIGHT), COMMONEST))


def _throwing(
    kind: pb.FlagKind.ValueType, players: list[str], chances: Sequence[_Loss]
) -> Iterator[pb.Evidence]:
    odds = [
        log(_odds(each.was_taken, 1, THROWER_GIVES_UP, min(each.likelihood, THROWER_GIVES_UP)))
        for each in chances
    ]
    if run := _telling_run(odds, THROWING_BAR):
        sittings, taken, likelihoods = zip(*chances[:run], strict=True)
        found, usual = sum(taken) / run, sum(likelihoods) / run
        figure = pb.Figure(label=Label.GIVING_UP, value=found, usual=usual, share=True)
        yield _evidence(kind, players, [figure], sittings, odds)


def _odds(times: int, chances: int, if_cheating: float, if_honest: float) -> float:
    for_each, against_each = if_cheating / if_honest, (1 - if_cheating) / (1 - if_honest)
    return for_each**times * against_each ** (chances - times)


def _telling_run(odds: Iterable[float], bar: float) -> int:
    """How many of the latest tell most together, or 0. An honest past hides nothing."""
    weight, run = max(((total, n) for n, total in enumerate(accumulate(odds), 1)), default=(0, 0))
    return run if weight >= bar else 0


def _evidence(
    kind: pb.FlagKind.ValueType,
    players: list[str],
    figures: list[pb.Figure],
    sittings: Sequence[Sitting],
    weights: Sequence[float],
) -> pb.Evidence:
    by_weight = sorted(zip(weights, (each.match_id for each in sittings), strict=False))
    match_ids = dict.fromkeys(match_id for _, match_id in reversed(by_weight))
    figures.append(pb.Figure(label=Label.MATCHES, value=len(match_ids)))
    return pb.Evidence(kind=kind, player_ids=players, figures=figures, match_ids=match_ids)
