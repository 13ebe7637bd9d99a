"""Has ai study each rated or contest match, within a share of CPU, and raises the flags."""

import asyncio
import time
from typing import TYPE_CHECKING
from uuid import UUID

import structlog
from asyncpg import Record
from prometheus_client import Gauge

from trickhall.api.ai.v1.conduct_pb2 import Conduct, ExamineRequest
from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.flags_pb2 import RaiseFlagRequest
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.api.replay.v1.results_pb2 import Announcement
from trickhall.matches.results import make_official
from trickhall.runtime.database import Pool
from trickhall.wire.ids import new_id
from trickhall.wire.packing import pack_log
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_rules

from ..announcing.gathering import Gatherer
from ..announcing.reading import Announcements
from ..archive import FOREVER, Search
from ..rows import GAMES
from . import suspicion
from .backlog import Backlog
from .suspicion import Past, Seat, Sitting

if TYPE_CHECKING:
    from trickhall.api.ai.v1.conduct_pb2_grpc import ConductInternalServiceAsyncStub
    from trickhall.api.lobby.v1.flags_pb2_grpc import FlagInternalServiceAsyncStub

MODES = (match_pb2.MODE_MATCHMADE, match_pb2.MODE_CONTEST)
OLDEST_MS = 30 * 86_400_000
"""A match that has waited longer is passed over."""
ANSWER_SECONDS, TURN_SECONDS = 300, 600
_GONE = (match_pb2.FATE_LEFT, match_pb2.FATE_STALLED)

LAG = Gauge("trickhall_cheat_search_lag_seconds", "How long the oldest unstudied match has waited.")

log = structlog.get_logger()


class Examiner:
    def __init__(
        self,
        pool: Pool,
        gatherer: Gatherer,
        announcements: Announcements,
        ai: "ConductInternalServiceAsyncStub",
        lobby: "FlagInternalServiceAsyncStub",
        share: float,
    ) -> None:
        self._pool = pool
        self._gatherer = gatherer
        self._announcements = announcements
        self._ai = ai
        self._lobby = lobby
        self._share = share
        self._name = new_id()

    async def look_for_cheats(self) -> None:
        """Until it has caught up. One replica does, and the others find the turn taken.

        Newest first, so that a server too busy for all of its matches still judges today's play.
        """
        if (position := await self._keep_turn()) is None:
            return
        backlog = Backlog(position)
        while await self._keep_turn() is not None:
            began = time.monotonic()
            has_more = await self._gatherer.gather()
            backlog.extend_to(await self._announcements.head())
            LAG.set(await self._wait_since(backlog.position))
            if not ((gap := backlog.newest()) or has_more):
                return
            match = await self._take_newest(backlog, *gap) if gap else Match()
            # Our own part is counted as if all of its time were CPU.
            cpu_seconds = time.monotonic() - began
            if match.log.commits and not (match.sealed or match.unreadable):
                cpu_seconds += await self._examine(match)
            await self._keep_turn(backlog.position)
            await asyncio.sleep(cpu_seconds * (1 / self._share - 1))

    async def give_turn_up(self) -> None:
        await self._pool.execute("UPDATE examiner SET until = now() WHERE name = $1", self._name)

    async def _keep_turn(self, position: int | None = None) -> int | None:
        kept: int | None = await self._pool.fetchval(
            """UPDATE examiner SET name = $1, until = now() + make_interval(secs => $2),
                   position = coalesce($3, position)
               WHERE name = $1 OR until <= now() RETURNING position""",
            *(self._name, TURN_SECONDS, position),
        )
        return kept

    async def _wait_since(self, position: int) -> float:
        query = "SELECT at FROM announcements WHERE number > $1 ORDER BY number LIMIT 1"
        at = await self._pool.fetchval(query, position)
        return min(time.time() - at.timestamp(), OLDEST_MS / 1000) if at else 0.0

    async def _take_newest(self, backlog: Backlog, after: int, last: int) -> Match:
        """An empty match if the range has none to study."""
        since_ms = time.time_ns() // 1_000_000 - OLDEST_MS
        number = await self._pool.fetchval(
            """SELECT number FROM announcements JOIN matches USING (match_id)
               WHERE number > $1 AND number <= $2 AND mode = ANY($3) AND ended_ms >= $4
                   AND NOT EXISTS (SELECT FROM examined WHERE examined.match_id = matches.match_id)
               ORDER BY number DESC LIMIT 1""",
            *(after, last, MODES, since_ms),
        )
        backlog.strike_from(number or after + 1)
        if number is None:
            return Match()
        search = Search(None, MODES, GAMES, since_ms, FOREVER)
        found, _ = await self._announcements.streamed(search, number - 1, number, 1, with_logs=True)
        news = found.get(number, Announcement())
        return news.match_opened if news.HasField("match_opened") else news.match_ended

    async def _examine(self, match: Match) -> float:
        """Returns the CPU time that ai took."""
        setup = match.summary.setup
        seats = {who.player_id: seat for seat, who in enumerate(setup.seats) if who.player_id}
        request = ExamineRequest(packed_log=pack_log(match.log))
        for player_id, seat in seats.items():
            past = await self._past_of(player_id, setup.mode)
            request.strong_seats.extend([seat] * suspicion.is_strong(player_id, past))
            for other in suspicion.regulars(player_id, past) & seats.keys():
                request.onlookers.add(seat=seat, other_seat=seats[other])
        try:
            answer = await self._ai.Examine(request, timeout=ANSWER_SECONDS)
        except Refusal as refusal:
            if refusal.reason not in ("MATCH_QUARANTINED", "INTERNAL"):
                raise
            log.warning("a match cannot be studied", match=setup.match_id, cause=str(refusal))
            return 0.0
        await self._pool.execute(
            "INSERT INTO examined (match_id, conduct) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            *(setup.match_id, answer.conduct.SerializeToString()),
        )
        for player_id in seats:
            await self._weigh(player_id, setup.match_id, setup.mode)
        return answer.cpu_seconds

    async def _weigh(self, player_id: str, match_id: str, mode: int) -> None:
        past = await self._past_of(player_id, mode)
        found = [*suspicion.bot_advice(player_id, past), *suspicion.shared_cards(player_id, past)]
        if any(suspicion.thrown_matches(player_id, past, None)):
            others = {seat.player_id for sitting in past for seat in sitting.others(player_id)}
            pasts = {other: await self._past_of(other, mode) for other in others}
            found += suspicion.thrown_matches(player_id, past, pasts)
        for evidence in found:
            if match_id in evidence.match_ids:
                await self._lobby.RaiseFlag(RaiseFlagRequest(evidence=evidence))

    async def _past_of(self, player_id: str, mode: int) -> Past:
        """In one mode, or contests that are left at once would push rated matches out of sight."""
        rows = await self._pool.fetch(
            """SELECT match_id, players, summary, conduct
               FROM histories JOIN matches USING (sequence) JOIN examined USING (match_id)
               WHERE player_id = $1 AND histories.mode = $2 AND NOT voided
               ORDER BY histories.ended_ms DESC, sequence DESC LIMIT $3""",
            *(UUID(player_id), mode, suspicion.WINDOW),
        )
        return list(map(_sitting, rows))


def _sitting(row: Record) -> Sitting:
    summary, conduct = MatchSummary.FromString(row["summary"]), Conduct.FromString(row["conduct"])
    make_official(summary)
    sides, places = decode_rules(summary.setup.rules).sides, summary.places or [0] * 4
    parts = zip(row["players"], places, summary.outcomes, conduct.seats, strict=False)
    seats = [
        Seat(str(player or ""), seat % sides, place, outcome.fate in _GONE, own)
        for seat, (player, place, outcome, own) in enumerate(parts)
    ]
    return Sitting(str(row["match_id"]), seats)
