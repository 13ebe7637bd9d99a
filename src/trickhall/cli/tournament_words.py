"""A tournament in words and columns, for `trickhall tournament` and the game."""

from collections.abc import Iterator, Mapping
from datetime import UTC

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp
from rich.cells import cell_len

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.wire.values import decode_rules

from .naming import describe_rules
from .text import printable

_STATES = {
    pb.TOURNAMENT_STATE_OPEN: "starts {when}",
    pb.TOURNAMENT_STATE_CHECK_IN: "check-in is open, starts {when}",
    pb.TOURNAMENT_STATE_PLAYING: "round {round} of {rounds}",
    pb.TOURNAMENT_STATE_PAUSE: "after round {round} of {rounds}",
    pb.TOURNAMENT_STATE_FINISHED: "finished {when}",
    pb.TOURNAMENT_STATE_CANCELLED: "cancelled",
    pb.TOURNAMENT_STATE_CALLED_OFF: "called off, as too few came",
}
_ENTRIES = {
    pb.ENTRY_STATE_ENTERED: " (not checked in)",
    pb.ENTRY_STATE_ABSENT: " (absent)",
    pb.ENTRY_STATE_WITHDRAWN: " (withdrawn)",
    pb.ENTRY_STATE_REMOVED: " (removed)",
}
_OUTCOMES = {
    pb.ROUND_OUTCOME_UNSPECIFIED: "-",
    pb.ROUND_OUTCOME_PENDING: "…",
    pb.ROUND_OUTCOME_BYE: "bye",
    pb.ROUND_OUTCOME_FORFEIT: "left",
    pb.ROUND_OUTCOME_VOID: "void",
}
_METALS = {1: "Gold", 2: "Silver", 3: "Bronze"}


def name_of(heading: pb.TournamentHeading) -> str:
    return printable(heading.plan.name) or "Tournament"


def state_of(heading: pb.TournamentHeading) -> str:
    when, rounds = local_time(heading.next_at), heading.plan.rounds
    return _STATES.get(heading.state, "").format(when=when, round=heading.round, rounds=rounds)


def kind_of(heading: pb.TournamentHeading) -> str:
    return "official" if heading.official else "public" if heading.plan.public else "private"


def local_time(moment: Timestamp) -> str:
    return f"{moment.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M %Z}"


def span(duration: Duration) -> str:
    seconds = duration.ToMilliseconds() / 1000
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds and not seconds % length:
            return f"{seconds / length:g} {unit}"
    return f"{seconds:g} s"


def describe_plan(plan: pb.TournamentPlan) -> str:
    rounds = f"{plan.rounds} {'duplicate ' * plan.duplicate}round{'s' * (plan.rounds > 1)}"
    times = f"of up to {span(plan.round_limit)}, {span(plan.settings.turn_clock)} a move"
    return f"{describe_rules(decode_rules(plan.rules))}; {rounds} {times}"


def summary(heading: pb.TournamentHeading) -> Iterator[str]:
    yield f"{heading.code}  {name_of(heading)} ({kind_of(heading)}): {state_of(heading)}"
    yield f"{'':8}  {describe_plan(heading.plan)}; {heading.entrants} entered"


def trophy_line(trophy: pb.Trophy) -> str:
    heading = trophy.tournament
    day = f"{heading.next_at.ToDatetime(UTC).astimezone():%Y-%m-%d}"
    won = f"{_METALS[trophy.place]} among {trophy.sides}"
    return f"{won}: {name_of(heading)} ({kind_of(heading)}, {day})"


def players_in(tournament: pb.Tournament) -> list[str]:
    sides = (*tournament.standings, *tournament.podium, tournament.own)
    listed = [entrant.player_id for side in sides for entrant in side.entrants]
    return [*listed, *tournament.asked_by]


def podium(tournament: pb.Tournament, names: Mapping[str, str]) -> Iterator[str]:
    for side in tournament.podium:
        yield f"{_METALS[side.place]}: {_side_name(side, names, with_states=False)}"
    if tournament.podium and tournament.own.place:
        has_trophy = tournament.has_trophies and tournament.own.place in _METALS
        trophy = " The trophy is on your profile." * has_trophy
        yield f"You took place {tournament.own.place} of {tournament.sides}.{trophy}"


def standings(
    tournament: pb.Tournament, names: Mapping[str, str], most: int | None = None
) -> Iterator[str]:
    """The first few, and the player's own wherever it is."""
    heading, sides = tournament.heading, list(tournament.standings[:most])
    if tournament.HasField("own") and all(s.entrants != tournament.own.entrants for s in sides):
        sides.append(tournament.own)
    if not heading.round:
        has_check_in = heading.state == pb.TOURNAMENT_STATE_CHECK_IN
        yield from (_side_name(side, names, with_states=has_check_in) for side in sides)
        return
    rounds = (f"R{number}" for number in range(1, heading.round + 1))
    grid = [["", "", "Points", "Opponents", "Margin", *rounds]]
    for side in sides:
        figures = [f"{side.points:g}", f"{side.opponents_points:g}", f"{side.margin:+g}"]
        by_round = [_OUTCOMES.get(each.outcome, f"{each.points:g}") for each in side.rounds]
        name = _side_name(side, names, with_states=True)
        grid.append([str(side.place or ""), name, *figures, *by_round])
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    for place, name, *cells in grid:
        padded = name + " " * (widths[1] - cell_len(name))
        yield "  ".join([place.rjust(widths[0]), padded, *map(str.rjust, cells, widths[2:])])


def _side_name(side: pb.TournamentStanding, names: Mapping[str, str], with_states: bool) -> str:
    return " & ".join(
        printable(names.get(each.player_id, "…") if each.player_id else "(deleted)")
        + _ENTRIES.get(each.state, "") * with_states
        for each in side.entrants
    )
