"""One call's way to its client, whatever the transport."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar, TypeAlias

Metadata: TypeAlias = Mapping[str, str | bytes]


class ClientGone(Exception):
    """A write found nobody to take it."""


class Exchange(ABC):
    """Messages are protobuf's bytes. The call's task is cancelled if a stream's client leaves."""

    __slots__ = ("is_writing", "metadata", "writes")
    GONE: ClassVar[tuple[type[Exception], ...]] = ()
    """What the transport raises when it writes to a client that has left."""

    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        self.writes = 0
        self.is_writing = False

    @property
    @abstractmethod
    def peer(self) -> str:
        """The IP address at the other end, which may be a proxy's."""

    @abstractmethod
    async def read(self) -> bytes | None:
        """The next request, or None once the client has finished sending."""

    async def listen(self, hear: Callable[[bytes], None]) -> None:
        """Has all further requests go to `hear`. It returns at once if that needs no task."""
        while (request := await self.read()) is not None:
            hear(request)

    async def accept(self) -> None:  # noqa: B027
        """Tells the client that its stream is open, where a transport has a way to."""

    def when_over(self, release: Callable[[str], None], holder: str) -> None:
        """Releases a stream's place, once the transport holds nothing more for the stream."""
        release(holder)

    def write_at_once(self, response: bytes) -> bool:
        """False if the response needs `write`, and has not been sent."""
        return False

    async def write(self, response: bytes) -> None:
        """Waits while the client is behind with reading. One write at a time."""
        self.writes += 1
        self.is_writing = True
        try:
            await self._write(response)
        except self.GONE:
            raise ClientGone from None
        finally:
            self.is_writing = False

    def _write(self, response: bytes) -> Awaitable[None]:
        raise NotImplementedError("a unary call returns its answer")
