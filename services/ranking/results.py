"""The projection of table's results. Its outcome does not depend on how they are batched."""

import asyncio
from collections.abc import AsyncIterable, Sequence
from itertools import groupby

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.runtime.database import Connection

from . import rows
from .ledger import Ledger
from .plays import plays_of
from .voiding import void

# A rebuild writes its careers and standings out whenever it holds more than this many.
LEDGER_LIMIT = 100_000
# Calls are served between these, and so are moves when table shares the process.
MATCHES_AT_A_STRETCH = 20


class Results:
    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        await rows.take_turn(connection)
        ledger = Ledger(connection)
        await _count(connection, ledger, entries)
        await ledger.save()

    async def apply_all(
        self, connection: Connection, batches: AsyncIterable[Sequence[LogEntry]]
    ) -> None:
        ledger = Ledger(connection)
        async for entries in batches:
            await _count(connection, ledger, entries)
            if len(ledger) > LEDGER_LIMIT:
                await ledger.save()
        await ledger.save()

    async def reset(self, connection: Connection) -> None:
        await rows.take_turn(connection)
        await connection.execute("DELETE FROM plays; DELETE FROM careers; DELETE FROM standings")


async def _count(connection: Connection, ledger: Ledger, entries: Sequence[LogEntry]) -> None:
    for kind, run in groupby(entries, key=lambda entry: entry.WhichOneof("kind")):
        if kind == "ended":
            await _count_matches(ledger, list(run))
        elif kind == "voided":
            await ledger.save()
            for entry in run:
                await void(connection, entry.voided.match_id, entry.sequence)
        else:
            raise ValueError(f"entry {next(run).sequence} is of a kind that this release lacks")


async def _count_matches(ledger: Ledger, entries: list[LogEntry]) -> None:
    # In a rebuild, PostgreSQL stores the last batch while this one's score sheets are read.
    saving = asyncio.create_task(ledger.save_plays())
    matches = []
    try:
        for entry in entries:
            matches.append(plays_of(entry.sequence, entry.ended))
            await _give_way(len(matches))
    finally:
        await saving
    await ledger.load([play for match in matches for play in match])
    for done, match in enumerate(matches, 1):
        ledger.count(match)
        await _give_way(done)


async def _give_way(done: int) -> None:
    if done % MATCHES_AT_A_STRETCH == 0:
        await asyncio.sleep(0)
