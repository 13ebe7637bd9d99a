"""Prometheus metrics. Each is defined beside the code that it measures, with no id as a label."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import prometheus_client
from prometheus_client import Counter

from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

REFUSALS = Counter("trickhall_refusals", "Calls and moves refused.", ["reason"])

enabled = False
"""Whether anything can read the metrics. Code that runs for every move looks here first."""


def count_refusal(refusal: Refusal) -> None:
    REFUSALS.labels(refusal.reason or refusal.code.name).inc()


@contextmanager
def exported() -> Iterator[None]:
    """Serves `/metrics` if the standard variables ask for it."""
    global enabled
    exporter = os.environ.get("OTEL_METRICS_EXPORTER", "").strip().lower() or "none"
    if exporter == "none":
        yield
        return
    if exporter != "prometheus":
        raise TrickhallError("OTEL_METRICS_EXPORTER: it must be prometheus or none")

    host = os.environ.get("OTEL_EXPORTER_PROMETHEUS_HOST") or "localhost"
    port = os.environ.get("OTEL_EXPORTER_PROMETHEUS_PORT") or "9464"
    try:
        server, _ = prometheus_client.start_http_server(int(port), host)
    except (OSError, ValueError, OverflowError) as error:
        problem = f"cannot listen on {host}:{port}: {error}"
        raise TrickhallError(f"OTEL_EXPORTER_PROMETHEUS_PORT: {problem}") from None
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    # An alert can see the first failure only as a rise from zero.
    for reason in ("INTERNAL", "MATCH_QUARANTINED", "TABLE_FULL"):
        REFUSALS.labels(reason)
    enabled = True
    try:
        yield
    finally:
        server.shutdown()
