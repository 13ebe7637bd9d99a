import asyncio

import pytest

from harness.system import eventually
from harness.tables import Person, start_table, until
from tests.lobby.support import TRICK_CALL
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import GetMatchReportRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.table_pb2 import ReclaimRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client import Client
from trickhall.client.match_stream import MatchStream
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal


async def reason_of(call):
    try:
        await call
    except Refusal as refusal:
        return refusal.reason
    return "OK"


async def seated(system, client):
    """Signs a guest in and seats them. Returns the match's id, and a connection with its ticket."""
    await client.sign_in_as_guest(operator_token=system.token(Role.OPERATOR))
    person = Person(client.player_id, "", client.connection)
    table = await start_table(system, Rules(Game.TRICK_CALL, 3), [person])
    return table.id, system.connect(system.token(Role.SEAT, person.id, match_id=table.id))


def reclaim(connection, match_id):
    return reason_of(
        TableServiceStub(connection.channel).Reclaim(ReclaimRequest(match_id=match_id))
    )


def lobby_admin(system):
    return LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)


@pytest.mark.parametrize("reason", ["BANNED", "ACCOUNT_DELETED"])
async def test_streams_close_and_every_service_refuses_the_unexpired_tokens(hardened, reason):
    routes = hardened.routes()
    async with Client(routes["lobby"], routes=routes, ca_file=hardened.authority) as client:
        match_id, with_ticket = await seated(hardened, client)
        player = client.player_id
        channel = hardened.connect(hardened.token(Role.PLAYER, player)).channel

        async with MatchStream(with_ticket, match_id) as match:
            await until(match, lambda view: view.turn.legal)
            if reason == "BANNED":
                await lobby_admin(hardened).Ban(BanRequest(player_id=player, reason="cheating"))
            else:
                await client.delete_account()
            assert await reason_of(until(match, lambda _: False)) == reason

    async def refused_by(count):
        calls = (
            reclaim(with_ticket, match_id),
            reason_of(RankingServiceStub(channel).GetMatchReport(GetMatchReportRequest())),
            reason_of(ReplayServiceStub(channel).GetMatch(GetMatchRequest())),
        )
        return (await asyncio.gather(*calls)).count(reason) == count

    assert await eventually(lambda: refused_by(3))
    if reason == "BANNED":
        await lobby_admin(hardened).Unban(UnbanRequest(player_id=player))
        assert await eventually(lambda: refused_by(0))


async def test_table_remembers_revocations_through_a_restart_with_no_lobby(own_system):
    table, lobby = own_system.add("table"), own_system.add("lobby")
    await asyncio.gather(table.start(), lobby.start())
    async with (
        Client(lobby.address) as one,
        Client(lobby.address) as other,
        Client(lobby.address) as leaver,
    ):
        banned_match, banned = await seated(own_system, one)
        other_match, innocent = await seated(own_system, other)
        await lobby_admin(own_system).Ban(BanRequest(player_id=one.player_id, reason="cheating"))
        await leaver.sign_in_as_guest()
        seat = await leaver.play_solo(TRICK_CALL)
        signed_out = own_system.connect(seat.ticket)
        await leaver.sign_out()

    async def is_refused():
        told = await reclaim(banned, banned_match), await reclaim(signed_out, seat.match_id)
        return told == ("BANNED", "SESSION_ENDED")

    await eventually(is_refused)
    await asyncio.gather(lobby.kill(), table.stop())
    await table.start()

    assert await is_refused()
    assert await reclaim(innocent, other_match) == "OK"
