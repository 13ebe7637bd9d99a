"""The connection to NATS. Nothing depends on it being up: it is made, and remade, in time."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import nats.aio.client
import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.aio.transport import TcpTransport
from prometheus_client import Gauge

from .settings import BusSettings, SettingError
from .trouble import Trouble

BUS_DOWN = (nats.errors.Error, TimeoutError, OSError)
_TLS_MISMATCH = (ssl.SSLCertVerificationError, nats.errors.SecureConnWantedError)
BOT_SUBJECT = "trickhall.ai.move"
KEEP_SUBJECT, RECALL_SUBJECT = "trickhall.reviews.keep", "trickhall.reviews.recall"
PING_SECONDS = 1
"""A connection is given up when two pings in a row are unanswered."""
CLOSING_SECONDS = 0.5
GROUP_SECONDS, OVERLAP_SECONDS = 10, 0.25

CONNECTED = Gauge("trickhall_nats_connected", "Whether NATS is within reach.", ["process", "use"])

log = structlog.get_logger()


def inbox_of(process_name: str) -> str:
    """Each service has replies sent to a prefix of its own, which only it may subscribe to."""
    return f"_INBOX.{process_name}"


@contextmanager
def cancellable() -> Iterator[None]:
    """Raises a cancellation that nats-py has swallowed, as it may while it sends or waits."""
    task = asyncio.current_task()
    assert task is not None
    before = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError


Handler: TypeAlias = Callable[[Msg], Awaitable[None]]


class _Client(Client):
    """JetStream's calls are made of these too. Only a subscription's own need `cancellable`."""

    async def publish(self, *arguments: Any, **options: Any) -> None:
        with cancellable():
            await super().publish(*arguments, **options)

    async def request(self, *arguments: Any, **options: Any) -> Msg:
        with cancellable():
            return await super().request(*arguments, **options)

    async def subscribe(self, *arguments: Any, **options: Any) -> Subscription:
        with cancellable():
            return await super().subscribe(*arguments, **options)


class _Transport(TcpTransport):
    """Drops writes to a lost connection, as nats-py expects. uvloop would raise RuntimeError."""

    def write(self, payload: bytes) -> None:
        self.writelines([payload])

    def writelines(self, payload: list[bytes]) -> None:
        if self._io_writer and not self._io_writer.is_closing():
            self._io_writer.writelines(payload)

    async def wait_closed(self) -> None:
        """A silent connection never finishes closing, and nats-py reconnects only after that."""
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                await super().wait_closed()  # type: ignore[no-untyped-call]


# nats-py makes a transport for each connection, and has no option for its class.
vars(nats.aio.client)["TcpTransport"] = _Transport


class Bus:
    def __init__(self, process_name: str, settings: BusSettings, use: str = "messages") -> None:
        self.nats: Client = _Client()
        self.reconnections = 0
        """Rises whenever messages may have been lost on this side."""
        self._process_name = process_name
        self._urls = [url.strip() for url in settings.nats_url.get_secret_value().split(",")]
        self._tls = None
        if any(url.startswith("tls://") for url in self._urls):
            self._tls = ssl.create_default_context(cafile=settings.tls_ca)
        self._connected_once = asyncio.Event()
        self._refused: asyncio.Future[None] = asyncio.Future()
        self._wanted: list[tuple[str, str, Handler]] = []
        self._queues: dict[tuple[str, str, Handler], Subscription] = {}
        self._trouble = Trouble("trouble with NATS", use=use)
        CONNECTED.labels(process_name, use).set_function(lambda: self.connected)

    @property
    def connected(self) -> bool:
        return self.nats.is_connected

    @property
    def subscriptions(self) -> int:
        # nats-py has no public count.
        return len(self.nats._subs)

    async def is_connected(self) -> bool:
        return self.connected

    async def wait_until_first_connected(self) -> None:
        await self._connected_once.wait()

    async def subscribe(self, subject: str, handler: Handler, queue: str = "") -> None:
        """Subscribes now, or as soon as there is a connection.

        A message reaches one of the replicas that name the same `queue`, and rarely two.
        """
        if not self._connected_once.is_set():
            self._wanted.append((subject, queue, handler))
            return
        group = queue and f"{queue}-{round(time.time()) // GROUP_SECONDS}"
        subscription = await self.nats.subscribe(
            subject, group, handler, pending_msgs_limit=20_000, pending_bytes_limit=32 << 20
        )
        if queue:
            self._queues[subject, queue, handler] = subscription

    async def run(self) -> None:
        """Holds the connection until cancelled. It ends only if NATS will never have us."""
        connecting = asyncio.create_task(self._connect())
        try:
            for outcome in asyncio.as_completed([connecting, self._refused]):
                await outcome
        finally:
            self._refused.cancel()
            connecting.cancel()
            if self._connected_once.is_set():
                await asyncio.gather(self.nats.close(), return_exceptions=True)

    async def _connect(self) -> None:
        try:
            await self.nats.connect(
                self._urls,
                tls=self._tls,
                name=self._process_name,
                inbox_prefix=inbox_of(self._process_name),
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                ping_interval=PING_SECONDS,
                # Messages held back during an outage would arrive stale.
                pending_size=0,
                error_cb=self._on_error,
                disconnected_cb=self._on_disconnected,
                reconnected_cb=self._on_reconnected,
                closed_cb=self._on_closed,
            )
        except (nats.errors.Error, ValueError) as error:
            raise SettingError("nats_url", str(error)) from None
        self._connected_once.set()
        for subject, queue, handler in self._wanted:
            await self.subscribe(subject, handler, queue)
        await self._regroup()

    async def _regroup(self) -> None:
        """Moves to queue groups named by the time, which leaves silent members behind.

        NATS 2.9 never gives up on one that it keeps sending to, and its share would go unanswered.
        """
        while True:
            await asyncio.sleep(GROUP_SECONDS - time.time() % GROUP_SECONDS)
            for (subject, queue, handler), old in list(self._queues.items()):
                with suppress(*BUS_DOWN), cancellable():
                    await self.subscribe(subject, handler, queue)
                    await asyncio.sleep(OVERLAP_SECONDS)
                    await old.unsubscribe()

    async def _on_error(self, error: Exception) -> None:
        text = str(error).lower()
        if "authorization violation" in text:
            self._give_up(SettingError("nats_url", "NATS refused the credentials"))
        elif isinstance(error, _TLS_MISMATCH) and not self._connected_once.is_set():
            self._give_up(SettingError("nats_url", f"TLS failed: {error}"))
        elif "permissions violation" in text:
            log.error("NATS refused a subject", cause=str(error))
        else:
            self._trouble.report(error)

    async def _on_disconnected(self) -> None:
        if self.nats.is_reconnecting:
            self._trouble.report(ConnectionError("the connection broke or fell silent"))

    async def _on_reconnected(self) -> None:
        self.reconnections += 1
        self._trouble.end()

    async def _on_closed(self) -> None:
        self._give_up(ConnectionError("NATS closed the connection for good"))

    def _give_up(self, cause: Exception) -> None:
        if not self._refused.done():
            self._refused.set_exception(cause)
