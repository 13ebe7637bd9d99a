"""The projection of table's log onto tournaments' tables."""

from collections.abc import Sequence
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import LogEntry, MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.runtime.database import Connection
from trickhall.wire.values import decode_rules

from .scoring import Result


class Results:
    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        ended = [
            (UUID(each.ended.setup.match_id), *result_of(each.ended))
            for each in entries
            if each.ended.setup.contest.kind == match_pb2.CONTEST_KIND_TOURNAMENT
        ]
        voided = {UUID(e.voided.match_id): e.voided.undone for e in entries if e.HasField("voided")}
        if not ended and not voided:
            return
        # First, since a tournament is locked before anything of its own.
        await connection.execute(
            """UPDATE tournaments SET version = version + 1, due_at = now() WHERE id IN (
                   SELECT tournament_id FROM tournament_tables WHERE match_id = ANY($1))""",
            [match_id for match_id, *_ in ended] + list(voided),
        )
        await connection.executemany(
            """INSERT INTO tournament_results
                   (match_id, places, absent, changes, cut_short, aborted)
               SELECT match_id, $2, $3, $4, $5, $6 FROM tournament_tables WHERE match_id = $1""",
            ended,
        )
        query = "UPDATE tournament_results SET voided = NOT $2 WHERE match_id = $1"
        await connection.executemany(query, voided.items())

    async def reset(self, connection: Connection) -> None:
        await connection.execute("DELETE FROM tournament_results")


def result_of(summary: MatchSummary) -> Result:
    sides = decode_rules(summary.setup.rules).sides
    return Result(
        places=list(summary.places),
        absent=[seat for seat, outcome in enumerate(summary.outcomes) if _was_absent(outcome)],
        changes=[[cell.change for cell in line.seats[:sides]] for line in summary.sheet],
        cut_short=summary.ending != match_pb2.ENDING_FINISHED,
        void=summary.ending == match_pb2.ENDING_ABORTED,
    )


def _was_absent(outcome: match_pb2.SeatOutcome) -> bool:
    """Table blames nobody when all stay away, but a seat that made none of its moves was empty."""
    if outcome.fate == match_pb2.FATE_FINISHED:
        return bool(outcome.moves) and not outcome.own_moves
    return outcome.fate != match_pb2.FATE_UNSPECIFIED
