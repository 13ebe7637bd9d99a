"""Finds the distribution's PostgreSQL, nats-server and other programs, and installs them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from trickhall.errors import TrickhallError

Version = tuple[int, ...]

# Packages put these programs off an ordinary user's PATH.
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/sbin",
    "opt/homebrew/opt/*/bin",
    "usr/local/opt/*/bin",
    "home/linuxbrew/.linuxbrew/opt/*/bin",
)

# A machine that has just booted may be installing its own updates.
LOCK_PATIENCE = 30 * 60
LOCK_RETRY_SECONDS = 2
_APT_IS_BUSY = re.compile(r"^E: (Could not get lock .*)", re.MULTILINE)


class MissingProgram(TrickhallError):
    """No usable build of a program is installed."""


@dataclass(frozen=True)
class Program:
    title: str
    executable: str
    oldest: Version
    apt_package: str
    brew_formula: str
    downloads: str
    #: The one major version that will do, and why no other will.
    major: int | None = None
    reason: str = ""
    #: A system service that the package starts, and that would be unsafe to leave running.
    unwanted_service: str = ""
    #: Empty for a program that cannot say.
    version_argument: str = "--version"

    def find(self) -> Path:
        """The first usable build on PATH, or else in a package's usual folder."""
        unusable = []
        for path, version in self._builds():
            if version >= self.oldest and self.major in (None, version[0]):
                return path
            unusable.append(f"{path} is version {_dotted(version)}")
        wanted = str(self.major) if self.major else f"{_dotted(self.oldest)} or newer"
        raise MissingProgram(
            f"{self.title} {wanted} is needed{self.reason}, but "
            f"{' and '.join(unusable) or 'it is not installed'}"
        )

    def newest(self) -> Path:
        self.find()
        return max(self._builds(), key=lambda build: build[1])[0]

    def _builds(self) -> Iterator[tuple[Path, Version]]:
        folders = os.get_exec_path()
        for pattern in USUAL_FOLDERS:
            folders += sorted(map(str, Path("/").glob(pattern)), reverse=True)
        found = (shutil.which(self.executable, path=folder) for folder in folders)
        for path in dict.fromkeys(Path(name).resolve() for name in found if name):
            if not self.version_argument:
                yield path, self.oldest
                continue
            answer = subprocess.run([path, self.version_argument], capture_output=True, text=True)
            if number := re.search(r"\d+(\.\d+)*", answer.stdout):
                yield path, tuple(map(int, number[0].split(".")))


POSTGRES = Program(
    "PostgreSQL",
    "postgres",
    oldest=(15,),
    apt_package="postgresql",
    brew_formula="postgresql@17",
    downloads="https://www.postgresql.org/download/",
)
NATS = Program(
    "nats-server",
    "nats-server",
    oldest=(2, 9),
    apt_package="nats-server",
    brew_formula="nats-server",
    downloads="https://nats.io/download/",
)
COTURN = Program(
    "coturn",
    "turnserver",
    oldest=(4, 6),
    apt_package="coturn",
    brew_formula="coturn",
    downloads="https://github.com/coturn/coturn",
    # As Debian configures it, it relays for anyone.
    unwanted_service="coturn",
)
CADDY = Program(
    "Caddy",
    "caddy",
    oldest=(2, 6),
    apt_package="caddy",
    brew_formula="caddy",
    downloads="https://caddyserver.com/docs/install",
    # It would hold port 80.
    unwanted_service="caddy",
    version_argument="version",
)
# `pg_restore` and `psql` are beside it.
PG_DUMP = replace(POSTGRES, title="pg_dump", executable="pg_dump", apt_package="postgresql-client")

# For the tests.
PGBOUNCER = Program(
    "PgBouncer",
    "pgbouncer",
    oldest=(1, 18),
    apt_package="pgbouncer",
    brew_formula="pgbouncer",
    downloads="https://www.pgbouncer.org/downloads/",
    unwanted_service="pgbouncer",
)
PEBBLE = Program(
    "Pebble",
    "pebble",
    oldest=(2,),
    apt_package="pebble",
    brew_formula="",
    downloads="https://github.com/letsencrypt/pebble",
    version_argument="",
)
CHROMIUM = Program(
    "Chromium",
    "chromium",
    oldest=(125,),
    apt_package="chromium",
    brew_formula="chromium",
    downloads="https://www.chromium.org/getting-involved/download-chromium/",
)
FIREFOX = Program(
    "Firefox",
    "firefox",
    oldest=(140,),
    apt_package="firefox-esr",
    brew_formula="firefox",
    downloads="https://www.mozilla.org/firefox/",
)
# Chromium with no windows round its pages, which cost more to open than the client does.
HEADLESS_SHELL = (
    replace(
        CHROMIUM,
        title="Chromium's headless shell",
        executable="chromium-headless-shell",
        apt_package="chromium-headless-shell",
    )
    if shutil.which("apt-get")
    else CHROMIUM
)


def require(programs: Sequence[Program], *, install: bool = False) -> None:
    """Installs the programs that are missing, or says how to."""
    missing = _missing(programs)
    if not missing:
        return
    commands = _install_commands(list(missing))
    typed = " && ".join(map(shlex.join, commands))
    if commands and install:
        print(f"Installing: {typed}", file=sys.stderr, flush=True)
        _run(commands)
        if not (missing := _missing(programs)):
            return
    lines = [f"{problem}." for problem in missing.values()]
    if commands and not install:
        lines += ["Add --install, or run:", f"  {typed}"]
    downloads = " and ".join(program.downloads for program in missing)
    lines.append(f"If your system has no such package, see {downloads}")
    raise MissingProgram("\n".join(lines))


def _missing(programs: Sequence[Program]) -> dict[Program, MissingProgram]:
    missing = {}
    for program in programs:
        try:
            program.find()
        except MissingProgram as problem:
            missing[program] = problem
    return missing


def _install_commands(programs: Sequence[Program]) -> list[list[str]]:
    if shutil.which("apt-get"):
        commands = [
            ["apt-get", "update"],
            ["apt-get", "install", "-y", *(program.apt_package for program in programs)],
        ]
        unwanted = [program.unwanted_service for program in programs if program.unwanted_service]
        if unwanted and shutil.which("systemctl"):
            commands.append(["systemctl", "disable", "--now", *unwanted])
        return commands if os.geteuid() == 0 else [["sudo", *command] for command in commands]
    formulas = [program.brew_formula for program in programs if program.brew_formula]
    if formulas and shutil.which("brew"):
        return [["brew", "install", *formulas]]
    return []


def _run(commands: list[list[str]]) -> None:
    # Any failure shows in the programs still missing afterwards. `apt-get update` also fails
    # over one unreachable source that has nothing to do with them.
    for command in commands:
        if not shutil.which(command[0]):
            raise MissingProgram(
                f"{command[0]} is not installed; run this as root: "
                + " && ".join(shlex.join(words[1:]) for words in commands)
            )
        _run_when_apt_is_free(command)


def _run_when_apt_is_free(command: list[str]) -> None:
    """apt's own `DPkg::Lock::Timeout` waits for only one of its three locks."""
    environment = {"DEBIAN_FRONTEND": "noninteractive", **os.environ, "LC_ALL": "C"}
    give_up, has_waited = time.monotonic() + LOCK_PATIENCE, False
    while True:
        ended = subprocess.run(command, env=environment, stderr=subprocess.PIPE)
        complaints = ended.stderr.decode(errors="replace")
        if ended.returncode < 0:
            raise MissingProgram(f"`{shlex.join(command)}` was interrupted")
        if not (busy := _APT_IS_BUSY.search(complaints)):
            sys.stderr.write(complaints)
            return
        if time.monotonic() > give_up:
            raise MissingProgram(f"another apt is still running, so try again later: {busy[1]}")
        if not has_waited:
            print(f"Waiting for another apt to finish. {busy[1]}", file=sys.stderr, flush=True)
        has_waited = True
        time.sleep(LOCK_RETRY_SECONDS)


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
