"""The project's own checks, each run on a small made-up project."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


def check(script, project):
    command = [sys.executable, SCRIPTS / script]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("file", "code", "objection"),
    [
        ("src/trickhall/rules/a.py", "import enum\nfrom trickhall import errors", None),
        ("src/trickhall/rules/a.py", "import rich", "must stay pure"),
        ("src/trickhall/rules/a.py", "def f():\n    import socket", "must stay pure"),
        ("src/trickhall/rules/a.py", "from .. import bots", "must stay pure"),
        ("src/trickhall/bots/a.py", "from trickhall.games.cards import Card", None),
        ("src/trickhall/bots/a.py", "from google import protobuf", "must stay pure"),
        ("src/trickhall/bots/a.py", "import trickhall.api.table", "must stay pure"),
        ("src/trickhall/cli/a.py", "from trickhall.services import ai", "never imports a service"),
        ("services/new/sub/a.py", "from .. import b\nimport trickhall.runtime", None),
        ("services/new/a.py", "from ..newer import b", "never imports another"),
        ("services/new/__init__.py", "from trickhall.services import ai", "never imports another"),
        ("services/new/a.py", "import services.table", "installed as"),
        ("services/new/a.py", "if game is Game.DEBERC: pass", "should ask the game"),
        ("services/new/a.py", "from game_pb2 import GAME_TRICK_CALL", "should ask the game"),
        ("training/a.py", "ours = game == 'deberc'", "should ask the game"),
        ("src/trickhall/games/a.py", "from .deberc import rules", "should ask the game"),
        ("src/trickhall/games/deberc/a.py", "from ..trick_call import a", "should ask the game"),
        ("src/trickhall/games/deberc/a.py", "from . import rules", None),
        ("src/trickhall/wire/games/deberc.py", "import trickhall.games.deberc", None),
    ],
)
def test_imports(tmp_path, file, code, objection):
    write(tmp_path / file, code)
    result = check("check_imports.py", tmp_path)
    assert result.returncode == bool(objection)
    assert (objection or "") in result.stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_contract_is_held_to_the_last_release(tmp_path):
    def git(*words):
        settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *words], cwd=tmp_path, check=True, capture_output=True)

    def declare(fields):
        text = f'syntax = "proto3"; package a.v1; message A {{ {fields} }}'
        write(tmp_path / "proto/a/v1/a.proto", text)

    def commit(message):
        git("add", ".")
        git("commit", "--allow-empty", "-m", message)

    def passes():
        result = check("check_breaking.py", tmp_path)
        assert result.returncode == 0 or "Previously present field" in result.stdout, result.stderr
        return result.returncode == 0

    git("init")
    write(tmp_path / "proto/buf.yaml", "version: v2\n")
    declare("string one = 1; string two = 2;")
    commit("Start")
    git("tag", "released")
    write(tmp_path / "deploy/last-release", "released\n")
    declare("string one = 1; string two = 2; string unreleased = 3;")
    commit("Try a field")
    declare("string one = 1; string two = 2;")
    assert passes()

    declare("string one = 1;")
    assert not passes()
    commit("Drop a field")
    commit("Hide it behind another commit")
    assert not passes()

    commit("Own up\n\nBreaking-Change: nobody used it")
    assert passes()
    declare("")
    assert not passes()
