"""Finding and installing the servers, on a make-believe machine with stand-in programs."""

import os

import pytest

from trickhall.cli.local import programs
from trickhall.cli.local.postgres import Postgres
from trickhall.cli.local.programs import NATS, POSTGRES, MissingProgram, require


@pytest.fixture
def add(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(programs, "USUAL_FOLDERS", [f"{tmp_path.relative_to('/')}/lib/*"])

    def add(name, script=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    return add


@pytest.mark.parametrize(
    ("manager", "uid", "command"),
    [
        ("apt-get", 0, "  apt-get update && apt-get install -y postgresql nats-server\n"),
        ("apt-get", 1000, "sudo apt-get update && sudo apt-get install -y postgresql nats-server"),
        ("brew", 501, "brew install postgresql@17 nats-server"),
        ("neither", 1000, "https://www.postgresql.org/download/ and https://nats.io/download/"),
    ],
)
def test_missing_programs_are_named_with_the_command(add, monkeypatch, manager, uid, command):
    add(f"bin/{manager}")
    monkeypatch.setattr(os, "geteuid", lambda: uid)
    with pytest.raises(MissingProgram) as refusal:
        require([POSTGRES, NATS])
    assert command in str(refusal.value)


def test_install_runs_the_command_for_what_is_missing(add, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    add("lib/15/postgres", "echo 'postgres (PostgreSQL) 15.4'")
    packaged = add("packaged", "echo 'nats-server: v2.10.1'")
    add("bin/sudo", f'echo "$@" >>{tmp_path}/typed; "$@"')
    add("bin/apt-get", f'[ "$1" = install ] && /bin/cp {packaged} {tmp_path}/bin/nats-server')

    require([POSTGRES, NATS], install=True)

    assert (tmp_path / "typed").read_text() == "apt-get update\napt-get install -y nats-server\n"


def test_the_open_relay_that_comes_with_coturn_is_turned_off(add, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    packaged = add("packaged", "echo 4.6.1")
    add("bin/apt-get", f'[ "$1" = install ] && /bin/cp {packaged} {tmp_path}/bin/turnserver')
    add("bin/systemctl", f'echo "$@" >{tmp_path}/typed')

    require([programs.COTURN], install=True)

    assert (tmp_path / "typed").read_text() == "disable --now coturn\n"


BUSY = "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 712 (apt-get)"


def test_install_waits_for_another_apt_and_says_so(add, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(programs, "LOCK_RETRY_SECONDS", 0)
    packaged = add("packaged", "echo 'nats-server: v2.10.1'")
    add(
        "bin/apt-get",
        f"""cd {tmp_path}; echo "$1" >>typed
        [ -e "$1" ] || {{ : >"$1"; echo '{BUSY}' >&2; exit 100; }}
        [ "$1" = update ] || /bin/cp {packaged} bin/nats-server""",
    )

    require([NATS], install=True)

    assert (tmp_path / "typed").read_text().split() == ["update", "update", "install", "install"]
    assert f"Waiting for another apt to finish. {BUSY[3:]}" in capsys.readouterr().err


def test_an_apt_that_never_finishes_is_given_as_the_cause(add, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(programs, "LOCK_PATIENCE", 0)
    add("bin/apt-get", f"echo '{BUSY}' >&2; exit 100")
    with pytest.raises(MissingProgram, match="another apt is still running") as refusal:
        require([NATS], install=True)
    assert "no such package" not in str(refusal.value)


def test_an_install_that_did_not_help_is_reported(add):
    add("bin/brew", "exit 1")
    with pytest.raises(MissingProgram, match="not installed"):
        require([NATS], install=True)


def test_without_sudo_the_command_is_given_for_root(add, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    add("bin/apt-get")
    with pytest.raises(MissingProgram, match="as root: apt-get update && apt-get install"):
        require([NATS], install=True)


def test_a_version_that_is_too_old_is_named_or_passed_over(add):
    add("bin/nats-server", "echo 'nats-server: v2.7.4'")
    with pytest.raises(MissingProgram, match=r"2\.9 or newer .* is version 2\.7\.4"):
        NATS.find()
    newer = add("lib/nats/nats-server", "echo 'nats-server: v2.10.0'")
    assert NATS.find() == newer


def test_existing_data_gets_its_own_major_version(add, tmp_path):
    add("bin/apt-get")
    add("lib/17/postgres", "echo 'postgres (PostgreSQL) 17.2'")
    server = Postgres(tmp_path / "postgres")
    server.cluster.mkdir()
    (server.cluster / "PG_VERSION").write_text("16\n")

    with pytest.raises(MissingProgram, match=r"(?s)16 is needed for the data.*-y postgresql-16"):
        require([server.program])
    its_own = add("lib/16/postgres", "echo 'postgres (PostgreSQL) 16.6'")
    assert server.program.find() == its_own
