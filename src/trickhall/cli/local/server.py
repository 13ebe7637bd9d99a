"""What the private servers share: a password, a port, and a process that may outlive its parent."""

import asyncio
import hashlib
import os
import secrets
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from trickhall.cli.local.programs import Program, require
from trickhall.errors import TrickhallError
from trickhall.files import make_private_folder, read_word, write_private

HOST = "127.0.0.1"
USER = "trickhall"
# Below the ports that systems hand to outgoing connections, so that none of those takes ours
# while the server is down.
PORTS = range(20_000, 32_000)
POLL_SECONDS = 0.02
WATCH_SECONDS = 0.25
RETRY_SECONDS = 3
STOP_SECONDS = 20


class PrivateServer(ABC):
    """A password-protected server on loopback that keeps everything in `folder`.

    The caller sees to it that a folder has one user at a time: `start` takes any server that it
    finds running on the folder for an orphan, and ends it. Without a `port`, it chooses one.
    """

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder.absolute()
        self.log = self.folder / "server.log"
        make_private_folder(self.folder)
        self._password = self._remembered("password", lambda: secrets.token_hex(24))
        self._port = port or int(self._remembered("port", lambda: str(free_port())))
        self._may_move = port is None
        self._process: subprocess.Popen[bytes] | None = None
        # Shown in the command line of each of the server's processes, as proof that it is ours:
        # process ids get reused. A copy of the folder has another inode, and so another name.
        identity = f"{self._password} {self.folder.stat().st_ino}"
        self._name = f"trickhall-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"

    @property
    @abstractmethod
    def program(self) -> Program: ...

    @property
    @abstractmethod
    def url(self) -> str:
        """Holds the password. It never changes once the server has been started."""

    @abstractmethod
    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    async def _answers(self) -> bool: ...

    @property
    def address(self) -> str:
        return f"{HOST}:{self._port}"

    @property
    def pid(self) -> int:
        if self._process is None:
            raise TrickhallError(f"{self.program.title} has not been started")
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    async def start(self, besides: Container[int] = ()) -> None:
        """Returns once the server answers, however long its recovery from a crash takes.

        If it may choose its port, it keeps off those `besides`, which others have yet to bind.
        """
        await asyncio.to_thread(require, [self.program])
        await self.stop()
        if self._may_move and self._process is None and not _is_free(self._port, besides):
            self._port = free_port(besides)
            write_private(self.folder / "port", str(self._port))
        with suppress(FileNotFoundError):
            self.log.replace(self.log.with_suffix(".log.old"))
        try:
            self._process = await self._launch(self.program.find())
            while not await self._answers():
                if not self.running:
                    raise self._failure("did not start")
                await asyncio.sleep(POLL_SECONDS)
        except BaseException:
            await self.stop()
            raise

    async def keep_running(self, report: Callable[[str], None]) -> None:
        """Starts the server again whenever it dies, until cancelled."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if not self.running:
                report(f"{self.program.title} stopped; starting it again")
                try:
                    await self.start()
                except (TrickhallError, OSError) as error:
                    report(str(error))
                    await asyncio.sleep(RETRY_SECONDS)

    async def stop(self) -> None:
        """Ends this folder's server, and whatever an earlier one left behind."""
        deadline = time.monotonic() + STOP_SECONDS
        while processes := self._processes():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    if time.monotonic() > deadline:
                        process.kill()
                    elif process.parent() not in processes:
                        # Each time round, as a server that is only just starting may miss it.
                        process.send_signal(signal.SIGINT)
                    if process.status() == psutil.STATUS_STOPPED:
                        process.resume()
            await asyncio.sleep(POLL_SECONDS)

    def _processes(self) -> set[psutil.Process]:
        found = {psutil.Process(self.pid)} if self.running else set()
        executable = self.program.executable
        for pid in psutil.pids():
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                process = psutil.Process(pid)
                if process.name() == executable and self._name in " ".join(process.cmdline()):
                    process.send_signal(0)  # Raises if it is another user's.
                    found.add(process)
        return found

    def _spawn(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str] | None = None,
        **options: Any,
    ) -> subprocess.Popen[bytes]:
        environment = {name: text for name, text in os.environ.items() if not name.startswith("PG")}
        try:
            with self.log.open("ab") as log:
                return subprocess.Popen(
                    command,
                    stdout=log,
                    stderr=log,
                    env=environment | {"LC_ALL": "C", **(variables or {})},
                    # Out of the terminal's reach: Ctrl-C must stop the services first.
                    start_new_session=True,
                    **{"stdin": subprocess.DEVNULL, **options},
                )
        except OSError as error:
            raise TrickhallError(f"cannot run {command[0]}: {error.strerror}") from error

    def _failure(self, what: str) -> TrickhallError:
        ending = "\n  ".join(self.log.read_text(errors="replace").splitlines()[-8:])
        return TrickhallError(f"{self.program.title} {what}. {self.log} ends:\n  {ending}")

    def _remembered(self, name: str, choose: Callable[[], str]) -> str:
        path = self.folder / name
        if not path.exists():
            write_private(path, choose())
        return read_word(path, f"the {name} of {self.program.title}")


def _is_free(port: int, besides: Container[int]) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return port not in besides


def free_port(besides: Container[int] = ()) -> int:
    while not _is_free(port := secrets.choice(PORTS), besides):
        pass
    return port
