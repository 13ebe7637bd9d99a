"""A call's audio through aiortc, which the `examples` extra brings."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from aiortc import (
    AudioStreamTrack,
    MediaStreamTrack,
    RTCConfiguration,
    RTCIceServer,
    RTCIceTransportPolicy,
    RTCPeerConnection,
    RTCSessionDescription,
)
from aiortc.contrib.media import MediaRelay
from aiortc.mediastreams import MediaStreamError
from aiortc.sdp import candidate_from_sdp
from av import AudioFrame

from trickhall.api.voice.v1.call_pb2 import CallState, Candidate, Peer

from .call import BadSignal


class AiortcAudio:
    """Sends `microphone` to every peer, and gives `play` each frame heard and whose it is."""

    def __init__(
        self, microphone: MediaStreamTrack, play: Callable[[str, AudioFrame], object]
    ) -> None:
        self.muted = False
        self.muted_player_ids: set[str] = set()
        """Those whom the user does not want to hear."""
        self._microphone = _Switched(microphone, lambda: self.muted)
        self._copies = MediaRelay()
        self._play = play

    def link_to(self, peer: Peer, state: CallState) -> "AiortcLink":
        microphone = self._copies.subscribe(self._microphone)
        return AiortcLink(state, microphone, partial(self._hear, peer.player_id))

    def _hear(self, player_id: str, frame: AudioFrame) -> None:
        if player_id not in self.muted_player_ids:
            self._play(player_id, frame)


class AiortcLink:
    def __init__(
        self, state: CallState, microphone: MediaStreamTrack, play: Callable[[AudioFrame], None]
    ) -> None:
        # Always a list, even an empty one: without it aiortc asks a public STUN server.
        servers = [RTCIceServer(list(s.urls), s.username, s.credential) for s in state.ice_servers]
        policy = RTCIceTransportPolicy.RELAY if state.relay_only else RTCIceTransportPolicy.ALL
        self.connection = RTCPeerConnection(RTCConfiguration(servers, iceTransportPolicy=policy))
        self._microphone = microphone
        self._play = play
        self._playing: list[asyncio.Task[None]] = []
        self._connected, self._failed = asyncio.Event(), asyncio.Event()
        self.connection.addTrack(microphone)
        self.connection.on("connectionstatechange", self._on_state)
        self.connection.on("track", self._on_track)

    async def offer(self) -> str:
        await self.connection.setLocalDescription()
        return self.connection.localDescription.sdp

    async def answer(self, offer: str) -> str:
        with _from_peer():
            await self.connection.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            await self.connection.setLocalDescription()
        return self.connection.localDescription.sdp

    async def accept(self, answer: str) -> None:
        with _from_peer():
            await self.connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))

    async def add_candidate(self, candidate: Candidate) -> None:
        with _from_peer():
            found = None
            if candidate.candidate:
                found = candidate_from_sdp(candidate.candidate.partition(":")[2])
                found.sdpMid, found.sdpMLineIndex = candidate.sdp_mid, candidate.sdp_m_line_index
            await self.connection.addIceCandidate(found)

    async def wait_until_connected(self) -> None:
        await self._connected.wait()

    async def wait_until_failed(self) -> None:
        await self._failed.wait()

    async def aclose(self) -> None:
        for task in self._playing:
            task.cancel()
        await asyncio.shield(self.connection.close())
        self._microphone.stop()

    def _on_state(self) -> None:
        if self.connection.connectionState == "connected":
            self._connected.set()
        elif self.connection.connectionState in ("failed", "closed"):
            self._failed.set()

    def _on_track(self, track: MediaStreamTrack) -> None:
        self._playing.append(asyncio.create_task(self._play_all(track)))

    async def _play_all(self, track: MediaStreamTrack) -> None:
        with suppress(MediaStreamError):
            while isinstance(frame := await track.recv(), AudioFrame):
                self._play(frame)


class _Switched(AudioStreamTrack):
    """A microphone that gives silence while it is muted."""

    def __init__(self, microphone: MediaStreamTrack, is_muted: Callable[[], bool]) -> None:
        super().__init__()
        self._microphone = microphone
        self._is_muted = is_muted

    async def recv(self) -> AudioFrame:
        frame = await self._microphone.recv()
        assert isinstance(frame, AudioFrame)
        if self._is_muted():
            for plane in frame.planes:
                plane.update(bytes(plane.buffer_size))
        return frame


@contextmanager
def _from_peer() -> Iterator[None]:
    """aiortc meets bad SDP with errors of any kind, and no peer may end our call with one."""
    try:
        yield
    except Exception as error:
        raise BadSignal(repr(error)) from error
