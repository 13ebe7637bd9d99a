"""One use of a feature, and the interfaces through which it can be made."""

import asyncio
import compileall
import signal
import sys
from contextlib import asynccontextmanager
from functools import partial
from subprocess import PIPE
from typing import NamedTuple

from benchmarks.callers import callers_of, rpc_of
from harness.moderation import console_of
from harness.system import ROOT
from trickhall.cli.main import INTERRUPTED
from trickhall.runtime.tokens import Role
from trickhall.wire.public import is_public

COLUMNS = ("gRPC", "SDK", "Connect", "/api/", "CLI")


class Actor(NamedTuple):
    """With no `name`, a command runs as the local operator."""

    token: str | None = None
    id: str = ""
    name: str = ""


class Use(NamedTuple):
    actor: Actor
    requests: list
    words: list | None = None
    """The command that does the same, if there is one."""
    typed: str = ""
    until: str | int | None = None
    """When to leave the last request's stream, as for `callers_of`."""
    printed: str = ""
    """The command gets Ctrl-C once it has printed this."""


class Ways:
    def __init__(self, system, callers, console):
        self._system = system
        self._public = {name: partial(_make_calls, call) for name, call in callers.items()}
        self._private = {name: self._public[name] for name in ("gRPC", "SDK")}
        self._private["/api/"] = partial(_make_calls, console)

    def of(self, use):
        public = is_public(rpc_of(use.requests[0]).containing_service)
        commands = {"CLI": self._run_command} if use.words else {}
        return (self._public if public else self._private) | commands

    async def _run_command(self, use):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "trickhall", *map(str, use.words)),
            env=self._system.environment({"player": use.actor.name}),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            limit=2**26,
        )
        if use.printed:
            await process.stdout.readuntil(use.printed.encode())
            process.send_signal(signal.SIGINT)
        _, errors = await process.communicate(use.typed.encode())
        assert process.returncode in (0, INTERRUPTED), errors


async def _make_calls(call, use):
    for request in use.requests:
        await call(request, use.actor.token, use.until)


@asynccontextmanager
async def ways_into(system):
    # As installing does. Under PYTHONDONTWRITEBYTECODE each command would compile itself.
    for folder in ("src", "services"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    async with console_of(system, system.token(Role.MODERATOR, "Mod")) as link:
        url, key = link.split("/#key=")
        async with callers_of(system) as callers, callers_of(system, ["/api/"], url) as console:
            yield Ways(system, callers, lambda request, *_: console["/api/"](request, key))
