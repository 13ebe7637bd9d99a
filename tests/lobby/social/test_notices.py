"""Whoever asks hears the answer, and a room tells who is gone."""

from contextlib import aclosing
from datetime import timedelta
from uuid import UUID

from tests.lobby.support import TRICK_CALL, befriend, block, one_deal, refused, until
from trickhall.api.lobby.v1 import matchmaking_pb2 as queue
from trickhall.api.lobby.v1 import play_pb2, room_pb2
from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.client import TableSettings


async def news_of(client):
    return (await client.social.GetInvitations(pb.GetInvitationsRequest())).invitations


async def heard(client):
    """Takes the notices, as (kind, who)."""
    notices = (await news_of(client)).notices
    await client.social.DismissNotices(pb.DismissNoticesRequest(ids=[n.id for n in notices]))
    return [(each.kind, each.player.player_id) for each in notices]


async def test_a_friend_request_is_answered_once_and_a_block_reads_as_a_decline(guests):
    ann, *asked = await guests(4)
    for each in asked:
        await ann.social.AddFriend(pb.AddFriendRequest(player_id=each.player_id))
    for _retry in range(2):
        await asked[0].social.AddFriend(pb.AddFriendRequest(player_id=ann.player_id))
        await asked[1].social.RemoveFriend(pb.RemoveFriendRequest(player_id=ann.player_id))
        await block(asked[2], ann)
    ids = [notice.id for notice in (await news_of(ann)).notices]
    await asked[0].social.DismissNotices(pb.DismissNoticesRequest(ids=ids))
    assert await heard(ann) == [
        (pb.NOTICE_KIND_FRIEND_DECLINED, asked[2].player_id),
        (pb.NOTICE_KIND_FRIEND_DECLINED, asked[1].player_id),
        (pb.NOTICE_KIND_FRIEND_ACCEPTED, asked[0].player_id),
    ]
    await asked[0].social.RemoveFriend(pb.RemoveFriendRequest(player_id=ann.player_id))
    assert await heard(ann) == await heard(asked[0]) == []


async def test_an_invitation_is_news_each_time_and_is_used_up_by_its_answer(guests):
    ann, bob = await guests(2)
    await befriend(ann, bob)
    await heard(ann)
    room = await ann.open_room(TRICK_CALL)

    async def invite():
        await ann.social.Invite(pb.InviteRequest(room_id=room.room_id, player_id=bob.player_id))
        return [each.sent_at.ToDatetime() for each in (await news_of(bob)).invitations]

    async with aclosing(ann.notifications()) as news:
        assert await invite() < await invite()
        await until(news, lambda told: told.invitations.sent)
        await bob.social.DeclineInvitation(pb.DeclineInvitationRequest(room_id=room.room_id))
        told = await until(news, lambda told: told.invitations.notices)
        assert not told.invitations.sent
    assert await heard(ann) == [(pb.NOTICE_KIND_INVITATION_DECLINED, bob.player_id)]

    await invite()
    await bob.join_room(room.code)
    assert await heard(ann) == [(pb.NOTICE_KIND_INVITATION_ACCEPTED, bob.player_id)]
    await invite()
    await bob.rooms.LeaveRoom(room_pb2.LeaveRoomRequest(room_id=room.room_id))
    assert not (await news_of(bob)).invitations

    await bob.join_room(room.code)
    kick = room_pb2.KickRequest(room_id=room.room_id, player_id=bob.player_id)
    assert (await ann.rooms.Kick(kick)).room.kicked_ids == [bob.player_id]
    (notice,) = (await news_of(bob)).notices
    assert (notice.kind, notice.room_id) == (pb.NOTICE_KIND_KICKED, room.room_id)
    await invite()
    await bob.join_room(room.code)
    assert await heard(bob) == []


async def test_a_partner_may_decline_and_no_bots_are_promised_until_they_accept(guests):
    ann, bob, eve = await guests(3)
    await befriend(ann, bob)
    await heard(ann)

    async def join(client, partner, **more):
        wish = queue.JoinQueueRequest(rules=one_deal(4), partner_id=partner.player_id, **more)
        return (await client.matchmaking.JoinQueue(wish)).status

    async def after_decline_by(client):
        await client.social.DeclineInvitation(pb.DeclineInvitationRequest(sender_id=ann.player_id))
        return (await ann.matchmaking.GetQueue(queue.GetQueueRequest())).status

    assert not (await join(ann, bob)).HasField("bots_at")
    assert (await after_decline_by(eve)).state == queue.QUEUE_STATE_WAITING
    assert (await after_decline_by(bob)).state == queue.QUEUE_STATE_NOT_QUEUED
    assert await heard(ann) == [(pb.NOTICE_KIND_PARTNER_DECLINED, bob.player_id)]

    await join(ann, bob)
    await join(bob, ann, decline_bots=True)
    accepted = await after_decline_by(bob)
    assert accepted.state == queue.QUEUE_STATE_WAITING and not accepted.HasField("bots_at")
    later = await join(bob, ann)
    assert (await join(ann, bob)).bots_at == later.bots_at
    assert later.bots_at.ToDatetime() - later.queued_at.ToDatetime() > timedelta(0)
    for each in (ann, bob):
        await each.matchmaking.LeaveQueue(queue.LeaveQueueRequest())


async def test_a_room_tells_who_is_offline_and_a_full_one_can_be_watched_by_its_code(guests):
    ann, bob, eve = await guests(3)
    room = await ann.open_room(one_deal(2))
    await bob.join_room(room.code)
    watching = ann.rooms.WatchRoom(
        room_pb2.WatchRoomRequest(room_id=room.room_id, with_presence=True)
    )
    async with aclosing(watching):
        assert [seat.away for seat in (await anext(watching)).room.seats] == [False, True]
        async with aclosing(bob.notifications()) as news:
            await anext(news)
            await until(watching, lambda told: not told.room.seats[1].away)
        await until(watching, lambda told: told.room.seats[1].away)

    look = room_pb2.JoinRoomRequest(code=room.code, or_watch=True)
    with refused("ROOM_FULL"):
        await eve.rooms.JoinRoom(look)
    change = room_pb2.UpdateRoomRequest(
        room_id=room.room_id, settings=TableSettings(allow_spectators=True)
    )
    await bob.agree((await ann.rooms.UpdateRoom(change)).room)
    assert await eve.rooms.JoinRoom(look) == room_pb2.JoinRoomResponse(watching={})
    started = await ann.start_room(room.room_id)
    assert (await eve.rooms.JoinRoom(look)).watching.match_id == started.match_id
    with refused("ROOM_FULL"):
        await eve.join_room(room.code)


async def test_unfinished_matches_past_the_first_page_are_listed(system, guests):
    (ann,) = await guests(1)
    setup = (await ann.play_solo(TRICK_CALL)).setup
    ids = [UUID(setup.match_id), *(UUID(int=number) for number in range(104, 0, -1))]
    rows = []
    for match_id in ids[1:]:
        setup.match_id = str(match_id)
        rows.append(setup.SerializeToString())
    await system.sql(
        "lobby",
        """INSERT INTO matches (id, setup, people, started)
           SELECT unnest($1::uuid[]), unnest($2::bytea[]), ARRAY[$3::uuid], true""",
        *(ids[1:], rows, ann.player_id),
    )
    assert len((await ann.matches.ListMatches(play_pb2.ListMatchesRequest())).assignments) == 100
    assert [UUID(each.match_id) for each in await ann.matches_in_progress()] == ids
    await system.sql("lobby", "DELETE FROM matches WHERE id = ANY($1)", ids[1:])
