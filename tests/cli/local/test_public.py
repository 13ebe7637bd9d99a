"""`trickhall up --domain`, through real Caddy. All of it listens and connects on loopback."""

import asyncio
import json
import random
import ssl
import subprocess
from contextlib import ExitStack, aclosing
from ipaddress import ip_address
from urllib.parse import unquote_to_bytes

import aiohttp
import psutil
import pytest
from google.protobuf.empty_pb2 import Empty
from grpc import StatusCode

from harness.browser import PHONE, Visitor, chromium, play_together
from harness.roads import ROADS, TWO_WAY, road_to
from harness.system import eventually, free_port
from harness.tables import play_randomly, until
from harness.up import command, ended
from tests.runtime.contract import private_paths
from tests.web.test_accounts import saves_recovery_code
from tests.web.test_together import HEARD, gather
from trickhall.api.game.v1.match_pb2 import ENDING_FINISHED
from trickhall.cli.admin.cluster.certificates import Authority
from trickhall.cli.local.caddy import Caddy
from trickhall.cli.local.caddy_config import Route
from trickhall.cli.local.programs import PEBBLE
from trickhall.cli.local.site import Site
from trickhall.client import Client
from trickhall.client.connection import Connection, FixedToken
from trickhall.rules import Game, Rules
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import encode_rules

pytestmark = pytest.mark.long

NAME = "play.localhost"
ONE_DEAL = encode_rules(Rules(Game.DEBERC, 2, target=0))


def start(up, folder, name=NAME, *options):
    system = up(*options or [f"--domain={name}:{free_port()}"]).ready()
    system.url = system.log.read_text().partition("Play in a browser at ")[2].split()[0][:-1]
    system.grpc = system.url.replace("https", "grpcs")
    system.authority = folder.caddy / name / "ca.crt"
    return system


def browser_at(address, authority):
    trust = ssl.create_default_context(cafile=authority)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=trust, local_addr=(address, 0), resolver=Loopback())
    )


class Loopback(aiohttp.ThreadedResolver):
    async def resolve(self, host, port, family):
        found = await super().resolve("127.0.0.1", port, family)
        return [each | {"hostname": host} for each in found]


async def has_no_streams():
    status = json.loads((await command("admin", "status", "--json")).stdout)
    return not status["table"]["answering"]["streams"]


async def test_programs_play_through_it_and_reach_nothing_private(up, folder):
    system = start(up, folder, "localhost")
    listening = [
        ip_address(socket.laddr.ip)
        for process in [system, *filter(None, map(system.server, ("caddy", "turnserver")))]
        for socket in process.net_connections()
    ]
    assert all((getattr(each, "ipv4_mapped", None) or each).is_loopback for each in listening)

    async with Client(system.grpc, ca_file=system.authority) as client:
        await client.sign_in_as_guest("Olena")
        await client.set_password("a long enough password")
        assignment = await client.play_solo(ONE_DEAL)
        async with client.play(assignment) as match:
            await until(match, lambda view: True)
            assert not await has_no_streams()
        await eventually(has_no_streams)
        async with client.play(assignment) as match:
            await until(match, lambda view: True)
            system.server("caddy").kill()
            await play_randomly(match, random.Random(0))
        assert match.view.result.ending == ENDING_FINISHED

    for name in ROADS:
        async with (
            road_to(system.url, name, ca_file=system.authority) as open_channel,
            Client(system.url, open_channel=open_channel) as client,
        ):
            await client.sign_in_as_guest()
            # A stream that Caddy held back would never show its first message.
            async with aclosing(client.notifications()) as news:
                await asyncio.wait_for(anext(news), 30)
            if name in TWO_WAY:
                async with client.play(await client.play_solo(ONE_DEAL)) as match:
                    await play_randomly(match, random.Random(0))
                assert match.view.result.ending == ENDING_FINISHED

    token = (folder.secrets / "operator.token").read_text()
    async with (
        Connection(system.grpc, FixedToken(token), ca_file=system.authority) as operator,
        browser_at("127.0.0.1", system.authority) as browser,
    ):
        for path in private_paths():
            with pytest.raises(Refusal, match="only the players' API") as refusal:
                await operator.unary_unary(path, request_serializer=Empty.SerializeToString)(
                    Empty()
                )
            assert refusal.value.code is StatusCode.UNIMPLEMENTED
            for door, kind in (("/api", "json"), ("", "json"), ("", "grpc-web+json")):
                headers = {
                    "Authorization": f"Bearer {token}",
                    "Content-Type": f"application/{kind}",
                }
                answer = await browser.post(system.url + door + path, data="{}", headers=headers)
                assert b"no such public method" in unquote_to_bytes(await answer.read())

    async def guess_from(address, claimed):
        async with browser_at(address, system.authority) as browser:
            answer = await browser.post(
                f"{system.url}/api/trickhall.lobby.v1.AccountService/SignIn",
                json={"name": "Olena", "password": "not that password"},
                headers={"Origin": system.url, "X-Forwarded-For": claimed},
            )
            return answer.status

    statuses = [await guess_from("127.0.0.2", f"192.0.2.{n}") for n in range(12)]
    assert (statuses[0], statuses[-1]) == (401, 429)
    assert await guess_from("127.0.0.3", "127.0.0.2") == 401

    children = system.children(recursive=True)
    system.terminate()
    assert system.wait(60) == 0
    assert all(map(ended, children))
    assert "Traceback" not in system.log.read_text()


@pytest.fixture
def trust(monkeypatch, tmp_path):
    """Has Chromium trust an authority, as a friend's phone would, in a home of its own."""

    def trust(authority):
        store = tmp_path / "home/.pki/nssdb"
        store.mkdir(parents=True)
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        adding = ["-A", "-t", "C,,", "-n", "trickhall", "-i", authority]
        for arguments in (["-N", "--empty-password"], adding):
            subprocess.run(["certutil", "-d", f"sql:{store}", *arguments], check=True)

    return trust


async def test_two_browsers_talk_and_play_a_match_with_no_further_setting(up, folder, trust):
    system = start(up, folder)
    trust(system.authority)
    # WebRTC looks the relay's name up with a final dot.
    rules = f"MAP {NAME} 127.0.0.1, MAP {NAME}. 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with chromium(f"--host-resolver-rules={rules}") as browser:

        async def visit(path="", **options):
            visitor = await Visitor.arrive(browser, system.url, **options)
            await visitor.open(path)
            return visitor

        friends = await gather(visit)
        await asyncio.gather(*(each.button("Join voice").click() for each in friends))
        await friends[0].button("Start").click()
        for each in friends:
            assert await eventually(lambda page=each.page: page.evaluate(HEARD)) == "relay"
        for each in friends:
            await each.button("Leave voice").click()
        await play_together(*friends)

        await friends[0].open("account")
        await friends[0].add_authenticator()
        await friends[0].button("Keep it with a passkey").click()
        await saves_recovery_code(friends[0])
        assert friends[0].page.url.startswith(system.url)
        assert [each.errors for each in friends] == [[], []]


async def test_a_phone_that_trusts_the_authority_has_a_microphone(up, folder, trust):
    system = start(up, folder, "127.0.0.1", "--lan", "--host=127.0.0.1")
    assert system.url == "https://127.0.0.1:7443"
    async with browser_at("127.0.0.1", system.authority) as browser:
        offered = await (await browser.get(f"{system.url}/authority.crt")).text()
    assert offered == system.authority.read_text()
    trust(system.authority)
    async with chromium() as browser:
        phone = await Visitor.arrive(browser, system.url, **PHONE)
        await phone.open()
        await phone.game("Deberc").get_by_role("button", name="Play the bots").click()
        assert await phone.turn()
        assert await phone.page.evaluate("isSecureContext && !!navigator.mediaDevices")


@pytest.fixture
async def pebble(tmp_path):
    """An ACME authority whose certificates last ten seconds, and for which every name is ours."""
    ports = {name: free_port() for name in ("acme", "roots", "dns", "unused", "http", "https")}
    at = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
    authority = Authority(tmp_path)
    certificate, key = authority.ensure("pebble", ["localhost"])
    settings = {
        "listenAddress": at["acme"],
        "managementListenAddress": at["roots"],
        "certificate": str(certificate),
        "privateKey": str(key),
        "httpPort": ports["http"],
        "tlsPort": ports["https"],
        "certificateValidityPeriod": 10,
    }
    (tmp_path / "pebble.json").write_text(json.dumps({"pebble": settings}))
    only_dns = [f"-dns01={at['dns']}", f"-management={at['unused']}", "-defaultIPv6="]
    only_dns += ["-http01=", "-https01=", "-tlsalpn01="]
    commands = (
        [f"{PEBBLE.find()}-challtestsrv", *only_dns],
        [PEBBLE.find(), "-config", tmp_path / "pebble.json", "-dnsserver", at["dns"]],
    )
    with ExitStack() as stack:
        for words in commands:
            variables = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
            process = stack.enter_context(psutil.Popen(words, env=variables))
            stack.callback(process.kill)
            await eventually(lambda started=process: len(started.net_connections()) >= 2)
        yield ports, authority.certificate


async def test_a_certificate_is_obtained_and_renewed_by_acme(pebble, tmp_path):
    ports, pebbles_own = pebble
    site, nowhere = Site("play.example.com", ports["https"]), f"127.0.0.1:{free_port()}"
    directory = f"https://localhost:{ports['acme']}/dir"
    route = Route(site, "127.0.0.1", ports["http"], directory, pebbles_own, nowhere, nowhere)
    async with browser_at("127.0.0.1", pebbles_own) as browser:
        root = await browser.get(f"https://localhost:{ports['roots']}/roots/0")
        (tmp_path / "root.crt").write_text(await root.text())

    caddy, told = Caddy(tmp_path / "caddy", route), []
    await caddy.start()
    watching = asyncio.create_task(caddy.keep_running(told.append))
    try:
        await eventually(lambda: "obtained a certificate for play.example.com" in told)
        async with browser_at("127.0.0.1", tmp_path / "root.crt") as browser:
            answer = await browser.get(f"http://{site.name}:{ports['http']}/a?b")
            assert (str(answer.url), answer.status) == (f"{site.url}/a?b", 503)
            assert "trickhall is starting" in await answer.text()

        # Caddy looks at the certificate's age every ten minutes, and when it starts.
        await asyncio.sleep(7)
        psutil.Process(caddy.pid).kill()
        await eventually(lambda: "renewed the certificate for play.example.com" in told)
    finally:
        watching.cancel()
        await caddy.stop()
