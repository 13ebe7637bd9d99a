"""A program that plays in the arena: a record a line to it, and a move a line back."""

import json
import shlex
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from random import Random

import psutil

from trickhall.bots import Level
from trickhall.bots.arena import Player
from trickhall.bots.disguise import disguised_record
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError
from trickhall.rules import Match, Move, parse_move

LONGEST_ANSWER = 1 << 20
SECONDS_TO_EXIT = 1.0


@contextmanager
def outside_player(command: str, timeout: float) -> Iterator[Player]:
    program = _start(command)

    def failure(problem: str) -> TrickhallError:
        return TrickhallError(printable(f"`{command}` {problem}"))

    def ask(question: bytes) -> bytes:
        assert program.stdin is not None
        assert program.stdout is not None
        with suppress(BrokenPipeError):
            program.stdin.write(question)
            program.stdin.flush()
        return program.stdout.readline(LONGEST_ANSWER)

    def move(match: Match) -> Move:
        assert match.turn is not None
        # Seeded by what the seat knows, so that the disguise tells nothing of the true cards.
        record = disguised_record(match, Random(repr(match.view(match.turn))))
        try:
            answer = asker.submit(ask, json.dumps(record).encode() + b"\n").result(timeout)
        except TimeoutError:
            raise failure(f"gave no answer in {timeout:g} s; does it flush each line?") from None
        if not answer:
            raise failure("ended without an answer")
        try:
            chosen = parse_move(json.loads(answer)["move"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            shown = answer[:200].decode(errors="replace").strip()
            raise failure(f'must answer like {{"move": "QH"}}, not: {shown}') from None
        if chosen not in match.legal:
            legal = ", ".join(map(str, match.legal))
            raise failure(f"chose {chosen}, but the legal moves were {legal}")
        return chosen

    with ThreadPoolExecutor(1) as asker:
        try:
            yield move
        finally:
            _stop(program)


def _start(command: str) -> subprocess.Popen[bytes]:
    try:
        words = shlex.split(command) or [""]
        return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        problem = f"`{command}` is no level ({', '.join(Level)}), and cannot be run: {cause}"
        raise TrickhallError(printable(problem)) from None


def _stop(program: subprocess.Popen[bytes]) -> None:
    """Ends its input, which should end it. Its children go too, as they may hold the pipes."""
    family: list[psutil.Process] = []
    with suppress(psutil.NoSuchProcess):
        family.append(psutil.Process(program.pid))
        family += family[0].children(recursive=True)
    assert program.stdin is not None
    with suppress(OSError):
        # Not through the buffer, whose lock a blocked writer may hold.
        program.stdin.raw.close()  # type: ignore[attr-defined]
    with suppress(subprocess.TimeoutExpired):
        program.wait(SECONDS_TO_EXIT)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    program.wait()
