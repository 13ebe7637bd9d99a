"""The ai service: bots' moves for table, and hints and reviews for players.

It has no database and no token of its own, and loses nothing when it stops.
"""

from trickhall.api.ai.v1 import advice_pb2, conduct_pb2
from trickhall.runtime.bus import BOT_SUBJECT
from trickhall.runtime.host import Host

from .conduct import ConductServicer
from .kept import KeptReviews
from .moves import BotMoves
from .peers import Peers
from .reviews import Reviews
from .searches import Searches
from .servicer import AdviceServicer
from .settings import AiSettings


async def start(host: Host) -> None:
    settings, bus = AiSettings.load(), await host.bus()
    searches, kept = Searches(settings.search_on_demand), KeptReviews(bus)
    for _ in range(settings.search_processes):
        host.spawn(searches.keep_a_process)
    reviews = Reviews(searches, kept, settings.search_processes)
    host.cleanup.callback(reviews.stop)
    service = advice_pb2.DESCRIPTOR.services_by_name["AdviceService"]
    host.add_rpc(service, AdviceServicer(Peers(host), searches, kept, reviews))
    service = conduct_pb2.DESCRIPTOR.services_by_name["ConductInternalService"]
    host.add_rpc(service, ConductServicer(searches))
    host.health.require("nats", bus.is_connected)
    await bus.subscribe(BOT_SUBJECT, BotMoves(searches).answer, queue="ai")
