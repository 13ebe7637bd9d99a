"""A private PostgreSQL cluster."""

import asyncio
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import asyncpg
import psutil

from trickhall.cli.local.programs import POSTGRES, Program
from trickhall.cli.local.server import HOST, POLL_SECONDS, USER, PrivateServer
from trickhall.errors import TrickhallError

DATABASE = "trickhall"
SETTINGS = {
    "listen_addresses": HOST,
    # No socket, whose path would have to be short and shared with the system's server.
    "unix_socket_directories": "",
    "max_connections": "200",
    "fsync": "on",
    "synchronous_commit": "on",
    # A plain fsync on macOS leaves the data in the drive's cache.
    "wal_sync_method": "fsync_writethrough" if sys.platform == "darwin" else "fdatasync",
    # The details of an error quote the failing row, which may hold a hand or a seed.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "log_checkpoints": "off",
}


class Postgres(PrivateServer):
    @property
    def cluster(self) -> Path:
        return self.folder / "cluster"

    @property
    def program(self) -> Program:
        if not self.cluster.exists():
            return POSTGRES
        try:
            major = int((self.cluster / "PG_VERSION").read_text())
        except (OSError, ValueError) as error:
            raise TrickhallError(f"{self.cluster} is not a PostgreSQL cluster: {error}") from error
        return replace(
            POSTGRES,
            major=major,
            reason=f" for the data in {self.cluster}",
            apt_package=f"postgresql-{major}",
            brew_formula=f"postgresql@{major}",
        )

    @property
    def url(self) -> str:
        return f"postgresql://{USER}:{self._password}@{self.address}/{DATABASE}?sslmode=disable"

    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]:
        if not self.cluster.exists():
            await self._create_cluster(executable.with_name("initdb"))
        self._remove_stale_lock()
        settings = SETTINGS | {"port": str(self._port), "cluster_name": self._name}
        options = [f"--{name}={value}" for name, value in settings.items()]
        return self._spawn_on(self.cluster, [executable, *options])

    async def _answers(self) -> bool:
        try:
            connection = await asyncpg.connect(self.url, database="postgres", timeout=5)
            try:
                exists = "SELECT true FROM pg_database WHERE datname = $1"
                if not await connection.fetchval(exists, DATABASE):
                    await connection.execute(f"CREATE DATABASE {DATABASE}")
            finally:
                await connection.close()
        except (OSError, asyncpg.CannotConnectNowError, asyncpg.PostgresConnectionError):
            return False
        except asyncpg.PostgresError as error:
            raise self._failure(f"refused us: {error}") from error
        return True

    async def _create_cluster(self, initdb: Path) -> None:
        """Builds the cluster under another name, so that a half-made one is never used."""
        for abandoned in self.folder.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=self.folder))
        options = ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--data-checksums"]
        with tempfile.TemporaryFile("w+", dir=self.folder) as password:
            password.write(self._password)
            password.seek(0)
            if account := _account(draft):
                os.fchown(password.fileno(), *account)
            command = [initdb, f"--username={USER}", "--pwfile=/dev/stdin", *options]
            process = self._spawn_on(draft, command, stdin=password)
        try:
            while process.poll() is None:
                await asyncio.sleep(POLL_SECONDS)
        finally:
            process.terminate()
            process.wait()
        if process.returncode:
            raise self._failure("could not create its data")
        draft.rename(self.cluster)

    def _remove_stale_lock(self) -> None:
        """PostgreSQL would take a zombie, or a stranger with a reused id, for a live server."""
        lock = self.cluster / "postmaster.pid"
        with suppress(OSError, ValueError, psutil.Error):
            holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if holder.name() == POSTGRES.executable and self.cluster.samefile(holder.cwd()):
                return  # Started by hand. PostgreSQL will say so.
        lock.unlink(missing_ok=True)

    def _spawn_on(
        self, cluster: Path, command: list[Any], **options: Any
    ) -> subprocess.Popen[bytes]:
        account = _account(cluster)
        if account is None:
            return self._spawn([*command, "-D", cluster], cwd="/", **options)
        if cluster.stat().st_uid == 0:
            for path in [*cluster.rglob("*"), cluster]:
                os.lchown(path, *account)
        # The account may not pass through the folders above, such as /root. A descriptor that
        # root opened leads it straight to the cluster, and to nothing else.
        descriptor = os.open(cluster, os.O_RDONLY | os.O_DIRECTORY)
        try:
            return self._spawn(
                [*command, "-D", f"/proc/self/fd/{descriptor}"],
                cwd="/",
                pass_fds=[descriptor],
                user=account[0],
                group=account[1],
                extra_groups=[],
                **options,
            )
        finally:
            os.close(descriptor)


def _account(cluster: Path) -> tuple[int, int] | None:
    """The user and group to run as, when we are root, whom PostgreSQL refuses."""
    if os.geteuid() != 0:
        return None
    owner = cluster.stat()
    if owner.st_uid != 0:
        return owner.st_uid, owner.st_gid
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return account.pw_uid, account.pw_gid
