"""`trickhall up` as a user runs it, with every service."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
from urllib.request import urlopen

import pytest

from harness.up import TRICKHALL, ended, until
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres


def play_a_match():
    command = [*TRICKHALL, "load", "--game", "deberc", "--matches", "1", "--json"]
    report = json.loads(subprocess.check_output(command, timeout=120).splitlines()[-1])
    assert (report["matches"], report["lost"]) == (1, 0)


def test_it_says_how_to_play_and_ctrl_c_stops_everything(up, folder):
    system = up("--port=0", "--web-port=0").ready()
    output, children = system.log.read_text(), system.children(recursive=True)
    assert folder.address() in output
    with urlopen(re.findall(r"http://\S+", output)[0]) as page:
        assert b"<title>trickhall</title>" in page.read()
    assert not any(
        (server / "password").read_text() in output for server in (folder.postgres, folder.nats)
    )
    assert (folder.secrets / "operator.token").exists()
    command = next(line for line in output.splitlines() if line.endswith(" play"))
    assert shlex.split(command)[0] == f"TRICKHALL_DATA={folder.path}"
    subprocess.run(["sh", "-c", f"{command} --help"], check=True, capture_output=True)

    os.killpg(system.pid, signal.SIGINT)

    assert system.wait(60) == 0
    assert all(map(ended, children))
    assert "Traceback" not in system.log.read_text()


def test_closing_the_terminal_stops_everything(up):
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        pytest.skip("under nohup there is no hang-up")
    system = up().ready()
    children = system.children(recursive=True)
    system.send_signal(signal.SIGHUP)
    assert system.wait(60) == 0
    assert all(map(ended, children))


def test_ctrl_c_while_starting_leaves_nothing_running(up):
    system = up()
    postgres = until(lambda: system.server("postgres"))
    system.send_signal(signal.SIGINT)
    assert system.wait(60) == 0
    assert ended(postgres)


def test_a_second_up_is_refused_and_the_first_goes_on(up, folder):
    first = up().ready()
    servers, address = (
        [first.server(name) for name in ("postgres", "nats-server")],
        folder.address(),
    )
    second = up()
    assert second.wait(60) == 1
    assert f"(process {first.pid}) is already running" in second.log.read_text()
    assert folder.address() == address
    assert not any(map(ended, servers))


def test_a_port_in_use_is_refused_before_anything_starts(up, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        system = up(f"--port={port}")
        assert system.wait(60) == 1
    assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in system.log.read_text()
    assert not folder.postgres.exists()


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_bad_port_is_named(up, port):
    system = up(f"--port={port}")
    assert system.wait(60) == 2
    assert "is not a port" in system.log.read_text()


@pytest.mark.parametrize("also_killed", [[], ["postgres", "nats-server"]])
def test_it_comes_back_after_kill_9(up, also_killed):
    first = up("--keep-backups=0").ready()
    children = first.children(recursive=True)
    for process in [first, *map(first.server, also_killed)]:
        process.kill()
    first.wait()

    up().ready()

    # The search process ends by itself, at a low priority, once it has loaded.
    until(lambda: all(map(ended, children)))
    play_a_match()


def test_servers_that_die_are_started_again(up):
    system = up().ready()
    for name in ("postgres", "nats-server"):
        killed = system.server(name)
        killed.kill()
        until(lambda name=name, killed=killed: system.server(name) not in (None, killed))
    play_a_match()


async def test_given_urls_are_used_instead(up, folder, monkeypatch, tmp_path):
    postgres, nats = Postgres(tmp_path / "postgres"), Nats(tmp_path / "nats")
    try:
        await postgres.start()
        await nats.start()
        monkeypatch.setenv("TRICKHALL_NATS_URL", nats.url)
        system = up("--database-url", postgres.url).ready()
        assert f"PostgreSQL  {postgres.address}\n" in system.log.read_text()
        assert f"NATS        {nats.address}\n" in system.log.read_text()
        assert not folder.postgres.exists()
        assert not folder.nats.exists()
        system.terminate()
        assert system.wait(60) == 0
        assert postgres.running
        assert nats.running
    finally:
        await postgres.stop()
        await nats.stop()
