"""Bans, blocks, deletions and the word filter: changing them, and noticing that they changed."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from uuid import UUID

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.api.voice.v1.internal_pb2 import GetFilterResponse
from trickhall.runtime.bus import BUS_DOWN, Bus
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.lookalikes import WordFilter
from trickhall.wire.refusal import bad_request

from . import rows
from .store import CHAT_BANNED

REVISED_SUBJECT = "trickhall.voice.revised"
MAX_WORDS = 20_000

_OF_INTEREST = ("deleted", "ban", "block")


class Restrictions:
    """Its table is `standings`. It is also the projection of the lobby's accounts feed."""

    def __init__(self, pool: Pool, bus: Bus) -> None:
        self.word_filter = WordFilter()
        self.word_listing = GetFilterResponse()
        self._pool = pool
        self._bus = bus
        self._revision: int | None = None
        self._words_revision: int | None = None

    async def changed_players(self, *, wait_for_writer: bool) -> set[UUID]:
        """Whose bans or blocks changed since the last call. Also renews `word_filter`."""
        lock = "FOR SHARE" if wait_for_writer else ""
        query = f"SELECT latest, of_words FROM revisions {lock}"
        ((latest, of_words),) = await self._pool.fetch(query)
        if of_words != self._words_revision:
            await self._renew_words()
            self._words_revision = of_words
        changed = []
        if self._revision is not None and self._revision != latest:
            # The count goes back only when the database is restored.
            seen = self._revision if self._revision < latest else 0
            query = "SELECT player_id FROM standings WHERE revision > $1"
            changed = await self._pool.fetch(query, seen)
        self._revision = latest
        return {player_id for (player_id,) in changed}

    async def apply(self, connection: Connection, entries: Sequence[AccountEntry]) -> None:
        entries = [entry for entry in entries if entry.WhichOneof("kind") in _OF_INTEREST]
        if entries:
            await self._revise(connection, [UUID(entry.player_id) for entry in entries])
        for entry in entries:
            player_id = UUID(entry.player_id)
            if entry.HasField("deleted"):
                await _forget(connection, player_id)
            elif entry.HasField("ban"):
                statement = "UPDATE standings SET banned = $2 WHERE player_id = $1"
                await connection.execute(statement, player_id, entry.ban.banned)
            elif entry.HasField("block"):
                await connection.execute(
                    "INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING"
                    if entry.block.blocked
                    else "DELETE FROM blocks WHERE blocker_id = $1 AND blocked_id = $2",
                    *(player_id, UUID(entry.block.other_player_id)),
                )

    async def reset(self, connection: Connection) -> None:
        revision = await self._revise(connection, [])
        await connection.execute("DELETE FROM blocks")
        await connection.execute(
            "UPDATE standings SET revision = $1, banned = false, deleted = false", revision
        )

    async def set_chat_ban(
        self, player_id: UUID, reason: str | None, duration: timedelta | None = None
    ) -> ChatBan:
        """With no reason, not even an empty one, it lifts the ban."""
        async with self._pool.acquire() as connection, connection.transaction():
            await self._revise(connection, [player_id])
            (row,) = await connection.fetch(
                f"""UPDATE standings SET chat_ban_reason = $2, chat_ban_until = now() + $3::interval
                    WHERE player_id = $1 RETURNING {rows.CHAT_BAN}""",
                *(player_id, reason, duration),
            )
        return rows.chat_ban(row)

    async def chat_bans(self, player_id: UUID | None = None) -> list[ChatBan]:
        whose, arguments = ("player_id = $1", [player_id]) if player_id else ("true", [])
        query = f"""SELECT {rows.CHAT_BAN} FROM standings
                    WHERE {whose} AND {CHAT_BANNED} ORDER BY revision"""
        return [rows.chat_ban(row) for row in await self._pool.fetch(query, *arguments)]

    async def words(self) -> list[str]:
        return [word for (word,) in await self._pool.fetch("SELECT word FROM words ORDER BY 1")]

    async def change_words(self, add: Sequence[str], remove: Sequence[str]) -> int:
        async with self._pool.acquire() as connection, connection.transaction():
            await self._revise(connection, [])
            await connection.execute("UPDATE revisions SET of_words = latest")
            await connection.execute("DELETE FROM words WHERE word = ANY($1)", remove)
            await connection.execute(
                "INSERT INTO words SELECT unnest($1::text[]) ON CONFLICT DO NOTHING", add
            )
            count: int = await connection.fetchval("SELECT count(*) FROM words")
            if count > MAX_WORDS:
                raise bad_request(f"the word filter may have {MAX_WORDS:,} entries")
        return count

    async def _renew_words(self) -> None:
        words = await self.words()
        self.word_filter = WordFilter(words)
        digest = sha256("\n".join(words).encode()).digest()
        self.word_listing = GetFilterResponse(digest=digest, words=words)

    async def _revise(self, connection: Connection, player_ids: Sequence[UUID]) -> int:
        """Begins a change. The replicas are told now, and wait on our lock for the commit."""
        revision: int = await connection.fetchval(
            "UPDATE revisions SET latest = latest + 1 RETURNING latest"
        )
        await connection.execute(
            """INSERT INTO standings SELECT DISTINCT unnest($1::uuid[]), $2::bigint
               ON CONFLICT (player_id) DO UPDATE SET revision = $2""",
            *(player_ids, revision),
        )
        with suppress(*BUS_DOWN):
            await self._bus.nats.publish(REVISED_SUBJECT)
        return revision


async def _forget(connection: Connection, player_id: UUID) -> None:
    for statement in (
        # The lock that `say` takes, so that no message slips in behind this.
        "SELECT pg_advisory_xact_lock(hashtextextended('trickhall_voice' || $1::uuid, 0))",
        "UPDATE standings SET deleted = true, chat_ban_reason = NULL WHERE player_id = $1",
        "DELETE FROM messages WHERE sender_id = $1",
        # Reports against the player, with what they said there, run their usual time.
        """DELETE FROM reported_messages WHERE sender_id = $1
           AND report NOT IN (SELECT report FROM reports WHERE player_id = $1)""",
        "DELETE FROM reports WHERE reporter_id = $1",
        "DELETE FROM blocks WHERE $1 IN (blocker_id, blocked_id)",
    ):
        await connection.execute(statement, player_id)
