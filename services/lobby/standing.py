"""Bans and deletions, which the other services hear of on the accounts feed."""

from uuid import UUID

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountDeleted, AccountEntry, BanChanged

from .feed import AccountsFeed
from .rooms import Rooms
from .tickets import Tickets


class Standing:
    def __init__(self, feed: AccountsFeed, rooms: Rooms, tickets: Tickets) -> None:
        self._feed = feed
        self._rooms = rooms
        self._tickets = tickets

    async def set_ban(self, player_id: UUID, reason: str | None) -> None:
        """No reason at all lifts the ban."""
        banned = reason is not None
        async with self._feed.transaction() as connection:
            was_banned = await connection.fetchval(
                "SELECT ban_reason IS NOT NULL FROM players WHERE id = $1 FOR NO KEY UPDATE",
                player_id,
            )
            query = "UPDATE players SET ban_reason = $2 WHERE id = $1"
            await connection.execute(query, player_id, reason)
            if was_banned is (not banned):
                entry = AccountEntry(player_id=str(player_id), ban=BanChanged(banned=banned))
                await self._feed.append(connection, entry)
        if banned:
            await self._tickets.cancel(player_id)
            await self._rooms.leave_all(player_id)

    async def delete(self, player_id: UUID) -> None:
        # First in case we die part way, when nobody is left to retry; last in case they joined one.
        await self._rooms.leave_all(player_id)
        async with self._feed.transaction() as connection:
            query = "DELETE FROM players WHERE id = $1 RETURNING true"
            if await connection.fetchval(query, player_id):
                entry = AccountEntry(player_id=str(player_id), deleted=AccountDeleted())
                await self._feed.append(connection, entry)
        await self._rooms.leave_all(player_id)
