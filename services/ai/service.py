"""The ai service: bots' moves for table, and hints and reviews for players.

It keeps no state, and has no database and no token of its own.
"""

from nats.aio.msg import Msg

from trickhall.api.ai.v1 import advice_pb2
from trickhall.api.ai.v1.bot_pb2 import BotReply, BotRequest
from trickhall.api.game.v1 import match_pb2
from trickhall.bots import Level, choose
from trickhall.matches.views import decode_seat_view
from trickhall.runtime.bus import BOT_SUBJECT
from trickhall.runtime.host import Host
from trickhall.wire.values import encode_move

from .measures import measured
from .peers import Peers
from .servicer import AdviceServicer

LEVELS = {match_pb2.BOT_LEVEL_EASY: Level.EASY, match_pb2.BOT_LEVEL_EXPERT: Level.EXPERT}


async def start(host: Host) -> None:
    service = advice_pb2.DESCRIPTOR.services_by_name["AdviceService"]
    host.add_rpc(service, AdviceServicer(Peers(host)))
    bus = await host.bus()
    host.health.require("nats", bus.is_connected)
    await bus.subscribe(BOT_SUBJECT, measured(_answer), queue="ai")


async def _answer(message: Msg) -> None:
    # A decision is one pass through a small network, which a thread would only slow down.
    request = BotRequest.FromString(message.data)
    move = choose(decode_seat_view(request.view), LEVELS.get(request.level, Level.NORMAL), seed=0)
    await message.respond(BotReply(move=encode_move(move)).SerializeToString())
