"""A private coturn, which relays the audio of calls between strangers."""

import asyncio
import os
import socket
import subprocess
from importlib import resources
from pathlib import Path

from trickhall.cli.local.ports import check_port
from trickhall.cli.local.programs import COTURN, Program
from trickhall.cli.local.server import HOST, PrivateServer
from trickhall.cli.local.site import host_and_port
from trickhall.files import write_private

# A STUN Binding request, less its transaction id.
_BINDING_REQUEST = bytes.fromhex("0001 0000 2112a442")


class Coturn(PrivateServer):
    """It relays on `host`, which must be one IPv4 address of this machine.

    It listens there too, or on every address with `everywhere`. Players are told of `name`, if
    there is one. Audio goes only from relay to relay, so `host` may be behind NAT.
    """

    def __init__(
        self,
        folder: Path,
        host: str = HOST,
        *,
        name: str | None = None,
        port: int | None = None,
        everywhere: bool = False,
    ) -> None:
        super().__init__(folder, port)
        self._host = host
        self._public_name = name or host
        self._everywhere = everywhere

    @property
    def program(self) -> Program:
        return COTURN

    @property
    def address(self) -> str:
        return host_and_port(self._public_name, self._port)

    @property
    def url(self) -> str:
        return f"turn:{self.address}"

    @property
    def urls(self) -> str:
        """With TCP, for networks that let no UDP out."""
        return f"{self.url},{self.url}?transport=tcp"

    @property
    def secret(self) -> str:
        return self._password

    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]:
        # coturn would share a port with another coturn, and each would get half of the calls.
        check_port(self._host, self._port, "coturn")
        hardened = resources.files(__package__).joinpath("turnserver.conf").read_text()
        own = [
            f"static-auth-secret={self.secret}",
            f"listening-port={self._port}",
            *(f"{key}={self._host}" for key in ("relay-ip", "allowed-peer-ip")),
            *([] if self._everywhere else [f"listening-ip={self._host}"]),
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
