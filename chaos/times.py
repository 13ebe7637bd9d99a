"""How long faults held things up, beside how long they may."""

from typing import NamedTuple

from harness.figures import percentile

from .pauses import pauses, resumptions, waits_after

TAKEOVER_SECONDS = 1.2
PLAY_SECONDS = 3
EVERYTHING_SECONDS = 15


class Timing(NamedTuple):
    what: str
    seconds: list
    limit: float | None
    share: float = 1.0
    """Of the cases, that must be within the limit."""

    @property
    def is_kept(self):
        if self.limit is None:
            return True
        return bool(self.seconds) and percentile(self.seconds, self.share) <= self.limit

    def __str__(self):
        if not self.seconds:
            return f"NOT MEASURED: {self.what}: no match was held up"
        spread = ", ".join(f"p{p} {percentile(self.seconds, p / 100):.2f} s" for p in (50, 99, 100))
        figures = f"{self.what}: {spread} ({len(self.seconds):,} cases)"
        if self.limit is None:
            return figures
        verdict = "kept" if self.is_kept else "BROKEN"
        return f"{verdict}: {figures}; the target for p{self.share * 100:g} is {self.limit:g} s"


def timings(testimonies, faults):
    found = []
    if faults.restarts:
        what = "A match's longest pause as a table replica restarted"
        found.append(Timing(what, pauses(testimonies, faults.restarts), None))
    if faults.kills:
        what = "play resumed after kill -9 of its owner"
        found.append(Timing(what, resumptions(testimonies, faults.kills), TAKEOVER_SECONDS, 0.99))
    for cause in dict.fromkeys(outage.cause for outage in faults.outages):
        outages = [outage for outage in faults.outages if outage.cause == cause]
        limit = PLAY_SECONDS if outages[0].is_of_database else EVERYTHING_SECONDS
        found += [
            Timing(f"play resumed after {cause}", waits_after(testimonies, outages), limit),
            Timing(
                f"all else worked after {cause}",
                [outage.recovered - outage.over for outage in outages],
                EVERYTHING_SECONDS,
            ),
        ]
    return found
