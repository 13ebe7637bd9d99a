import asyncio
import random
import re
import sys

import pytest


class Game:
    """`trickhall play` behind a pair of pipes."""

    def __init__(self, process):
        self.process = process
        self.lines = []

    @property
    def transcript(self):
        return "\n".join(self.lines)

    async def read_line(self):
        """None once the output has ended."""
        try:
            line = await asyncio.wait_for(self.process.stdout.readline(), 60)
        except TimeoutError:
            raise AssertionError(f"nothing more came after:\n{self.transcript}") from None
        if not line:
            return None
        self.lines.append(line.decode().rstrip("\n"))
        return self.lines[-1]

    async def expect(self, pattern):
        while (line := await self.read_line()) is not None:
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"no {pattern!r} in:\n{self.transcript}")

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    def answer(self, question, chance=random):
        bids = question.partition("Bid how many tricks? ")[2].split("  ")[0]
        choices = bids.split(", ") if bids else re.findall(r"\d\) (\S+)", question)
        self.type(chance.choice(choices))

    async def play_to_the_end(self, seed=0):
        chance = random.Random(seed)
        while (line := await self.read_line()) is not None:
            if line.startswith("Your turn."):
                self.answer(line, chance)
        assert await self.process.wait() == 0, self.transcript

    async def finish(self):
        """Reads what is left, and returns the exit status."""
        while await self.read_line() is not None:
            pass
        return await self.process.wait()


@pytest.fixture
async def launch():
    """Starts a `trickhall` command with pipes, which is ended with the test."""
    processes = []

    async def start(system, *words, stderr=asyncio.subprocess.STDOUT):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "trickhall", *map(str, words)),
            env=system.environment(),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
        )
        processes.append(process)
        return Game(process)

    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
        await process.communicate()
