"""A live match, played or watched, over a stream that reopens itself."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Any, NamedTuple, Self
from uuid import UUID

import grpc

from trickhall.api.game.v1.game_pb2 import Move
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.api.table.v1.view_pb2 import Update, View
from trickhall.wire.refusal import Refusal, try_again
from trickhall.wire.tracing import current_traceparent

from .connection import Attempts, Connection, Credentials
from .tracker import MatchTracker

SILENCE_LIMIT = 30.0


class _Pending(NamedTuple):
    request: pb.PlayRequest
    answer: asyncio.Future[int]


class _TicketFirst:
    """Shows the seat ticket, which needs no lobby, and the access token once that is refused."""

    def __init__(self, ticket: str, fallback: Credentials) -> None:
        self._ticket = ticket
        self._fallback = fallback

    async def token(self) -> str | None:
        return self._ticket or await self._fallback.token()

    async def renew(self, refused: str) -> bool:
        if refused != self._ticket:
            return await self._fallback.renew(refused)
        self._ticket = ""
        return await self._fallback.token() is not None


class MatchStream:
    """Iterate over it for the match's updates; `view` is the match as of the last one taken.

        async with MatchStream(connection, match_id) as match:
            async for _ in match:
                if match.view.turn.legal:
                    await match.act(match.view.turn.legal[0])

    When the connection breaks it resumes where it was and resends an unanswered move, so a
    program sees every update once. With `watch`, it follows the match without playing.
    """

    new_tracker = MatchTracker

    def __init__(
        self, connection: Connection, match_id: str | UUID, ticket: str = "", *, watch: bool = False
    ) -> None:
        self.match_id = str(match_id)
        self.connected = False
        self._connection = connection
        self._attempts = Attempts(connection, _TicketFirst(ticket, connection.credentials))
        self._stub = TableServiceStub(connection.plain_channel("table"))
        self._ticket = ticket
        self._watch = watch
        self._tracker = self.new_tracker()
        self._pending: dict[str, _Pending] = {}
        self._call: Any = None
        self._writing = asyncio.Lock()
        self._news = asyncio.Event()
        self._heard_at = 0.0
        self._silenced = asyncio.timeout(None)

    @property
    def view(self) -> View:
        return self._tracker.view

    @property
    def lost_moves(self) -> int:
        return self._tracker.lost_moves

    async def __aenter__(self) -> Self:
        self._reader = asyncio.create_task(self._stay_connected())
        self._reader.add_done_callback(lambda _: self._news.set())
        self._watchdog = asyncio.get_running_loop().call_later(SILENCE_LIMIT, self._check_silence)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._watchdog.cancel()
        self._reader.cancel()
        await asyncio.gather(self._reader, return_exceptions=True)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        while (update := self._tracker.take()) is None:
            if self._reader.done():
                self._reader.result()
                raise StopAsyncIteration
            self._news.clear()
            await self._news.wait()
        return update

    async def act(self, move: Move) -> int:
        """Answers the turn in `view`, and returns the move's version once it is safely stored.

        Raises `Refusal` if the move is illegal, or with STALE_TURN if the turn has passed.
        """
        command = pb.Command(id=secrets.token_urlsafe(6), turn_id=self.view.turn.id, move=move)
        if traceparent := current_traceparent():
            command.traceparent = traceparent
        if self._watch or self._reader.done():
            return await self._act_by_call(command)
        pending = self._pending[command.id] = _Pending(
            pb.PlayRequest(command=command), asyncio.get_running_loop().create_future()
        )
        try:
            await self._send(pending.request)
            return await pending.answer
        except _StreamEnded:
            return await self._act_by_call(command)
        except Refusal as refusal:
            if refusal.retry_after is None:
                raise
            await asyncio.sleep(refusal.retry_after)
            return await self._act_by_call(command)
        finally:
            del self._pending[command.id]

    async def leave(self) -> None:
        """Hands the seat to a bot. A match that all its people have left is abandoned.

        In a rated match this is for good and loses it, except for a seat in
        `view.absent.winning_seats`, for which it takes the win.
        """
        await self._call_table("Leave", pb.LeaveRequest(match_id=self.match_id))

    async def reclaim(self) -> None:
        """Takes the seat back from a bot. Raises `Refusal` if it was given up for good."""
        await self._call_table("Reclaim", pb.ReclaimRequest(match_id=self.match_id))

    async def _act_by_call(self, command: pb.Command) -> int:
        answer = await self._call_table(
            "Act", pb.ActRequest(match_id=self.match_id, command=command)
        )
        self._tracker.confirm(command.turn_id, answer.confirmation.version)
        return int(answer.confirmation.version)

    async def _call_table(self, method: str, request: object) -> Any:
        credentials = _TicketFirst(self._ticket, self._connection.credentials)
        send = getattr(self._stub, method)
        return await Attempts(self._connection, credentials).call(send, request)

    async def _send(self, request: pb.PlayRequest) -> None:
        """A request that cannot be sent now goes out when the stream is open again."""
        async with self._writing:
            if self._call is not None:
                await _write(self._call, request)

    async def _stay_connected(self) -> None:
        try:
            while True:
                try:
                    await self._follow()
                    return
                except Refusal as refusal:
                    if refusal.reason == "MATCH_NOT_FOUND":
                        self._tracker.forget_after(0)
                    await self._attempts.failed(refusal)
        finally:
            for pending in self._pending.values():
                if not pending.answer.done():
                    pending.answer.set_exception(_StreamEnded())

    async def _follow(self) -> None:
        """Reads one stream to the end of the match, or raises why it broke."""
        metadata = await self._attempts.begin()
        join = pb.Join(match_id=self.match_id, after_version=self._tracker.received_version)
        self._heard_at = time.monotonic()
        call: Any
        if self._watch:
            request = pb.WatchRequest(match_id=join.match_id, after_version=join.after_version)
            call = self._stub.Watch(request, metadata=metadata)
        else:
            call = self._stub.Play(metadata=metadata)
        self._silenced = asyncio.timeout(None)
        try:
            async with self._silenced:
                if not self._watch:
                    await self._join(call, join)
                await self._read(call)
        except grpc.aio.AioRpcError as error:
            raise Refusal.from_rpc_error(error) from None
        except TimeoutError:
            raise try_again("the server went silent") from None
        except asyncio.CancelledError:
            if _is_this_task_cancelled():
                raise
            raise try_again("the stream was cancelled") from None
        finally:
            self._call = None
            self.connected = False
            call.cancel()
        if not self._tracker.has_result:
            raise try_again("the stream ended before the match did")

    async def _read(self, call: Any) -> None:
        while (response := await call.read()) is not grpc.aio.EOF:
            self._receive(response)

    async def _join(self, call: Any, join: pb.Join) -> None:
        async with self._writing:
            self._call = call
            unanswered = [pending.request for pending in self._pending.values()]
            for request in (pb.PlayRequest(join=join), *unanswered):
                await _write(call, request)

    def _receive(self, response: pb.PlayResponse | pb.WatchResponse) -> None:
        self._heard_at = time.monotonic()
        if not self.connected:
            self.connected = True
            self._attempts.succeeded()
        for field, part in response.ListFields():
            match field.name:
                case "update":
                    if not self._tracker.receive(part):
                        raise try_again("an update was missed")
                    if self._tracker.has_news:
                        self._news.set()
                case "heartbeat" if part.version > self._tracker.received_version:
                    raise try_again("an update was missed")
                case "confirmation" | "refusal":
                    self._answer(part)

    def _answer(self, answer: pb.Confirmation | pb.Refusal) -> None:
        pending = self._pending.get(answer.command_id)
        if pending is None or pending.answer.done():
            return
        if isinstance(answer, pb.Confirmation):
            self._tracker.confirm(pending.request.command.turn_id, answer.version)
            pending.answer.set_result(answer.version)
        else:
            pending.answer.set_exception(Refusal.from_message(answer))

    def _check_silence(self) -> None:
        """One timer for the stream's life costs less than a timeout on every read."""
        loop = asyncio.get_running_loop()
        if time.monotonic() - self._heard_at > SILENCE_LIMIT:
            with suppress(RuntimeError):  # No stream is open just now.
                self._silenced.reschedule(loop.time())
        self._watchdog = loop.call_later(SILENCE_LIMIT / 3, self._check_silence)


async def _write(call: Any, request: pb.PlayRequest) -> None:
    """If a write fails, the stream's reader learns why."""
    try:
        await call.write(request)
    except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
        pass
    except asyncio.CancelledError:
        if _is_this_task_cancelled():
            raise


def _is_this_task_cancelled() -> bool:
    """gRPC raises `CancelledError` in every task that uses a call, when any one is cancelled."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


class _StreamEnded(Exception):
    """The stream is over with a move unanswered, so a plain call must ask what became of it."""
