"""The projection of table's results. Its outcome does not depend on how they are batched."""

import asyncio
from collections.abc import AsyncIterable, Sequence
from itertools import groupby

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.runtime.database import Connection
from trickhall.runtime.projector import StartAgain

from . import rows
from .plays import plays_of
from .seasons import Seasons, season_of_entry
from .stored_ledger import StoredLedger
from .voiding import Voidings, void

# A rebuild writes its ledger out whenever it is larger than this many standings.
LEDGER_LIMIT = 150_000
# Sizing up a ledger takes a moment.
BATCHES_A_SIZING = 10
# Calls are served between these, and so are moves when table shares the process.
MATCHES_AT_A_STRETCH = 20


class Results:
    """A voiding keeps nothing of its match, so undoing one takes a rebuild that passes it over."""

    def __init__(self) -> None:
        self._undoings: dict[str, int] = {}
        """Where in the log each match's voiding was last undone, as far as is known."""

    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        if undoings := _undoings_in(entries):
            self._undoings |= undoings
            raise StartAgain
        await rows.take_turn(connection)
        counting = _Counting(connection, StoredLedger(connection), await Seasons.load(connection))
        await counting.take(entries)
        await counting.settle()
        await counting.seasons.amend()

    async def apply_all(
        self, connection: Connection, batches: AsyncIterable[Sequence[LogEntry]]
    ) -> None:
        ledger, counted = StoredLedger(connection, blank=True), 0
        counting = _Counting(connection, ledger, Seasons(connection, {}))
        assumed, found, is_sound = dict(self._undoings), dict[str, int](), True
        async for entries in batches:
            undoings = _undoings_in(entries)
            found |= undoings
            is_sound = is_sound and all(assumed.get(id_, 0) >= at for id_, at in undoings.items())
            if not is_sound:
                continue
            await counting.take(
                [each for each in entries if each.sequence > assumed.get(each.voided.match_id, 0)]
            )
            counted += 1
            if counted % BATCHES_A_SIZING == 0 and ledger.size() > LEDGER_LIMIT:
                await ledger.save()
        if found != assumed:
            self._undoings = found
            raise StartAgain
        await counting.settle()
        await counting.seasons.close_by_the_clock()

    async def reset(self, connection: Connection) -> None:
        await rows.take_turn(connection)
        figures = (rows.PLAYS, rows.CAREERS, rows.STANDINGS, rows.RIVALRIES, rows.OPENINGS)
        for table in (*(each.name for each in figures), "seasons", "final_places", "final_lists"):
            await connection.execute(f"DELETE FROM {table}")


class _Counting:
    """Voiding leaves what a log without the match would, so it can wait and be done for many."""

    def __init__(self, connection: Connection, ledger: StoredLedger, seasons: Seasons) -> None:
        self.seasons = seasons
        self._connection = connection
        self._ledger = ledger
        self._voidings: Voidings = {}

    async def take(self, entries: Sequence[LogEntry]) -> None:
        for season, stretch in groupby(entries, season_of_entry):
            await self.seasons.enter(season, self.settle)
            self._voidings |= await _count(self._ledger, list(stretch))

    async def settle(self) -> None:
        await self._ledger.save()
        await void(self._connection, self._voidings)
        self._voidings = {}


def _undoings_in(entries: Sequence[LogEntry]) -> dict[str, int]:
    return {each.voided.match_id: each.sequence for each in entries if each.voided.undone}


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
