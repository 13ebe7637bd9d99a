"""Files that only their owner may read, and the limit on open ones."""

import os
import resource
from contextlib import suppress
from pathlib import Path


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


def raise_open_file_limit() -> int:
    """Every connection is a file, and a shell often allows only 1,024. Returns the new limit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and refuses anything past an unstated figure.
    for wanted in (10_240, 65_536, 1 << 20) if most == resource.RLIM_INFINITY else (most,):
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
