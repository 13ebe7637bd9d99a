"""A moderator at the admin API."""

import asyncio
import sys
import time
from contextlib import asynccontextmanager
from datetime import timedelta

from harness.past_matches import append_to_log, past_match
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.api.lobby.v1.flags_pb2 import Evidence, RaiseFlagRequest
from trickhall.api.lobby.v1.flags_pb2_grpc import FlagInternalServiceStub
from trickhall.api.lobby.v1.moderation_pb2_grpc import ModerationAdminServiceStub
from trickhall.api.voice.v1.admin_pb2 import ListReportsRequest
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ReportPlayerRequest
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.evidence import Label


def measure(kind, seconds=None, match_ids=()):
    duration = seconds and timedelta(seconds=seconds)
    return pb.Measure(kind=f"SANCTION_KIND_{kind.upper()}", duration=duration, match_ids=match_ids)


class Moderator:
    def __init__(self, channel):
        self.channel = channel
        self.api = ModerationAdminServiceStub(self.channel)
        self.voice = VoiceAdminServiceStub(self.channel)

    @classmethod
    def of(cls, system, name="Mod"):
        return cls(system.connect(system.token(Role.MODERATOR, name), patience=5).channel)

    async def decide(self, player_id, *measures, reason="because", **fields):
        request = pb.DecideRequest(player_id=player_id, measures=measures, reason=reason, **fields)
        return (await self.api.Decide(request)).sanctions

    async def undo(self, record, reason="a mistake"):
        request = pb.UndoRequest(sanction_id=record.sanction.id, reason=reason)
        return (await self.api.Undo(request)).sanction

    async def dossier(self, player_id):
        return await self.api.GetDossier(pb.GetDossierRequest(player_id=player_id))

    async def open_reports(self, player_id):
        reports = (await self.voice.ListReports(ListReportsRequest(player_id=player_id))).reports
        return [report.number for report in reports]


async def report(reporter, player_id, **fields):
    request = ReportPlayerRequest(player_id=player_id, **fields)
    await ChatServiceStub(reporter.connection.channel).ReportPlayer(request)


async def make_a_case(system, cheat, victim, *, taunt, comment):
    """Of two browsers' visitors: a rude winner, whom the loser reports and a service flags."""
    ids = [(await each.login())["playerId"] for each in (cheat, victim)]
    rules, now = Rules(Game.DEBERC, 2), int(time.time() * 1000)
    played = [past_match(rules, ids, mode=MODE_MATCHMADE, ended_ms=now, number=n) for n in range(6)]
    matches = await append_to_log(system, [each for each in played if each.ended.places[0] == 1])
    await cheat.call("replay.ReplayService/GetMatch", {"matchId": matches[-1]})
    await cheat.call("ranking.RankingService/GetMatchReport", {"matchId": matches[-1]})
    opening = {"rules": {"game": "GAME_DEBERC", "seats": 2}}
    room = (await cheat.call("lobby.RoomService/OpenRoom", opening))["room"]
    await victim.call("lobby.RoomService/JoinRoom", {"code": room["code"]})
    table = {"tableId": room["roomId"]}
    await victim.call("voice.ChatService/SendMessage", table | {"phrase": "PHRASE_GOOD_GAME"})
    await cheat.call("voice.ChatService/SendMessage", table | {"text": taunt})
    complaint = {"playerId": ids[0], "reason": "REPORT_REASON_CHEATING", "comment": comment}
    await victim.call("voice.ChatService/ReportPlayer", table | complaint)

    evidence = Evidence(kind="FLAG_KIND_BOT_ADVICE", player_ids=ids[:1], match_ids=matches)
    evidence.figures.add(label=Label.WITH_EXPERT, value=0.97, usual=0.7, share=1)
    flags = FlagInternalServiceStub(system.connect(system.token(Role.REPLAY)).channel)
    await flags.RaiseFlag(RaiseFlagRequest(evidence=evidence))


@asynccontextmanager
async def console_of(system, token):
    """Runs `trickhall admin console`, and gives its link."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "trickhall", "admin", "console", "--no-browser"),
        env=system.environment({"token": token}),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield (await process.stdout.readline()).decode().split()[-1]
    finally:
        process.terminate()
        await process.wait()
