"""The stored figures are a function of the log, whatever came between."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from harness.results import ended, voiding
from tests.ranking.support import CALL_2, CALL_4, DEBERC_3, DEBERC_4, figures, new_players
from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.game.v1 import match_pb2 as match
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_VOIDED
from trickhall.runtime.database import open_database
from trickhall.runtime.settings import DatabaseSettings
from trickhall.services.ranking import results
from trickhall.services.ranking.accounts import Accounts
from trickhall.services.ranking.results import Results

SEEDS = range(4)


@pytest.fixture(scope="module")
async def pool(postgres):
    pool = await open_database("ranking", DatabaseSettings(database_url=postgres.url))
    yield pool
    await pool.close()


@pytest.fixture
async def connection(pool):
    async with pool.acquire() as connection:
        transaction = connection.transaction()
        await transaction.start()
        yield connection
        await transaction.rollback()


def random_log(chance, players, voidings=0):
    """Matches of every sort over a turn of the season, with clocks that disagree."""
    log, at = [], datetime(2030, 3, 28, tzinfo=UTC)
    for _ in range(120):
        rules = chance.choice([CALL_2, CALL_4, DEBERC_3, DEBERC_4])
        seats = chance.sample([*players, *[match.BOT_LEVEL_EXPERT] * 3], rules.seats)
        people = [seat for seat, who in enumerate(seats) if who in players]
        at += timedelta(hours=chance.uniform(-4, 7))
        if people:
            entry = ended(
                rules,
                seats,
                seed=chance.randrange(4),
                at=at,
                absent=[seat for seat in people[1:] if chance.random() < 0.1],
                mode=chance.choices([match.MODE_MATCHMADE, match.MODE_PRIVATE], [5, 1])[0],
                ending=chance.choices([1, 2, 3], [20, 1, 1])[0],
            )
            log.append(entry)
    for entry in chance.choices(log, k=voidings):
        log.insert(chance.randint(log.index(entry) + 1, len(log)), voiding(entry))
    for sequence, entry in enumerate(log, 1):
        entry.sequence = sequence
    return log


def in_batches(chance, log):
    cuts = sorted(chance.sample(range(1, len(log)), 15))
    return [log[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


async def rebuilt(connection, *batches):
    async def read():
        for batch in batches:
            yield batch

    await Results().reset(connection)
    await Results().apply_all(connection, read())
    return await figures(connection.fetch)


def deletion(player):
    return AccountEntry(player_id=player, deleted={})


def ban(player, banned=True):
    return AccountEntry(player_id=player, ban={"banned": banned})


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_rebuild_equals_any_batching_with_voidings_deletions_and_bans(
    connection, seed, monkeypatch
):
    chance, players = random.Random(seed), new_players(12)
    log = random_log(chance, players, voidings=8)
    for batch in in_batches(chance, log):
        await Results().apply(connection, batch)
        changes = [deletion(chance.choice(players[:3]))] * (chance.random() < 0.2)
        changes += [ban(chance.choice(players), chance.random() < 0.4) for _ in range(2)]
        await Accounts().apply(connection, changes)
    followed = await figures(connection.fetch)

    assert all(followed.values())
    assert await rebuilt(connection, log) == followed
    monkeypatch.setattr(results, "LEDGER_LIMIT", 20)
    assert await rebuilt(connection, *in_batches(chance, log)) == followed


@pytest.mark.parametrize("seed", SEEDS)
async def test_voiding_leaves_what_a_log_without_the_match_would(connection, seed, monkeypatch):
    monkeypatch.setattr("trickhall.services.ranking.voiding._MATCHES_A_READ", 7)
    log = random_log(random.Random(seed), new_players(10 + 20 * seed), voidings=6)
    struck = {entry.voided.match_id for entry in log}
    without = await rebuilt(connection, [e for e in log if e.ended.setup.match_id not in struck])

    await rebuilt(connection, log)
    await connection.execute("DELETE FROM plays WHERE unrated = $1", UNRATED_VOIDED)

    assert await figures(connection.fetch) == without


async def test_a_deletion_changes_nobody_elses_figures(connection):
    gone, *others = new_players(8)
    log = random_log(random.Random(1), [gone, *others], voidings=4)
    before = await rebuilt(connection, log)

    await Accounts().apply(connection, [deletion(gone), ban(gone), ban(gone, False)])
    await Accounts().reset(connection)
    after = await rebuilt(connection, log)

    for table in ("plays", "careers", "standings"):
        assert [row for row in after[table] if gone not in row] == [
            row for row in before[table] if gone not in row
        ]
    assert not await connection.fetch(
        """SELECT FROM careers WHERE player_id = $1
           UNION ALL SELECT FROM standings WHERE player_id = $1 AND listed
           UNION ALL SELECT FROM plays WHERE player_id = $1 AND (unrated <> 0 OR tally <> '{}')""",
        gone,
    )


async def test_voiding_an_unknown_match_changes_nothing(connection):
    log = random_log(random.Random(1), new_players(4))
    before = await rebuilt(connection, log)

    await Results().apply(connection, [voiding(ended(CALL_2, "ab"))])

    assert await figures(connection.fetch) == before


async def test_an_entry_of_an_unknown_kind_is_never_skipped(connection):
    with pytest.raises(ValueError, match="entry 7"):
        await Results().apply(connection, [LogEntry(sequence=7)])
