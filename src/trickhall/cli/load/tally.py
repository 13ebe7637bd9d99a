"""What a run has counted so far."""

import math
import time
from collections import Counter
from typing import Any

from trickhall.client.match_stream import MatchStream

# Buckets 2% wide, so a percentile is right to within 1% however long the run.
_BUCKETS_PER_E = 50


class Latencies:
    def __init__(self) -> None:
        self.buckets: Counter[int] = Counter()

    def add(self, seconds: float) -> None:
        self.buckets[round(math.log(seconds * 1000 + 1e-6) * _BUCKETS_PER_E)] += 1

    def histogram(self) -> list[tuple[float, int]]:
        """Milliseconds and how many moves took that long, from the quickest."""
        return [
            (round(math.exp(bucket / _BUCKETS_PER_E), 3), count)
            for bucket, count in sorted(self.buckets.items())
        ]

    def percentile(self, percent: float) -> float:
        """The milliseconds within which so many of the moves were confirmed, or 0 with none."""
        rank = math.ceil(self.buckets.total() * percent / 100)
        for milliseconds, count in self.histogram():
            rank -= count
            if rank <= 0:
                return milliseconds
        return 0.0


class Tally:
    def __init__(self) -> None:
        self.players = 0
        self.matches = 0
        self.errors: Counter[str] = Counter()
        self.recent = Latencies()
        """The moves since the last reading."""
        self._earlier = Latencies()
        self._playing: dict[str, set[MatchStream]] = {}
        self._lost = 0
        self._began: float | None = None
        self._ended: float | None = None

    def begin(self) -> None:
        self._began = time.monotonic()

    def end(self) -> None:
        self._ended = time.monotonic()

    def sat_down(self, stream: MatchStream) -> None:
        self._playing.setdefault(stream.match_id, set()).add(stream)

    def stood_up(self, stream: MatchStream, *, finished: bool) -> None:
        """A match is counted when the last of our players at it has seen its end."""
        self._lost += stream.lost_moves
        streams = self._playing[stream.match_id]
        streams.remove(stream)
        if not streams:
            del self._playing[stream.match_id]
            self.matches += finished

    def reading(self) -> dict[str, Any]:
        """The running counts, and the latencies of the moves since the last reading."""
        latencies = self.recent.histogram()
        return self.summary() | {"tables": len(self._playing), "latencies_ms": latencies}

    def summary(self) -> dict[str, Any]:
        self._earlier.buckets += self.recent.buckets
        self.recent.buckets.clear()
        moves = self._earlier.buckets.total()
        seconds = (self._ended or time.monotonic()) - self._began if self._began else 0.0
        streams = (stream for table in self._playing.values() for stream in table)
        return {
            "seconds": round(seconds, 3),
            "matches": self.matches,
            "moves": moves,
            "moves_per_s": round(moves / seconds, 1) if seconds else 0.0,
            "p50_ms": self._earlier.percentile(50),
            "p99_ms": self._earlier.percentile(99),
            "errors": self.errors.total(),
            "lost": self._lost + sum(stream.lost_moves for stream in streams),
        }
