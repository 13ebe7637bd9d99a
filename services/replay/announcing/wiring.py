"""Wires announcing into replay."""

from functools import partial
from typing import TYPE_CHECKING

from trickhall.api.replay.v1 import results_pb2, webhooks_pb2
from trickhall.runtime.database import Pool
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from ..archive import Archive
from ..seals import Seals
from .courier import Courier
from .elsewhere import Tournaments, reports_after
from .events import REPORT_MADE, TOURNAMENT_FINISHED
from .gathering import Gatherer, Source
from .reading import Announcements
from .stream import ResultsServicer
from .webhooks import WebhookServicer

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub


def start_announcing(
    host: Host, pool: Pool, archive: Archive, seals: Seals, table: "TableInternalServiceAsyncStub"
) -> tuple[Gatherer, Announcements]:
    tournaments = Tournaments(host.connect("lobby", Role.REPLAY))
    sources: dict[str, Source] = {TOURNAMENT_FINISHED: tournaments.finished_after}
    if host.address_of("voice"):
        sources[REPORT_MADE] = partial(reports_after, host.connect("voice", Role.REPLAY))
    gatherer = Gatherer(pool, archive, seals, table, sources)
    announcements = Announcements(pool, seals, tournaments)
    host.spawn(Courier(pool, gatherer, announcements).run)
    for contract, servicer in (
        (results_pb2, ResultsServicer(archive, gatherer, announcements)),
        (webhooks_pb2, WebhookServicer(pool)),
    ):
        host.add_contract(contract, servicer)
    return gatherer, announcements
