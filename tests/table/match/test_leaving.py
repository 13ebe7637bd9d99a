"""Leaving, not coming and stalling at a real table, with its waits made short."""

import asyncio

import pytest

from harness.tables import clocks_stopped, internal, new_person, start_table, stored_commits, until
from tests.table.wire_level import act, stub
from trickhall.api.game.v1 import match_pb2 as game
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.internal_pb2 import ReleaseSeatRequest
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


async def rated(system, **options):
    return await start_table(system, PAIR, mode=game.MODE_MATCHMADE, **options)


async def result_of(match):
    await until(match, lambda view: view.HasField("result"))
    return match.view.result


def fates(result):
    return [outcome.fate for outcome in result.outcomes]


async def reason_for(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value.reason


async def released(system, table, seat, when):
    request = ReleaseSeatRequest(match_id=table.id, player_id=table.people[seat].id, when=when)
    return (await internal(system, Role.LOBBY).ReleaseSeat(request)).released


async def test_a_leaver_cannot_return_and_the_other_takes_the_win(system):
    table = await rated(system, bot_pace=10)
    async with table.stream(0) as leaver, table.stream(1) as stayer:
        await asyncio.gather(anext(leaver), anext(stayer))
        await leaver.leave()
        await until(stayer, lambda view: view.absent.winning_seats == [1])
        await until(leaver, lambda view: view.absent.gone_seats == [0])

        assert not leaver.view.turn.legal
        assert await reason_for(leaver.reclaim()) == "SEAT_GIVEN_UP"
        assert await reason_for(act(table, 0, 1, "bid 0")) == "SEAT_GIVEN_UP"
        await leaver.leave()
        await stayer.leave()
        result = await result_of(stayer)

        assert await result_of(leaver) == result
    assert (result.reason, result.places) == (game.END_REASON_FORFEIT, [2, 1])
    assert fates(result) == [game.FATE_LEFT, game.FATE_FINISHED]


async def test_the_ai_plays_on_for_someone_who_has_left_for_good(system):
    table = await rated(system)
    async with table.stream(1) as stayer:
        await table.stream(0).leave()
        *_, moved = await until(stayer, lambda view: view.deal.bids)

    assert moved.actor == game.ACTOR_BOT


async def test_seeing_ones_cards_is_coming_and_being_asked_after_by_the_lobby_is_not(own_system):
    await own_system.start("table", join_seconds=0.5, reconnect_grace=0)
    await start_table(own_system, PAIR)  # It returns once the replica has taken its shards.
    async with clocks_stopped(own_system):
        table = await start_table(own_system, Rules(Game.TRICK_CALL, 3), mode=game.MODE_MATCHMADE)
        async with table.stream(0) as first:
            await anext(first)
        seen = await stub(table.people[1]).GetView(pb.GetViewRequest(match_id=table.id))
        assert not await released(own_system, table, 2, ReleaseSeatRequest.WHEN_IF_AWAY)

    async with table.stream(0) as waiting:
        result = await result_of(waiting)

    assert len(seen.update.view.hand.cards) == 1
    assert (result.reason, result.places) == (game.END_REASON_NOT_JOINED, [])
    assert fates(result) == [game.FATE_FINISHED, game.FATE_FINISHED, game.FATE_NEVER_CAME]


async def test_the_lobby_can_release_a_seat_at_any_table(system):
    ask, if_away, always = ReleaseSeatRequest.When.values()[1:]
    table = await start_table(system, PAIR, bot_pace=10)
    solo = await start_table(system, PAIR, people=1)

    assert not await released(system, table, 0, if_away)
    await table.stream(0).leave()
    assert not await released(system, table, 0, ask)
    assert await released(system, table, 0, if_away)
    assert await reason_for(table.stream(0).reclaim()) == "SEAT_GIVEN_UP"
    assert await released(system, solo, 0, always)
    assert (await stored_commits(system, solo.id))[-1].events[-1].HasField("match_ended")


async def test_a_view_is_shown_to_a_stranger_only_where_spectators_are_welcome(system):
    stranger = stub(new_person(system))
    closed = await start_table(system, PAIR)
    welcoming = await start_table(system, PAIR, spectators=True)

    refused = stranger.GetView(pb.GetViewRequest(match_id=closed.id))
    assert await reason_for(refused) == "SPECTATORS_NOT_ALLOWED"
    view = (await stranger.GetView(pb.GetViewRequest(match_id=welcoming.id))).update.view
    assert view.turn.id == 1
    assert not view.hand.cards and not view.turn.legal
