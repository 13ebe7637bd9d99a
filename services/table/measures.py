"""Table's metrics, and the timing and tracing of one move."""

import time

from opentelemetry.trace import Span
from prometheus_client import Counter, Gauge, Histogram

from trickhall.runtime import traces
from trickhall.runtime.limits import TokenBucket
from trickhall.runtime.metrics import LATENCY_BUCKETS

LIVE_MATCHES = Gauge("trickhall_live_matches", "Matches in this replica's memory.")
OWNED_SHARDS = Gauge("trickhall_owned_shards", "This replica's share of the 256 shards.")
LOOP_LAG = Gauge("trickhall_table_lag_seconds", "How late the event loop has been running.")
COMMITS = Counter("trickhall_commits", "Commits stored.")
FALLBACK_MOVES = Counter("trickhall_fallback_moves", "Bots' moves made because ai was silent.")
MOVE_SECONDS = Histogram(
    "trickhall_move_seconds",
    "From a person's move reaching its match until it is stored and told.",
    buckets=LATENCY_BUCKETS,
)
COMMIT_SECONDS = Histogram(
    "trickhall_commit_seconds", "How long PostgreSQL takes over a group.", buckets=LATENCY_BUCKETS
)

# Any client may say that its move is sampled, and a traced move costs as much as two.
_clients_traces = TokenBucket(per_second=50, burst=500)


class MoveTrace:
    """Follows one move to its commit. With telemetry off, no move has one."""

    __slots__ = ("_began", "_commit", "span")

    def __init__(self, span: Span | None, began: float | None = None) -> None:
        self.span = span
        self._began = began
        self._commit: Span | None = None

    @classmethod
    def of_person(cls, traceparent: str) -> "MoveTrace":
        over_budget = traceparent and _clients_traces.take()
        span = None if over_budget else traces.begin("move", traceparent)
        return cls(span, time.perf_counter())

    def committing(self, match_id: object, version: int) -> None:
        if self.span is not None:
            self.span.set_attributes(
                {"trickhall.match": str(match_id), "trickhall.version": version}
            )
            self._commit = traces.child("commit", self.span)

    def committed(self) -> None:
        if self._commit is not None:
            self._commit.end()

    def told(self) -> None:
        if self._began is not None:
            MOVE_SECONDS.observe(time.perf_counter() - self._began)
        if self.span is not None:
            self.span.end()
