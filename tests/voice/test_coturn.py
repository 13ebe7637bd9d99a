"""The hardened configuration, as the distribution's coturn runs it."""

import asyncio
import base64
import hmac
import socket
import time
from contextlib import closing
from importlib import resources
from ipaddress import ip_address

import pytest
from aioice import stun, turn

from harness.system import ROOT, free_port
from trickhall.runtime.settings import SettingError
from trickhall.services.voice.settings import VoiceSettings
from trickhall.services.voice.turn import Turn
from trickhall.wire.ids import new_id

SHIPPED = (ROOT / "deploy/k8s/coturn/turnserver.conf").read_text()


def credentials(coturn):
    settings = VoiceSettings(turn_urls=coturn.url, turn_secret=coturn.secret)
    (server,) = Turn(settings).servers_for(new_id())
    return server.username, server.credential


async def allocate(coturn, username, password):
    host, port = coturn.address.split(":")
    _, client = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: turn.TurnClientUdpProtocol(
            (host, int(port)), username, password, lifetime=600, channel_refresh_time=500
        ),
        # The kernel might give out a port again that coturn still has an allocation for.
        local_addr=(host, free_port()),
        remote_addr=(host, int(port)),
    )
    try:
        await client.connect()
    except BaseException:
        client.transport.close()
        raise
    return client


def test_the_configuration_that_runs_here_is_the_one_that_ships():
    assert resources.files("trickhall.cli.local").joinpath("turnserver.conf").read_text() == SHIPPED


def test_every_peer_address_is_denied_unless_a_deployment_allows_it():
    lines = [line.partition("=") for line in SHIPPED.splitlines()]
    ranges = [value.split("-") for key, _, value in lines if key == "denied-peer-ip"]
    assert [[int(ip_address(end)) for end in ends] for ends in ranges] == [
        [0, 2**32 - 1],
        [0, 2**128 - 1],
    ]
    assert not [key for key, _, _ in lines if key.startswith("allow")]


async def test_it_relays_to_its_own_address_and_no_other(coturn):
    client = await allocate(coturn, *credentials(coturn))
    with closing(client.transport):
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            own.bind(("127.0.0.1", 0))
            await client.channel_bind(0x4000, own.getsockname())
        # Only Linux has a second loopback address without being asked.
        with socket.socket(type=socket.SOCK_DGRAM) as other:
            try:
                other.bind(("127.0.0.2", 0))
            except OSError:
                pytest.skip("this system has one loopback address")
            with pytest.raises(stun.TransactionFailed, match="403"):
                await client.channel_bind(0x4001, other.getsockname())


async def test_it_refuses_expired_and_wrong_credentials(coturn):
    username, password = credentials(coturn)
    assert 300 <= int(username.split(":")[0]) - time.time() + 30 <= 630
    expired = f"{int(time.time()) - 60}:{new_id()}"
    signed = base64.b64encode(hmac.digest(coturn.secret.encode(), expired.encode(), "sha1"))
    for pair in ((expired, signed.decode()), (username, password[::-1])):
        with pytest.raises(stun.TransactionFailed, match="401"):
            await allocate(coturn, *pair)


async def test_a_player_has_a_quota(coturn):
    pair, clients = credentials(coturn), []
    try:
        with pytest.raises(stun.TransactionFailed, match="486"):
            while len(clients) < 60:
                clients.append(await allocate(coturn, *pair))
    finally:
        await asyncio.gather(*(client.delete() for client in clients))
    assert len(clients) == 48


def test_a_relay_with_no_secret_stops_the_service_and_stun_alone_is_no_relay():
    with pytest.raises(SettingError, match="TRICKHALL_TURN_SECRET"):
        Turn(VoiceSettings(turn_urls="turn:127.0.0.1:3478"))
    assert not Turn(VoiceSettings(turn_urls="stun:127.0.0.1:3478")).can_relay
