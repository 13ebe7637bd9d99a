"""`CallService`."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from trickhall.api.voice.v1 import call_pb2 as pb
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.runtime.revocations import Revocations
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal, bad_request, try_again

from . import refusals, sdp
from .inbox import Inbox
from .store import Peer, Store
from .table import Table
from .tables import Tables
from .turn import Turn


class CallServicer:
    def __init__(
        self,
        tables: Tables,
        store: Store,
        turn: Turn,
        revocations: Revocations,
        grace_seconds: float,
    ) -> None:
        self._revocations = revocations
        self._tables = tables
        self._store = store
        self._turn = turn
        self._grace_seconds = grace_seconds
        self._attended_at = self._attending_since = 0.0

    @rpc(Role.PLAYER)
    async def join_call(
        self, request: pb.JoinCallRequest, call: Call
    ) -> AsyncIterator[pb.JoinCallResponse]:
        player_id, session_id = call.player_id, _session_id(request.session_id)
        table = await self._tables.admit(request.table_id, player_id, Table.require_voice)
        table.count_signal(player_id)
        after = await self._tables.resume(table, request.after_number)
        await self._change(
            table, await self._store.join(table.id, player_id, session_id, request.muted)
        )
        async with self._inbox(table, call, session_id) as inbox:
            me = _own_peer(table, player_id, session_id)
            if me.peer_id < table.last_number:
                missed = await self._store.signals(table.id, me.peer_id, after, table.last_number)
                inbox.begin_with(missed)
            state = None
            while True:
                news = await inbox.get()
                if state != (state := self._state(table, player_id, session_id)):
                    yield pb.JoinCallResponse(state=state)
                if news and news.to_peer_id == state.peer_id:
                    heard = (peer.peer_id for peer in state.peers)
                    if news.signal.from_peer_id in heard:
                        yield pb.JoinCallResponse(signal=news.signal)

    @rpc(Role.PLAYER)
    async def send_signal(self, request: pb.SendSignalRequest, call: Call) -> pb.SendSignalResponse:
        request_id = refusals.checked_id(request.request_id, "request_id")
        sdp.check_signal(request.signal)
        table, me = await self._in_call(request.table_id, call.player_id, request.session_id)

        def is_heard() -> bool:
            peers = table.peers_heard_by(me.player_id)
            return any(peer.peer_id == request.to_peer_id != me.peer_id for peer in peers)

        if not is_heard():
            await self._tables.read(table)
        signal = sdp.relay_only(request.signal) if table.seating.strangers else request.signal
        if signal is not None and is_heard():
            news = await self._store.signal(table.id, me, request.to_peer_id, request_id, signal)
            if news is not None:
                await self._tables.tell(table.id, news)
        return pb.SendSignalResponse()

    @rpc(Role.PLAYER)
    async def set_muted(self, request: pb.SetMutedRequest, call: Call) -> pb.SetMutedResponse:
        table, me = await self._in_call(request.table_id, call.player_id, request.session_id)
        await self._change(table, await self._store.set_muted(table.id, me, request.muted))
        return pb.SetMutedResponse()

    @rpc(Role.PLAYER)
    async def leave_call(self, request: pb.LeaveCallRequest, call: Call) -> pb.LeaveCallResponse:
        table_id = await self._tables.own_id(request.table_id)
        await self._leave(table_id, call.player_id, _session_id(request.session_id))
        return pb.LeaveCallResponse()

    async def take_attendance(self) -> None:
        """Keeps the places of the peers whose streams are here, and frees those nobody keeps."""
        present = []
        for table in self._tables:
            for inbox in table.inboxes:
                peer = table.peer(inbox.player_id)
                if peer and peer.session_id == inbox.session_id:
                    present.append((table.id, peer.peer_id))
                    inbox.put(None)  # Its TURN credentials may be due.
        await self._store.keep_peers(present)

        # After an outage or a restart, everyone first gets the whole grace to come back.
        now = time.monotonic()
        if now > self._attended_at + self._grace_seconds / 2:
            self._attending_since = now
        self._attended_at = now
        if now > self._attending_since + self._grace_seconds:
            for table_id, news in (await self._store.drop_absent_peers()).items():
                await self._tables.tell(table_id, news)

    async def _in_call(self, table_id: str, player_id: UUID, session: str) -> tuple[Table, Peer]:
        session_id = _session_id(session)

        def require(table: Table, player_id: UUID) -> Peer:
            try:
                return _own_peer(table, player_id, session_id)
            except Refusal as refusal:
                raise refusals.not_in_call() if refusal.reason == "TRY_AGAIN" else refusal from None

        table = await self._tables.admit(table_id, player_id, require)
        table.count_signal(player_id)
        return table, require(table, player_id)

    async def _leave(self, table_id: UUID, player_id: UUID, session_id: str) -> None:
        if news := await self._store.leave(table_id, player_id, session_id):
            await self._tables.tell(table_id, news)

    @asynccontextmanager
    async def _inbox(self, table: Table, call: Call, session_id: str) -> AsyncIterator[Inbox]:
        """Audio outlasts a broken stream, so an ended login must give up its place as well."""
        assert call.caller is not None
        try:
            with table.inbox(call.player_id, session_id) as inbox:
                yield inbox
        finally:
            if self._revocations.has_ended(call.caller.login_id):
                await self._leave(table.id, call.player_id, session_id)

    async def _change(self, table: Table, news: News) -> None:
        await self._tables.tell(table.id, news)
        await self._tables.read(table)

    def _state(self, table: Table, player_id: UUID, session_id: str) -> pb.CallState:
        return pb.CallState(
            peer_id=_own_peer(table, player_id, session_id).peer_id,
            peers=[
                pb.Peer(peer_id=peer.peer_id, player_id=str(peer.player_id), muted=peer.muted)
                for peer in table.peers_heard_by(player_id)
                if peer.player_id != player_id
            ],
            ice_servers=self._turn.servers_for(player_id),
            relay_only=table.seating.strangers,
        )


def _own_peer(table: Table, player_id: UUID, session_id: str) -> Peer:
    table.require_voice(player_id)
    peer = table.peer(player_id)
    if peer is None:
        raise try_again("your place in the call has lapsed; join again")
    if peer.session_id != session_id or peer.has_left:
        raise refusals.not_in_call()
    return peer


def _session_id(text: str) -> str:
    if session_id := refusals.checked_id(text, "session_id"):
        return session_id
    raise bad_request("session_id must be set")
