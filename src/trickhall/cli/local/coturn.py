"""A private coturn, which relays the audio of calls between strangers."""

import asyncio
import os
import socket
import subprocess
from importlib import resources
from pathlib import Path

from trickhall.cli.local.programs import COTURN, Program
from trickhall.cli.local.server import HOST, PrivateServer
from trickhall.files import write_private

# A STUN Binding request, less its transaction id.
_BINDING_REQUEST = bytes.fromhex("0001 0000 2112a442")


class Coturn(PrivateServer):
    """It listens and relays on `host`, which must be one IPv4 address of this machine."""

    def __init__(self, folder: Path, host: str = HOST) -> None:
        super().__init__(folder)
        self._host = host

    @property
    def program(self) -> Program:
        return COTURN

    @property
    def address(self) -> str:
        return f"{self._host}:{self._port}"

    @property
    def url(self) -> str:
        return f"turn:{self.address}"

    @property
    def secret(self) -> str:
        return self._password

    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]:
        hardened = resources.files(__package__).joinpath("turnserver.conf").read_text()
        own = [
            f"static-auth-secret={self.secret}",
            f"listening-port={self._port}",
            *(f"{key}={self._host}" for key in ("listening-ip", "relay-ip", "allowed-peer-ip")),
            "relay-threads=1",
        ]
        if self._host.startswith("127."):
            own.append("allow-loopback-peers")
        configuration = self.folder / f"{self._name}.conf"
        write_private(configuration, hardened + "\n".join([*own, ""]))
        return self._spawn([executable, "-c", configuration], cwd=self.folder)

    async def _answers(self) -> bool:
        loop = asyncio.get_running_loop()
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.setblocking(False)
            try:
                async with asyncio.timeout(0.2):
                    await loop.sock_connect(probe, (self._host, self._port))
                    await loop.sock_sendall(probe, _BINDING_REQUEST + os.urandom(12))
                    return bool(await loop.sock_recv(probe, 1500))
            except OSError:
                return False
