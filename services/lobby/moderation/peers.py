"""What moderation asks of voice, ranking and table, whose audit trails show it as "lobby"."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

import grpc

from trickhall.api.game.v1.match_pb2 import VOID_REASON_UNFAIR_PLAY
from trickhall.api.lobby.v1.rulings_pb2 import Correction
from trickhall.api.ranking.v1.admin_pb2 import InspectVoidingRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.table.v1.admin_pb2 import VoidMatchesRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.api.voice.v1 import admin_pb2 as voice_pb2
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.runtime.audit import MATCHES_A_RECORD
from trickhall.wire.refusal import Refusal, try_again

from .refusals import already_decided, no_such_report, service_off
from .sanctions import Sanction

MOMENT = timedelta(seconds=1)


class Voiding(NamedTuple):
    match_ids: list[UUID]
    """Those that are not void already."""
    corrections: dict[UUID, Correction]
    """For everyone else who sat in them."""


class Peers:
    def __init__(self, channels: Mapping[str, grpc.aio.Channel]) -> None:
        self._channels = channels

    def require(self, service: str) -> grpc.aio.Channel:
        if service not in self._channels:
            raise service_off(service)
        return self._channels[service]

    async def reports(self, player_id: UUID, numbers: Collection[int]) -> list[voice_pb2.Report]:
        request = voice_pb2.ListReportsRequest(
            include_closed=True, player_id=str(player_id), numbers=numbers, without_messages=True
        )
        with self._asking("voice") as voice:
            reports = (await VoiceAdminServiceStub(voice).ListReports(request)).reports
        if len(reports) < len(numbers):
            raise no_such_report("report")
        return list(reports)

    async def close_reports(self, numbers: Sequence[int]) -> None:
        """One at a time, since any may have gone with its reporter's account."""
        with self._asking("voice") as voice:
            for number in numbers:
                request = voice_pb2.CloseReportsRequest(numbers=[number])
                with _passing_over("REPORT_NOT_FOUND"):
                    await VoiceAdminServiceStub(voice).CloseReports(request)

    async def set_mute(self, player_id: UUID, mute: Sanction | None, ours: Collection[str]) -> None:
        """`ours` are the reasons of all the player's mutes. An operator's chat ban is not cut."""
        with self._asking("voice") as channel:
            voice, player = VoiceAdminServiceStub(channel), str(player_id)
            bans = await voice.ListChatBans(voice_pb2.ListChatBansRequest(player_id=player))
            if any(ban.reason not in ours and not _outlasts(mute, ban) for ban in bans.bans):
                return
            if mute is None:
                await voice.LiftChatBan(voice_pb2.LiftChatBanRequest(player_id=player))
                return
            request = voice_pb2.BanFromChatRequest(player_id=player, reason=mute.reason)
            if mute.until is not None:
                request.duration.FromTimedelta(max(mute.until - datetime.now(UTC), MOMENT))
            await voice.BanFromChat(request)

    async def foresee(self, player_id: UUID, match_ids: Collection[UUID]) -> Voiding:
        request = InspectVoidingRequest(player_id=str(player_id), match_ids=map(str, match_ids))
        with self._asking("ranking") as ranking:
            effects = await RankingAdminServiceStub(ranking).InspectVoiding(request)
        if not effects.matches:
            raise already_decided("none of those is a match of that player's that still counts")
        corrections = defaultdict[UUID, Correction](Correction)
        for match in effects.matches:
            for other in set(map(UUID, match.player_ids)) - {player_id}:
                corrections[other].match_ids.append(match.match_id)
        for effect in effects.ratings:
            before, after = effect.before, effect.after.rating if effect.HasField("after") else None
            if UUID(effect.player_id) in corrections and after != before.rating:
                corrections[UUID(effect.player_id)].ratings.add(
                    game=before.ladder.game,
                    seats=before.ladder.seats,
                    before=before.rating,
                    after=after,
                )
        return Voiding([UUID(match.match_id) for match in effects.matches], corrections)

    async def set_void(self, void: Sanction) -> None:
        with self._asking("table") as channel:
            for first in range(0, len(void.match_ids), MATCHES_A_RECORD):
                request = VoidMatchesRequest(
                    selection=f"sanction {void.id}",
                    reason=VOID_REASON_UNFAIR_PLAY,
                    undo=void.undone_at is not None,
                    match_ids=map(str, void.match_ids[first : first + MATCHES_A_RECORD]),
                )
                await TableAdminServiceStub(channel).VoidMatches(request)

    @contextmanager
    def _asking(self, service: str) -> Iterator[grpc.aio.Channel]:
        try:
            yield self.require(service)
        except Refusal as refusal:
            # Release 0.1 lets only operators in.
            if refusal.reason in ("", "ROLE_NOT_ALLOWED") or refusal.reason.startswith("TOKEN_"):
                raise try_again(f"{service} is away, or has yet to be upgraded") from None
            raise


@contextmanager
def _passing_over(reason: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.reason != reason:
            raise


def _outlasts(mute: Sanction | None, ban: ChatBan) -> bool:
    if mute is None or not ban.HasField("until"):
        return False
    return mute.until is None or mute.until > ban.until.ToDatetime(UTC)
