import asyncio

import asyncpg
import nats
import pytest
from nats.js.api import DeliverPolicy

from harness.system import eventually
from harness.tables import internal, read_log, start_table, stored_commits
from tests.table.wire_level import act, dealt
from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest, StartMatchRequest
from trickhall.rules import Game, Rules
from trickhall.runtime.feeds import LOG_FEED, RESULTS_FEED
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

SHORT = Rules(Game.DEBERC, 2, target=0)


async def test_matches_that_end_together_are_numbered_without_gaps(system):
    tables = [await start_table(system, SHORT) for _ in range(12)]
    await asyncio.gather(*(table.play_out() for table in tables))

    entries = await read_log(system)

    assert [entry.sequence for entry in entries] == list(range(1, len(entries) + 1))
    ended = [entry.ended.setup.match_id for entry in entries]
    assert all(ended.count(table.id) == 1 for table in tables)
    ids = [table.id for table in tables]
    assert not await system.sql("table", "SELECT FROM commits WHERE match_id = ANY($1)", ids)


@pytest.mark.parametrize("feed", [LOG_FEED, RESULTS_FEED], ids=lambda feed: feed.name)
async def test_an_ended_match_is_published_to_jetstream(system, feed):
    bus = await nats.connect(system.nats.url)
    subscription = await bus.jetstream().subscribe(feed.subject, deliver_policy=DeliverPolicy.NEW)
    table = await start_table(system, SHORT)
    await table.play_out()

    ours = []
    while not ours:
        batch = LogBatch.FromString((await subscription.next_msg(30)).data)
        ours = [entry for entry in batch.entries if entry.ended.setup.match_id == table.id]
    await bus.close()

    commits = await stored_commits(system, table.id)
    assert list(ours[0].log.commits) == (commits if feed is LOG_FEED else [])


async def test_only_ranking_replay_and_operators_read_commits(system):
    async def allowed(role, with_commits):
        try:
            await internal(system, role).ReadLog(ReadLogRequest(limit=1, with_commits=with_commits))
        except Refusal as refusal:
            assert refusal.reason == "ROLE_NOT_ALLOWED"
            return False
        return True

    full = {role for role in Role if await allowed(role, True)}
    summaries = {role for role in Role if await allowed(role, False)}

    assert full == {Role.RANKING, Role.REPLAY, Role.OPERATOR}
    assert summaries == full | {Role.LOBBY, Role.VOICE}


async def test_starting_a_match_again_changes_nothing_even_after_its_end(system):
    table = await start_table(system, SHORT)
    await table.play_out()
    commits = await stored_commits(system, table.id)

    setup = commits[0].events[0].match_opened.setup
    await internal(system, Role.LOBBY).StartMatch(StartMatchRequest(setup=setup))

    assert await stored_commits(system, table.id) == commits
    assert not await system.sql("table", "SELECT FROM commits WHERE match_id = $1", table.id)


@pytest.mark.parametrize(
    ("rules", "options", "named"),
    [
        (SHORT, {"turn_clock": 0}, "turn_clock"),
        (SHORT, {"bot_pace": -1}, "bot_pace"),
        (SHORT, {"seven_window": 31}, "seven_window"),
        (SHORT, {"mode": 77}, "setup.mode"),
        (SHORT, {"people": 3}, "seats"),
        (SHORT, {"deals": [dealt("AH", "KH")]}, r"staged_deals\[0\]"),
        (Rules(Game.TRICK_CALL, 2), {"deals": [dealt("AH", "AH")]}, r"staged_deals\[0\]"),
        (Rules(Game.TRICK_CALL, 2), {"deals": [dealt("AH", "7H")]}, r"staged_deals\[0\]"),
        (
            Rules(Game.TRICK_CALL, 2),
            {"deals": [dealt("AH", "KH")], "mode": match_pb2.MODE_MATCHMADE},
            "matchmade",
        ),
    ],
)
async def test_a_bad_setup_is_refused_by_name(system, rules, options, named):
    with pytest.raises(Refusal, match=named):
        await start_table(system, rules, **options)


async def test_the_database_takes_only_the_owners_next_version(system):
    table = await start_table(system, SHORT)
    ((epoch,),) = await system.sql("table", "SELECT epoch FROM leases")
    fine = new_id()
    await system.sql("table", "INSERT INTO commits VALUES ($1, 1, '')", fine)

    async def append(writer, *rows):
        query = "SELECT append_commits($1, $2, $3, $4)"
        match_ids, versions = zip(*rows, strict=True)
        return (await system.sql("table", query, writer, match_ids, versions, [b""] * len(rows)))[
            0
        ][0]

    assert await append(epoch + 1, (table.id, 2)) == []
    assert await append(epoch, (table.id, 1), (table.id, 3), (new_id(), 1), (fine, 2)) == [fine]
    assert await act(table, 0, 1, "pass") == 2


async def test_the_log_cannot_be_rewritten(system):
    await (await start_table(system, SHORT)).play_out()

    for statement in ("UPDATE commits SET body = ''", "DELETE FROM entries"):
        with pytest.raises(asyncpg.RaiseError):
            await system.sql("table", statement)


async def test_past_its_capacity_table_refuses_new_matches_and_plays_on(own_system):
    await own_system.start("table", max_matches=1)
    running = await start_table(own_system, SHORT)
    setup = (await stored_commits(own_system, running.id))[0].events[0].match_opened.setup
    setup.match_id = str(new_id())
    impatient = internal(own_system, patience=0)

    with pytest.raises(Refusal) as caught:
        await impatient.StartMatch(StartMatchRequest(setup=setup))
    await running.play_out()
    await internal(own_system).StartMatch(StartMatchRequest(setup=setup))

    assert (caught.value.reason, caught.value.retry_after) == ("TABLE_FULL", 2)
    assert await eventually(lambda: stored_commits(own_system, setup.match_id))


async def test_an_ending_repeated_while_its_first_try_still_runs_is_entered_once(own_system):
    server = await own_system.start("table")
    table = await start_table(own_system, SHORT)
    await server.kill()
    ((epoch,),) = await own_system.sql("table", "SELECT epoch FROM leases")

    async def both_wait():
        query = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query = $1"
        return len(await own_system.sql("table", query, end)) == 2

    end = "SELECT end_match($1, $2, 2, '', '')"
    slow = await asyncpg.connect(own_system.database_url)
    async with slow.transaction():
        await slow.execute("SELECT FROM trickhall_table.log_head FOR UPDATE")
        tries = asyncio.gather(*(own_system.sql("table", end, epoch, table.id) for _ in range(2)))
        await eventually(both_wait)
    await slow.close()

    assert sorted(rows[0][0] for rows in await tries) == [False, True]
    assert len(await own_system.sql("table", "SELECT FROM entries")) == 1
