"""Brings decisions to voice and table, however long those are away.

One replica at a time has a player's errand to a service, so a mute cannot overtake its own undoing.
Errands to one service never wait for those to the other.
"""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_MUTE, SANCTION_KIND_VOID
from trickhall.runtime.database import DATABASE_DOWN, Connection, Pool
from trickhall.wire.refusal import Refusal, try_again

from . import rulings, sanctions
from .peers import Peers
from .sanctions import Sanction

LEASE = timedelta(seconds=30)
PATIENCE_SECONDS = 20
PAUSE = timedelta(seconds=2)
STUCK_AFTER = timedelta(seconds=5)
"""A moderator's call does not wait for another's try that has gone on for longer."""
LOOK_EVERY_SECONDS = 0.05

_THIS = "player_id = $1 AND service = $2"


async def leave_errand(connection: Connection, player_id: UUID, service: str) -> None:
    await connection.execute(
        """INSERT INTO moderation_errands (player_id, service) VALUES ($1, $2)
           ON CONFLICT (player_id, service)
           DO UPDATE SET revision = moderation_errands.revision + 1""",
        *(player_id, service),
    )


class Errands:
    def __init__(self, pool: Pool, peers: Peers) -> None:
        self._pool = pool
        self._peers = peers

    async def run_due_at_voice(self) -> None:
        await self._run_due("voice")

    async def run_due_at_table(self) -> None:
        await self._run_due("table")

    async def try_now(self, player_id: UUID, services: Collection[str]) -> None:
        """A try that is under way may have begun too early, so it is waited for and followed."""

        async def attempt(service: str) -> None:
            with suppress(Refusal, *DATABASE_DOWN):  # The chores try again.
                while not await self._run(player_id, service, even_if_put_off=True):
                    if await self._is_done_or_stuck(player_id, service):
                        return
                    await asyncio.sleep(LOOK_EVERY_SECONDS)

        await asyncio.gather(*map(attempt, services))

    async def _run_due(self, service: str) -> None:
        query = """SELECT player_id FROM moderation_errands
                   WHERE service = $1 AND retry_at <= now() ORDER BY retry_at"""
        for (player_id,) in await self._pool.fetch(query, service):
            await self._run(player_id, service)

    async def _run(self, player_id: UUID, service: str, *, even_if_put_off: bool = False) -> bool:
        """False if the errand was not there to be taken."""
        taken = await self._pool.fetchrow(
            f"""UPDATE moderation_errands SET taken_at = now(), retry_at = now() + $3
                WHERE {_THIS} AND (retry_at <= now() OR $4 AND taken_at IS NULL)
                RETURNING taken_at, revision""",
            *(player_id, service, LEASE, even_if_put_off),
        )
        if taken is None:
            return False
        ours, key = f"{_THIS} AND taken_at = $3", (player_id, service, taken["taken_at"])
        try:
            await self._carry_out(player_id, service)
            query = f"DELETE FROM moderation_errands WHERE {ours} AND revision = $4"
            await self._pool.execute(query, *key, taken["revision"])
        finally:
            await self._pool.execute(
                f"""UPDATE moderation_errands SET taken_at = NULL, retry_at = now() + $4
                    WHERE {ours}""",
                *(*key, PAUSE),
            )
        return True

    async def _is_done_or_stuck(self, player_id: UUID, service: str) -> bool:
        return not await self._pool.fetchval(
            f"""SELECT true FROM moderation_errands
                WHERE {_THIS} AND (taken_at IS NULL OR taken_at > now() - $3::interval)""",
            *(player_id, service, STUCK_AFTER),
        )

    async def _carry_out(self, player_id: UUID, service: str) -> None:
        theirs = await sanctions.against(self._pool, player_id)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                if service == "voice":
                    await self._at_voice(player_id, theirs)
                else:
                    await self._at_table(theirs)
        except TimeoutError:
            raise try_again(f"{service} is slow to answer") from None

    async def _at_voice(self, player_id: UUID, theirs: list[Sanction]) -> None:
        mutes = [each for each in theirs if each.kind == SANCTION_KIND_MUTE]
        if pending := [each for each in mutes if each.pending]:
            mute = await sanctions.in_force(self._pool, player_id, SANCTION_KIND_MUTE)
            await self._peers.set_mute(player_id, mute, {each.reason for each in mutes})
            for each in pending:
                await self._mark_done(each)
        query = "SELECT id, reports FROM decisions WHERE player_id = $1 AND pending"
        for decision_id, reports in await self._pool.fetch(query, player_id):
            await self._peers.close_reports(reports)
            query = "UPDATE decisions SET pending = false WHERE id = $1"
            await self._pool.execute(query, decision_id)

    async def _at_table(self, theirs: list[Sanction]) -> None:
        for void in reversed(theirs):
            if void.kind == SANCTION_KIND_VOID and void.pending:
                await self._peers.set_void(void)
                await self._mark_done(void)

    async def _mark_done(self, sanction: Sanction) -> None:
        """Unless it was undone meanwhile."""
        async with self._pool.acquire() as connection, connection.transaction():
            if await connection.fetchval(
                """UPDATE sanctions SET pending = false
                   WHERE id = $1 AND undone_at IS NOT DISTINCT FROM $2 RETURNING true""",
                *(sanction.id, sanction.undone_at),
            ):
                await rulings.release(connection, sanction.id)
