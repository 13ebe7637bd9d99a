"""The calls with which the console opens its queue, and a player's page."""

from trickhall.api.lobby.v1 import room_pb2
from trickhall.api.lobby.v1.moderation_pb2 import GetDossierRequest, ListOpenFlagsRequest
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, MatchFilter
from trickhall.api.voice.v1 import chat_pb2
from trickhall.api.voice.v1.admin_pb2 import ListChatBansRequest, ListReportsRequest
from trickhall.runtime.tokens import Role
from trickhall.services.voice.store import MOST_MESSAGES
from trickhall.wire.values import encode_rules

from .scene import SHORT
from .ways import Use

REPORTS_EACH = 10


def rows():
    for reports in (REPORTS_EACH, 100):
        yield f"Moderator's player page, with {reports} reports", player_page, reports
    yield "Moderator's queue of 100 reports", queue


async def reported(scene, reports):
    """A player whose reports each have the table's chat attached."""
    player = await scene.guest()
    room = (await scene.call(room_pb2.OpenRoomRequest(rules=encode_rules(SHORT)), player)).room
    for number in range(MOST_MESSAGES):
        message = chat_pb2.SendMessageRequest(table_id=room.room_id, text=f"Lucky again, {number}")
        await scene.call(message, player)
    report = chat_pb2.ReportPlayerRequest(player_id=player.id, table_id=room.room_id, reason=1)
    for reporter in await scene.guests(reports // REPORTS_EACH):
        await scene.call(room_pb2.JoinRoomRequest(code=room.code), reporter)
        for number in range(REPORTS_EACH):
            report.request_id = str(number)
            await scene.call(report, reporter)
        await scene.call(room_pb2.LeaveRoomRequest(room_id=room.room_id), reporter)
    return player


async def player_page(scene, reports):
    player_id = (await scene.once(reported, reports)).id
    requests = [
        GetDossierRequest(player_id=player_id),
        ListReportsRequest(player_id=player_id, include_closed=True),
        ListChatBansRequest(),
        GetCareerRequest(player_id=player_id),
        ListMatchesRequest(filter=MatchFilter(player_id=player_id)),
    ]
    while True:
        yield Use(scene.staff(Role.MODERATOR), requests)


async def queue(scene):
    """The command prints each report's chat too."""
    await scene.once(reported, 100)
    requests = [ListReportsRequest(without_messages=True), ListOpenFlagsRequest()]
    while True:
        yield Use(scene.staff(Role.MODERATOR), requests, ["admin", "reports"])
