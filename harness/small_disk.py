"""A small file system in memory that can be filled, leaving the machine's own disks alone.

It is mounted where only one helper process sees it, so it goes when we do. This needs Linux.
"""

import asyncio
import errno
import os
import shutil
from asyncio.subprocess import PIPE
from pathlib import Path

_KEEPER = """mount -t tmpfs -o size="$2" small "$1" && echo ok &&
    while read size; do mount -o remount,size="$size" "$1" && echo ok || exit; done"""
SLACK = 40 << 20


class SmallDisk:
    def __init__(self, mount_point: Path, size: int):
        self._mount_point = mount_point
        self._size = size

    async def __aenter__(self):
        self._mount_point.mkdir()
        privilege = ["--map-root-user"] if os.geteuid() else []
        self._keeper = await asyncio.create_subprocess_exec(
            *("unshare", "--mount", *privilege, "sh", "-c", _KEEPER, "sh"),
            *(self._mount_point, str(self._size)),
            stdin=PIPE,
            stdout=PIPE,
        )
        await self._done()
        self.path = Path(f"/proc/{self._keeper.pid}/root{self._mount_point.resolve()}")
        return self

    async def __aexit__(self, *_):
        self._keeper.stdin.close()
        await self._keeper.wait()

    async def fill(self):
        """Shrinks it first, so that the ballast takes little memory."""
        size = shutil.disk_usage(self.path).used + SLACK
        await self._resize(size)
        with (self.path / "ballast").open("wb", buffering=0) as ballast:
            try:
                while ballast.tell() < size:
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    async def free(self):
        await self._resize(self._size)
        (self.path / "ballast").unlink()

    async def _resize(self, size):
        self._keeper.stdin.write(b"%d\n" % size)
        await self._done()

    async def _done(self):
        answer = await self._keeper.stdout.readline()
        assert answer == b"ok\n", "this needs root, or leave to make a user namespace"
