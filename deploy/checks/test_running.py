"""Starts each overlay from the image's own install, and plays through it."""

import asyncio
import copy
import json
import os
import random
import signal
import ssl
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from datetime import timedelta
from itertools import product
from urllib.parse import urlsplit

import aiohttp
import pytest
from cryptography import x509

from harness.hardened import as_superuser, offer_tls, scrape
from harness.system import ROOT, eventually
from harness.tables import play_randomly
from tests.runtime.contract import private_paths
from trickhall.api.game.v1.match_pb2 import ENDING_FINISHED, TableSettings
from trickhall.cli.load.road import Road
from trickhall.cli.local.postgres import Postgres
from trickhall.client import Client
from trickhall.rules import Game, Rules
from trickhall.runtime.host import installed_services
from trickhall.wire.frames import JSON_PROTOCOL, socket_path
from trickhall.wire.values import encode_rules

from .manifests import BROWSERS, Manifests, container_of, pod_of
from .pods import Cluster
from .tools import run

DATABASE_HOST = "database.example.com"
FORWARDING_KUBECTL = """#!/bin/sh
# Stands in for `kubectl port-forward`, since the pods are on this machine already.
for word; do case $word in service/*) port=$(cat "$(dirname "$0")/${word#service/}");; esac; done
echo "Forwarding from 127.0.0.1:$port -> 7420"
exec sleep 300
"""


@asynccontextmanager
async def deployed(overlay, manifests, image, folder):
    """Takes the steps of docs/kubernetes.md. A private PostgreSQL stands in for either kind."""
    postgres = Postgres(folder / "database")
    await postgres.start()
    cluster = None
    try:
        options = ["--dev"]
        if overlay == "production":
            options = ["--database-url", f"postgresql://{DATABASE_HOST}:5432/trickhall"]
            options += ["--database-ca", await offer_tls(postgres)]
        command = ["admin", "secrets", "--secrets", folder / "secrets", *options]
        secrets = json.loads(run(*image.entrypoint, *command, env=image.environment))["items"]
        port = urlsplit(postgres.url).port
        together = Manifests(manifests.objects + secrets)
        cluster = Cluster(folder, together, image, {(DATABASE_HOST, 5432): port})

        if overlay == "production":
            await run_as_owner(postgres, (folder / "secrets" / "roles.sql").read_text())
        for pod in cluster.pods_of("postgres"):
            pod.ports[5432] = port
            assert pod.variables()["POSTGRES_DB"] == "trickhall"
            (script,) = (pod.mount() / "docker-entrypoint-initdb.d").iterdir()
            await as_superuser(postgres.url, script.read_text())
        pods = [pod for pod in cluster.pods if pod.component not in ("postgres", "backup")]
        for pod in pods:
            pod.start()
        for pod in pods:
            await pod.pass_probes()
        yield cluster
    finally:
        if cluster is not None:
            cluster.kill()
        await postgres.stop()


async def run_as_owner(postgres, script):
    """A hosted PostgreSQL gives nobody a superuser."""
    await as_superuser(
        postgres.url,
        "CREATE ROLE owner CREATEROLE; ALTER DATABASE trickhall OWNER TO owner",
        "SET SESSION AUTHORIZATION owner",
        script,
        script,
    )


class Door:
    """Takes a browser's paths where the overlay's routes do, or with none of those, to web."""

    def __init__(self, cluster, authority):
        self.authority = authority
        self._cluster = cluster

    def site_of(self, path):
        backend = self._cluster.manifests.routed_to(BROWSERS, path) or ("trickhall-web", 7421)
        return self.site_at(*backend)

    def site_at(self, service, port):
        scheme = "https" if self.authority else "http"
        return f"{scheme}://localhost:{self._cluster.forward(service, port)}"

    def __call__(self, path):
        return self.site_of(path) + path

    def session(self, token):
        """In production, each service must show a certificate from our authority."""
        trust = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=self.authority))
        return aiohttp.ClientSession(connector=trust, headers={"authorization": f"Bearer {token}"})


async def play_solo(routes, **options):
    """Returns the match's id and the player's token."""
    quick = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(seconds=0.05))
    async with Client(routes["lobby"], routes=routes, **options) as client:
        await client.sign_in_as_guest()
        seat = await client.play_solo(encode_rules(Rules(Game.DEBERC, target=0)), settings=quick)
        async with client.play(seat) as match:
            await play_randomly(match, random.Random(1))
        assert match.view.result.ending == ENDING_FINISHED
        return seat.match_id, client.login.access_token


async def play_by_grpc(cluster, authority):
    scheme = "grpcs://" if authority else ""
    routes = {
        service: f"{scheme}localhost:{cluster.forward(f'trickhall-{service}', 7420)}"
        for service in ("lobby", "table")
    }
    return await play_solo(routes, ca_file=authority)


async def play_by_sockets(door):
    routes = {service: door.site_of(socket_path(service)) for service in ("lobby", "table")}
    async with AsyncExitStack() as stack:

        def open_channel(url):
            stack.push_async_exit(aclosing(road := Road(url, ca_file=door.authority)))
            return road.open_channel(url)

        await play_solo(routes, open_channel=open_channel)


async def check_players_have_limits_of_their_own(browser, door):
    async def guess_from(forwarded_for):
        async with browser.post(
            door("/api/trickhall.lobby.v1.AccountService/SignIn"),
            json={"name": "Ann", "password": "a guess"},
            headers={"x-forwarded-for": forwarded_for},
        ) as answer:
            return (await answer.json())["reason"]

    # Each guess names another address, and the gateway adds the node's that it came through.
    guesses = [guess_from(f"198.51.100.{number}, 10.0.0.5") for number in range(15)]
    assert "RATE_LIMITED" in await asyncio.gather(*guesses)
    assert await guess_from("203.0.113.2") == "WRONG_PASSWORD"


async def check_no_http_port_serves_an_operator(cluster, door):
    async with door.session((cluster.folder / "secrets/operator.token").read_text()) as operator:
        for path in private_paths():
            owner = path.split(".")[1].replace("operations", "lobby")
            for service in (owner, "web"):
                url = f"{door.site_at(f'trickhall-{service}', 7421)}/api{path}"
                async with operator.post(url, json={}) as answer:
                    assert (await answer.json())["reason"] == "NO_SUCH_METHOD"


async def look_back_in_a_browser(door, match_id, token):
    calls = {
        "replay.v1.ReplayService/GetMatch": {"matchId": match_id},
        "ranking.v1.RankingService/GetMatchReport": {"matchId": match_id},
        "lobby.v1.PlayService/ListMatches": {},
        "ai.v1.AdviceService/Review": {"matchId": match_id},
        "lobby.v1.AccountService/ExportAccount": {},
        "voice.v1.ChatService/ExportChat": {},
    }

    async def first_frame(service, method, request):
        url = door(socket_path(service))
        async with browser.ws_connect(url, protocols=[JSON_PROTOCOL]) as socket:
            opening = {"open": f"trickhall.{service}.v1.{method}", "token": token}
            await socket.send_json({"id": 1, **opening})
            await socket.send_json({"id": 1, "message": request})
            return await socket.receive_json()

    async with door.session(token) as browser:
        async with browser.get(door("/")) as page:
            assert "<title>" in await page.text()
        for (method, request), prefix in product(calls.items(), ("/api", "")):
            async with browser.post(door(f"{prefix}/trickhall.{method}"), json=request) as answer:
                assert answer.status == 200, f"{method}: {await answer.text()}"
        assert "message" in await first_frame("table", "TableService/Watch", {"matchId": match_id})
        # The lobby passes this on to voice.
        assert "message" in await first_frame("voice", "ChatService/ExportChat", {})
        # The lobby asks every other service for its part of this.
        export = door("/api/trickhall.lobby.v1.DataService/ExportData")
        async with browser.ws_connect(export) as socket:
            await socket.send_json({"token": token})
            await socket.send_json({})
            frames = [frame.data async for frame in socket]
            assert match_id in "".join(frames), frames
            assert "TRY_AGAIN" not in frames[-1]
        await check_players_have_limits_of_their_own(browser, door)


async def admin(cluster, *words):
    folder = cluster.folder / "bin"
    folder.mkdir(exist_ok=True)
    (folder / "kubectl").write_text(FORWARDING_KUBECTL)
    (folder / "kubectl").chmod(0o755)
    for name in (f"trickhall-{service}" for service in installed_services() if service != "web"):
        (folder / name).write_text(str(cluster.forward(name, 7420)))
    environment = {
        "PATH": f"{folder}{os.pathsep}{cluster.image.environment['PATH']}",
        "HOME": str(folder),
        "PYTHONDONTWRITEBYTECODE": "1",
        "TRICKHALL_SECRETS": str(cluster.folder / "secrets"),
    }
    return await asyncio.to_thread(run, ROOT / "deploy/admin", *words, env=environment)


async def check_backups_are_taken(cluster):
    (pod,) = cluster.pods_of("backup")
    pod.start()
    folder = cluster.folder / pod.name / "backups"
    await eventually(lambda: pod.process.poll() is not None or list(folder.glob("*.dump")), 90)
    assert pod.process.poll() is None, pod.log
    assert (folder / "journal").exists()
    pod.process.send_signal(signal.SIGTERM)
    assert await asyncio.to_thread(pod.process.wait) == 0, pod.log


def check_certificates_have_the_names_called(cluster):
    called = copy.deepcopy(cluster.names_called)
    for policy in cluster.manifests.all("BackendTLSPolicy"):
        (target,), validation = policy["spec"]["targetRefs"], policy["spec"]["validation"]
        authority = cluster.manifests.find("ConfigMap", validation["caCertificateRefs"][0]["name"])
        assert "ca.crt" in authority["data"]
        called[target["name"].removeprefix("trickhall-")].add(validation["hostname"])
    for component, names in called.items():
        pem = (cluster.folder / "secrets" / "tls" / f"{component}.crt").read_bytes()
        extensions = x509.load_pem_x509_certificate(pem).extensions
        listed = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        assert names <= set(listed.get_values_for_type(x509.DNSName))


async def test_a_match_is_played_through_the_overlay(overlay, manifests, image, tmp_path):
    installed = image.files()
    authority = tmp_path / "secrets/tls/ca.crt" if overlay == "production" else None

    async with deployed(overlay, manifests, image, tmp_path) as cluster:
        ours = [pod for pod in cluster.pods if pod.component in installed_services()]
        assert "now signed by key" in await admin(cluster, "rotate-keys", "--revoke")
        door = Door(cluster, authority)
        (match_id, token), _ = await asyncio.gather(
            play_by_grpc(cluster, authority), play_by_sockets(door)
        )
        await look_back_in_a_browser(door, match_id, token)
        await check_no_http_port_serves_an_operator(cluster, door)
        assert "RotateKeys" in await admin(cluster, "audit")
        assert "Ratings now leave it out" in await admin(cluster, "void", match_id)
        status = json.loads(await admin(cluster, "status", "--json"))
        await check_backups_are_taken(cluster)
        samples = []
        for pod in ours:
            annotations = pod.workload["spec"]["template"]["metadata"]["annotations"]
            samples += await scrape(pod.port(int(annotations["prometheus.io/port"])))
        logs = "".join(pod.log for pod in ours)
        assert "Violation" not in "".join(pod.log for pod in cluster.pods_of("nats"))

        for pod in ours:
            pod.process.send_signal(signal.SIGTERM)
        for pod in ours:
            grace = pod_of(pod.workload)["terminationGracePeriodSeconds"]
            await eventually(lambda pod=pod: pod.process.poll() is not None, grace)
            assert pod.process.returncode == 0, pod.log

    def total(name):
        return sum(sample.value for sample in samples if sample.name == name)

    assert len(status["table"]["replicas"]) == 2
    assert total("trickhall_bot_think_seconds_count") > 0
    assert total("trickhall_fallback_moves_total") == 0
    assert not [line for line in logs.splitlines() if json.loads(line)["level"] == "error"]
    assert image.files() == installed
    assert image.user == "{runAsUser}:{runAsGroup}".format(
        **pod_of(ours[0].workload)["securityContext"]
    )
    if authority:
        check_certificates_have_the_names_called(cluster)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"args": ["serve", "ai", "--fast"]}, "unrecognized arguments"),
        ({"env": [{"name": "TRICKHALL_TABLE_ADDRESS", "value": "trickhall-table:80"}]}, "no port"),
        ({"env": []}, "TRICKHALL_NATS_URL: it must be set"),
    ],
)
async def test_a_mistake_in_a_manifest_is_caught(overlays, image, tmp_path, mistake, complaint):
    manifests = copy.deepcopy(overlays["dev"])
    container_of(manifests.find("Deployment", "trickhall-ai")).update(mistake)

    with pytest.raises(AssertionError, match=complaint):
        async with deployed("dev", manifests, image, tmp_path):
            pass
