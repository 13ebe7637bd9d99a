"""Prometheus metrics. Each is defined beside the code that it measures, with no id as a label."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from socket import SOCK_STREAM, getaddrinfo
from typing import Any

import prometheus_client
from prometheus_client import Counter

from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
SCRAPE_SECONDS, SCRAPES_AT_ONCE = 10, 64

REFUSALS = Counter("trickhall_refusals", "Calls and moves refused.", ["reason"])

enabled = False
"""Whether anything can read the metrics. Code that runs for every move looks here first."""


def count_refusal(refusal: Refusal) -> None:
    REFUSALS.labels(refusal.reason or refusal.code.name).inc()


class _Scrape(prometheus_client.MetricsHandler):
    timeout = SCRAPE_SECONDS

    def do_GET(self) -> None:  # noqa: N802
        try:
            super().do_GET()
        except ValueError:
            self.send_error(HTTPStatus.BAD_REQUEST)


class _Exporter(ThreadingHTTPServer):
    """The library's own gives any caller a thread for ever, and prints each one's mistakes."""

    def __init__(self, host: str, port: int) -> None:
        self.address_family, *_, address = getaddrinfo(host, port, type=SOCK_STREAM)[0]
        super().__init__((str(address[0]), port), _Scrape)
        self._room = threading.Semaphore(SCRAPES_AT_ONCE)

    def verify_request(self, *_: object) -> bool:
        return self._room.acquire(blocking=False)

    def finish_request(self, *arguments: Any) -> None:
        try:
            with suppress(OSError):
                super().finish_request(*arguments)
        finally:
            self._room.release()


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
        server = _Exporter(host, int(port))
    except (OSError, ValueError, OverflowError) as error:
        problem = f"cannot listen on {host}:{port}: {error}"
        raise TrickhallError(f"OTEL_EXPORTER_PROMETHEUS_PORT: {problem}") from None
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    # An alert can see the first failure only as a rise from zero.
    for reason in ("INTERNAL", "MATCH_QUARANTINED", "TABLE_FULL"):
        REFUSALS.labels(reason)
    enabled = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
