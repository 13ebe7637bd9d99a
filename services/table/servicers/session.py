"""One call or stream, kept attached to its match through changes of owner.

It knows nothing of transports: commands come in through `command`, and responses go out as bytes.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable

from grpc import StatusCode

from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.api.table.v1.table_pb2 import Command, PlayResponse
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.runtime.database import DATABASE_DOWN
from trickhall.runtime.metrics import count_refusal
from trickhall.wire.refusal import Refusal, bad_request, rate_limited, too_slow, try_again
from trickhall.wire.tracing import TRACEPARENT_LENGTH

from .. import refusals
from ..cluster.links import Link
from ..cluster.replica import Replica

MAX_COMMAND_ID = 64
MAX_UNANSWERED = 16
MAX_UNSENT_BYTES = 1 << 20
ATTACH_PATIENCE = 10.0


class Session:
    def __init__(self, replica: Replica, attach: Attach) -> None:
        self._replica = replica
        self._attach = attach
        self._version = attach.after_version
        self._link: Link | None = None
        self._unanswered: list[Command] = []
        self._unsent: deque[bytes] = deque()
        self._unsent_bytes = 0
        self._send_at_once: Callable[[bytes], bool] | None = None
        self._wakeup: asyncio.Future[None] | None = None
        self._attached = False
        self._ended = False
        self._refusal: Refusal | None = None
        self._failures = 0
        self._failing_since = 0.0

    def command(self, command: Command) -> None:
        """Passes a command on, now or once attached. Raises a `Refusal` if it cannot be taken."""
        if not 0 < len(command.id) <= MAX_COMMAND_ID:
            raise bad_request(f"command.id must have 1 to {MAX_COMMAND_ID} characters")
        if len(command.traceparent) > TRACEPARENT_LENGTH:
            command.ClearField("traceparent")
        if len(self._unanswered) >= MAX_UNANSWERED:
            raise rate_limited("too many commands are waiting for an answer", 0.1)
        command.DiscardUnknownFields()
        self._unanswered.append(command)
        if self._link is not None:
            self._link.send(command)

    def refuse(self, refusal: Refusal, command_id: str = "") -> None:
        count_refusal(refusal)
        self._queue(refusals.in_stream(refusal, command_id[:MAX_COMMAND_ID]))

    def end(self, refusal: Refusal | None) -> None:
        """Ends the session once what is queued has been sent."""
        if not self._ended:
            self._ended, self._refusal = True, refusal
            self._detach()
            self._wake()

    async def run(
        self,
        send: Callable[[bytes], Awaitable[None]],
        send_at_once: Callable[[bytes], bool] | None = None,
    ) -> None:
        """Sends serialized `PlayResponse`s until the link's work is done or a `Refusal` ends it.

        While nothing is queued, a response that `send_at_once` takes does not wake this task.
        """
        loop = asyncio.get_running_loop()
        try:
            while True:
                if self._unsent:
                    response = self._unsent.popleft()
                    self._unsent_bytes -= len(response)
                    await send(response)
                elif self._ended:
                    break
                elif not self._attached:
                    await self._reattach()
                else:
                    self._wakeup = loop.create_future()
                    self._send_at_once = send_at_once
                    await self._wakeup
        finally:
            self._send_at_once = None
            self._detach()
        if self._refusal is not None:
            raise self._refusal

    async def outcome(self) -> list[bytes]:
        """All the responses of a link that closes by itself."""
        responses = []

        async def keep(response: bytes) -> None:
            responses.append(response)

        await self.run(keep)
        return responses

    async def snapshot(self) -> Update:
        """The answer to a link whose purpose is to see the match once."""
        return PlayResponse.FromString((await self.outcome())[-1]).update

    def hear(self, response: bytes, version: int = 0, answers: str = "") -> None:
        self._failures = 0
        if version:
            self._version = version
        if answers:
            for index, command in enumerate(self._unanswered):
                if command.id == answers:
                    del self._unanswered[index]
                    break
        self._queue(response)

    def closed(self, refusal: Refusal | None) -> None:
        self._link, self._attached = None, False
        if refusal is None or refusal.code is not StatusCode.UNAVAILABLE:
            self.end(refusal)
            return
        if not self._failures:
            self._failing_since = time.monotonic()
        self._failures += 1
        if time.monotonic() - self._failing_since > ATTACH_PATIENCE:
            self.end(refusal)
        self._replica.hurry()
        self._wake()

    def reachable_since(self, moment: float) -> bool:
        return True

    async def _reattach(self) -> None:
        if self._failures:
            await asyncio.sleep(min(0.02 * self._failures, 0.1))
        sent = list(self._unanswered)
        attach = Attach(commands=sent)
        attach.MergeFrom(self._attach)
        attach.after_version = self._version
        self._attached = True
        try:
            link = await self._replica.attach(attach, self)
        except Refusal as refusal:
            self.closed(refusal)
        except DATABASE_DOWN:
            self.closed(try_again("the database is unavailable"))
        else:
            if self._ended:
                link.close()
            elif self._attached:
                self._link = link
                for command in list(self._unanswered):
                    if all(command is not earlier for earlier in sent):
                        link.send(command)

    def _queue(self, response: bytes) -> None:
        if self._ended or (self._send_at_once and self._send_at_once(response)):
            return
        self._unsent.append(response)
        self._unsent_bytes += len(response)
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self._unsent.clear()
            self.end(too_slow())
        self._wake()

    def _wake(self) -> None:
        self._send_at_once = None
        if self._wakeup is not None and not self._wakeup.done():
            self._wakeup.set_result(None)

    def _detach(self) -> None:
        link, self._link = self._link, None
        if link is not None:
            link.close(cut_off=self._replica.stopping)
