"""Files that only their owner may read, and the limit on open ones."""

import os
import resource
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from trickhall.errors import TrickhallError

T = TypeVar("T")


class DamagedFile(TrickhallError, ValueError):
    pass


def make_private_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)


def write_private(path: Path, text: str) -> None:
    """Replaces a file that only its owner can read; a crash leaves the old text or the new."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def read_kept(path: Path, what: str, parse: Callable[[str], T]) -> T:
    """Reads a file that we wrote, which a full disk or an editor may have changed since."""
    data = path.read_bytes()
    try:
        return parse(data.decode("utf-8-sig"))
    except Exception:  # Each parser fails in its own ways, and its message may quote a secret.
        raise DamagedFile(f"{path} is damaged: it should hold {what}") from None


def read_word(path: Path, what: str) -> str:
    """For a token, a password or an address."""

    def word(text: str) -> str:
        if not (text := text.strip()) or not (text.isascii() and text.isprintable()):
            raise ValueError
        return text

    return read_kept(path, what, word)


def raise_open_file_limit() -> int:
    """Every connection is a file, and a shell often allows only 1,024. Returns the new limit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and refuses anything past an unstated figure.
    for wanted in (10_240, 65_536, 1 << 20) if most == resource.RLIM_INFINITY else (most,):
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
