"""The tables in use on this replica, kept in step with PostgreSQL and the lobby.

NATS and the lobby's stream only say quickly that something has changed. Whatever they lose, the
regular checks find.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, cast
from uuid import UUID

from nats.aio.msg import Msg

from trickhall.api.lobby.v1.seating_pb2 import (
    GetSeatingsRequest,
    Seating,
    WatchSeatingsRequest,
    WatchSeatingsResponse,
)
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.runtime.bus import BUS_DOWN, Bus
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, try_again

from .backlog import Backlog
from .refusals import not_seated
from .restrictions import Restrictions
from .store import Facts, Store
from .table import Table

if TYPE_CHECKING:
    from trickhall.api.lobby.v1.seating_pb2_grpc import SeatingInternalServiceAsyncStub

NEWS_SUBJECT = "trickhall.voice.table"
IDLE_SECONDS = 30.0
IDLE_SECONDS_IF_EMPTY = 1.0
RECHECK_SECONDS = 30.0
LOBBY_TIMEOUT = 3.0
BATCH = 50


class _Kept:
    """A table, and how far it is known to be current."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.seating = Seating()
        self.reading = asyncio.Lock()
        self.used_at = time.monotonic()
        # When the latest successful reads began.
        self.seating_at = self.facts_at = 0.0


class Tables:
    def __init__(
        self,
        store: Store,
        restrictions: Restrictions,
        lobby: "SeatingInternalServiceAsyncStub",
        bus: Bus,
        *,
        can_relay: bool,
    ) -> None:
        self._store = store
        self._restrictions = restrictions
        self._lobby = lobby
        self._bus = bus
        self._can_relay = can_relay
        self._kept: dict[UUID, _Kept] = {}
        self._stale_facts = Backlog()
        self._stale_seatings = Backlog()
        self._in_use = asyncio.Event()
        self._revising = asyncio.Lock()

    def __iter__(self) -> Iterator[Table]:
        return (kept.table for kept in self._kept.values())

    async def admit(
        self, table_id: str, player_id: UUID, require: Callable[[Table, UUID], object]
    ) -> Table:
        """The table, if `require` has no objection. It is never refused on old information."""
        asked_at = time.monotonic()
        kept = self._keep(await self.own_id(table_id))
        if kept.facts_at:
            with suppress(Refusal):
                require(kept.table, player_id)
                return kept.table
        if kept.seating_at < asked_at:
            await self._read_seatings([kept])
        if not kept.seating.sitters:
            raise not_seated()
        await self.read(kept.table)
        require(kept.table, player_id)
        return kept.table

    async def own_id(self, table_id: str) -> UUID:
        """The id by which a table goes, which for a room's match is the room's."""
        kept = self._keep(parse_id(table_id, "table_id"))
        if not kept.seating_at:
            await self._read_seatings([kept])
        return UUID(kept.seating.table_id)

    async def resume(self, table: Table, after_number: int) -> int:
        """Where a stream goes on. Its client may come from a replica that was ahead of this one."""
        if after_number > table.last_number:
            await self.read(table)
        return min(after_number, table.last_number)

    async def read(self, table: Table, *people: UUID) -> None:
        """Brings a table up to date with the database, and makes these people known at it."""
        kept, asked_at = self._kept.get(table.id), time.monotonic()
        if kept is None or kept.table is not table:
            raise try_again("the call took too long")
        async with kept.reading:
            if kept.facts_at > asked_at and table.known.issuperset(people):
                return
            while True:
                began_at, seating, had = time.monotonic(), kept.seating, table.last_number
                known = {*table.known, *people, *(UUID(s.player_id) for s in seating.sitters)}
                facts = await self._store.facts(table.id, known, had if kept.facts_at else None)
                senders = {UUID(n.message.sender_id) for n in facts.news if n.HasField("message")}
                people = (*people, *senders)
                if known >= senders and not await self._lacked_a_peer(kept, facts):
                    break
            if facts.last_number < had:
                table.start_over()
            table.update(seating, facts, known)
            kept.facts_at = began_at

    async def tell(self, table_id: UUID, news: News) -> None:
        """Spreads what this replica has just committed."""
        with suppress(*BUS_DOWN):
            await self._bus.nats.publish(f"{NEWS_SUBJECT}.{table_id}", news.SerializeToString())
        if kept := self._kept.get(table_id):
            self._take(kept.table, news)

    async def on_news(self, message: Msg) -> None:
        if kept := self._kept.get(UUID(message.subject.rpartition(".")[2])):
            self._take(kept.table, News.FromString(message.data))

    async def revise(self, *, wait_for_writer: bool = False) -> None:
        """Takes in new bans, blocks, deletions and words."""
        async with self._revising:
            if players := await self._restrictions.changed_players(wait_for_writer=wait_for_writer):
                self._stale_facts.add(
                    kept.table.id
                    for kept in self._kept.values()
                    if kept.reading.locked() or not players.isdisjoint(kept.table.known)
                )

    async def check(self) -> None:
        """Finds what no notice has told of, and forgets the tables that nobody is using."""
        now = time.monotonic()
        for table_id, kept in list(self._kept.items()):
            if kept.table.inboxes:
                kept.used_at = now
            is_empty = kept.seating_at and not kept.seating.sitters
            if now > kept.used_at + (IDLE_SECONDS_IF_EMPTY if is_empty else IDLE_SECONDS):
                del self._kept[table_id]
            elif kept.facts_at and now > kept.seating_at + RECHECK_SECONDS:
                self._stale_seatings.add([table_id])
            if any(map(_has_lapsed, kept.table.facts.chat_bans.values())):
                self._stale_facts.add([table_id])
        if not self._kept:
            self._in_use.clear()
        await self.revise()
        if numbers := {t.id: t.last_number for t in self if self._kept[t.id].facts_at}:
            self._stale_facts.add(await self._store.moved_on(numbers))

    async def follow_lobby(self) -> None:
        """Listens only while a table is in use, so that silent matches cost nothing."""
        await self._in_use.wait()
        stream = self._lobby.WatchSeatings(WatchSeatingsRequest())
        async with aclosing(cast(AsyncGenerator[WatchSeatingsResponse, None], stream)) as notices:
            async for notice in notices:
                ids = self._kept if notice.all_tables else map(UUID, notice.table_ids)
                self._stale_seatings.add(filter(self._kept.__contains__, ids))
                if not self._kept:
                    return

    async def renew_seatings(self) -> None:
        async with self._stale_seatings.take(BATCH) as ids:
            stale = [self._kept[table_id] for table_id in ids if table_id in self._kept]
            await self._read_seatings(stale)

    async def renew_facts(self) -> None:
        async with self._stale_facts.take(1) as (table_id,):
            kept = self._kept.get(table_id)
            if kept and (kept.facts_at or kept.reading.locked()):
                await self.read(kept.table)

    def _keep(self, table_id: UUID) -> _Kept:
        if table_id not in self._kept:
            self._kept[table_id] = _Kept(Table(table_id, can_relay=self._can_relay))
            self._in_use.set()
        self._kept[table_id].used_at = time.monotonic()
        return self._kept[table_id]

    def _take(self, table: Table, news: News) -> None:
        if news.number <= table.last_number:
            return
        is_plain = news.HasField("signal") or (
            news.HasField("message") and UUID(news.message.sender_id) in table.known
        )
        if is_plain and news.number == table.last_number + 1:
            table.deliver(news)
        else:
            self._stale_facts.add([table.id])

    async def _lacked_a_peer(self, kept: _Kept, facts: Facts) -> bool:
        """Asks the lobby about a new peer that it has not told of, lest their offer be dropped."""
        seating, had = kept.seating, {peer.peer_id for peer in kept.table.facts.peers}
        seated = {UUID(sitter.player_id) for sitter in seating.sitters}
        if any(peer.peer_id not in had and peer.player_id not in seated for peer in facts.peers):
            with suppress(Refusal):
                await self._read_seatings([kept])
        return kept.seating != seating

    async def _read_seatings(self, stale: list[_Kept]) -> None:
        began_at = time.monotonic()
        request = GetSeatingsRequest(ids=[str(kept.table.id) for kept in stale])
        try:
            answer = await self._lobby.GetSeatings(request, timeout=LOBBY_TIMEOUT)
        except Refusal as refusal:
            raise try_again(f"the lobby cannot say who is at the table: {refusal}") from None
        for kept, seating in zip(stale, answer.seatings, strict=True):
            if began_at > kept.seating_at:
                if kept.seating_at and seating != kept.seating:
                    self._stale_facts.add([kept.table.id])
                kept.seating, kept.seating_at = seating, began_at


def _has_lapsed(ban: ChatBan) -> bool:
    return ban.HasField("until") and ban.until.ToMilliseconds() < time.time() * 1000
