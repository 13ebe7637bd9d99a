"""Writes matches to disk so that an interrupted run goes on where it stopped.

Batches are appended to spool files in a staging folder, and a note there records how much of each
is safely written. The output itself appears only when it is whole.
"""

import fcntl
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.errors import TrickhallError
from trickhall.files import write_private

from . import events, records

FORMATS = ("records", "events", "parquet")
TEXT_ENCODERS = {"records": records.encode, "events": events.encode}
CHECKPOINT_SECONDS = 0.5


@dataclass
class Progress:
    job: dict[str, str]
    """What was asked for. Only the same job may go on from here."""
    began_at: datetime = field(default_factory=partial(datetime.now, UTC))
    cursor: str = ""
    written: int = 0
    unreadable: int = 0
    sizes: list[int] = field(default_factory=list)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        saved = json.loads(text)
        return cls(**saved | {"began_at": datetime.fromisoformat(saved["began_at"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=datetime.isoformat)

    def count(self, matches: Sequence[Match], cursor: str) -> None:
        self.cursor = cursor
        self.written += len(matches)
        self.unreadable += sum(match.unreadable for match in matches)


class _Layout(NamedTuple):
    staging: Path
    targets: list[Path]
    encode: Callable[[Sequence[Match]], list[bytes]]
    convert: Callable[[Path, Path], None] | None = None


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
        _check_targets(layout, overwrite)
        with _staging(layout), ExitStack() as files:
            progress = _resumed(layout, job | {"format": format_name}, overwrite)
            spools = [files.enter_context(spool.open("ab")) for spool in _spools(layout)]
            for spool, size in zip(spools, progress.sizes, strict=True):
                spool.seek(spool.truncate(size))
            output = Output(layout, progress, list(spools))
            yield output
            output.checkpoint()
            _publish(layout, overwrite)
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


def _resumed(layout: _Layout, job: dict[str, str], overwrite: bool) -> Progress:
    with suppress(FileNotFoundError, KeyError, TypeError, ValueError):
        saved = Progress.from_json(_note(layout).read_bytes())
        if saved.job != job and not overwrite:
            raise TrickhallError(
                f"{layout.staging} holds an unfinished run with other options; "
                "repeat that command to finish it, or add --overwrite to drop it"
            )
        sizes = zip(_spools(layout), saved.sizes, strict=True)
        if saved.job == job and all(spool.stat().st_size >= size for spool, size in sizes):
            return saved
    _note(layout).unlink(missing_ok=True)
    return Progress(job=job, sizes=[0] * len(layout.targets))


def _publish(layout: _Layout, overwrite: bool) -> None:
    finished = _spools(layout)
    if layout.convert:
        finished = [layout.staging / target.name for target in layout.targets]
        for spool, converted in zip(_spools(layout), finished, strict=True):
            layout.convert(spool, converted)
            with converted.open("rb") as file:
                os.fsync(file.fileno())
    # Something may have been put there while we worked.
    _check_targets(layout, overwrite)
    for source, target in zip(finished, layout.targets, strict=True):
        source.replace(target)
