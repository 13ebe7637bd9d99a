"""Players, matches, waits and leavers over time, for the console's plots."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import grpc

from trickhall.api.events.v1.events_pb2 import LogBatch, LogEntry
from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.runtime.bus import Bus
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.feeds import Feed, results_reader
from trickhall.runtime.projector import Projector
from trickhall.wire.refusal import Refusal, bad_request

from ..queue.strikes import FAULTS, fates_in

SLOT_SECONDS = 300
LONGEST_STEP_SECONDS = 7 * 86400
MOST_STEPS = 500
# Read from table alone, under a position of its own.
ACTIVITY_FEED = Feed("activity", LogBatch)

_ONLINE = """(SELECT count(*) FROM (
    SELECT player_id FROM presence UNION SELECT player_id FROM timed_seats) AS online)"""


class Endings:
    """The projection."""

    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        amounts = Counter[tuple[datetime, str]]()
        for summary in (entry.ended for entry in entries if entry.HasField("ended")):
            slot = _slot_of(summary.ended_at.ToDatetime(UTC))
            amounts[slot, "matches"] += 1
            if len(fates := [fate for _, fate in fates_in(summary)]) > 1:
                amounts[slot, "seats"] += len(fates)
                amounts[slot, "leavers"] += sum(fate in FAULTS for fate in fates)
        await _add(connection, amounts)

    async def reset(self, connection: Connection) -> None:
        query = "DELETE FROM activity WHERE measure IN ('matches', 'seats', 'leavers')"
        await connection.execute(query)


class Activity:
    def __init__(self, pool: Pool, table: grpc.aio.Channel, bus: Bus) -> None:
        self._pool = pool
        self._endings = Projector(
            "lobby", ACTIVITY_FEED, results_reader(table), Endings(), pool, bus
        )

    async def count_endings(self) -> None:
        await self._endings.catch_up()

    async def count_players(self) -> None:
        await self._pool.execute(
            f"""INSERT INTO activity (slot, measure, amount) VALUES ($1, 'players', {_ONLINE})
                ON CONFLICT (slot, measure) DO UPDATE SET amount = excluded.amount
                WHERE activity.amount < excluded.amount""",
            _slot_of(datetime.now(UTC)),
        )

    async def read(self, request: pb.GetActivityRequest) -> pb.GetActivityResponse:
        seconds = request.step.seconds
        if seconds % SLOT_SECONDS or not 0 < seconds <= LONGEST_STEP_SECONDS:
            raise bad_request("step must be a multiple of five minutes, up to a week")
        if not 0 < request.steps <= MOST_STEPS:
            raise bad_request(f"steps must be from 1 to {MOST_STEPS}")
        await self.count_players()
        with suppress(Refusal):
            await self._endings.wait_until_current()
        step, last = timedelta(seconds=seconds), _slot_of(datetime.now(UTC), seconds)
        rows = await self._pool.fetch(
            """SELECT began_at, players::integer, coalesce(matches, 0)::integer AS matches,
                   wait_seconds, coalesce(seats, 0)::integer AS seats,
                   coalesce(leavers, 0)::integer AS leavers
               FROM generate_series($1::timestamptz, $2, make_interval(secs => $3)) began_at,
               LATERAL (
                   SELECT max(amount) FILTER (WHERE measure = 'players') AS players,
                       sum(amount) FILTER (WHERE measure = 'matches') AS matches,
                       sum(amount) FILTER (WHERE measure = 'waited')
                           / sum(amount) FILTER (WHERE measure = 'seated') AS wait_seconds,
                       sum(amount) FILTER (WHERE measure = 'seats') AS seats,
                       sum(amount) FILTER (WHERE measure = 'leavers') AS leavers
                   FROM activity
                   WHERE slot >= began_at AND slot < began_at + make_interval(secs => $3)
               ) AS sums ORDER BY began_at""",
            *(last - step * (request.steps - 1), last, seconds),
        )
        ((online, queued),) = await self._pool.fetch(
            f"SELECT {_ONLINE}, (SELECT count(*) FROM tickets WHERE match_id IS NULL)"
        )
        steps = [pb.Activity(**row) for row in rows]
        return pb.GetActivityResponse(steps=steps, online=online, queued=queued)


async def note_waits(connection: Connection, seconds: Collection[float]) -> None:
    slot = _slot_of(datetime.now(UTC))
    await _add(connection, {(slot, "seated"): len(seconds), (slot, "waited"): sum(seconds)})


def _slot_of(at: datetime, seconds: int = SLOT_SECONDS) -> datetime:
    return datetime.fromtimestamp(at.timestamp() // seconds * seconds, UTC)


async def _add(connection: Connection, amounts: Mapping[tuple[datetime, str], float]) -> None:
    await connection.executemany(
        """INSERT INTO activity (slot, measure, amount) VALUES ($1, $2, $3)
           ON CONFLICT (slot, measure) DO UPDATE SET amount = activity.amount + excluded.amount""",
        [(*key, amount) for key, amount in amounts.items()],
    )
