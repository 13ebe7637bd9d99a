"""The journal: a file of all that a restore must not undo, kept outside the database.

It copies the lobby's accounts feed and the operators' audit trails, which name no player. A line
is `TIME SOURCE WHAT DATA CRC`. TIME and WHAT are for people; DATA is the stored message, in base64.
Lines are only ever added, and one that is there twice does no harm.
"""

import asyncio
import base64
import fcntl
import os
import zlib
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple, Self

from google.protobuf.message import DecodeError

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.errors import TrickhallError

from .database import Session, schemas
from .dumps import LOBBY, has_table

JOURNAL = "journal"
ACCOUNTS = "accounts"
# An audited call gets its outcome when it ends, which may be long after it got its row.
LONGEST_CALL = timedelta(hours=1)


class Note(NamedTuple):
    source: str
    """`ACCOUNTS` for an `AccountEntry`, or else the service whose `AuditRecord` this is."""
    data: bytes

    @classmethod
    def of_action(cls, service: str, record: AuditRecord) -> Self:
        return cls(service, record.SerializeToString())

    def message(self) -> AccountEntry | AuditRecord:
        return (AccountEntry if self.source == ACCOUNTS else AuditRecord).FromString(self.data)

    def line(self) -> str:
        message = self.message()
        if isinstance(message, AuditRecord):
            what = message.action
        else:
            what = f"{message.WhichOneof('kind')}:{message.player_id}"
        data = base64.b64encode(self.data).decode()
        return (
            f"{message.at.ToJsonString()} {self.source} {what} {data} {zlib.crc32(self.data):08x}\n"
        )

    @classmethod
    def from_line(cls, line: str) -> Self:
        _at, source, _what, data, check = line.split()
        note = cls(source, base64.b64decode(data, validate=True))
        if zlib.crc32(note.data) != int(check, 16):
            raise ValueError("it fails its check")
        note.message()
        return note


def read_journal(path: Path, *, strict: bool = True) -> Iterator[Note]:
    """A last line that a crash cut short is left out."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield Note.from_line(line)
                except (ValueError, DecodeError):
                    if strict and line.endswith("\n"):
                        raise TrickhallError(
                            f"line {number} of {path} is damaged; take it from a copy, or delete it"
                        ) from None
    except OSError as error:
        raise TrickhallError(f"cannot read {path}: {error.strerror}") from None


class Journal:
    """Adds to the journal in a folder. Several processes may do so at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / JOURNAL
        # What a damaged line held is written again, if the database still has it.
        earlier = read_journal(self.path, strict=False) if self.path.exists() else ()
        self._written = set(map(hash, earlier))

    async def add(self, notes: Iterable[Note]) -> None:
        new = [note for note in dict.fromkeys(notes) if hash(note) not in self._written]
        if new or not self.path.exists():
            try:
                await asyncio.to_thread(self._append, new)
            except OSError as error:
                raise TrickhallError(f"cannot write {self.path}: {error.strerror}") from None
            self._written.update(map(hash, new))

    def _append(self, notes: list[Note]) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)
        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - (1 << 16)))
            whole, newline, rest = file.read().rpartition(b"\n")
            file.truncate(start + len(whole + newline))
            file.write("".join(note.line() for note in [*_if_whole(rest), *notes]).encode())
            file.flush()
            os.fsync(file.fileno())


def _if_whole(last_line: bytes) -> list[Note]:
    """An editor may have dropped the last line's end, and a crash more of it."""
    try:
        return [Note.from_line(last_line.decode())]
    except (ValueError, DecodeError):
        return []


class News:
    """Reads notes from the database: at first all, and then little more than the new ones."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._feed_id = self._sequence = 0

    async def read(self) -> list[Note]:
        session = self._session
        if not await has_table(session, LOBBY, "accounts_feed"):
            return []
        # A restore makes the table anew, and its numbers are then used again.
        feed_id = await session.fetchval(f"SELECT '{LOBBY}.accounts_feed'::regclass::oid")
        is_first = feed_id != self._feed_id
        if is_first:
            self._feed_id, self._sequence = feed_id, 0
        rows = await session.fetch(
            f"SELECT sequence, entry FROM {LOBBY}.accounts_feed WHERE sequence > $1 ORDER BY 1",
            self._sequence,
        )
        self._sequence = rows[-1]["sequence"] if rows else self._sequence
        return [Note(ACCOUNTS, row["entry"]) for row in rows] + await self._actions(is_first)

    async def _actions(self, from_the_start: bool) -> list[Note]:
        audited = await self._session.fetch(
            "SELECT schemaname FROM pg_tables WHERE schemaname = ANY($1) AND tablename = $2",
            *(schemas(), "audit_trail"),
        )
        return [
            Note.of_action(schema.removeprefix("trickhall_"), AuditRecord(**row))
            for (schema,) in audited
            for row in await self._session.fetch(
                f"""SELECT number, at, operator, action, request, outcome FROM {schema}.audit_trail
                    WHERE NOT only_reads AND outcome = 'OK' AND ($1 OR at > now() - $2::interval)
                    ORDER BY number""",
                *(from_the_start, LONGEST_CALL),
            )
        ]
