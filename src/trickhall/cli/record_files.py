"""Opens the file of match records that a command was given."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from trickhall.cli.text import printable
from trickhall.rules.records import Judged, MalformedRecord, UnreadableFile, judge_stream


def judge_file(path: str) -> Iterator[Judged | MalformedRecord]:
    """A verdict on each record of the file, or of standard input if the path is `-`."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
            yield from judge_stream(stream)
    except (OSError, UnreadableFile) as error:
        name = "standard input" if path == "-" else printable(path)
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnreadableFile(f"cannot read {name}: {cause}") from None
