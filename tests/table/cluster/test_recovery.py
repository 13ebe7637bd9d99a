import pytest

from harness.system import eventually
from harness.tables import ordinary_deal, start_table, stored_commits
from tests.table.wire_level import act
from trickhall.api.events.v1 import events_pb2
from trickhall.api.game.v1.match_pb2 import ACTOR_FALLBACK, ACTOR_PERSON, ACTOR_TIMEOUT
from trickhall.rules import Game, Rules
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


async def actors(system, table):
    return [commit.actor for commit in (await stored_commits(system, table.id))[1:]]


async def test_a_retry_gets_its_first_answer_after_a_crash(own_system):
    server = await own_system.start("table")
    table = await start_table(own_system, PAIR)
    await act(table, 0, 1, "bid 0", "mine")

    await server.kill()
    await server.start()

    assert await act(table, 0, 1, "bid 0", "mine") == 2
    assert await actors(own_system, table) == [ACTOR_PERSON]


async def test_after_a_restart_a_match_that_nobody_returns_to_still_ends(own_system):
    server = await own_system.start("table")
    table = await start_table(own_system, PAIR, turn_clock=0.1)
    assert await server.stop() == 0

    server.settings["reconnect_grace"] = 0
    await server.start()

    await eventually(lambda: own_system.sql("table", "SELECT FROM entries"))
    assert ACTOR_TIMEOUT in await actors(own_system, table)


async def test_play_goes_on_without_the_ai_service_or_nats(own_system):
    await own_system.start("table")
    rules = Rules(Game.DEBERC, 2, target=0)
    without_ai = await start_table(own_system, rules, people=1, deals=[ordinary_deal(rules)])
    await without_ai.play_out()
    await own_system.nats.stop()
    without_nats = await start_table(own_system, PAIR, people=1)
    await without_nats.play_out()

    for table in (without_ai, without_nats):
        assert set(filter(None, await actors(own_system, table))) == {ACTOR_PERSON, ACTOR_FALLBACK}


async def test_a_log_that_cannot_be_read_quarantines_its_match_alone(own_system):
    server = await own_system.start("table")
    damaged, senseless, newer, sound = [await start_table(own_system, PAIR) for _ in range(4)]
    await server.stop()
    from_the_future = events_pb2.Event.FromString(b"\xfa\x07\x00")  # An empty field 127.
    body = events_pb2.Commit(version=2, events=[from_the_future]).SerializeToString()
    await own_system.sql("table", "INSERT INTO commits VALUES ($1, 2, $2)", damaged.id, body)
    for table in (senseless, newer):
        (first,) = await stored_commits(own_system, table.id)
        opened = first.events[0].match_opened
        if table is senseless:
            opened.setup.rules.game = 99
        else:
            opened.rules_version = 2
            opened.setup.rules.MergeFromString(b"\xf8\x07\x01")
        await own_system.sql("table", "DELETE FROM commits WHERE match_id = $1", table.id)
        insert = "INSERT INTO commits VALUES ($1, 1, $2)"
        await own_system.sql("table", insert, table.id, first.SerializeToString())
    await server.start()

    for table in (damaged, senseless, newer):
        with pytest.raises(Refusal) as caught:
            await act(table, 0, 1, "bid 0")
        assert caught.value.reason == "MATCH_QUARANTINED"

    assert await act(sound, 0, 1, "bid 0") == 2
    assert len(await stored_commits(own_system, damaged.id)) == 2
