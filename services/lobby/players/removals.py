"""Bans and deletions, which the other services hear of on the accounts feed."""

from collections.abc import Awaitable, Callable
from copy import copy
from datetime import datetime
from uuid import UUID

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountDeleted, AccountEntry, BanChanged
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_BAN
from trickhall.runtime.database import Connection

from ..feed import AccountsFeed
from ..moderation import sanctions
from ..names.forms import skeletons_of
from ..queue.bookings import Bookings
from ..rooms.rooms import Rooms
from ..seating.evictions import evict
from ..social.contacts import write_block
from . import holds


class Removals:
    def __init__(self, feed: AccountsFeed, rooms: Rooms, bookings: Bookings) -> None:
        self._feed = feed
        self._rooms = rooms
        self._bookings = bookings

    async def set_ban(self, player_id: UUID, reason: str | None) -> None:
        """An operator's, which is for good. No reason at all lifts every ban."""
        banned = reason is not None
        async with self._feed.transaction() as connection:
            await self._write_ban(connection, player_id, reason, None, BanChanged(banned=banned))
        if banned:
            await self.send_away(player_id)

    async def settle_ban(self, connection: Connection, player_id: UUID) -> None:
        """Bans the player or lets them in, as their sanctions now have it."""
        ban = await sanctions.in_force(connection, player_id, SANCTION_KIND_BAN)
        reason, until = (ban.reason, ban.until) if ban else (None, None)
        change = BanChanged(banned=bool(ban), by_sanction=True)
        await self._write_ban(connection, player_id, reason, until, change)

    async def _write_ban(
        self,
        connection: Connection,
        player_id: UUID,
        reason: str | None,
        until: datetime | None,
        change: BanChanged,
    ) -> None:
        was = await connection.fetchrow(
            """SELECT ban_reason IS NOT NULL, ban_until IS NOT NULL FROM players WHERE id = $1
               FOR NO KEY UPDATE""",
            player_id,
        )
        if was is None:
            return
        query = "UPDATE players SET ban_reason = $2, ban_until = $3 WHERE id = $1"
        await connection.execute(query, player_id, reason, until)
        if change.banned:
            await evict(connection, player_id, timed_only=True)
        was_banned, was_timed = was
        # An operator's ban on top of one for a time is news to a restore, if to nobody else.
        if was_banned != change.banned or (was_timed and not change.by_sanction):
            await self._feed.append(connection, AccountEntry(player_id=str(player_id), ban=change))

    async def lift_ban_of_deleted(self, player_id: UUID) -> bool:
        """False unless the player deleted their account while banned."""
        async with self._feed.transaction() as connection:
            return await holds.lift_ban(connection, player_id)

    async def delete(self, player_id: UUID) -> None:
        # First in case we die part way, when nobody is left to retry; last in case they joined one.
        await self._rooms.leave_all(player_id)
        async with self._feed.transaction() as connection:
            if await _delete(connection, player_id, leave_holds=True):
                entry = AccountEntry(player_id=str(player_id), deleted=AccountDeleted())
                await self._feed.append(connection, entry)
        await self._rooms.leave_all(player_id)

    async def expire(
        self, player_id: UUID, is_expired: Callable[[Connection, UUID], Awaitable[bool]]
    ) -> bool:
        """Deletes a guest, unless they have come back at the last moment."""
        async with self._feed.transaction() as connection:
            await connection.execute("SELECT FROM players WHERE id = $1 FOR UPDATE", player_id)
            if expired := await is_expired(connection, player_id):
                await _delete(connection, player_id, leave_holds=False)
                entry = AccountEntry(player_id=str(player_id), deleted=AccountDeleted(expired=True))
                await self._feed.append(connection, entry)
        return expired

    async def repeat(self, entry: AccountEntry) -> None:
        """Does again what a restore has undone, and tells of it again, under its first time."""
        player_id, kind = UUID(entry.player_id), entry.WhichOneof("kind")
        async with self._feed.transaction() as connection:
            if kind == "deleted":
                await _delete(connection, player_id, leave_holds=not entry.deleted.expired)
            elif kind == "ban":
                await connection.execute(
                    """UPDATE players
                       SET ban_reason = CASE WHEN $2 THEN coalesce(ban_reason, '') END,
                           ban_until = NULL
                       WHERE id = $1""",
                    *(player_id, entry.ban.banned),
                )
                if entry.ban.banned:
                    await evict(connection, player_id, timed_only=True)
            elif kind == "block":
                other_id = UUID(entry.block.other_player_id)
                await write_block(connection, player_id, other_id, entry.block.blocked)
            elif kind == "logins_ended":
                query = "DELETE FROM sessions WHERE login_id = ANY($1)"
                await connection.execute(query, list(entry.logins_ended.login_ids))
            await self._feed.append(connection, copy(entry))
        if kind == "deleted" or entry.ban.banned:
            await self.send_away(player_id)

    async def send_away(self, player_id: UUID) -> None:
        await self._bookings.drop(player_id)
        await self._rooms.leave_all(player_id)


async def _delete(connection: Connection, player_id: UUID, *, leave_holds: bool) -> bool:
    query = "SELECT name, ban_reason IS NOT NULL, ban_until FROM players WHERE id = $1 FOR UPDATE"
    if (row := await connection.fetchrow(query, player_id)) is None:
        return False
    name, is_banned, ban_until = row
    if leave_holds:
        await holds.hold_name(connection, player_id, skeletons_of(name), holds.Cause.DELETED)
    if is_banned:
        await holds.hold_name(connection, player_id, skeletons_of(name), holds.Cause.BANNED)
        await holds.hold_identities(connection, player_id)
        await holds.end_ban_by(connection, player_id, ban_until)
    await connection.execute("DELETE FROM players WHERE id = $1", player_id)
    await evict(connection, player_id)
    return True
