import asyncio
import secrets
from contextlib import aclosing, asynccontextmanager

from harness.system import eventually
from tests.lobby.support import QUICK, TRICK_CALL
from trickhall.api.voice.v1 import call_pb2
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ChatMessage
from trickhall.client import Refusal, message_text
from trickhall.runtime.tokens import Role


async def room_of(clients, rules=TRICK_CALL, public=False):
    room = await clients[0].open_room(rules, QUICK, public=public)
    for client in clients[1:]:
        await client.join_room(room.code)
    return room


def operator_of(system):
    return VoiceAdminServiceStub(system.connect(system.token(Role.OPERATOR, "test")).channel)


class Follower:
    """Collects what a stream gives, until it is refused."""

    def __init__(self):
        self.state = None
        self.items = []
        self.refusal = None

    @property
    def texts(self):
        return [message_text(message) for message in self.items]

    async def reads(self, *texts):
        await eventually(lambda: len(self.items) >= len(texts) or self.refusal)
        assert self.texts == list(texts), self.refusal

    async def ends_with(self, reason):
        assert (await eventually(lambda: self.refusal)).reason == reason

    async def follow(self, stream):
        try:
            async with aclosing(stream):
                async for item in stream:
                    if isinstance(item, call_pb2.JoinCallResponse):
                        item = getattr(item, item.WhichOneof("news"))
                    if isinstance(item, ChatMessage | call_pb2.ReceivedSignal):
                        self.items.append(item)
                    else:
                        self.state = item
        except Refusal as refusal:
            self.refusal = refusal


@asynccontextmanager
async def following(stream):
    follower = Follower()
    task = asyncio.create_task(follower.follow(stream))
    try:
        await eventually(lambda: follower.state is not None or task.done())
        yield follower
    finally:
        task.cancel()
        await asyncio.wait([task])


def reading(client, table):
    return following(client.chat(table).news())


class Caller:
    """One player's signalling, by the bare RPCs."""

    def __init__(self, client, room):
        self.calls = client.calls
        self.session = {"table_id": room.room_id, "session_id": secrets.token_hex(4)}

    def joined(self, **fields):
        return following(self.calls.JoinCall(call_pb2.JoinCallRequest(**self.session, **fields)))

    async def send(self, to_peer_id, request_id="", attempt=1, **signal):
        await self.calls.SendSignal(
            call_pb2.SendSignalRequest(
                request_id=request_id,
                to_peer_id=to_peer_id,
                signal=call_pb2.Signal(attempt=attempt, **signal),
                **self.session,
            )
        )

    async def leave(self):
        await self.calls.LeaveCall(call_pb2.LeaveCallRequest(**self.session))


# In the shape that browsers give it, with addresses from the ranges kept for documentation.
BROWSER_OFFER = """\
v=0
o=- 4611731400430051336 2 IN IP4 198.51.100.23
s=laptop.example
t=0 0
a=group:BUNDLE 0
a=extmap-allow-mixed
a=msid-semantic: WMS stream
m=audio 54400 UDP/TLS/RTP/SAVPF 111 0
c=IN IP4 198.51.100.23
a=rtcp:54401 IN IP6 2001:db8::23
a=candidate:842163049 1 udp 2122260223 192.0.2.77 54400 typ host generation 0
a=candidate:842163050 1 udp 2122260222 1f4712db-ea17.local 54400 typ host generation 0
a=candidate:842163051 1 udp 1686052607 198.51.100.23 54400 typ srflx raddr 192.0.2.77 rport 54400
a=candidate:842163052 1 udp 41885439 203.0.113.7 50000 typ relay raddr 198.51.100.23 rport 54400
a=remote-candidates:1 192.0.2.77 54400
a=x-vendor-address:198.51.100.23
a=ice-ufrag:F7gI
a=ice-pwd:x9cml/YzichV2+XlhiMu8g
a=ice-options:trickle
a=fingerprint:sha-256 D2:FA:0E:C3:22:59:5E:14:95:69:92:3D:13:B4:84:24
a=setup:actpass
a=mid:0
a=extmap:1 urn:ietf:params:rtp-hdrext:ssrc-audio-level
a=sendrecv
a=msid:stream track
a=rtcp-mux
a=rtpmap:111 opus/48000/2
a=rtcp-fb:111 transport-cc
a=fmtp:111 minptime=10;useinbandfec=1
a=rtpmap:0 PCMU/8000
a=ssrc:1001 cname:4TOk42mSjXCkVIa6
""".replace("\n", "\r\n")
PRIVATE_PARTS = ("198.51.100.23", "192.0.2.77", "2001:db8", ".local", "5440", "laptop", "8421630")
