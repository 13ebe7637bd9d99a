"""A system like production: TLS everywhere, and each service with only what is its own."""

import asyncio
import os
import shutil
import urllib.request
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import asyncpg
from prometheus_client.parser import text_string_to_metric_families

from trickhall.cli.admin.cluster.bundles import MOUNT, Bundles
from trickhall.cli.admin.cluster.certificates import Authority
from trickhall.cli.local.nats import Nats
from trickhall.files import make_private_folder

from .system import System, empty_system, eventually, free_port


async def as_superuser(url, *statements):
    connection = await asyncpg.connect(url)
    try:
        for statement in statements:
            await connection.execute(statement)
    finally:
        await connection.close()


async def offer_tls(postgres):
    """Lets a running PostgreSQL take TLS as `localhost`, and returns its authority's file."""
    make_private_folder(postgres.folder / "tls")
    authority = Authority(postgres.folder / "tls")
    owner = postgres.cluster.stat()
    for path in authority.ensure("server", ["localhost"]):
        os.chown(shutil.copy(path, postgres.cluster), owner.st_uid, owner.st_gid)
    await as_superuser(postgres.url, "ALTER SYSTEM SET ssl = on", "SELECT pg_reload_conf()")

    async def takes_tls():
        try:
            await as_superuser(postgres.url.replace("sslmode=disable", "sslmode=require"))
        except ConnectionError:
            return False
        return True

    await eventually(takes_tls)
    return authority.certificate


def write_files(folder, files):
    make_private_folder(folder)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


async def scrape(port):
    """The samples at a metrics port."""
    text = await asyncio.to_thread(http_get, port, "/metrics")
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def http_get(port, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
        return response.read().decode()


class GuardedNats(Nats):
    """It reads the files of the `nats` Secret from its folder."""

    async def _launch(self, executable):
        (self.folder / "nats.conf").write_text(
            f'listen: "{self.address}"\ninclude users.conf\njetstream {{ store_dir: "." }}\n'
            'tls { cert_file: "tls.crt", key_file: "tls.key" }\n'
        )
        command = [executable, "--name", self._name, "--config", "nats.conf"]
        return self._spawn(command, cwd=self.folder)


class HardenedSystem(System):
    @property
    def authority(self):
        return self.data.secrets / "tls" / "ca.crt"

    def routes(self):
        """Each service's first replica."""
        return {p.services[0]: tls_address(p) for p in reversed(self.processes)}

    def environment(self, settings=None):
        common = {"tls_ca": self.authority, "address": self.routes()["table"]}
        return super().environment(common | (settings or {}))

    def connect(self, token=None, address=None, **options):
        return super().connect(token, address, ca_file=self.authority, **options)

    def settings_of(self, service):
        files = self.bundles[f"trickhall-{service}"]
        folder = self.folder / "pods" / service
        if not folder.exists():
            write_files(folder, files)
        nats = self.nats.address.replace("127.0.0.1", "localhost")
        database = f"/{urlsplit(self.database_url).path[1:]}?"
        return {
            "secrets": folder,
            "tls_cert": folder / "tls.crt",
            "tls_key": folder / "tls.key",
            "nats_url": files.get("nats-url", "").replace("nats:4222", nats),
            "database_url": files.get("database-url", "")
            .replace(MOUNT, str(folder))
            .replace("/DATABASE?", database),
        }

    def add_pod(self, service, **settings):
        health = {"health_listen": f"127.0.0.1:{free_port()}"}
        return self.add(service, **(self.settings_of(service) | health | settings))


def tls_address(process):
    return f"grpcs://localhost:{process.address.rpartition(':')[2]}"


@asynccontextmanager
async def hardened_system(folder, postgres):
    """With no service started."""
    database_ca = (await offer_tls(postgres)).read_text()
    url = f"postgresql://localhost:{urlsplit(postgres.url).port}/DATABASE"
    maker = Bundles(folder / "secrets", url, database_ca)
    bundles = maker.all()
    nats = GuardedNats(write_files(folder / "nats", bundles["nats"]))
    async with empty_system(folder, postgres, HardenedSystem, nats) as system:
        system.bundles = bundles
        await as_superuser(system.database_url, maker.sql())
        yield system
