"""A table's voice call: all of the signalling, for any WebRTC library."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from itertools import count
from typing import Any, Protocol, Self, TypeAlias

from trickhall.api.voice.v1 import call_pb2 as pb
from trickhall.api.voice.v1.call_pb2_grpc import CallServiceStub
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

from .connection import Connection
from .reopening import reopening

CONNECT_SECONDS = 10.0
RETRY_SECONDS = 1.0
LEAVING_PATIENCE = 2.0

Send: TypeAlias = Callable[[pb.Signal], Awaitable[None]]


class BadSignal(TrickhallError):
    """A peer sent something that the WebRTC library cannot use."""


class Link(Protocol):
    """One WebRTC connection. The SDP that it gives holds all of its candidates."""

    async def offer(self) -> str: ...
    async def answer(self, offer: str) -> str: ...
    async def accept(self, answer: str) -> None: ...
    async def add_candidate(self, candidate: pb.Candidate) -> None: ...
    async def wait_until_connected(self) -> None: ...
    async def wait_until_failed(self) -> None: ...
    async def aclose(self) -> None: ...


class Audio(Protocol):
    """A microphone and speakers, such as `trickhall.client.aiortc_audio.AiortcAudio`."""

    muted: bool

    def link_to(self, peer: pb.Peer, state: pb.CallState) -> Link: ...


class Call:
    """Keeps one link to each peer for as long as it is entered.

    Audio goes on while the server is away. If the server puts us out of the call, the links are
    closed and `wait_until_over` raises why.
    """

    def __init__(self, connection: Connection, table_id: str, audio: Audio) -> None:
        self.state = pb.CallState()
        self._connection = connection
        self._audio = audio
        self._service = CallServiceStub(connection.channel)
        self._session = {"table_id": table_id, "session_id": secrets.token_urlsafe(16)}
        self._pairs: dict[int, _Pair] = {}
        self._joined = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._following = asyncio.create_task(self._follow())
        joined = asyncio.create_task(self._joined.wait())
        try:
            await asyncio.wait([self._following, joined], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            await self.__aexit__()
            raise
        finally:
            joined.cancel()
        if self._following.done():
            self._following.result()
        return self

    async def __aexit__(self, *_: object) -> None:
        await _end(self._following)
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(LEAVING_PATIENCE):
                await self._service.LeaveCall(pb.LeaveCallRequest(**self._session))

    async def set_muted(self, muted: bool) -> None:
        self._audio.muted = muted
        await self._service.SetMuted(pb.SetMutedRequest(muted=muted, **self._session))

    async def wait_until_over(self) -> None:
        await asyncio.shield(self._following)

    async def _follow(self) -> None:
        service = CallServiceStub(self._connection.plain_channel("voice"))
        last_number = 0
        joining_muted: bool | None = None

        def open_stream(metadata: Any) -> Any:
            nonlocal joining_muted
            joining_muted = self._audio.muted
            request = pb.JoinCallRequest(
                after_number=last_number, muted=joining_muted, **self._session
            )
            return service.JoinCall(request, metadata=metadata)

        try:
            async with aclosing(reopening(self._connection, open_stream, for_ever=True)) as answers:
                async for answer in answers:
                    if answer.HasField("state"):
                        await self._adopt(answer.state)
                        self._joined.set()
                        # The join may have overwritten a `SetMuted` that was sent after it.
                        if joining_muted is (not self._audio.muted):
                            with suppress(Refusal):
                                await self.set_muted(self._audio.muted)
                        joining_muted = None
                    elif pair := self._pairs.get(answer.signal.from_peer_id):
                        pair.signals.put_nowait(answer.signal.signal)
                    last_number = answer.signal.number or last_number
        finally:
            await self._adopt(pb.CallState())

    async def _adopt(self, state: pb.CallState) -> None:
        staying = {peer.peer_id for peer in state.peers if state.peer_id == self.state.peer_id}
        gone = [self._pairs.pop(peer_id) for peer_id in self._pairs.keys() - staying]
        self.state = state
        for peer in state.peers:
            if peer.peer_id not in self._pairs:
                self._pairs[peer.peer_id] = _Pair(
                    partial(self._link_to, peer),
                    partial(self._send, peer),
                    we_offer=state.peer_id > peer.peer_id,
                )
        await _end(*(pair.task for pair in gone))

    def _link_to(self, peer: pb.Peer) -> Link:
        return self._audio.link_to(peer, self.state)

    async def _send(self, peer: pb.Peer, signal: pb.Signal) -> None:
        request = pb.SendSignalRequest(to_peer_id=peer.peer_id, signal=signal, **self._session)
        await self._service.SendSignal(request)


class _Pair:
    """Our side of the connection to one peer, through however many attempts it takes."""

    def __init__(self, new_link: Callable[[], Link], send: Send, *, we_offer: bool) -> None:
        self.signals: asyncio.Queue[pb.Signal] = asyncio.Queue()
        self._new_link = new_link
        self._send = send
        self.task = asyncio.create_task(
            self._keep_offering() if we_offer else self._keep_answering()
        )

    async def _keep_offering(self) -> None:
        # After a block is lifted there is a new pair, and the old one's signals may yet come.
        for attempt in count(secrets.randbits(30) + 1):
            with suppress(Refusal, BadSignal, TimeoutError):
                async with aclosing(self._new_link()) as link:
                    await self._send(pb.Signal(attempt=attempt, offer=await link.offer()))
                    listening = asyncio.create_task(self._listen(link, attempt, we_offer=True))
                    try:
                        await asyncio.wait_for(link.wait_until_connected(), CONNECT_SECONDS)
                        await link.wait_until_failed()
                    finally:
                        await _end(listening)
            await asyncio.sleep(RETRY_SECONDS)

    async def _keep_answering(self) -> None:
        signal = pb.Signal()
        while True:
            while not signal.HasField("offer"):
                signal = await self.signals.get()
            offer, signal = signal, pb.Signal()
            with suppress(Refusal, BadSignal):
                async with aclosing(self._new_link()) as link:
                    answer = await link.answer(offer.offer)
                    await self._send(pb.Signal(attempt=offer.attempt, answer=answer))
                    signal = await self._listen(link, offer.attempt, we_offer=False)

    async def _listen(self, link: Link, attempt: int, *, we_offer: bool) -> pb.Signal:
        """Gives a link its signals, until an offer comes that replaces it."""
        while True:
            signal = await self.signals.get()
            if signal.HasField("offer") and not we_offer:
                return signal
            if signal.attempt == attempt:
                with suppress(BadSignal):
                    if signal.HasField("candidate"):
                        await link.add_candidate(signal.candidate)
                    elif signal.HasField("answer") and we_offer:
                        await link.accept(signal.answer)


async def _end(*tasks: "asyncio.Task[Any]") -> None:
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, Exception) and not isinstance(outcome, Refusal):
            raise outcome
