"""A replica of each service in each release, and the last release's clients that use them."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from harness.system import eventually
from trickhall.runtime.host import installed_services
from trickhall.runtime.tokens import Role

from . import last_release

OLD, NEW = "the last release", "this code"
PATIENCE = 90
# Someone who left under the last release may come back, so their match waits this long to end.
SETTINGS = {"away_grace": 3}


class Replicas:
    def __init__(self, system):
        self.of = {
            release: {service: system.add(service, **SETTINGS) for service in installed_services()}
            for release in (OLD, NEW)
        }
        for process in self.of[OLD].values():
            process.python = str(last_release.PYTHON)
            # Or it would find this checkout's entry points, in the folder that it starts in.
            process.variables = {"PYTHONSAFEPATH": "1"}

    def both(self, service):
        return self.of[OLD][service], self.of[NEW][service]

    @asynccontextmanager
    async def side_by_side(self, service, coming):
        """One step of a rolling update: the replica that comes is up before the other goes."""
        await self.of[coming][service].start()
        yield
        going = self.of[OLD if coming == NEW else NEW][service]
        assert await going.stop() == 0, going.log

    def errors(self):
        """What the services logged as an error, or printed that is no log line at all."""
        return [
            f"{service} of {release}: {line}"
            for release, processes in self.of.items()
            for service, process in processes.items()
            for line in process.log.splitlines()
            if not line.startswith("{") or json.loads(line)["level"] in ("error", "critical")
        ]


class OldCrowd:
    """Drives old_crowd.py."""

    def __init__(self, process):
        self._process = process

    async def ask(self, *what, patience=PATIENCE):
        self._process.stdin.write(f"{json.dumps(what)}\n".encode())
        answer = await asyncio.wait_for(self._process.stdout.readline(), patience)
        assert answer, "the last release's clients failed; their traceback is on standard error"
        return json.loads(answer)

    async def go_through(self, *pastimes):
        """Waits until each of these, or else every pastime, has been finished once more."""
        before = await self.ask("rounds")

        async def done():
            await asyncio.sleep(0.1)
            rounds = await self.ask("rounds")
            return all(rounds[name] > before[name] for name in pastimes or before)

        await eventually(done, PATIENCE)


@asynccontextmanager
async def old_crowd(system, replicas):
    routes = {name: [each.address for each in replicas.both(name)] for name in installed_services()}
    process = await asyncio.create_subprocess_exec(
        *(last_release.PYTHON, "-I", Path(__file__).with_name("old_crowd.py")),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=sys.stderr,
        env={"GRPC_VERBOSITY": "NONE"},
        limit=1 << 26,
    )
    try:
        process.stdin.write(f"{json.dumps([routes, system.token(Role.OPERATOR)])}\n".encode())
        yield OldCrowd(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def old_command(system, *words):
    """What the last release's `trickhall` prints."""
    process = await asyncio.create_subprocess_exec(
        *(last_release.PYTHON, "-P", "-m", "trickhall", *words),
        env=system.environment(),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    return output
