"""The matching pass. Replicas take turns at it, and it seats only bookings that it holds locked."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import asyncpg
from prometheus_client import Histogram

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_settings
from trickhall.wire.values import decode_rules

from ..moderation.activity import note_waits
from ..seating.matches import Match, Matches
from .bookings import is_attended
from .pairing import Blocks, Party, form_tables, seat_players

MAX_TABLES_PER_QUEUE = 50
RATED_SETTINGS = checked_settings(match_pb2.TableSettings())

WAIT_SECONDS = Histogram(
    "trickhall_matchmaking_wait_seconds",
    "How long a player or a pair waited for a table.",
    buckets=(0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300),
)

# A pair is listed once, and only while both want the same table and are still friends.
_WAITING = f"""
    SELECT rules, rating, player_id::text, NULL AS partner_id,
        date_part('epoch', now() - queued_at), accepts_bots,
        date_part('epoch', now() - called_off_at)
    FROM tickets
    WHERE match_id IS NULL AND partner_id IS NULL AND {is_attended("tickets")}
    UNION ALL
    SELECT one.rules, (one.rating + two.rating) / 2, one.player_id::text, two.player_id::text,
        date_part('epoch', now() - greatest(one.queued_at, two.queued_at)),
        one.accepts_bots AND two.accepts_bots,
        date_part('epoch', now() - greatest(one.called_off_at, two.called_off_at))
    FROM tickets one
    JOIN tickets two ON two.player_id = one.partner_id AND two.partner_id = one.player_id
    WHERE one.player_id < two.player_id AND one.rules = two.rules
        AND one.match_id IS NULL AND two.match_id IS NULL
        AND {is_attended("one")} AND {is_attended("two")}
        AND (one.player_id, two.player_id) IN (TABLE friends)
"""
# A timed match lapses its people's bookings, but cannot see one that is being written at the time.
_LAPSE = """
    SELECT lapse_tickets(array(
        SELECT player_id FROM tickets JOIN timed_seats USING (player_id)
        WHERE tickets.match_id IS NULL))
"""
_BLOCKS = """
    SELECT player_id::text, other_id::text FROM contacts
    WHERE blocks AND player_id IN (SELECT player_id FROM tickets WHERE match_id IS NULL)
        AND other_id IN (SELECT player_id FROM tickets WHERE match_id IS NULL)
"""


class Matchmaker:
    def __init__(self, pool: Pool, matches: Matches, bots_after: float) -> None:
        self._pool = pool
        self._matches = matches
        self._bots_after = bots_after

    async def seat_and_start(self) -> None:
        if not await self._pool.fetchval("SELECT true FROM tickets WHERE match_id IS NULL LIMIT 1"):
            return
        try:
            seated = await self.seat()
        except asyncpg.UniqueViolationError:
            return  # Another match has just taken someone. The next pass does without them.
        outcomes = await asyncio.gather(*map(self._matches.start, seated), return_exceptions=True)
        # A match that did not start has been withdrawn, or will be tried again.
        delays = [each.retry_after or 0 for each in outcomes if isinstance(each, Refusal)]
        await asyncio.sleep(max(delays, default=0))

    async def seat(self) -> list[Match]:
        """One pass. The matches that it returns are stored, and have yet to be started."""
        async with self._pool.acquire() as connection, connection.transaction():
            ((our_turn, snapshot),) = await connection.fetch(
                """SELECT pg_try_advisory_xact_lock(hashtext('trickhall matchmaking')),
                       pg_current_snapshot()::text"""
            )
            if not our_turn:
                return []
            await connection.execute(_LAPSE)
            waiting = await connection.fetch(_WAITING)
            blocks = defaultdict(set)
            for one, other in await connection.fetch(_BLOCKS):
                blocks[one].add(other)
                blocks[other].add(one)
            proposed = list(self._propose(waiting, blocks))
            claimed = await _claim(connection, proposed, snapshot) if proposed else []
            seated = {str(player) for match in claimed for player in match.people}
            waits = [waited for _, _, player, _, waited, _, _ in waiting if player in seated]
            if waits:
                await note_waits(connection, waits)
        for waited in waits:
            WAIT_SECONDS.observe(waited)
        return claimed

    def _propose(self, waiting: Sequence[asyncpg.Record], blocks: Blocks) -> Iterator[Match]:
        queues = defaultdict(list)
        for queue, rating, player, partner, waited, accepts_bots, sent_back in waiting:
            players = (player, partner) if partner else (player,)
            queues[queue].append(Party(rating, players, waited, accepts_bots, sent_back))
        for queue, parties in queues.items():
            rules = game_pb2.Rules.FromString(queue)
            partnerships = decode_rules(rules).sides < rules.seats
            groups = form_tables(parties, rules.seats, blocks, self._bots_after)
            for group in islice(groups, MAX_TABLES_PER_QUEUE):
                yield _rated_match(rules, seat_players(group, rules.seats, partnerships))


def _rated_match(rules: game_pb2.Rules, players: Sequence[str | None]) -> Match:
    bot = match_pb2.Occupant(bot=match_pb2.BOT_LEVEL_NORMAL)
    return Match(
        match_pb2.MatchSetup(
            match_id=str(new_id()),
            rules=rules,
            settings=RATED_SETTINGS,
            mode=match_pb2.MODE_MATCHMADE,
            seats=[match_pb2.Occupant(player_id=player) if player else bot for player in players],
        )
    )


async def _claim(connection: Connection, proposed: Sequence[Match], snapshot: str) -> list[Match]:
    """Stores the matches none of whose bookings was cancelled or changed since it was read."""
    people = {match.id: match.people for match in proposed}
    rows = await connection.fetch(
        """SELECT player_id FROM tickets
           WHERE player_id = ANY($1) AND match_id IS NULL
               AND pg_visible_in_snapshot(written_by, $2::text::pg_snapshot)
           FOR UPDATE SKIP LOCKED""",
        [player for players in people.values() for player in players],
        snapshot,
    )
    held = {row["player_id"] for row in rows}
    claimed = [match for match in proposed if held.issuperset(people[match.id])]
    await connection.executemany(
        """WITH match AS (
               INSERT INTO matches (id, setup, people, exclusive) VALUES ($1, $2, $3, true))
           UPDATE tickets SET match_id = $1 WHERE player_id = ANY($3)""",
        [(match.id, match.setup.SerializeToString(), people[match.id]) for match in claimed],
    )
    return claimed
