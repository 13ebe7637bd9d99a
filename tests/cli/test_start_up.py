import subprocess
import sys

HEAVY = ("asyncpg", "numpy", "prompt_toolkit", "pyarrow", "pydantic", "rich.progress")
EVERYDAY = ("check", "leaderboard", "play", "profile", "replay export", "replay show")


def test_everyday_commands_start_without_the_libraries_that_are_slow_to_load():
    script = f"""
import sys
from trickhall.cli.main import _parser
for command in {EVERYDAY}:
    _parser(command.split())
    assert not sys.modules.keys() & {HEAVY}, (command, sys.modules.keys() & {HEAVY})
# It draws a bar, but leaves a server's match to the server.
_parser(["review"])
assert sys.modules.keys() & {HEAVY} == {{"rich.progress"}}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
