"""Who starts a room's match, and on what terms."""

import asyncio
from contextlib import aclosing
from datetime import timedelta

import pytest

from tests.lobby.support import abandon, occupants, one_deal, refused, until
from trickhall.api.lobby.v1 import room_pb2 as pb
from trickhall.client import GAME_DEBERC, TARGET_1001, Rules, TableSettings

CHANGES = {
    "rules": {"rules": Rules(game=GAME_DEBERC, seats=2, target=TARGET_1001)},
    "clock": {"settings": TableSettings(turn_clock=timedelta(seconds=0.1))},
    "spectators": {"settings": TableSettings(allow_spectators=True)},
    "listing": {"public": True},
}


async def gather(host, *others):
    room = await host.open_room(one_deal(len(others) + 1))
    for other in others:
        room = await other.join_room(room.code)
    return room


async def after_a_match(*clients):
    room = await gather(*clients)
    await clients[0].start_room(room.room_id)
    # With no stream, so that none of them is ever online.
    played = [(await client.matches_in_progress())[0] for client in clients]
    await abandon(clients, played)
    return room, played[0]


async def change(host, room, **fields):
    return (await host.rooms.UpdateRoom(pb.UpdateRoomRequest(room_id=room.room_id, **fields))).room


async def vote(client, played):
    request = pb.RematchRequest(room_id=played.room_id, match_id=played.match_id)
    return (await client.rooms.Rematch(request)).room


@pytest.mark.parametrize("what", CHANGES)
async def test_a_change_of_terms_asks_a_guest_again_before_the_first_match(guests, what):
    ann, bob = await guests(2)
    seen = await gather(ann, bob)
    changed = await change(ann, seen, **CHANGES[what])
    assert (changed.seats[1].ready, changed.seats[1].lapse) == (False, pb.LAPSE_TERMS_CHANGED)
    with refused("NOT_READY"):
        await ann.start_room(seen.room_id)
    for attempt in (bob.wait_for_start(seen.room_id), bob.agree(seen)):
        with refused("TERMS_CHANGED"):
            await attempt
    assert not (await bob.join_room(seen.code)).seats[1].ready

    agreed = await bob.agree(changed)
    assert (agreed.seats[1].ready, agreed.state) == (True, pb.ROOM_STATE_WAITING)
    started = await ann.start_room(seen.room_id)
    assert (started.setup.rules, started.setup.settings) == (changed.rules, changed.settings)
    # A late copy is no vote for the match after this one.
    assert not (await bob.agree(changed)).seats[1].ready


async def test_saving_the_same_terms_or_handing_over_asks_nobody(guests):
    ann, bob = await guests(2)
    room = await gather(ann, bob)
    room = await change(ann, room, rules=room.rules, settings=room.settings, host_id=bob.player_id)
    assert all(seat.ready for seat in room.seats)


@pytest.mark.parametrize("asks_first", [True, False])
async def test_asking_for_a_rematch_is_no_consent_to_other_terms(guests, asks_first):
    ann, bob = await guests(2)
    room, played = await after_a_match(ann, bob)
    if asks_first:
        await vote(bob, played)
    changed = await change(ann, room, **CHANGES["rules"], **CHANGES["clock"])
    assert (await vote(ann, played)).round == 1
    with refused("TERMS_CHANGED"):
        await bob.rematch(played)
    with refused("NOT_READY"):
        await ann.start_room(room.room_id)
    assert (await bob.agree(changed)).assignment.setup.rules.target == TARGET_1001


async def test_after_a_newcomer_it_is_the_host_who_starts(guests):
    ann, bob, cat, dan = await guests(4)
    room, played = await after_a_match(ann, bob, cat)
    await cat.rooms.LeaveRoom(pb.LeaveRoomRequest(room_id=room.room_id))
    waiting = asyncio.create_task(ann.rematch(played))
    async with aclosing(bob.watch_room(room.room_id)) as rooms:
        await until(rooms, lambda room: room.seats[0].ready)

    assert (await dan.join_room(room.code)).round == 1
    assert (await vote(bob, played)).round == 1
    with refused("NOT_READY"):
        await waiting
    started = await ann.start_room(room.room_id)
    assert occupants(started.setup) == [ann.player_id, bob.player_id, dan.player_id]


async def test_a_rematch_waits_for_a_host_who_has_gone_offline(system, guests):
    ann, bob = await guests(2)
    room, played = await after_a_match(ann, bob)
    await vote(ann, played)
    long_ago = "UPDATE rooms SET host_ready_at = now() - interval '1 minute' WHERE id = $1"
    await system.sql("lobby", long_ago, room.room_id)
    assert (await vote(bob, played)).round == 1
    assert (await ann.rematch(played)).match_id == (await bob.rematch(played)).match_id


@pytest.mark.parametrize(
    ("terms", "is_ready"),
    [
        ({"rules": Rules(game=GAME_DEBERC, seats=2, target=TARGET_1001)}, True),
        ({"rules": Rules(game=GAME_DEBERC, seats=2, ski_penalty=100)}, False),
        (CHANGES["clock"], False),
    ],
)
async def test_someone_who_looks_first_is_not_started_on_surprising_terms(guests, terms, is_ready):
    host, guest = await guests(2)
    room = await host.open_room(**{"rules": one_deal(2)} | terms)

    room = await guest.join_room(room.code, look_first=True)

    assert room.seats[1].ready == is_ready
    if not is_ready:
        with refused("NOT_READY"):
            await host.start_room(room.room_id)
        await guest.agree(room)
    await host.start_room(room.room_id)
