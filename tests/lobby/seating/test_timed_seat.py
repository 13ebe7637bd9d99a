"""One match with a running clock for each person, and what lapses when it begins."""

import asyncio
from contextlib import aclosing

import pytest

from harness.system import eventually
from harness.tables import Person, internal, start_table
from tests.lobby.support import abandon, one_deal, refused, until
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MatchSetup
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.api.lobby.v1 import room_pb2
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.table.v1.internal_pb2 import ReleaseSeatRequest
from trickhall.client import BOT_LEVEL_EASY, GAME_DEBERC, TARGET_1001, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.values import decode_rules

# No other test queues for this table.
RATED = Rules(game=GAME_DEBERC, seats=2, target=TARGET_1001)


async def room_of(host, guest, **options):
    room = await host.open_room(one_deal(2), **options)
    return await guest.join_room(room.code)


async def private_match(host, guest):
    room = await room_of(host, guest)
    return [await host.start_room(room.room_id), await guest.wait_for_start(room.room_id)]


async def rated_match(*clients):
    return await asyncio.gather(*(each.find_match(RATED, decline_bots=True) for each in clients))


async def test_a_place_in_the_queue_lapses_when_a_friends_match_begins(guests):
    ann, bob = await guests(2)
    queued = asyncio.Event()
    finding = asyncio.create_task(
        ann.find_match(RATED, decline_bots=True, on_status=lambda _: queued.set())
    )
    await queued.wait()
    async with aclosing(ann.notifications()) as news:
        played = await private_match(bob, ann)
        told = await until(news, lambda told: told.queue.seated_elsewhere)
    assert told.queue.state == pb.QUEUE_STATE_NOT_QUEUED
    with refused("NOT_QUEUED") as caught:
        await finding
    assert "another match" in str(caught.value)
    with refused("ALREADY_PLAYING"):
        await ann.find_match(RATED)

    # The lobby has yet to hear of the end.
    await abandon([bob, ann], played)
    await abandon([ann, bob], await rated_match(ann, bob))


async def test_readiness_at_a_friends_table_lapses_when_a_rated_match_begins(guests):
    ann, host, stranger = await guests(3)
    room = await room_of(host, ann)
    waiting = asyncio.create_task(ann.wait_for_start(room.room_id))
    played = await rated_match(ann, stranger)
    with refused("SEATED_ELSEWHERE"):
        await waiting
    room = (await host.rooms.GetRoom(room_pb2.GetRoomRequest())).room
    assert (room.seats[1].ready, room.seats[1].lapse) == (False, room_pb2.LAPSE_SEATED_ELSEWHERE)
    with refused("NOT_READY"):
        await host.start_room(room.room_id)

    await ann.agree(room)
    with refused("PLAYER_BUSY"):
        await host.start_room(room.room_id)
    await abandon([stranger, ann], played[::-1])
    assert (await host.start_room(room.room_id)) and await ann.wait_for_start(room.room_id)


async def test_someone_in_a_timed_match_starts_no_other_but_may_play_bots(guests):
    ann, bob, cat, dan = await guests(4)
    played = await private_match(ann, bob)
    vote = room_pb2.RematchRequest(room_id=played[0].room_id, match_id=played[0].match_id)
    await ann.rooms.Rematch(vote)
    with refused("ALREADY_PLAYING"):
        await bob.rooms.Rematch(vote)

    room = await ann.open_room(one_deal(3), public=True)
    listed = (await dan.rooms.ListOpenRooms(room_pb2.ListOpenRoomsRequest())).rooms
    assert room.code not in [each.code for each in listed]
    await cat.join_room(room.code)
    with refused("ALREADY_PLAYING"):
        await ann.start_room(room.room_id, BOT_LEVEL_EASY)
    await cat.rooms.LeaveRoom(room_pb2.LeaveRoomRequest(room_id=room.room_id))
    assert await ann.start_room(room.room_id, BOT_LEVEL_EASY)
    assert await ann.play_solo(one_deal(2))


async def test_someone_who_has_left_a_match_plays_elsewhere_and_cannot_come_back(guests):
    ann, bob, cat = await guests(3)
    first, _ = await private_match(ann, bob)
    await ann.play(first).leave()
    second, _ = await private_match(ann, cat)
    assert [each.match_id for each in await ann.matches_in_progress()] == [second.match_id]
    assert [each.match_id for each in await bob.matches_in_progress()] == [first.match_id]
    with refused("SEAT_GIVEN_UP"):
        await ann.play(first).reclaim()


async def test_asking_for_another_match_does_not_cut_a_rated_matchs_grace_short(system, guests):
    away, other, host = await guests(3)
    people = [Person(each.player_id, "", each.connection) for each in (away, other)]
    table = await start_table(
        system, decode_rules(RATED), people, mode=MODE_MATCHMADE, turn_clock=0.1
    )
    await system.sql(
        "lobby",
        "INSERT INTO matches (id, setup, people, started) VALUES ($1, $2, $3, true)",
        *(
            table.id,
            MatchSetup(mode=MODE_MATCHMADE).SerializeToString(),
            [away.player_id, other.player_id],
        ),
    )
    async with table.stream(0) as match, table.stream(1) as theirs:
        await anext(theirs)
        while 0 not in match.view.absent.seats:
            await anext(match)
        room = await room_of(host, away)
        with refused("PLAYER_BUSY"):
            await host.start_room(room.room_id)
        with refused("ALREADY_PLAYING"):
            await away.find_match(RATED)
        await match.reclaim()


async def test_a_seat_in_a_match_that_table_has_lost_holds_nobody(system, guests):
    ann, bob = await guests(2)
    await system.sql(
        "lobby",
        "INSERT INTO matches (id, setup, people, started) VALUES (gen_random_uuid(), '', $1, true)",
        [ann.player_id, bob.player_id],
    )
    await private_match(ann, bob)
    assert not (await ann.matchmaking.GetQueue(pb.GetQueueRequest())).status.HasField("strikes")


@pytest.mark.long
async def test_removed_players_are_taken_out_of_their_matches_once_table_is_back(
    own_system, guests_of
):
    lobby, table = own_system.add("lobby"), own_system.add("table")
    await asyncio.gather(lobby.start(), table.start())
    deleted, banned, *others = await guests_of(own_system, 4)
    seats = []
    for client, other in zip((deleted, banned), others, strict=True):
        matches = [await client.play_solo(one_deal(2)), (await private_match(client, other))[0]]
        seats += [
            ReleaseSeatRequest(match_id=m.match_id, player_id=client.player_id) for m in matches
        ]

    await table.kill()
    await deleted.delete_account()
    admin = LobbyAdminServiceStub(own_system.connect(own_system.token(Role.OPERATOR)).channel)
    await admin.Ban(BanRequest(player_id=banned.player_id, reason="rude"))
    await lobby.kill()
    await asyncio.gather(lobby.start(), table.start())

    async def are_out():
        return not await own_system.sql("lobby", "SELECT FROM evictions")

    await eventually(are_out)
    released = [(await internal(own_system).ReleaseSeat(seat)).released for seat in seats]
    # A ban may be lifted, so it spares a match against bots.
    assert released == [True, True, False, True]
