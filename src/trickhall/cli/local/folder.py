"""The folder that holds a local server's data. Every client command imports this: keep it light."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from trickhall.errors import TrickhallError
from trickhall.files import make_private_folder, read_word, write_private


class FolderInUse(TrickhallError):
    """`up` is running on it."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.secrets = self.path / "secrets"
        self.postgres = self.path / "postgres"
        self.nats = self.path / "nats"
        self.coturn = self.path / "coturn"
        self.caddy = self.path / "caddy"
        self.backups = self.path / "backups"

    @classmethod
    def default(cls) -> Self:
        """`TRICKHALL_DATA`, or the user's data folder. Nothing is created."""
        return cls(Path(os.environ.get("TRICKHALL_DATA") or user_data_path("trickhall")))

    def address(self) -> str | None:
        """Where the last `up` on this data served. It may have stopped since."""
        try:
            return read_word(self.path / "address", "an address")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._unusable(error) from error

    def record_address(self, address: str) -> None:
        write_private(self.path / "address", address)

    def url(self) -> str:
        """Where it served HTTP."""
        try:
            return read_word(self.path / "url", "a URL")
        except OSError as error:
            raise self._unusable(error) from error

    def record_url(self, url: str) -> None:
        write_private(self.path / "url", url)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Creates the folder and holds it. The kernel lets go however this process ends."""
        with ExitStack() as stack:
            try:
                # A folder that the user made keeps its permissions; what is in it is private.
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                holder = stack.enter_context((self.path / "up.lock").open("a+"))
                os.fchmod(holder.fileno(), 0o600)
                make_private_folder(self.secrets)
                fcntl.flock(holder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                holder.seek(0)
                raise FolderInUse(
                    f"another `trickhall up` (process {holder.read() or 'starting'}) is already "
                    f"running on {self.path}; stop it, or set TRICKHALL_DATA to another folder"
                ) from None
            except OSError as error:
                raise self._unusable(error) from error
            holder.truncate(0)
            print(os.getpid(), end="", file=holder, flush=True)
            yield

    def is_in_use(self) -> bool:
        try:
            with self.lock():
                return False
        except FolderInUse:
            return True

    def _unusable(self, error: OSError) -> TrickhallError:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        return TrickhallError(f"cannot use {self.path} as the data folder: {cause}")
