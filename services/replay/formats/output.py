"""Writes matches to disk so that an interrupted run goes on where it stopped.

Batches are appended to spool files in a staging folder, and a note there records how much of each
is safely written. The output itself appears only when it is whole.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.errors import TrickhallError
from trickhall.files import write_private

from . import events, records
from .progress import Progress

FORMATS = ("records", "events", "parquet")
RESULTS = "results"
"""A format for following alone: each announcement as it is."""
TEXT_ENCODERS = {"records": records.encode, "events": events.encode}
CHECKPOINT_SECONDS = 0.5


class _Layout(NamedTuple):
    staging: Path
    targets: list[Path]
    encode: Callable[[Sequence[Match]], list[bytes]]
    convert: Callable[[Sequence[Path], Path, Path | None, Progress], None] | None = None


class Output:
    def __init__(self, layout: _Layout, progress: Progress, spools: list[BinaryIO]) -> None:
        self.progress = progress
        self._layout = layout
        self._spools = spools
        self._next_checkpoint = 0.0

    def write(self, matches: Sequence[Match], cursor: str) -> None:
        """`cursor` is what the source needs in order to go on after these matches."""
        for spool, data in zip(self._spools, self._layout.encode(matches), strict=True):
            spool.write(data)
        self.progress.count(matches, cursor)
        if matches and time.monotonic() >= self._next_checkpoint:
            self.checkpoint()

    def checkpoint(self) -> None:
        for spool in self._spools:
            spool.flush()
            os.fsync(spool.fileno())
        self.progress.sizes = [spool.tell() for spool in self._spools]
        write_private(_note(self._layout), self.progress.to_json())
        self._next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS

    def abandon(self) -> None:
        """Makes the next run start afresh."""
        _note(self._layout).unlink(missing_ok=True)


@contextmanager
def open_output(
    path: Path, format_name: str, job: dict[str, str], *, overwrite: bool
) -> Iterator[Output]:
    """Puts the output in place if the block ends well, and otherwise keeps it for the next run."""
    try:
        layout = _layout(path.expanduser().resolve(), format_name)
        with _staging(layout), ExitStack() as files:
            fresh = Progress(job | {"format": format_name})
            fresh = fresh if overwrite else _adding_to(layout, fresh)
            may_replace = overwrite or bool(fresh.earlier_cursor)
            _check_targets(layout, may_replace)
            progress = _resumed(layout, fresh, overwrite)
            spools = [files.enter_context(spool.open("ab")) for spool in _spools(layout)]
            for spool, size in zip(spools, progress.sizes, strict=True):
                spool.seek(spool.truncate(size))
            output = Output(layout, progress, list(spools))
            yield output
            output.checkpoint()
            _publish(layout, progress, may_replace)
            output.abandon()
    except OSError as error:
        raise TrickhallError(f"cannot write {path}: {error.strerror or error}") from None


def _layout(path: Path, format_name: str) -> _Layout:
    if format_name in TEXT_ENCODERS:
        return _Layout(Path(f"{path}.partial"), [path], TEXT_ENCODERS[format_name])
    # Imported here because pyarrow is large and slow to load.
    from . import parquet

    if path.exists() and not path.is_dir():
        raise TrickhallError(f"{path} exists, and Parquet is written to a folder")
    targets = [path / name for name in parquet.FILES]
    return _Layout(path / "export.partial", targets, parquet.encode, parquet.convert)


def _note(layout: _Layout) -> Path:
    return layout.staging / "progress.json"


def _spools(layout: _Layout) -> list[Path]:
    return [layout.staging / f"{number}.spool" for number in range(len(layout.targets))]


def _check_targets(layout: _Layout, overwrite: bool) -> None:
    for target in filter(Path.exists, layout.targets):
        if not target.is_file():
            raise TrickhallError(f"{target} exists and is not a file")
        if not overwrite:
            raise TrickhallError(f"{target} exists; choose another --out, or add --overwrite")


@contextmanager
def _staging(layout: _Layout) -> Iterator[None]:
    """Holds the staging folder, and removes it afterwards unless there is something to resume."""
    layout.staging.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        folder = os.open(layout.staging, os.O_RDONLY)
        stack.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TrickhallError(f"another command is writing to {layout.staging}") from None
        try:
            yield
        finally:
            if not _note(layout).exists():
                for leftover in (*_spools(layout), *layout.staging.glob("progress.json.*.new")):
                    leftover.unlink(missing_ok=True)
                with suppress(OSError):
                    layout.staging.rmdir()


def _adding_to(layout: _Layout, fresh: Progress) -> Progress:
    """Where to begin, if the same job has filled this Parquet folder before."""
    if not (layout.convert and fresh.can_be_added_to):
        return fresh
    from .topping_up import held_in

    if (held := held_in(folder := layout.staging.parent)) is None:
        return fresh
    earlier = Progress.from_json(held.note)
    if earlier.job != fresh.job:
        raise TrickhallError(
            f"{folder} holds an export with other options; repeat those to add to it, "
            "choose another --out, or add --overwrite"
        )
    if earlier.until != fresh.until:
        raise TrickhallError(
            f"--until meant {earlier.until:%Y-%m-%d %H:%M} UTC when {folder} was written; "
            "choose another --out, or add --overwrite"
        )
    return replace(earlier, after_sequence=held.settled)


def _resumed(layout: _Layout, fresh: Progress, overwrite: bool) -> Progress:
    job = fresh.job
    with suppress(FileNotFoundError, KeyError, TypeError, ValueError):
        saved = Progress.from_json(_note(layout).read_bytes())
        if saved.job != job and not overwrite:
            raise TrickhallError(
                f"{layout.staging} holds an unfinished run with other options; "
                "repeat that command to finish it, or add --overwrite to drop it"
            )
        sizes = zip(_spools(layout), saved.sizes, strict=True)
        is_same = saved.job == job and saved.earlier_cursor == fresh.earlier_cursor
        if is_same and all(spool.stat().st_size >= size for spool, size in sizes):
            return saved
    _note(layout).unlink(missing_ok=True)
    return replace(fresh, sizes=[0] * len(layout.targets))


def _publish(layout: _Layout, progress: Progress, overwrite: bool) -> None:
    finished = _spools(layout)
    if layout.convert:
        finished = [layout.staging / target.name for target in layout.targets]
        earlier = layout.staging.parent if progress.earlier_cursor else None
        layout.convert(_spools(layout), layout.staging, earlier, progress)
        for converted in finished:
            with converted.open("rb") as file:
                os.fsync(file.fileno())
    # Something may have been put there while we worked.
    _check_targets(layout, overwrite)
    for source, target in reversed([*zip(finished, layout.targets, strict=True)]):
        source.replace(target)
