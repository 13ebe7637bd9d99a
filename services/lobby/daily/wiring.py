"""Wires the daily contest and challenges together, and starts their chores."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from trickhall.runtime.chores import every
from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import results_reader
from trickhall.runtime.host import Host
from trickhall.runtime.projector import Projector
from trickhall.runtime.tokens import Role

from ..seating.matches import Matches
from .challenges import Challenges
from .closing import Closing
from .days import Days
from .entries import Entries
from .expert import Expert
from .pages import Pages
from .results import DAILY_FEED, Results, rebuild
from .scoring import Scoring
from .solo import SoloSeats


@dataclass(frozen=True)
class Daily:
    entries: Entries
    pages: Pages
    challenges: Challenges
    hear_of_results: Callable[[], Awaitable[None]]
    rebuild: Callable[[], Awaitable[int]]


async def start_daily(host: Host, pool: Pool, matches: Matches) -> Daily:
    read = results_reader(host.connect("table", Role.LOBBY))
    results = Projector("lobby", DAILY_FEED, read, Results(), pool, await host.feed_bus())
    days, expert = Days(pool), Expert(pool)
    seats, scoring = SoloSeats(pool, matches, results.wait_until_current), Scoring(pool, expert)
    entries = Entries(pool, days, seats)
    host.spawn(every(2, results.catch_up))
    host.spawn(every(2, expert.catch_up))
    host.spawn(every(2, scoring.score_stale_days))
    host.spawn(every(2, Closing(pool, days, matches, scoring, results.catch_up).close_days))
    pages, challenges = Pages(pool, days, entries, scoring), Challenges(pool, seats)
    return Daily(
        entries, pages, challenges, results.wait_until_current, partial(rebuild, pool, results)
    )
