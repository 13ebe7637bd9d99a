"""The search's own process, and the reviews that take turns on it."""

import asyncio
from contextlib import suppress
from itertools import islice, permutations
from types import SimpleNamespace

import psutil
import pytest
from prometheus_client import REGISTRY

from harness.past_matches import past_match
from harness.system import eventually
from tests.ai.test_ai import ONE_DEAL, PAIR, easy_match, typed_record
from trickhall.bots import Level, choose
from trickhall.bots.review import choices_in, judge
from trickhall.rules.records import record_of
from trickhall.services.ai import searcher
from trickhall.services.ai.reviews import BUSY, MOST_AT_ONCE, MOST_FOR_A_CALLER, Reviews
from trickhall.services.ai.searches import Searches
from trickhall.services.replay.formats.transcript import match_of
from trickhall.wire.refusal import Refusal

CHOICES, _ = choices_in(ONE_DEAL, easy_match(ONE_DEAL).events)
VIEW = CHOICES[0].view
RECORD = record_of(ONE_DEAL, easy_match(ONE_DEAL).events)


@pytest.fixture(scope="module")
async def searches():
    searches = Searches(on_demand=True)
    keeping = asyncio.create_task(searches.keep_a_process())
    await searches.judge(CHOICES[-1])
    yield searches
    keeping.cancel()
    with suppress(asyncio.CancelledError):
        await keeping
    assert not searching_processes()


def searching_processes():
    """Other children may end meanwhile, which `process_iter` allows for."""
    children = psutil.Process().children()
    everyone = psutil.process_iter(["cmdline"])
    return [each for each in everyone if each in children and searcher.__name__ in str(each.info)]


def moves_counted(extent):
    labels = {"purpose": "move", "extent": extent}
    return REGISTRY.get_sample_value("trickhall_searches_total", labels) or 0


async def test_with_time_a_move_is_the_masters_and_with_none_nobody_waits(searches):
    (process,) = searching_processes()
    assert process.nice() > psutil.Process().nice()
    full, none = moves_counted("full"), moves_counted("none")
    assert await searches.move(VIEW, 50) == choose(VIEW, Level.MASTER, 0)
    process.suspend()
    assert await searches.move(VIEW, 0.05) is None
    process.resume()
    assert (moves_counted("full"), moves_counted("none")) == (full + 1, none + 1)
    assert await searches.judge(CHOICES[-1]) == judge(CHOICES[-1])


def test_a_search_with_no_time_left_takes_one_round_and_says_so():
    hurried = [(choice.view, *searcher.move(choice.view, -1)) for choice in CHOICES[:6]]
    assert all(move == choose(view, Level.MASTER, 0, size=1) for view, move, _ in hurried)
    assert any(is_short for *_, is_short in hurried)


async def test_a_move_goes_before_the_reviews_that_are_waiting(searches):
    judged = [asyncio.create_task(searches.judge(choice)) for choice in CHOICES[-5:]]
    await asyncio.sleep(0)
    await searches.move(VIEW, 50)
    assert not judged[-1].done()
    await asyncio.gather(*judged)


def first(moves):
    deal = RECORD["deals"][0] | {"moves": RECORD["deals"][0]["moves"][:moves]}
    return typed_record(ONE_DEAL, RECORD | {"deals": [deal]})


async def test_a_few_callers_with_long_reviews_keep_nobody_else_waiting(searches):
    reviews = Reviews(searches, kept=None)
    longest = len(RECORD["deals"][0]["moves"])
    long = [reviews.of_record(first(longest - n), f"guest {n // 2}") for n in range(BUSY)]

    own = reviews.of_record(first(1), "ann")
    with pytest.raises(Refusal, match="too many reviews"):
        reviews.of_record(first(2), "ann")

    assert len((await own.result()).decisions) == 1
    assert not any(work.task.done() for work in long)
    reviews.stop()


async def test_made_up_records_neither_shut_out_a_match_nor_hold_it_up():
    asked = asyncio.Queue()

    async def never_judge(choice):
        asked.put_nowait(choice.view.rules)
        await asyncio.Future()

    kept = SimpleNamespace(recall=lambda _: asyncio.sleep(0, {}))
    reviews, flood = Reviews(SimpleNamespace(judge=never_judge), kept), []
    for hand in islice(permutations(first(1).deals[0].hands[0].cards), MOST_AT_ONCE):
        record = first(1)
        record.deals[0].hands[0].cards[:] = hand
        flood.append(reviews.of_record(record, f"guest {len(flood)}"))
    with pytest.raises(Refusal, match="too many reviews"):
        reviews.of_record(first(2), "ann")
    await eventually(lambda: all(work.total for work in flood))

    await reviews.of_match(match_of(past_match(PAIR).log), "ann")

    assert [await asked.get(), await asked.get()] == [ONE_DEAL, PAIR]
    reviews.stop()


async def test_a_review_is_worked_out_once_and_nobody_takes_every_turn(searches):
    reviews = Reviews(searches, kept=None)
    works = [reviews.of_record(first(n), "ann") for n in range(MOST_FOR_A_CALLER)]
    assert reviews.of_record(first(1), "bob") is works[1]
    with pytest.raises(Refusal, match="too many reviews"):
        reviews.of_record(first(2), "ann")
    works.append(reviews.of_record(first(2), "bob"))
    assert [len((await work.result()).decisions) for work in works] == [0, 1, 2]
    assert reviews.of_record(first(2), "ann") is works[2]


async def test_a_search_that_fails_is_not_worth_repeating_and_stops_no_other(searches):
    before = searching_processes()
    with pytest.raises(Refusal) as failure:
        await searches.study(VIEW, None, {}, is_strong=False)
    assert failure.value.reason == "INTERNAL"
    assert await searches.move(VIEW, 50) == choose(VIEW, Level.MASTER, 0)
    assert searching_processes() == before


async def test_a_process_that_dies_fails_its_job_and_is_replaced(searches):
    (process,) = searching_processes()
    process.kill()
    with pytest.raises(Refusal, match="unavailable"):
        await searches.judge(CHOICES[-1])
    assert await searches.move(VIEW, 50) is None
    assert await searches.judge(CHOICES[-1]) == judge(CHOICES[-1])
