"""A match as a row of the archive, and back again."""

from collections.abc import Container, Sequence
from typing import NamedTuple
from uuid import UUID

from asyncpg import Record

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.wire.events import UnreadableLog, decode_event
from trickhall.wire.packing import pack_log, unpack_log
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_rules

from .formats.transcript import complete_result, totals_in

MODES = match_pb2.Mode.values()
GAMES = game_pb2.Game.values()


class Row(NamedTuple):
    sequence: int
    ended_ms: int
    match_id: UUID
    mode: int
    game: int
    unreadable: bool
    players: list[UUID | None]
    summary: bytes
    log: bytes


def people_in(summary: stored.MatchSummary) -> list[UUID | None]:
    return [UUID(who.player_id) if who.player_id else None for who in summary.setup.seats]


def row_of(entry: stored.LogEntry, forgotten: Container[UUID | None]) -> Row:
    """Takes the entry apart without replaying it, and so spoils it."""
    summary, log, setup = entry.ended, entry.log, entry.ended.setup
    players = [None if player in forgotten else player for player in people_in(summary)]
    _seat_people(summary, log, [None] * len(players))
    return Row(
        entry.sequence,
        summary.ended_at.ToMilliseconds(),
        UUID(setup.match_id),
        setup.mode if setup.mode in MODES else 0,
        setup.rules.game if setup.rules.game in GAMES else 0,
        _is_unreadable(summary, log),
        players,
        summary.SerializeToString(),
        pack_log(log, with_digests=False),
    )


def fill_match(match: Match, row: Record, *, with_log: bool) -> None:
    """`row` has the columns that `Archive` selects; its log may be null."""
    match.summary.MergeFromString(row["summary"])
    if row["log"] is not None:
        unpack_log(row["log"], match.log)
    _seat_people(match.summary, match.log, row["players"])
    # The release that filed it may have been older than this one.
    unreadable = row["unreadable"] and _is_unreadable(match.summary, match.log)
    if not with_log:
        match.ClearField("log")
    if not unreadable:
        complete_result(match)
    match.totals.extend(totals_in(match.summary))
    match.voided, match.unreadable = row["voided"], unreadable
    match.sequence, match.void_reason = row["sequence"], row["void_reason"]
    match.former_players.extend(row["former_players"])


def _seat_people(
    summary: stored.MatchSummary, log: stored.MatchLog, players: Sequence[UUID | None]
) -> None:
    opening = log.commits[0].events if log.commits else ()
    setups = [event.match_opened.setup for event in opening if event.HasField("match_opened")]
    for setup in (summary.setup, *setups):
        for occupant, player in zip(setup.seats, players, strict=False):
            if occupant.HasField("player_id"):
                occupant.player_id = str(player or "")


def _is_unreadable(summary: stored.MatchSummary, log: stored.MatchLog) -> bool:
    events = [event for commit in log.commits for event in commit.events]
    try:
        decode_rules(summary.setup.rules)
        for event in (events[0], events[-1]):
            decode_event(event)
    except (UnreadableLog, Refusal, LookupError, ValueError):
        return True
    return not all(event.WhichOneof("kind") for event in events)
