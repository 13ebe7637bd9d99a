"""Opens the file of match records that a command was given."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from trickhall.cli.text import printable
from trickhall.rules.records import Judged, MalformedRecord, UnreadableFile, judge_stream


def add_file_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="one JSON record, an array of them, or one per line; - is standard input",
    )


def judge_file(path: str) -> Iterator[Judged | MalformedRecord]:
    """A verdict on each record of the file, or of standard input if the path is `-`."""
    with opened_records(path) as stream:
        yield from judge_stream(stream)


@contextmanager
def opened_records(path: str) -> Iterator[BinaryIO]:
    with (
        unreadable_as(path),
        nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream,
    ):
        yield stream


@contextmanager
def unreadable_as(path: str) -> Iterator[None]:
    """Puts the file's name to a failure in reading it."""
    try:
        yield
    except (OSError, UnreadableFile) as error:
        name = "standard input" if path == "-" else path
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnreadableFile(printable(f"cannot read {name}: {cause}")) from None
