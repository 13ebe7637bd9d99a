"""Follows a procedure in the docs: runs a step's commands, and expects the output that it shows."""

import asyncio
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

from .system import ROOT


class Step(NamedTuple):
    commands: list[str]
    shown: list[str]

    def start(self, environment=os.environ):
        path = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        *first, last = self.commands
        return subprocess.Popen(
            ["sh", "-ec", "\n".join([*first, f"exec {last}"])],
            env={**environment, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def check(self, output):
        """The lines shown must come in order. Others may come between them."""
        lines = iter(output.splitlines())
        for shown in self.shown:
            pattern = ".*".join(r"\s+".join(map(re.escape, p.split(" "))) for p in shown.split("…"))
            pattern = re.sub(r"(\\s\+)+", r"\\s+", pattern)
            assert any(re.fullmatch(pattern, line) for line in lines), f"no {shown!r} in:\n{output}"
        return output

    async def follow(self, environment=os.environ):
        output, _ = await asyncio.to_thread(self.start(environment).communicate)
        return self.check(output)


def steps(page, heading):
    """Those under a heading that have commands. In what they show, `…` stands for anything."""
    section = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    found = []
    for block in re.findall(r"```console\n(.*?) *```", section, re.DOTALL):
        lines = textwrap.dedent(block).splitlines()
        commands = [line[2:] for line in lines if line.startswith("$ ")]
        found.append(Step(commands, lines[len(commands) :]))
    return found
