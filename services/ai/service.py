"""Answers table's requests for bots' moves. It keeps no state and sees only one seat's view."""

from nats.aio.msg import Msg

from trickhall.api.ai.v1.bot_pb2 import BotReply, BotRequest
from trickhall.bots import plain_move
from trickhall.runtime.bus import BOT_SUBJECT
from trickhall.runtime.host import Host
from trickhall.wire.values import encode_move
from trickhall.wire.views import decode_seat_view

from .measures import measured


async def start(host: Host) -> None:
    bus = await host.bus()
    host.health.require("nats", bus.is_connected)
    await bus.subscribe(BOT_SUBJECT, measured(_answer), queue="ai")


async def _answer(message: Msg) -> None:
    request = BotRequest.FromString(message.data)
    move = plain_move(decode_seat_view(request.view))
    await message.respond(BotReply(move=encode_move(move)).SerializeToString())
