"""What is said at the tables, and who is in their calls, in PostgreSQL."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from asyncpg import UniqueViolationError

from trickhall.api.voice.v1.call_pb2 import Signal
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.runtime.database import Pool
from trickhall.runtime.revocations import Reason, refusal_for
from trickhall.wire.refusal import rate_limited

from . import rows
from .settings import VoiceSettings

MOST_MESSAGES, MESSAGE_SPAN = 10, timedelta(seconds=10)
HISTORY = 500
SIGNAL_LIFE = timedelta(minutes=2)
CHAT_BANNED = "chat_ban_reason IS NOT NULL AND coalesce(chat_ban_until, 'infinity') > now()"
"""SQL for whether a player's chat ban is in force."""


class Content(NamedTuple):
    typed: str | None = None
    filtered: str | None = None
    phrase: int | None = None
    emote: int | None = None


class Peer(NamedTuple):
    player_id: UUID
    session_id: str
    peer_id: int
    muted: bool
    has_left: bool


class Facts(NamedTuple):
    """One table, and the people known at it, at one moment."""

    last_number: int = 0
    news: Sequence[News] = ()
    peers: Sequence[Peer] = ()
    blocks: Collection[tuple[UUID, UUID]] = ()
    deleted: Collection[UUID] = ()
    banned: Collection[UUID] = ()
    chat_bans: Mapping[UUID, ChatBan] = {}


class Store:
    def __init__(self, pool: Pool, settings: VoiceSettings) -> None:
        self._pool = pool
        self._chat_life = timedelta(hours=settings.chat_keep_hours)
        self._grace = timedelta(seconds=settings.call_grace_seconds)

    async def facts(self, table_id: UUID, people: Collection[UUID], after: int | None) -> Facts:
        """`news` holds the messages and signals after a number, if one is given."""
        (row,) = await self._pool.fetch(
            f"""SELECT (SELECT last_number FROM tables WHERE table_id = $1),
                ARRAY(SELECT ({rows.MESSAGE}) FROM messages WHERE table_id = $1 AND number > $3),
                ARRAY(SELECT ({rows.SIGNAL}) FROM signals WHERE table_id = $1 AND number > $3),
                ARRAY(SELECT ({", ".join(Peer._fields)}) FROM peers
                      WHERE table_id = $1 ORDER BY peer_id),
                ARRAY(SELECT (blocker_id, blocked_id) FROM blocks
                      WHERE blocker_id = ANY($2) AND blocked_id = ANY($2)),
                ARRAY(SELECT player_id FROM standings WHERE player_id = ANY($2) AND deleted),
                ARRAY(SELECT player_id FROM standings WHERE player_id = ANY($2) AND banned),
                ARRAY(SELECT ({rows.CHAT_BAN}) FROM standings
                      WHERE player_id = ANY($2) AND {CHAT_BANNED})""",
            table_id,
            list(people),
            after,
        )
        last_number, messages, signals, peers, blocks, deleted, banned, chat_bans = row
        news = [*map(rows.message_news, messages), *map(rows.signal_news, signals)]
        return Facts(
            last_number or 0,
            sorted(news, key=lambda item: item.number),
            [Peer(*peer) for peer in peers],
            set(blocks),
            deleted,
            banned,
            {ban[0]: rows.chat_ban(ban) for ban in chat_bans},
        )

    async def moved_on(self, last_numbers: Mapping[UUID, int]) -> list[UUID]:
        """The tables whose last number is not the one given."""
        found = await self._pool.fetch(
            """SELECT table_id FROM unnest($1::uuid[], $2::integer[]) AS known (table_id, number)
               WHERE number <> coalesce(
                   (SELECT last_number FROM tables WHERE tables.table_id = known.table_id), 0)""",
            list(last_numbers),
            list(last_numbers.values()),
        )
        return [table_id for (table_id,) in found]

    async def say(
        self, table_id: UUID, sender_id: UUID, request_id: str | None, content: Content
    ) -> tuple[UUID, News]:
        """Also gives the message's table, which is another if the request id was used there."""
        ((wait, its_table, *message),) = await self._pool.fetch(
            f"""SELECT wait, table_id, {rows.MESSAGE} FROM (
                    SELECT wait, (message).* FROM say($1, $2, $3, $4, $5, $6, $7, $8, $9)) said""",
            *(table_id, sender_id, request_id, *content, MOST_MESSAGES, MESSAGE_SPAN),
        )
        if wait is not None:
            limit = f"{MOST_MESSAGES} messages in {MESSAGE_SPAN.seconds} seconds"
            raise rate_limited(f"slow down: you may send {limit}", wait)
        if its_table is None:
            raise refusal_for(Reason.ACCOUNT_DELETED)
        return its_table, rows.message_news(message)

    async def messages(self, table_id: UUID, after: int, until: int, since: datetime) -> list[News]:
        found = await self._pool.fetch(
            f"""SELECT {rows.MESSAGE} FROM messages
               WHERE table_id = $1 AND number > $2 AND number <= $3
                 AND sent_at >= greatest($4, now() - $5::interval)
               ORDER BY number DESC LIMIT $6""",
            *(table_id, after, until, since, self._chat_life, HISTORY),
        )
        return [rows.message_news(row) for row in reversed(found)]

    async def join(self, table_id: UUID, player_id: UUID, session_id: str, muted: bool) -> News:
        """A session that is there already keeps its peer id."""
        return await self._change_call(
            """INSERT INTO peers AS old SELECT $1, $2, $3, number, $4 FROM next
               ON CONFLICT (table_id, player_id) DO UPDATE
               SET session_id = $3, muted = $4, seen_at = now(),
                   peer_id = CASE old.session_id WHEN $3 THEN old.peer_id ELSE excluded.peer_id END,
                   has_left = old.has_left AND old.session_id = $3""",
            *(table_id, player_id, session_id, muted),
        )

    async def set_muted(self, table_id: UUID, peer: Peer, muted: bool) -> News:
        return await self._change_call(
            "UPDATE peers SET muted = $3 FROM next WHERE table_id = $1 AND peer_id = $2",
            *(table_id, peer.peer_id, muted),
        )

    async def leave(self, table_id: UUID, player_id: UUID, session_id: str) -> News | None:
        """None if that session was not in the call."""
        session = "table_id = $1 AND player_id = $2 AND session_id = $3 AND NOT has_left"
        arguments = (table_id, player_id, session_id)
        if not await self._pool.fetchval(f"SELECT true FROM peers WHERE {session}", *arguments):
            return None
        statement = f"UPDATE peers SET has_left = true FROM next WHERE {session}"
        return await self._change_call(statement, *arguments)

    async def keep_peers(self, present: Sequence[tuple[UUID, int]]) -> None:
        await self._pool.execute(
            """UPDATE peers SET seen_at = now()
               WHERE (table_id, peer_id) IN (SELECT * FROM unnest($1::uuid[], $2::integer[]))""",
            [table_id for table_id, _ in present],
            [peer_id for _, peer_id in present],
        )

    async def drop_absent_peers(self) -> dict[UUID, News]:
        query = "SELECT DISTINCT table_id FROM peers WHERE seen_at < now() - $1::interval"
        return {
            table_id: await self._change_call(
                """DELETE FROM peers USING next
                   WHERE table_id = $1 AND seen_at < now() - $2::interval""",
                *(table_id, self._grace),
            )
            for (table_id,) in await self._pool.fetch(query, self._grace)
        }

    async def signal(
        self, table_id: UUID, sender: Peer, to_peer_id: int, request_id: str | None, signal: Signal
    ) -> News | None:
        """None for a retry."""
        try:
            (row,) = await self._pool.fetch(
                f"""INSERT INTO signals VALUES ($1, next_number($1), $2, $3, $4, $5)
                    RETURNING {rows.SIGNAL}""",
                *(table_id, sender.peer_id, to_peer_id, signal.SerializeToString(), request_id),
            )
        except UniqueViolationError:
            return None
        return rows.signal_news(row)

    async def signals(self, table_id: UUID, to_peer_id: int, after: int, until: int) -> list[News]:
        found = await self._pool.fetch(
            f"""SELECT {rows.SIGNAL} FROM signals
               WHERE table_id = $1 AND to_peer_id = $2 AND number > $3 AND number <= $4
               ORDER BY number""",
            *(table_id, to_peer_id, after, until),
        )
        return [rows.signal_news(row) for row in found]

    async def expire(self) -> None:
        for table, life in (("messages", self._chat_life), ("signals", SIGNAL_LIFE)):
            query = f"DELETE FROM {table} WHERE sent_at < now() - $1::interval"
            await self._pool.execute(query, life)
        # A table's count outlasts its messages by far, so that no number is used twice.
        query = "DELETE FROM tables WHERE used_on < (now() - $1::interval)::date - 7"
        await self._pool.execute(query, self._chat_life)

    async def _change_call(self, statement: str, table_id: UUID, *arguments: object) -> News:
        """Runs a statement that reads `next`, and so has the table's lock before any peer's."""
        number = await self._pool.fetchval(
            f"""WITH next AS MATERIALIZED (SELECT next_number($1) AS number),
                     changed AS ({statement})
                SELECT number FROM next""",
            table_id,
            *arguments,
        )
        return News(number=number)
