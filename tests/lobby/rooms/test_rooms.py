import asyncio
from contextlib import aclosing

from harness.system import eventually
from tests.lobby.support import (
    QUICK,
    TRICK_CALL,
    abandon,
    befriend,
    block,
    occupants,
    one_deal,
    play_out,
    refused,
    until,
)
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1 import play_pb2, social_pb2
from trickhall.api.lobby.v1 import room_pb2 as pb
from trickhall.client import BOT_LEVEL_EASY, BOT_LEVEL_NORMAL, GAME_DEBERC, Rules, TableSettings


async def test_a_solo_match_is_listed_until_it_ends(guests):
    (ann,) = await guests(1)
    assignment = await ann.play_solo(one_deal(3), BOT_LEVEL_EASY, QUICK)
    assert occupants(assignment.setup) == [ann.player_id, BOT_LEVEL_EASY, BOT_LEVEL_EASY]
    assert assignment.setup.HasField("first_dealer")
    assert [each.match_id for each in await ann.matches_in_progress()] == [assignment.match_id]

    assert (await play_out(ann, assignment)).result.ending == match_pb2.ENDING_FINISHED

    async def forgotten():
        return not await ann.matches_in_progress()

    await eventually(forgotten)


async def test_retries_give_the_same_match_and_the_same_room(guests):
    (ann,) = await guests(1)
    solo = play_pb2.PlaySoloRequest(request_id="once", rules=TRICK_CALL)
    answers = await asyncio.gather(*(ann.matches.PlaySolo(solo) for _ in range(4)))
    assert len({answer.assignment.match_id for answer in answers}) == 1
    assert not answers[0].assignment.setup.HasField("first_dealer")

    opening = pb.OpenRoomRequest(request_id="once", rules=TRICK_CALL)
    answers = await asyncio.gather(*(ann.rooms.OpenRoom(opening) for _ in range(4)))
    (room_id,) = {answer.room.room_id for answer in answers}
    starts = await asyncio.gather(*(ann.start_room(room_id, BOT_LEVEL_EASY) for _ in range(4)))
    assert len({assignment.match_id for assignment in starts}) == 1
    assert len(await ann.matches_in_progress()) == 2


async def test_friends_meet_by_code_play_and_have_a_rematch(guests):
    ann, bob = await guests(2)
    room = await ann.open_room(one_deal(4), QUICK)
    await ann.rooms.TakeSeat(pb.TakeSeatRequest(room_id=room.room_id, seat=1))
    await bob.join_room(f" {room.code[:3].lower()} - {room.code[3:]}\n", seat=3)
    with refused("SEATS_EMPTY"):
        await ann.start_room(room.room_id)

    first = await asyncio.gather(
        ann.start_room(room.room_id, BOT_LEVEL_NORMAL), bob.wait_for_start(room.room_id)
    )
    assert [each.seat for each in first] == [1, 3]
    assert first[0].setup.first_dealer == 1
    assert first[0].setup.mode == match_pb2.MODE_PRIVATE
    await asyncio.gather(play_out(ann, first[0]), play_out(bob, first[1]))

    with refused("NOT_READY"):
        await ann.start_room(room.room_id)
    second = await asyncio.gather(ann.rematch(first[0]), bob.rematch(first[1]))
    assert second[0].match_id == second[1].match_id != first[0].match_id
    late_copy = pb.RematchRequest(room_id=room.room_id, match_id=first[0].match_id)
    room = (await ann.rooms.Rematch(late_copy)).room
    assert (room.round, room.seats[1].ready) == (2, False)
    await abandon([ann, bob], second)


async def test_votes_at_once_start_one_rematch_and_the_room_hears_each(guests):
    host, *others = clients = await guests(4)
    room = await host.open_room(TRICK_CALL)
    await asyncio.gather(*(other.join_room(room.code) for other in others))
    played = await host.start_room(room.room_id)
    for _round in range(5):
        await abandon(clients, [await each.wait_for_start(room.room_id) for each in clients])
        vote = pb.RematchRequest(room_id=room.room_id, match_id=played.match_id)
        async with aclosing(host.watch_room(room.room_id)) as watching:
            await anext(watching)
            assert (await host.rooms.Rematch(vote)).room.seats[0].ready
            await until(watching, lambda room: room.seats[0].ready)
        seated = await asyncio.gather(*(client.rematch(played) for client in clients * 2))
        assert len({each.match_id for each in seated} - {played.match_id}) == 1
        played = seated[0]
    assert [each.match_id for each in await host.matches_in_progress()] == [played.match_id]


async def test_an_invitation_follows_its_room(guests):
    ann, bob = await guests(2)
    await befriend(ann, bob)
    room = await ann.open_room(TRICK_CALL)
    await ann.social.Invite(social_pb2.InviteRequest(room_id=room.room_id, player_id=bob.player_id))
    async with aclosing(bob.notifications()) as news:
        await until(news, lambda told: told.invitations.invitations)
        await ann.rooms.UpdateRoom(pb.UpdateRoomRequest(room_id=room.room_id, rules=one_deal(2)))
        told = await until(news, lambda told: told.HasField("invitations"))
        assert told.invitations.invitations[0].rules.game == GAME_DEBERC
        await ann.rooms.LeaveRoom(pb.LeaveRoomRequest(room_id=room.room_id))
        told = await until(news, lambda told: told.HasField("invitations"))
        assert not told.invitations.invitations


async def test_unfinished_matches_against_bots_cannot_pile_up(system, guests):
    (ann,) = await guests(1)
    await system.sql(
        "lobby",
        """INSERT INTO matches (id, setup, people, started)
           SELECT gen_random_uuid(), '', ARRAY[$1::uuid], true FROM generate_series(1, 999)""",
        ann.player_id,
    )
    last = await ann.play_solo(TRICK_CALL)
    room = await ann.open_room(TRICK_CALL)
    for attempt in (ann.play_solo(TRICK_CALL), ann.start_room(room.room_id, BOT_LEVEL_EASY)):
        with refused("TOO_MANY_MATCHES"):
            await attempt
    await abandon([ann], [last])
    query = "SELECT count(*) = 999 FROM matches WHERE $1 = ANY(people)"

    async def one_fewer():
        return (await system.sql("lobby", query, ann.player_id))[0][0]

    await eventually(one_fewer)
    assert await ann.start_room(room.room_id, BOT_LEVEL_EASY)


async def test_a_kicked_player_stays_out_until_the_host_invites_them(guests):
    ann, bob = await guests(2)
    room = await ann.open_room(TRICK_CALL)
    await bob.join_room(room.code)
    watching = bob.watch_room(room.room_id)
    await anext(watching)

    await ann.rooms.Kick(pb.KickRequest(room_id=room.room_id, player_id=bob.player_id))
    with refused("ROOM_NOT_FOUND"):
        await until(watching, lambda _: False)
    with refused("NOT_WELCOME"):
        await bob.join_room(room.code)

    await befriend(ann, bob)
    await ann.social.Invite(social_pb2.InviteRequest(room_id=room.room_id, player_id=bob.player_id))
    assert bob.player_id in occupants(await bob.join_room(room.code))


async def test_the_host_hands_over_and_the_last_to_leave_closes_the_room(guests):
    ann, bob, cat = await guests(3)
    room = await ann.open_room(TRICK_CALL)
    await bob.join_room(room.code)
    await cat.join_room(room.code)
    hand_over = pb.UpdateRoomRequest(room_id=room.room_id, host_id=cat.player_id)
    for _ in range(2):
        assert (await ann.rooms.UpdateRoom(hand_over)).room.host_id == cat.player_id

    await cat.open_room(TRICK_CALL)
    left = (await bob.rooms.GetRoom(pb.GetRoomRequest())).room
    assert (left.host_id, occupants(left)[2]) == (ann.player_id, None)

    for client in (ann, bob, bob):
        await client.rooms.LeaveRoom(pb.LeaveRoomRequest(room_id=room.room_id))
    with refused("ROOM_NOT_FOUND"):
        await ann.join_room(room.code)


async def test_with_fewer_seats_people_move_up_and_bots_make_way(guests):
    ann, bob, cat = await guests(3)
    room = await ann.open_room(TRICK_CALL)
    await ann.rooms.SetBot(pb.SetBotRequest(room_id=room.room_id, seat=1, level=BOT_LEVEL_EASY))
    with refused("SEAT_TAKEN"):
        await bob.join_room(room.code, seat=1)
    await bob.join_room(room.code, seat=3)

    rules = Rules(game=GAME_DEBERC, seats=2, forced_dealer=True)
    room = (
        await ann.rooms.UpdateRoom(pb.UpdateRoomRequest(room_id=room.room_id, rules=rules))
    ).room
    assert occupants(room) == [ann.player_id, bob.player_id]
    assert room.rules.forced_dealer
    with refused("ROOM_FULL"):
        await cat.join_room(room.code)


async def test_people_who_block_each_other_are_not_seated_together(guests):
    ann, bob, cat = await guests(3)
    room = await ann.open_room(one_deal(2))
    await block(bob, ann)
    with refused("NOT_WELCOME"):
        await bob.join_room(room.code)

    await cat.join_room(room.code)
    await block(ann, cat)
    with refused("BLOCKED"):
        await ann.start_room(room.room_id)
    assert not await ann.matches_in_progress()


async def test_only_joinable_public_rooms_are_listed(guests):
    me, *hosts = await guests(5)
    wanted, full, blocking = [await host.open_room(one_deal(2), public=True) for host in hosts[:3]]
    private = await hosts[3].open_room(one_deal(2))
    await hosts[1].rooms.SetBot(pb.SetBotRequest(room_id=full.room_id, seat=1, level=1))
    await block(hosts[2], me)

    async def listed(game):
        rooms = (await me.rooms.ListOpenRooms(pb.ListOpenRoomsRequest(game=game))).rooms
        ours = {room.code for room in (wanted, full, blocking, private)}
        return {room.code for room in rooms} & ours

    assert await listed(0) == await listed(GAME_DEBERC) == {wanted.code}
    assert not await listed(TRICK_CALL.game)
    await me.join_room(wanted.code)
    assert (await hosts[0].start_room(wanted.room_id)).setup.mode == match_pb2.MODE_PUBLIC


async def test_bad_input_is_named_and_changes_nothing(guests):
    (ann,) = await guests(1)
    room = await ann.open_room(TRICK_CALL)
    for named, attempt in {
        "game": ann.open_room(Rules()),
        "seats": ann.play_solo(Rules(game=GAME_DEBERC, seats=4_000_000_000)),
        "turn_clock": ann.open_room(TRICK_CALL, TableSettings(turn_clock={"seconds": -1})),
        "seat": ann.rooms.TakeSeat(pb.TakeSeatRequest(room_id=room.room_id, seat=4)),
        "room_id": ann.start_room("kitchen"),
        "page_token": ann.rooms.ListOpenRooms(pb.ListOpenRoomsRequest(page_token="2")),
    }.items():
        with refused("BAD_REQUEST") as caught:
            await attempt
        assert named in str(caught.value)
    assert (await ann.rooms.GetRoom(pb.GetRoomRequest())).room == room
