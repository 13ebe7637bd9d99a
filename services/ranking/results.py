"""The projection of table's results. Its outcome does not depend on how they are batched."""

import asyncio
from collections.abc import AsyncIterable, Sequence

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.runtime.database import Connection

from . import rows
from .plays import plays_of
from .stored_ledger import StoredLedger
from .voiding import Voidings, void

# A rebuild writes its ledger out whenever it is larger than this many standings.
LEDGER_LIMIT = 150_000
# Sizing up a ledger takes a moment.
BATCHES_A_SIZING = 10
# Calls are served between these, and so are moves when table shares the process.
MATCHES_AT_A_STRETCH = 20


class Results:
    """Voiding leaves what a log without the match would, so it can wait and be done for many."""

    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        await rows.take_turn(connection)
        ledger = StoredLedger(connection)
        voidings = await _count(ledger, entries)
        await ledger.save()
        await void(connection, voidings)

    async def apply_all(
        self, connection: Connection, batches: AsyncIterable[Sequence[LogEntry]]
    ) -> None:
        ledger, counted = StoredLedger(connection, blank=True), 0
        voidings: Voidings = {}
        async for entries in batches:
            voidings.update(await _count(ledger, entries))
            counted += 1
            if counted % BATCHES_A_SIZING == 0 and ledger.size() > LEDGER_LIMIT:
                await ledger.save()
        await ledger.save()
        await void(connection, voidings)

    async def reset(self, connection: Connection) -> None:
        await rows.take_turn(connection)
        for table in (rows.PLAYS, rows.CAREERS, rows.STANDINGS, rows.RIVALRIES, rows.OPENINGS):
            await connection.execute(f"DELETE FROM {table.name}")


async def _count(ledger: StoredLedger, entries: Sequence[LogEntry]) -> Voidings:
    """Counts the matches, and returns the voidings."""
    # In a rebuild, PostgreSQL stores the last batch while this one's score sheets are read.
    saving = asyncio.create_task(ledger.save_plays())
    matches, voidings = [], {}
    try:
        for entry in entries:
            kind = entry.WhichOneof("kind")
            if kind == "ended":
                matches.append(plays_of(entry.sequence, entry.ended))
                await _give_way(len(matches))
            elif kind == "voided":
                voidings[entry.voided.match_id] = entry.voided.reason
            else:
                raise ValueError(f"entry {entry.sequence} is of a kind that this release lacks")
    finally:
        await saving
    await ledger.load(matches)
    for done, match in enumerate(matches, 1):
        ledger.count(match)
        await _give_way(done)
    return voidings


async def _give_way(done: int) -> None:
    if done % MATCHES_AT_A_STRETCH == 0:
        await asyncio.sleep(0)
