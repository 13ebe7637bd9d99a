"""The stored figures are a function of the log, whatever came between."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

from harness.results import ended, random_log, voiding
from tests.ranking.support import CALL_2, TABLES, beats, figures, league, new_players
from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_VOIDED
from trickhall.runtime.database import open_database
from trickhall.runtime.settings import DatabaseSettings
from trickhall.services.ranking import periods, results
from trickhall.services.ranking.accounts import Accounts
from trickhall.services.ranking.plays import plays_of
from trickhall.services.ranking.results import Results
from trickhall.services.ranking.seasons import Seasons

SEEDS = range(4)
CLOSE = datetime(2030, 4, 1, tzinfo=UTC)
EVE = CLOSE - timedelta(seconds=1)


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


def is_rated(entry):
    return entry.HasField("ended") and not plays_of(1, entry.ended)[0].unrated


def deletion(player, at=None):
    return AccountEntry(player_id=player, deleted={}, at=at)


def ban(player, banned=True, at=None):
    return AccountEntry(player_id=player, ban={"banned": banned}, at=at)


async def final_lists(connection):
    query = "SELECT {0}::text FROM {0} ORDER BY 1"
    return [await connection.fetch(query.format(each)) for each in ("final_places", "final_lists")]


async def first_quarter(connection):
    query = """SELECT player_id::text, rank, matches FROM final_places
               WHERE season = '2030-01-01' AND position IS NOT NULL ORDER BY position"""
    return list(map(tuple, await connection.fetch(query)))


def numbered(log):
    for sequence, entry in enumerate(log, 1):
        entry.sequence = sequence
    return log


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
    monkeypatch.setattr(results, "BATCHES_A_SIZING", 3)
    monkeypatch.setattr("trickhall.services.ranking.table._ROWS_A_STATEMENT", 30)
    assert await rebuilt(connection, *in_batches(chance, log)) == followed


@pytest.mark.parametrize("seed", SEEDS)
async def test_voiding_leaves_what_a_log_without_the_match_would(connection, seed, monkeypatch):
    monkeypatch.setattr("trickhall.services.ranking.voiding._MATCHES_A_READ", 7)
    log = random_log(random.Random(seed), new_players(8 + 6 * seed), voidings=12)
    struck = {entry.voided.match_id for entry in log}
    # A ladder's age goes by its first match, even if that is voided.
    firsts = {e.ended.setup.rules.SerializeToString(): e for e in log[::-1] if is_rated(e)}
    struck -= {entry.ended.setup.match_id for entry in firsts.values()}
    log = [e for e in log if e.HasField("ended") or e.voided.match_id in struck]
    without = await rebuilt(connection, [e for e in log if e.ended.setup.match_id not in struck])

    await rebuilt(connection, log)
    await connection.execute("DELETE FROM plays_v2 WHERE unrated = $1", UNRATED_VOIDED)

    assert await figures(connection.fetch) == without


async def test_a_deletion_changes_nobody_elses_figures(connection):
    gone, *others = new_players(8)
    log = random_log(random.Random(1), [gone, *others], voidings=4)
    before = await rebuilt(connection, log)

    await Accounts().apply(connection, [deletion(gone), ban(gone), ban(gone, False)])
    await Accounts().reset(connection)
    after = await rebuilt(connection, log)

    for table in ("plays_v2", "careers_v2", "standings_v2"):
        assert [row for row in after[table] if gone not in row] == [
            row for row in before[table] if gone not in row
        ]
    assert not await connection.fetch(
        """SELECT FROM careers_v2 WHERE player_id = $1
           UNION ALL SELECT FROM standings_v2 WHERE player_id = $1 AND listed
           UNION ALL SELECT FROM plays_v2
           WHERE player_id = $1 AND (unrated <> 0 OR tally::text <> '{}')""",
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


async def test_a_column_may_be_added_to_any_table(connection, monkeypatch):
    monkeypatch.setattr("trickhall.services.ranking.table._ROWS_A_STATEMENT", 30)
    players = new_players(8)
    log = random_log(random.Random(1), players, voidings=4)
    await Accounts().apply(connection, [ban(players[1]), deletion(players[0])])
    before = await rebuilt(connection, log)
    tables = (*TABLES, "openings", "hidden_players", "hidings", "seasons", "final_places")

    for table in tables:
        await connection.execute(f"ALTER TABLE {table} ADD COLUMN note text")
    await connection.reload_schema_state()
    await Accounts().apply(connection, [ban(players[1]), deletion(players[0])])
    await rebuilt(connection, log[:100])
    await Results().apply(connection, log[100:])
    for table in tables:
        await connection.execute(f"ALTER TABLE {table} DROP COLUMN note")

    assert await figures(connection.fetch) == before


async def test_a_ban_or_deletion_that_either_release_hears_of_reaches_both(connection):
    gone, banned, other = new_players(3)
    await rebuilt(connection, random_log(random.Random(1), [gone, banned, other]))
    await connection.execute(
        """INSERT INTO careers SELECT player_id, career FROM careers_v2;
           INSERT INTO standings
           SELECT player_id, ladder, listed, mu, sigma, rating, matches, wins, season,
                  season_matches, season_wins, week, week_matches, week_wins FROM standings_v2"""
    )

    # As the first release writes them.
    await connection.execute(
        "INSERT INTO hidden_players VALUES ($1, true), ($2, false)", gone, banned
    )

    for suffix in ("", "_v2"):
        listed = f"SELECT array_agg(DISTINCT player_id::text) FROM standings{suffix} WHERE listed"
        assert await connection.fetchval(listed) == [other]
        careers = f"SELECT array_agg(player_id::text) FROM careers{suffix}"
        assert set(await connection.fetchval(careers)) == {banned, other}


@pytest.mark.parametrize("seed", SEEDS)
async def test_final_lists_are_the_same_whenever_the_clock_and_the_lobby_are_heard(
    connection, seed, monkeypatch
):
    monkeypatch.setattr(periods, "this_season", lambda: date(2030, 7, 1))
    chance, players = random.Random(seed), new_players(9)
    log = numbered([*league(players, at=EVE), *random_log(chance, players, 40, voidings=8)])
    log = numbered([*log, *random_log(chance, players, 200, voidings=8)])
    moments = sorted(CLOSE + timedelta(hours=chance.uniform(-9, 9)) for _ in range(16))
    changes = [ban(chance.choice(players), chance.random() < 0.6, at) for at in moments]
    changes[3] = deletion(chance.choice(players), moments[3])
    for batch, change in zip(in_batches(chance, log), changes, strict=True):
        await Results().apply(connection, batch)
        await Accounts().apply(connection, [change])
        if chance.random() < 0.5:
            await (await Seasons.load(connection)).close_by_the_clock()
    await (await Seasons.load(connection)).close_by_the_clock()
    followed = await final_lists(connection)

    assert any(rank for _, rank, _ in await first_quarter(connection))
    await rebuilt(connection, log)
    assert await final_lists(connection) == followed
    await Accounts().reset(connection)
    await Accounts().apply(connection, changes)
    assert await final_lists(connection) == followed


async def test_what_is_dated_before_the_close_counts_and_nothing_after(connection, monkeypatch):
    monkeypatch.setattr(periods, "this_season", CLOSE.date)
    club, (late, later) = new_players(8), new_players(2)
    season, struck = league(club, at=EVE), beats(club[7], club[6], at=EVE)
    delayed = [beats(late, club[7], at=EVE), voiding(struck, at=EVE)]
    after = [voiding(season[0], at=CLOSE), beats(later, club[7], at=EVE)]
    numbered([*season, struck, *delayed, *after])
    await rebuilt(connection, [*season, struck])
    assert [player for player, rank, _ in await first_quarter(connection) if rank] == club

    await Results().apply(connection, delayed)
    await Results().apply(connection, after)
    await Accounts().apply(connection, [ban(club[0], at=EVE), deletion(club[1], EVE)])
    await Accounts().apply(connection, [ban(club[0], False, CLOSE), ban(club[2], at=CLOSE)])

    ranked = [(player, rank, 28 + (rank == 6)) for rank, player in enumerate(club[2:], 1)]
    assert await first_quarter(connection) == [*ranked, (late, 0, 1)]
