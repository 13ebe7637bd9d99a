"""Who is calling over HTTP, in the terms that an endpoint knows from gRPC."""

from typing import NamedTuple

from grpc import StatusCode

from trickhall.wire.refusal import Refusal
from trickhall.wire.tracing import TRACEPARENT

from ..addresses import FORWARDED_FOR
from ..exchange import Exchange, Metadata
from .marking import VIA_WEB

MAX_TOKEN = 4096


class Visitor(NamedTuple):
    peer: str
    forwarded_for: str
    authorization: str = ""
    traceparent: str = ""

    def metadata(self) -> Metadata:
        shown = self.authorization
        if not (shown.isascii() and shown.isprintable() and len(shown) <= MAX_TOKEN):
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", "that is not a token")
        metadata = dict([("authorization", shown), (FORWARDED_FOR, self.forwarded_for), VIA_WEB])
        if self.traceparent:
            metadata[TRACEPARENT] = self.traceparent
        return metadata

    def showing(self, token: str) -> "Visitor":
        return Visitor(self.peer, self.forwarded_for, token and f"Bearer {token}")

    def asking(self, request: bytes) -> "Posted":
        return Posted(self, request)


class Posted(Exchange):
    """A call whose one request has come already."""

    __slots__ = ("_peer", "_request")

    def __init__(self, visitor: Visitor, request: bytes) -> None:
        super().__init__(visitor.metadata())
        self._peer = visitor.peer
        self._request: bytes | None = request

    @property
    def peer(self) -> str:
        return self._peer

    async def read(self) -> bytes | None:
        request, self._request = self._request, None
        return request
