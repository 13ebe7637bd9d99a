"""A private Caddy, which serves HTTPS and obtains and renews the certificate."""

import asyncio
import json
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from trickhall.cli.admin.cluster.certificates import Authority
from trickhall.files import make_private_folder, write_private

from .caddy_config import Route, caddy_config
from .ports import check_port
from .programs import CADDY, Program
from .server import WATCH_SECONDS, PrivateServer

_ISSUED = "certificates/local/*/*.json"


class Caddy(PrivateServer):
    def __init__(self, folder: Path, route: Route) -> None:
        super().__init__(folder, route.site.port)
        self.route = route
        # What one authority has issued is of no use under another name.
        self._storage = self.folder / route.site.name
        self.authority = self._storage / "ca.crt"

    @property
    def program(self) -> Program:
        return CADDY

    @property
    def url(self) -> str:
        return self.route.site.url

    async def keep_running(self, report: Callable[[str], None]) -> None:
        await asyncio.gather(super().keep_running(report), self._tell_of_certificates(report))

    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]:
        for port in filter(None, (self.route.site.port, self.route.http_port)):
            check_port(self.route.host, port, "caddy")
        make_private_folder(self._storage)
        if self.route.acme_directory is None:
            Authority(self._storage, only_for=self.route.site.ip or self.route.site.name)
        configuration = self.folder / f"{self._name}.json"
        settings = caddy_config(self.route, self._storage, self.authority)
        write_private(configuration, json.dumps(settings, indent=2))
        home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self.folder))
        return self._spawn([executable, "run", "--config", configuration], home, cwd=self.folder)

    async def _answers(self) -> bool:
        """Our own authority issues at once. Another may take minutes, and play need not wait."""
        is_serving = b"serving initial configuration" in self.log.read_bytes()
        return is_serving and bool(self.route.acme_directory or any(self._storage.glob(_ISSUED)))

    async def _tell_of_certificates(self, report: Callable[[str], None]) -> None:
        first_line, told = b"", 0
        while self.route.acme_directory:
            with suppress(FileNotFoundError), self.log.open("rb") as log:
                # Starting again begins a new log.
                if first_line != (first_line := log.readline()):
                    told = 0
                log.seek(told)
                while (line := log.readline()).endswith(b"\n"):
                    told = log.tell()
                    if news := _certificate_news(line):
                        report(news)
            await asyncio.sleep(4 * WATCH_SECONDS)


def _certificate_news(line: bytes) -> str | None:
    with suppress(ValueError):
        match json.loads(line):
            case {"msg": "certificate obtained successfully", "identifier": name}:
                return f"obtained a certificate for {name}"
            case {"msg": "certificate renewed successfully", "identifier": name}:
                return f"renewed the certificate for {name}"
            case {"msg": "could not get certificate from issuer", "identifier": name, "error": why}:
                return (
                    f"could not get a certificate for {name}, and will try again. The name must "
                    f"lead to this machine, with ports 80 and 443 open. The cause: {why}"
                )
    return None
