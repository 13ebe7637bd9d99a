"""Finds the distribution's PostgreSQL, nats-server and coturn, and knows how to install them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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

    def _builds(self) -> Iterator[tuple[Path, Version]]:
        folders = os.get_exec_path()
        for pattern in USUAL_FOLDERS:
            folders += sorted(map(str, Path("/").glob(pattern)), reverse=True)
        found = (shutil.which(self.executable, path=folder) for folder in folders)
        for path in dict.fromkeys(Path(name).resolve() for name in found if name):
            answer = subprocess.run([path, "--version"], capture_output=True, text=True)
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

# For the tests of the browser client.
CHROMIUM = Program(
    "Chromium",
    "chromium",
    oldest=(125,),
    apt_package="chromium",
    brew_formula="chromium",
    downloads="https://www.chromium.org/getting-involved/download-chromium/",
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
    if shutil.which("brew"):
        return [["brew", "install", *(program.brew_formula for program in programs)]]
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
        ended = subprocess.run(command, env={"DEBIAN_FRONTEND": "noninteractive", **os.environ})
        if ended.returncode < 0:
            raise MissingProgram(f"`{shlex.join(command)}` was interrupted")


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
