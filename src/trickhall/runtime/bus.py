"""The connection to NATS. Nothing depends on it being up: it is made, and remade, in time."""

import asyncio
from collections.abc import Awaitable, Callable

import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg

from .settings import BusSettings, SettingError

BUS_DOWN = (nats.errors.Error, TimeoutError, OSError)
BOT_SUBJECT = "trickhall.ai.move"

log = structlog.get_logger()


class Bus:
    def __init__(self, process_name: str, settings: BusSettings) -> None:
        self.nats = Client()
        self.reconnections = 0
        """Rises whenever messages may have been lost on this side."""
        self._process_name = process_name
        self._urls = settings.nats_url.get_secret_value().split(",")
        self._connected_once = asyncio.Event()
        self._refused: asyncio.Future[None] = asyncio.Future()
        self._wanted: list[tuple[str, str, Callable[[Msg], Awaitable[None]]]] = []
        self._last_error = ""

    @property
    def connected(self) -> bool:
        return self.nats.is_connected

    @property
    def subscriptions(self) -> int:
        # nats-py has no public count.
        return len(self.nats._subs)

    async def wait_until_first_connected(self) -> None:
        await self._connected_once.wait()

    async def subscribe(
        self, subject: str, handler: Callable[[Msg], Awaitable[None]], queue: str = ""
    ) -> None:
        """Subscribes now, or as soon as there is a connection."""
        if self._connected_once.is_set():
            await self.nats.subscribe(
                subject, queue, handler, pending_msgs_limit=20_000, pending_bytes_limit=32 << 20
            )
        else:
            self._wanted.append((subject, queue, handler))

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
                [url.strip() for url in self._urls],
                name=self._process_name,
                inbox_prefix=f"_INBOX.{self._process_name}",
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                ping_interval=5,
                # Messages held back during an outage would arrive stale.
                pending_size=0,
                error_cb=self._on_error,
                reconnected_cb=self._on_reconnected,
                closed_cb=self._on_closed,
            )
        except (nats.errors.Error, ValueError) as error:
            raise SettingError("nats_url", str(error)) from None
        self._connected_once.set()
        for subject, queue, handler in self._wanted:
            await self.subscribe(subject, handler, queue)

    async def _on_error(self, error: Exception) -> None:
        if "authorization violation" in str(error).lower() and not self._refused.done():
            self._refused.set_exception(SettingError("nats_url", "NATS refused the credentials"))
        elif type(error).__name__ != self._last_error:
            self._last_error = type(error).__name__
            log.warning("trouble with NATS", cause=repr(error))

    async def _on_reconnected(self) -> None:
        self.reconnections += 1
        self._last_error = ""
        log.info("NATS is back")

    async def _on_closed(self) -> None:
        if not self._refused.done():
            self._refused.set_exception(ConnectionError("NATS closed the connection for good"))
