"""A private nats-server with JetStream."""

import asyncio
import subprocess
from contextlib import closing
from pathlib import Path

from trickhall.cli.local.programs import NATS, Program
from trickhall.cli.local.server import HOST, USER, PrivateServer
from trickhall.files import write_private


class Nats(PrivateServer):
    @property
    def program(self) -> Program:
        return NATS

    @property
    def url(self) -> str:
        return f"nats://{USER}:{self._password}@{self.address}"

    async def _launch(self, executable: Path) -> subprocess.Popen[bytes]:
        # The password goes in a file, since anyone can read a command line.
        write_private(
            self.folder / "nats.conf",
            f'listen: "{self.address}"\n'
            f'authorization {{ user: "{USER}", password: "{self._password}" }}\n'
            # A replica that has fallen silent would otherwise be sent requests for minutes.
            'ping_interval: "3s"\nping_max: 2\n'
            'jetstream { store_dir: "." }\n',
        )
        return self._spawn(
            [executable, "--name", self._name, "--config", "nats.conf"], cwd=self.folder
        )

    async def _answers(self) -> bool:
        try:
            async with asyncio.timeout(2):
                reader, writer = await asyncio.open_connection(HOST, self._port)
                with closing(writer):
                    return self._name.encode() in await reader.readline()
        except OSError:
            return False
