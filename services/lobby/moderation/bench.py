"""Decisions and their undoing. Each is one transaction, and they take turns."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from uuid import UUID

from trickhall.api.lobby.v1 import rulings_pb2 as pb
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.voice.v1.admin_pb2 import Report
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

from ..feed import AccountsFeed
from ..players.players import Players
from ..players.removals import Removals
from ..refusals import player_not_found
from . import flags, rulings, sanctions
from .errands import Errands, leave_errand
from .orders import Order
from .peers import Peers, Voiding
from .refusals import already_decided, no_such_sanction
from .sanctions import CARRIED_OUT_ELSEWHERE, Sanction


class Bench:
    def __init__(
        self, pool: Pool, feed: AccountsFeed, players: Players, removals: Removals, peers: Peers
    ) -> None:
        self.errands = Errands(pool, peers)
        self._pool = pool
        self._feed = feed
        self._players = players
        self._removals = removals
        self._peers = peers

    async def decide(self, order: Order) -> list[Sanction]:
        try:
            if not await _is_decided(self._pool, order):
                await self._decide(order)
        except Refusal:
            # An earlier try at this call may be what stands in its way.
            if not await _is_decided(self._pool, order):
                raise
        await self._follow_up(order.player_id, order.terms, closes_reports=bool(order.reports))
        theirs = await sanctions.against(self._pool, order.player_id)
        return [each for each in theirs if each.decision_id == order.id]

    async def undo(self, sanction_id: UUID, moderator: str, reason: str) -> Sanction:
        player_id = (await _find(self._pool, sanction_id)).player_id
        async with self._sitting(player_id) as (connection, now, exists):
            sanction = await _find(connection, sanction_id)
            if sanction.undone_at is None:
                undone = sanction._replace(
                    undone_at=now,
                    undo_reason=reason if exists else "",
                    undone_by=moderator,
                    pending=sanction.kind in CARRIED_OUT_ELSEWHERE,
                )
                if sanction.taken_name:
                    await self._players.give_name_back(connection, player_id, sanction.taken_name)
                await self._enact(connection, [undone])
                await rulings.take_back(connection, sanction.id)
                await self._announce(connection, [undone])
        await self._follow_up(player_id, [sanction.kind])
        return await _find(self._pool, sanction_id)

    async def repeat(self, entry: AccountEntry) -> None:
        """Puts back what a restore has undone. Voids and renames are repeated apart from this."""
        sanction = Sanction.of_entry(entry)
        async with self._sitting(sanction.player_id) as (connection, _, exists):
            if exists or sanction.kind == pb.SANCTION_KIND_VOID:
                await self._enact(connection, [await _as_restored(connection, sanction)])
                await self._settle_ban(connection, [sanction])
            repeated = sanction.entry()
            repeated.at.CopyFrom(entry.at)
            await self._feed.append(connection, repeated)
        await self._follow_up(sanction.player_id, [sanction.kind])

    async def end_lapsed_bans(self) -> None:
        query = "SELECT id FROM players WHERE ban_until <= now()"
        for (player_id,) in await self._pool.fetch(query):
            async with self._sitting(player_id) as (connection, _, _exists):
                await self._removals.settle_ban(connection, player_id)

    async def _decide(self, order: Order) -> None:
        player_id, voiding = order.player_id, Voiding([], {})
        if pb.SANCTION_KIND_MUTE in order.terms:
            self._peers.require("voice")
        reports = await self._peers.reports(player_id, order.reports) if order.reports else []
        if order.match_ids:
            voiding = await self._peers.foresee(player_id, order.match_ids)

        async with self._sitting(player_id) as (connection, now, exists):
            if not exists and order.terms.keys() - {pb.SANCTION_KIND_VOID}:
                raise player_not_found()
            await _record(connection, order, reports, voiding)
            await flags.close(connection, player_id, order.flag_ids)
            imposed = []
            for kind, term in order.terms.items():
                sanction = Sanction(
                    *(new_id(), player_id, kind, now, now + term if term else None),
                    reason=order.reason if exists else "",
                    match_ids=voiding.match_ids if kind == pb.SANCTION_KIND_VOID else [],
                    moderator=order.moderator,
                    pending=kind in CARRIED_OUT_ELSEWHERE,
                    decision_id=order.id,
                )
                imposed.append(await self._impose(connection, sanction, voiding))
            await self._enact(connection, imposed)
            await rulings.tell(connection, _thanks(reports) if imposed else {})
            if reports:
                await leave_errand(connection, player_id, "voice")
            await self._announce(connection, imposed)

    async def _impose(
        self, connection: Connection, sanction: Sanction, voiding: Voiding
    ) -> Sanction:
        if sanction.kind == pb.SANCTION_KIND_RENAME:
            before, _ = await self._players.take_name(connection, sanction.player_id)
            return sanction._replace(taken_name=before.name)
        if sanction.kind == pb.SANCTION_KIND_VOID:
            told = {who: pb.Ruling(correction=each) for who, each in voiding.corrections.items()}
            await rulings.tell(connection, told, sanction.id)
        return sanction

    async def _enact(self, connection: Connection, changed: Sequence[Sanction]) -> None:
        for sanction in changed:
            await sanctions.store(connection, sanction)
            told = {sanction.player_id: pb.Ruling(sanction=sanction.told())}
            await rulings.tell(connection, told)
            if sanction.pending:
                service = CARRIED_OUT_ELSEWHERE[sanction.kind]
                await leave_errand(connection, sanction.player_id, service)

    async def _announce(self, connection: Connection, changed: Sequence[Sanction]) -> None:
        """Last in a transaction, since all who write to the feed then wait for its end."""
        await self._settle_ban(connection, changed)
        for sanction in changed:
            await self._feed.append(connection, sanction.entry())

    async def _settle_ban(self, connection: Connection, changed: Sequence[Sanction]) -> None:
        for sanction in changed:
            if sanction.kind == pb.SANCTION_KIND_BAN:
                await self._removals.settle_ban(connection, sanction.player_id)

    async def _follow_up(
        self,
        player_id: UUID,
        kinds: Iterable[pb.SanctionKind.ValueType],
        *,
        closes_reports: bool = False,
    ) -> None:
        """Waits for no service that has no part in this."""
        player = await self._players.with_id(player_id)
        if player and player.ban_reason is not None:
            await self._removals.send_away(player_id)
        services = {CARRIED_OUT_ELSEWHERE[kind] for kind in kinds if kind in CARRIED_OUT_ELSEWHERE}
        if closes_reports:
            services.add("voice")
        await self.errands.try_now(player_id, services)

    @asynccontextmanager
    async def _sitting(self, player_id: UUID) -> AsyncIterator[tuple[Connection, datetime, bool]]:
        """Gives a transaction, its time, and whether the player still has an account."""
        async with self._feed.transaction() as connection:
            now = await connection.fetchval(
                "SELECT now(), pg_advisory_xact_lock(hashtext('trickhall moderation'))"
            )
            query = "SELECT true FROM players WHERE id = $1 FOR NO KEY UPDATE"
            yield connection, now, bool(await connection.fetchval(query, player_id))


async def _as_restored(connection: Connection, sanction: Sanction) -> Sanction:
    if sanction.kind == pb.SANCTION_KIND_RENAME:
        query = "SELECT name FROM players WHERE id = $1"
        return sanction._replace(taken_name=await connection.fetchval(query, sanction.player_id))
    if not sanction.moderator:
        # An operator's ban that was undone. The restore has put it back under another id.
        await connection.execute(
            "DELETE FROM sanctions WHERE player_id = $1 AND moderator = '' AND undone_at IS NULL",
            sanction.player_id,
        )
    return sanction._replace(pending=sanction.kind == pb.SANCTION_KIND_MUTE)


async def _is_decided(pool: Pool, order: Order) -> bool:
    return bool(await pool.fetchval("SELECT true FROM decisions WHERE id = $1", order.id))


async def _find(database: Pool | Connection, sanction_id: UUID) -> Sanction:
    if (sanction := await sanctions.with_id(database, sanction_id)) is None:
        raise no_such_sanction()
    return sanction


async def _record(
    connection: Connection, order: Order, reports: Sequence[Report], voiding: Voiding
) -> None:
    """Of two moderators who decide the same thing, the second is refused here."""
    earlier = await connection.fetchval(
        """SELECT moderator FROM decisions WHERE id = $1 OR player_id = $2 AND reports && $3
           UNION ALL
           SELECT moderator FROM sanctions
           WHERE cardinality($4::uuid[]) > 0 AND match_ids && $4 AND (undone_at IS NULL OR pending)
           """,
        *(order.id, order.player_id, list(order.reports), voiding.match_ids),
    )
    if earlier is not None or any(report.closed for report in reports):
        raise already_decided(f"{earlier or 'an operator'} has decided that already")
    await connection.execute(
        """INSERT INTO decisions (id, player_id, moderator, upheld, reports, flag_ids, pending)
           VALUES ($1, $2, $3, $4, $5, $6, $7)""",
        *(order.id, order.player_id, order.moderator, bool(order.terms)),
        *(sorted(order.reports), list(order.flag_ids), bool(order.reports)),
    )


def _thanks(reports: Sequence[Report]) -> dict[UUID, pb.Ruling]:
    """One for each reporter, however many reports they made."""
    return {
        UUID(report.reporter_id): pb.Ruling(
            report_upheld=pb.ReportUpheld(player_id=report.player_id, reported_at=report.made_at)
        )
        for report in reports
    }
