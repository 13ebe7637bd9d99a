"""The official result of a match. Places are worked out here, and everyone else repeats them."""

from collections.abc import Collection, Sequence
from typing import Any

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.games.state import places_by
from trickhall.wire.events import MatchStopped, format_for, timestamp
from trickhall.wire.values import decode_rules, encode_score_line

from .attendance import Attendance
from .state import MatchState

POLICY = 2
"""The edition of the rules for leaving and for ratings. A match keeps the one it ended under."""

_RESULT_FIELDS = [field.name for field in stored.MatchEnded.DESCRIPTOR.fields]
_REASONS = {
    pb.ENDING_FINISHED: pb.END_REASON_PLAYED_OUT,
    pb.ENDING_ABANDONED: pb.END_REASON_EVERYONE_LEFT,
    pb.ENDING_ABORTED: pb.END_REASON_OPERATOR,
}
_EARNING = (pb.CONTEST_KIND_UNSPECIFIED, pb.CONTEST_KIND_TOURNAMENT)
_SOLE_STAYER, _STAYER, _BOT, _DESERTER = range(3, -1, -1)


def sides_of_people(setup: pb.MatchSetup) -> dict[int, int]:
    """The side of each seat that is a person's."""
    sides = decode_rules(setup.rules).sides
    return {seat: seat % sides for seat, who in enumerate(setup.seats) if not who.HasField("bot")}


def is_contested(setup: pb.MatchSetup) -> bool:
    """Whether people play each other for a rating, so that leaving is for good and loses."""
    return setup.mode == pb.MODE_MATCHMADE and len(set(sides_of_people(setup).values())) > 1


def earns_nothing(setup: pb.MatchSetup) -> bool:
    """Whether its cards were chosen, or could have been known, so that it is no achievement."""
    return bool(setup.staged_deals) or setup.contest.kind not in _EARNING


def winning_seats(state: MatchState) -> list[int]:
    """The people who have won already, because all their opponents have gone for good."""
    gone, setup = state.attendance.gone, state.opened.setup
    if not gone or not is_contested(setup):
        return []
    remaining = {seat: side for seat, side in sides_of_people(setup).items() if seat not in gone}
    return list(remaining) if len(set(remaining.values())) == 1 else []


def judge(state: MatchState) -> stored.MatchEnded:
    """The result of a match that has just ended."""
    setup, attendance = state.opened.setup, state.attendance
    people = sides_of_people(setup)
    fates = {seat: _fate(seat, people, attendance) for seat in people}
    leavers = {seat for seat, fate in fates.items() if fate != pb.FATE_FINISHED}
    result = stored.MatchEnded(
        ending=state.ending,
        table_places=state.game.places,
        reason=_REASONS[state.ending],
        policy=POLICY,
    )
    last = state.last.events[-1]
    if isinstance(last, MatchStopped) and last.reason:
        result.reason = last.reason
    elif pb.FATE_NEVER_CAME in fates.values():
        result.reason = pb.END_REASON_NOT_JOINED
    elif state.ending == pb.ENDING_ABANDONED and leavers and is_contested(setup):
        result.reason = pb.END_REASON_FORFEIT
    if result.reason in (pb.END_REASON_PLAYED_OUT, pb.END_REASON_FORFEIT):
        result.places.extend(_places(state, state.game.places, people, leavers))
    elif result.reason == pb.END_REASON_TIME_LIMIT and state.game.sheet:
        rules, totals = state.game.rules, list(state.game.totals)
        so_far = _by_seat(totals[: rules.sides], rules.seats, ())
        result.places.extend(_places(state, so_far, people, leavers))
    for seat, (moves, own) in enumerate(zip(attendance.moves, attendance.own_moves, strict=True)):
        outcome = result.outcomes.add(
            fate=fates.get(seat, pb.FATE_UNSPECIFIED), moves=moves, own_moves=own
        )
        if seat in leavers:
            outcome.deal, outcome.move = attendance.lapses[seat].since
    return result


def result_of(state: MatchState) -> stored.MatchEnded:
    """The result that an ended match's log states."""
    assert state.last.result is not None
    return _official(state.last.result, state.opened.setup, state.absent)


def mark_for_the_log(summary: stored.MatchSummary) -> None:
    """Has release 0.1's ranking set aside a match whose contest or house rules it would miss."""
    if format_for(summary.setup) > 1:
        summary.marked_as_staged = True
        summary.setup.staged_deals += 1


def make_official(summary: stored.MatchSummary) -> None:
    """Makes a stored summary say what happened, with a result if it has only the table's places."""
    if summary.marked_as_staged:
        summary.marked_as_staged = False
        summary.setup.staged_deals -= 1
    if not summary.policy:
        bare = stored.MatchEnded(ending=summary.ending, places=summary.places)
        result = _official(bare, summary.setup, summary.absent_seats)
        del summary.places[:]
        summary.MergeFrom(stored.MatchSummary(**result_fields(result)))


def result_fields(holder: stored.MatchEnded | stored.MatchSummary) -> dict[str, Any]:
    """A result, as arguments for any of the messages that carry one."""
    return {name: getattr(holder, name) for name in _RESULT_FIELDS}


def summary_of(state: MatchState) -> stored.MatchSummary:
    return stored.MatchSummary(
        setup=state.opened.setup,
        rules_version=state.opened.rules_version,
        started_at=timestamp(state.started_at_ms),
        ended_at=timestamp(state.last.at_ms),
        sheet=[encode_score_line(line) for line in state.game.sheet],
        absent_seats=sorted(state.absent),
        **result_fields(result_of(state)),
    )


def _fate(seat: int, people: dict[int, int], attendance: Attendance) -> pb.Fate.ValueType:
    if (lapse := attendance.lapses.get(seat)) is None:
        return pb.FATE_FINISHED
    if lapse.absence == facts.ABSENCE_NEVER_CAME:
        return pb.FATE_NEVER_CAME
    others = people.keys() - {seat}
    rivals = {other for other in others if people[other] != people[seat]} or others
    present = rivals - attendance.absent
    if not lapse.absence:
        # Coming back for the end of a match that a bot has played is not playing it.
        sat_out = lapse.returns and not attendance.own_moves[seat]
        kept_waiting = any(attendance.own_moves[rival] for rival in present)
        return pb.FATE_STALLED if sat_out and kept_waiting else pb.FATE_FINISHED
    outlasted = present or any(attendance.lapses[r].went_at > lapse.went_at for r in rivals)
    if rivals and not (outlasted and lapse.is_their_own):
        return pb.FATE_FINISHED
    return pb.FATE_STALLED if lapse.absence == facts.ABSENCE_STALLED else pb.FATE_LEFT


def _places(
    state: MatchState, by_cards: Sequence[int], people: dict[int, int], leavers: set[int]
) -> Sequence[int]:
    game, lapses = state.game, state.attendance.lapses
    if not leavers:
        return by_cards
    staying = {side for seat, side in people.items() if seat not in leavers}
    has_won = len(staying) == 1 and is_contested(state.opened.setup)

    def standing(side: int) -> tuple[int, int]:
        if side in staying and has_won:
            return _SOLE_STAYER, 0
        if side not in staying and side in people.values():
            return _DESERTER, max(lapses[seat].went_at for seat in people if people[seat] == side)
        if by_cards:
            return _STAYER, -by_cards[side]
        return (_STAYER, 0) if side in staying else (_BOT, game.totals[side])

    standings = [standing(side) for side in range(game.rules.sides)]
    rising = sorted(standings)
    return _by_seat(list(map(rising.index, standings)), game.rules.seats, leavers)


def _by_seat(standings: list[int], seats: int, leavers: Collection[int]) -> list[int]:
    """Each seat has its side's place, but someone who left a partner behind is last."""
    sides, of_side = len(standings), places_by(standings)
    return [
        sides if seat in leavers and sides < seats else of_side[seat % sides]
        for seat in range(seats)
    ]


def _official(
    ended: stored.MatchEnded, setup: pb.MatchSetup, absent: Collection[int]
) -> stored.MatchEnded:
    """Under policy 1, all who were away at the end left, and they share the last place."""
    if ended.policy:
        return ended
    places = list(ended.places)
    if places and absent:
        people, sides = sides_of_people(setup), decode_rules(setup.rules).sides
        deserted = set(people.values()) - {people[seat] for seat in people if seat not in absent}
        standings = [-1 - sides if side in deserted else -places[side] for side in range(sides)]
        places = _by_seat(standings, len(places), absent)
    result = stored.MatchEnded(
        ending=ended.ending,
        places=places,
        table_places=ended.places,
        reason=_REASONS[ended.ending],
        policy=1,
    )
    for seat, who in enumerate(setup.seats):
        fate = pb.FATE_LEFT if seat in absent else pb.FATE_FINISHED
        result.outcomes.add(fate=pb.FATE_UNSPECIFIED if who.HasField("bot") else fate)
    return result
