"""The ports that `up` chooses, when chance offers the same one again."""

import secrets

import pytest

from harness.system import free_port
from tests.cli.local.test_site import options
from trickhall.cli import up
from trickhall.cli.local.nats import Nats


@pytest.fixture
def offered(monkeypatch):
    """Three free ports. Chance gives each of them three times before the next."""
    ports = [free_port() for _ in range(3)]
    draws = (port for port in ports for _ in range(3))
    monkeypatch.setattr(secrets, "choice", lambda _: next(draws))
    return ports


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        ("--port=0", [0, 1]),
        ("--port=0 --web-port={0}", [1, 0]),
        ("--port={0} --web-port=0", [0, 1]),
        ("--port=0 --domain=localhost:{0}", [1, 2]),
        ("--port=0 --domain=localhost --http-port={1}", [0, 2]),
    ],
)
def test_no_port_is_chosen_for_two_things(offered, words, chosen):
    args = options(*words.format(*offered).split())
    port, web_port, _ = up._chosen_ports(args, args.domain)
    assert [port, web_port] == [offered[index] for index in chosen]


async def test_a_private_server_makes_way_for_a_port_that_is_not_bound_yet(offered, tmp_path):
    server = Nats(tmp_path)
    assert server.address == f"127.0.0.1:{offered[0]}"
    try:
        await server.start(besides=offered[:2])
    finally:
        await server.stop()
    assert server.address == Nats(tmp_path).address == f"127.0.0.1:{offered[2]}"
