"""Finds the matches that a command was pointed at: an id on the server, or an exported file."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import uvloop

from trickhall.api.events.v1.events_pb2 import MatchLog
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest, Match
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.cli.login import add_login_arguments, connected
from trickhall.cli.options import as_id, match_id_in
from trickhall.cli.record_files import opened_records, unreadable_as
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError
from trickhall.rules.records import UnreadableFile
from trickhall.rules.records.reading import read_entries

from ..formats import events
from ..formats.records import Record, record_for


class Found(NamedTuple):
    """A match as a record, which has not been judged, and its log if the source has that."""

    record: Record
    place: str = ""
    log: MatchLog | None = None

    @property
    def label(self) -> str:
        match_id = printable(str(self.record.get("id") or ""))
        return f"{match_id} ({self.place})" if match_id and self.place else match_id or self.place


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="ID_OR_FILE",
        help="a match id, an export in any format, or - for standard input",
    )
    parser.add_argument("--match", metavar="ID", help="only this match of the file")
    add_login_arguments(parser)


def find_matches(args: argparse.Namespace) -> Iterator[Found]:
    if match_id := match_id_in(args.source):
        match = uvloop.run(_fetch(args, match_id))
        return iter([Found(record_for(match), log=match.log)])
    matches = read_file(args.source)
    if args.match is None:
        return matches
    wanted = as_id(args.match) or args.match
    for found in matches:
        if str(found.record.get("id")) in (wanted, args.match):
            return iter([found])
    raise TrickhallError(printable(f"{args.source} has no match {args.match}"))


def read_file(name: str) -> Iterator[Found]:
    path = Path(name)
    if path.is_dir() or (path.suffix == ".parquet" and path.exists()):
        # Imported here because pyarrow is large and slow to load.
        from ..formats.parquet import read_records

        with unreadable_as(name):
            for row, record in enumerate(read_records(path if path.is_dir() else path.parent), 1):
                yield Found(record, f"row {row}")
    else:
        with opened_records(name) as stream:
            yield from _read_text(stream)


async def _fetch(args: argparse.Namespace, match_id: str) -> Match:
    async with connected(args) as connection:
        request = GetMatchRequest(match_id=match_id, with_log=True)
        return (await ReplayServiceStub(connection.channel).GetMatch(request)).match


def _read_text(stream: BinaryIO) -> Iterator[Found]:
    entries = read_entries(stream)
    first = next(entries, None)
    if first is None:
        raise UnreadableFile("it holds no records")
    if events.is_event(first):
        for line, match in events.read_matches(chain([first], entries)):
            yield Found(record_for(match), f"line {line}", match.log)
        return
    for line, value, problem in chain([first], entries):
        if not isinstance(value, dict):
            raise UnreadableFile(f"line {line}: {problem or 'a record must be an object'}")
        yield Found(value, f"line {line}")
