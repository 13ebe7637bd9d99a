import io
import json
from contextlib import redirect_stdout
from functools import cache
from uuid import UUID

import pytest

from harness.past_matches import past_match
from tests.matches.lives import player
from trickhall.cli.main import _parser
from trickhall.errors import TrickhallError
from trickhall.rules import Game, Rules
from trickhall.services.replay.formats.output import TEXT_ENCODERS
from trickhall.services.replay.formats.transcript import match_of

TABLES = [Rules(Game.DEBERC, 2, 0), Rules(Game.DEBERC, 4, 0), Rules(Game.TRICK_CALL, 2)]


@pytest.fixture(scope="package")
def matches():
    """With fixed ids, so that seeded damage meets the same bytes on every run."""
    logs = [
        past_match(rules, map(player, range(4)), number=n).log for n, rules in enumerate(TABLES)
    ]
    for number, log in enumerate(logs):
        log.commits[0].events[0].match_opened.setup.match_id = str(UUID(int=1000 + number))
    return list(map(match_of, logs))


@pytest.fixture
def exported(matches):
    """Gives the JSON lines of each match in a format."""

    def lines_of(format_name):
        files = [b"".join(TEXT_ENCODERS[format_name]([match])) for match in matches]
        return [list(map(json.loads, file.splitlines())) for file in files]

    return lines_of


@pytest.fixture
def read(tmp_path):
    """Runs a command on a file, and gives its status and all that it says."""
    parsed = cache(lambda *words: _parser(list(words)).parse_args(words))

    def run(command, source):
        if isinstance(source, bytes):
            (tmp_path / "file").write_bytes(source)
            source = tmp_path / "file"
        args = parsed(*command.split(), str(source))
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
            try:
                status = args.run(args) or 0
            except TrickhallError as error:
                status = 1
                print(error)
        output.seek(0)
        return status, output.read()

    return run
