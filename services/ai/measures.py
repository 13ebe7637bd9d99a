"""The timing and tracing of a bot's answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from nats.aio.msg import Msg
from prometheus_client import Histogram

from trickhall.runtime import metrics, traces
from trickhall.wire.tracing import TRACEPARENT

THINK_SECONDS = Histogram(
    "trickhall_bot_think_seconds",
    "How long ai takes over a move.",
    buckets=(0.00025, 0.0005, *metrics.LATENCY_BUCKETS),
)


@contextmanager
def thinking(message: Msg) -> Iterator[None]:
    if not metrics.enabled and not traces.enabled:
        yield
        return
    span = traces.resume("think", (message.headers or {}).get(TRACEPARENT, ""))
    with traces.within(span), THINK_SECONDS.time():
        yield
