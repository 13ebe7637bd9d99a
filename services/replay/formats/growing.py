"""A file that grows for as long as results come, and goes on whole after any interruption.

A note beside it says how much of it is safely written, and where in the stream that ends.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from trickhall.errors import TrickhallError
from trickhall.files import write_private

from .progress import Progress


class GrowingFile:
    def __init__(self, file: BinaryIO, note: Path, progress: Progress) -> None:
        self.progress = progress
        self._file = file
        self._note = note

    def append(self, lines: bytes) -> None:
        """They are all that comes before the cursor in `progress`."""
        self._file.write(lines)
        self._file.flush()
        os.fsync(self._file.fileno())
        self.progress.sizes = [self._file.tell()]
        write_private(self._note, self.progress.to_json())


@contextmanager
def growing_file(path: Path, fresh: Progress, *, overwrite: bool) -> Iterator[GrowingFile]:
    path = path.expanduser().resolve()
    note = Path(f"{path}.following")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise TrickhallError(f"another command is writing to {path}") from None
            progress = fresh if overwrite else _resumed(path, note, fresh)
            file.seek(file.truncate(sum(progress.sizes)))
            growing = GrowingFile(file, note, progress)
            growing.append(b"")
            yield growing
    except OSError as error:
        raise TrickhallError(f"cannot write {path}: {error.strerror or error}") from None


def _resumed(path: Path, note: Path, fresh: Progress) -> Progress:
    size, way_out = path.stat().st_size, "choose another --out, or add --overwrite"
    try:
        saved = Progress.from_json(note.read_bytes())
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        if size:
            raise TrickhallError(f"{path} exists; {way_out}") from None
        return fresh
    if not size and not any(saved.sizes):
        return saved if saved.job == fresh.job else fresh
    if saved.job != fresh.job:
        raise TrickhallError(f"{path} was followed with other options; {way_out}")
    if size < sum(saved.sizes):
        raise TrickhallError(f"{path} is shorter than it was left; {way_out}")
    return saved
