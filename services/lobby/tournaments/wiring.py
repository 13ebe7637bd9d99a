"""Wires tournaments into the lobby."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1 import tournament_admin_pb2, tournament_internal_pb2, tournament_pb2
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.runtime.chores import every
from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import Feed, results_reader
from trickhall.runtime.host import Host
from trickhall.runtime.projector import Projector
from trickhall.runtime.tokens import Role

from ..lobby import Lobby
from ..servicers.tournament_admin import TournamentAdminServicer
from ..servicers.tournament_internal import TournamentInternalServicer
from ..servicers.tournaments import TournamentServicer
from .director import Director
from .results import Results
from .seating import Tables
from .series import Schedule

TOURNAMENTS_FEED = Feed("tournaments", LogBatch)
"""Table's results under a position of its own, which release 0.1's lobby does not move."""


async def start_tournaments(host: Host, lobby: Lobby, pool: Pool) -> None:
    channel = host.connect("table", Role.LOBBY)
    table, read = TableInternalServiceStub(channel), results_reader(channel)
    results = Projector("lobby", TOURNAMENTS_FEED, read, Results(), pool, await host.feed_bus())
    tables = Tables(pool, table, lobby.matches)
    director = Director(pool, tables, lobby.timed_seats, results, host.doors)
    schedule = Schedule(pool)

    host.spawn(every(0.25, director.direct))
    host.spawn(every(2, schedule.make_next))
    host.spawn(every(3600, director.forget_unfinished))
    for contract, servicer in (
        (tournament_internal_pb2, TournamentInternalServicer(pool, lobby.tournaments.views)),
        (tournament_pb2, TournamentServicer(lobby)),
        (tournament_admin_pb2, TournamentAdminServicer(lobby.tournaments, schedule, results)),
    ):
        host.add_contract(contract, servicer)
