"""The second half of a restore: the services, running on the restored data, are made to agree."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from google.protobuf import text_format

from trickhall.api.lobby.v1 import admin_pb2 as lobby
from trickhall.api.lobby.v1 import restore_pb2 as restore
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.restore_pb2_grpc import RestoreAdminServiceStub
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_RENAME
from trickhall.api.operations.v1 import admin_pb2 as operations
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceStub
from trickhall.api.ranking.v1 import admin_pb2 as ranking
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.replay.v1 import admin_pb2 as replay
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.webhooks_pb2 import RemoveWebhookRequest
from trickhall.api.replay.v1.webhooks_pb2_grpc import WebhookAdminServiceStub
from trickhall.api.table.v1 import admin_pb2 as table
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.api.voice.v1 import admin_pb2 as voice
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.cli.text import printable
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.runtime.feeds import accounts_reader
from trickhall.runtime.listening import MAX_REQUEST_BYTES
from trickhall.runtime.restoring import POLL_SECONDS
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

from .journal import ACCOUNTS, Note
from .missed import CHAT_ACTIONS, banned_by_operators, missed_actions, missed_entries, voids_in
from .rulings import Ruling, renamed_by, with_words

if TYPE_CHECKING:
    from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceAsyncStub

# After a restore the services may have migrations to run.
STARTING_PATIENCE = 120.0
FOLLOWING_PATIENCE = 600.0
# Only one replica of a service answers us. The others look for news each second.
SPREADING_SECONDS = 2.5

ENTRY_TITLES = {
    "deleted": "accounts deleted",
    "ban": "bans or unbans",
    "sanction": "sanctions imposed or undone",
    "logins_ended": "sign-outs",
    "way_in_ended": "ways in ended",
    "token_revoked": "tokens revoked",
    "block": "blocks or unblocks",
}
# These operators' actions are on the accounts feed too, or are part of every restore.
NEEDING_NO_WORD = {
    *("Ban", "Unban", "RevokeToken", "RotateKeys", "BeginEpoch", "Rebuild", "Reopen"),
    *("RepeatEntries", "EndPendingSignIns", "AbortMatch", "StageMatch", "Decide", "Undo"),
    *("RebuildDaily", "RebuildTournaments"),
}


class Finisher:
    """`connections` reach each service that has a database. Every step may be taken again."""

    def __init__(self, connections: Mapping[str, Connection], say: Callable[[str], None]) -> None:
        self._connections = connections
        self._channel = connections["lobby"].channel
        self._say = say

    async def closed_services(self) -> list[str]:
        """Those that answer, and keep players out."""
        answers = await asyncio.gather(
            *map(self._status, self._connections), return_exceptions=True
        )
        return [
            service
            for service, answer in zip(self._connections, answers, strict=True)
            if not isinstance(answer, BaseException) and answer.restoring
        ]

    async def wait_for_services(self) -> None:
        give_up = time.monotonic() + STARTING_PATIENCE
        while away := self._connections.keys() - await self.closed_services():
            if time.monotonic() > give_up:
                raise TrickhallError(f"{min(away)} does not answer from the restored database")
            await asyncio.sleep(POLL_SECONDS / 4)

    async def finish(
        self, notes: Collection[Note], rulings: Mapping[str, Ruling] | None = None
    ) -> None:
        known = defaultdict(Ruling, rulings or {})
        is_closed = bool(await self.closed_services())
        if is_closed:
            await self.wait_for_services()
        await self._begin_epochs()
        await self._repeat_entries(notes, known)
        await self._repeat_actions(notes, known)
        # The backup may honour a key that was revoked since, and a token may be of a lost account.
        await LobbyAdminServiceStub(self._channel).RotateKeys(lobby.RotateKeysRequest(revoke=True))
        self._say("Revoked every earlier key for players' tokens.")
        changed_at = time.monotonic()
        # They would notice the new epoch by themselves. Asking lets us say when they are done.
        await RankingAdminServiceStub(self._channel).Rebuild(ranking.RebuildRequest(), timeout=None)
        self._say("Rebuilt ranking.")
        await ReplayAdminServiceStub(self._channel).Rebuild(replay.RebuildRequest(), timeout=None)
        self._say("Rebuilt replay.")
        if is_closed:
            await self._reopen(changed_at)
            self._say("Players are let in again.")

    async def _begin_epochs(self) -> None:
        # In this order, any tournament's match that has its old deals is among those aborted.
        await LobbyAdminServiceStub(self._channel).BeginEpoch(lobby.BeginEpochRequest())
        log = await TableAdminServiceStub(self._channel).BeginEpoch(
            table.BeginEpochRequest(), timeout=None
        )
        self._say(
            f"Began log epoch {log.log_epoch}. Matches aborted, unrated: {log.aborted_matches}"
        )

    async def _repeat_entries(self, notes: Collection[Note], rulings: Mapping[str, Ruling]) -> None:
        restored: list[AccountEntry] = []
        read = accounts_reader(self._channel)
        while entries := (await read(restored[-1].sequence if restored else 0)).entries:
            restored += entries
        known = [AccountEntry.FromString(note.data) for note in notes if note.source == ACCOUNTS]
        missed = missed_entries(known, restored)
        stub = RestoreAdminServiceStub(self._channel)
        for batch in _in_requests([with_words(each, rulings[each.player_id]) for each in missed]):
            await stub.RepeatEntries(restore.RepeatEntriesRequest(entries=batch), timeout=None)
        await stub.EndPendingSignIns(restore.EndPendingSignInsRequest())
        for player_id in banned_by_operators(missed):
            if reason := rulings[player_id].ban_reason:
                ban = lobby.BanRequest(player_id=player_id, reason=reason)
                await _is_done(LobbyAdminServiceStub(self._channel).Ban(ban))
        for entry in missed:
            if (sanction := entry.sanction.sanction).kind == SANCTION_KIND_RENAME:
                name = rulings[entry.player_id].name
                if name or not sanction.HasField("undone_at"):
                    await self._rename(entry.player_id, name)

        counts = Counter(str(entry.WhichOneof("kind")) for entry in missed)
        told = [f"{title} {counts[kind]:,}" for kind, title in ENTRY_TITLES.items() if counts[kind]]
        self._say(f"Repeated from the journal: {', '.join(told) or 'nothing'}.")
        deleted = {entry.player_id for entry in missed if entry.HasField("deleted")}
        for entry in missed:
            if entry.way_in_ended.way_in_id == "password" and entry.player_id not in deleted:
                self._say(f"  {entry.player_id} had changed their password, and now has none.")

    async def _repeat_actions(self, notes: Collection[Note], rulings: Mapping[str, Ruling]) -> None:
        for service in self._connections:
            known = [AuditRecord.FromString(note.data) for note in notes if note.source == service]
            known = [record for record in known if _needs_a_word(service, record)]
            for record in missed_actions(known, await self._trail(service) if known else []):
                done = "Repeated" if await self._repeat_action(record, rulings) else "Not repeated"
                who = f"{record.operator}, {record.at.ToDatetime():%Y-%m-%d %H:%M}"
                self._say(printable(f"{done}: {record.action} {record.request} ({who})"))

    async def _repeat_action(self, record: AuditRecord, rulings: Mapping[str, Ruling]) -> bool:
        if record.action in CHAT_ACTIONS:
            await self._repeat_chat_ban(record)
            return True
        if record.action == "Rename":
            player_id = renamed_by(record)
            return await self._rename(player_id, rulings[player_id].name)
        if record.action == "RemoveWebhook":
            removal = text_format.Parse(record.request, RemoveWebhookRequest())
            await WebhookAdminServiceStub(self._channel).RemoveWebhook(removal)
            return True
        void = TableAdminServiceStub(self._channel).VoidMatches
        return any([await _is_done(void(request)) for request in voids_in(record)])

    async def _rename(self, player_id: str, name: str) -> bool:
        rename = LobbyAdminServiceStub(self._channel).Rename
        if name and await _is_done(rename(lobby.RenameRequest(player_id=player_id, name=name))):
            return True
        # The name that was taken away must not come back.
        if is_done := await _is_done(rename(lobby.RenameRequest(player_id=player_id))):
            self._say(f"  {player_id} had been renamed, and now has a guest's name.")
        return is_done

    async def _repeat_chat_ban(self, record: AuditRecord) -> None:
        stub = VoiceAdminServiceStub(self._channel)
        ban = text_format.Parse(record.request, voice.BanFromChatRequest())
        left = record.at.ToDatetime(UTC) + ban.duration.ToTimedelta() - datetime.now(UTC)
        is_over = ban.HasField("duration") and left < timedelta(seconds=1)
        if record.action == "LiftChatBan" or is_over:
            await stub.LiftChatBan(voice.LiftChatBanRequest(player_id=ban.player_id))
            return
        if ban.HasField("duration"):
            ban.duration.FromTimedelta(left)
        await stub.BanFromChat(ban)

    async def _trail(self, service: str) -> list[AuditRecord]:
        request, trail = operations.ListAuditRequest(service=service), list[AuditRecord]()
        while page := (await self._operations(service).ListAudit(request)).records:
            trail += page
            request.before_number = page[-1].number
        return [record for record in trail if record.outcome == "OK"]

    async def _reopen(self, changed_at: float) -> None:
        """Once every service has heard of all that was done by then."""
        for service in self._connections:
            while True:
                elapsed = time.monotonic() - changed_at
                feeds = (await self._status(service)).feeds
                if all(feed.lag_seconds < elapsed for feed in feeds):
                    break
                if elapsed > FOLLOWING_PATIENCE:
                    raise TrickhallError(f"{service} has not caught up; its log may say why")
                await asyncio.sleep(POLL_SECONDS / 4)
        await asyncio.sleep(SPREADING_SECONDS)
        for service in self._connections:
            await self._operations(service).Reopen(operations.ReopenRequest(service=service))
        while await self.closed_services():
            await asyncio.sleep(POLL_SECONDS / 4)

    async def _status(self, service: str) -> operations.GetStatusResponse:
        return await self._operations(service).GetStatus(
            operations.GetStatusRequest(service=service)
        )

    def _operations(self, service: str) -> "OperationsAdminServiceAsyncStub":
        return OperationsAdminServiceStub(self._connections[service].channel)


def _needs_a_word(service: str, record: AuditRecord) -> bool:
    """The lobby mutes again by itself, as its sanctions come back."""
    is_errand = service == "voice" and record.operator == Role.LOBBY
    return record.action not in NEEDING_NO_WORD and not is_errand


async def _is_done(call: Awaitable[object]) -> bool:
    """It may be about a player or a match that came after the backup."""
    with suppress(Refusal):
        await call
        return True
    return False


def _in_requests(entries: Sequence[AccountEntry]) -> Iterator[list[AccountEntry]]:
    batch: list[AccountEntry] = []
    size = 0
    for entry in entries:
        if batch and size + entry.ByteSize() > MAX_REQUEST_BYTES // 2:
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += entry.ByteSize()
    if batch:
        yield batch
