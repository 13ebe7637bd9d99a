"""What `replay export` and `simulate` share: taking batches of matches to an output."""

import argparse
import sys
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple, TypeAlias

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.cli.text import count_of, printable
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

from ..formats.output import FORMATS, TEXT_ENCODERS, open_output
from ..formats.progress import Progress


class Batch(NamedTuple):
    matches: Sequence[Match]
    cursor: str
    remaining: int


Source: TypeAlias = Callable[[Progress], AsyncGenerator[Batch, None]]
"""Gives the batches that come after the progress made."""


def add_output_arguments(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=formats, default="records", help="(default: records)"
    )
    parser.add_argument(
        "--out",
        metavar="PATH",
        required=True,
        help="a file, or - for standard output; for parquet, a folder",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier output")


async def write_matches(args: argparse.Namespace, job: dict[str, str], source: Source) -> None:
    """A run with the same `job` as an interrupted one resumes it."""
    if args.out == "-":
        progress = await _to_standard_output(args.format, source)
    else:
        with open_output(Path(args.out), args.format, job, overwrite=args.overwrite) as output:
            progress = output.progress
            if progress.written:
                _tell(f"Resuming after {count_of(progress.written)}.")
            try:
                await _pump(source, progress, output.write)
            except BaseException as error:
                if isinstance(error, Refusal) and error.reason == "ARCHIVE_RESTORED":
                    output.abandon()
                    if progress.earlier_cursor:
                        _tell("What the folder holds may no longer be so: add --overwrite.")
                elif progress.written:
                    _tell("Stopped part way. Run the same command again to go on.")
                raise
        did, new = (
            "Added" if progress.earlier_cursor else "Wrote",
            progress.written - progress.repeated,
        )
        _tell(f"{did} {count_of(max(new, 0))} to {printable(args.out)}.")
    if progress.unreadable:
        _tell(f"This release cannot read all the events of {count_of(progress.unreadable)}.")
    if progress.sealed:
        _tell(f"The cards of {count_of(progress.sealed)} are still sealed. Export again later.")


async def _to_standard_output(format_name: str, source: Source) -> Progress:
    if format_name not in TEXT_ENCODERS:
        raise TrickhallError("Parquet is written to a folder, not to standard output")
    progress = Progress(job={})

    def write(matches: Sequence[Match], cursor: str) -> None:
        sys.stdout.buffer.writelines(TEXT_ENCODERS[format_name](matches))
        progress.count(matches, cursor)

    await _pump(source, progress, write, quiet=True)
    return progress


async def _pump(
    source: Source,
    progress: Progress,
    write: Callable[[Sequence[Match], str], None],
    *,
    quiet: bool = False,
) -> None:
    with nullcontext(lambda *_: None) if quiet or not sys.stderr.isatty() else _bar() as show:
        show(progress.written, None)
        async with aclosing(source(progress)) as batches:
            async for matches, cursor, remaining in batches:
                write(matches, cursor)
                show(progress.written, progress.written + remaining)


@contextmanager
def _bar() -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function that is told how many matches are done, and of how many."""
    # Imported here so that scripts do not wait for rich to load.
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(), bars.MofNCompleteColumn(), "matches", bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
