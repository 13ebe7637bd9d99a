"""The timing and tracing of a bot's answer."""

from collections.abc import Awaitable, Callable

from nats.aio.msg import Msg
from prometheus_client import Histogram

from trickhall.runtime import metrics, traces
from trickhall.wire.tracing import TRACEPARENT

THINK_SECONDS = Histogram(
    "trickhall_bot_think_seconds",
    "How long ai takes over a move.",
    buckets=(0.00025, 0.0005, *metrics.LATENCY_BUCKETS),
)


def measured(answer: Callable[[Msg], Awaitable[None]]) -> Callable[[Msg], Awaitable[None]]:
    async def measuring(message: Msg) -> None:
        span = traces.resume("think", (message.headers or {}).get(TRACEPARENT, ""))
        with traces.within(span), THINK_SECONDS.time():
            await answer(message)

    return measuring if metrics.enabled or traces.enabled else answer
