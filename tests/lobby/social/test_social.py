from contextlib import aclosing

from tests.lobby.support import TRICK_CALL, befriend, block, refused, until
from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.wire.ids import new_id


async def contacts(client):
    return (await client.social.GetContacts(pb.GetContactsRequest())).contacts


async def ask(client, player_id):
    return (await client.social.AddFriend(pb.AddFriendRequest(player_id=player_id))).friends


async def test_one_stream_tells_of_requests_presence_invitations_and_matches(guests):
    ann, bob = await guests(2)
    async with aclosing(ann.notifications()) as news:
        subjects = {(await anext(news)).WhichOneof("subject") for _ in range(4)}
        assert subjects == {"contacts", "invitations", "queue", "matches"}

        assert not await ask(bob, ann.player_id)
        asked = await until(news, lambda told: told.contacts.requests_received)
        assert await ask(ann, asked.contacts.requests_received[0].player_id)
        assert (
            not (await until(news, lambda told: told.contacts.friends)).contacts.friends[0].online
        )

        room = await bob.open_room(TRICK_CALL)
        async with aclosing(bob.watch_room(room.room_id)) as watching:
            await anext(watching)
            await until(news, lambda told: any(each.online for each in told.contacts.friends))
        await until(news, lambda told: any(not each.online for each in told.contacts.friends))

        await bob.social.Invite(pb.InviteRequest(room_id=room.room_id, player_id=ann.player_id))
        invited = await until(news, lambda told: told.invitations.invitations)
        await ann.join_room(invited.invitations.invitations[0].code)
        await until(
            news, lambda told: told.HasField("invitations") and not told.invitations.invitations
        )

        started = await bob.start_room(room.room_id, fill_with_bots=0)
        (mine,) = (await until(news, lambda told: told.matches.assignments)).matches.assignments
        assert (mine.match_id, mine.seat) == (started.match_id, 1)


async def test_a_block_ends_the_friendship_and_hides_requests_without_showing_itself(guests):
    ann, bob = await guests(2)
    await befriend(ann, bob)
    await block(ann, bob)
    assert await contacts(bob) == pb.Contacts()

    assert not await ask(bob, ann.player_id)
    assert [each.player_id for each in (await contacts(bob)).requests_sent] == [ann.player_id]
    assert not (await contacts(ann)).requests_received
    with refused("BLOCKED"):
        await ask(ann, bob.player_id)
    await bob.social.RemoveFriend(pb.RemoveFriendRequest(player_id=ann.player_id))
    assert [each.player_id for each in (await contacts(ann)).blocked] == [bob.player_id]

    await block(ann, bob, blocked=False)
    assert await contacts(ann) == pb.Contacts()


async def test_only_friends_are_invited_and_they_may_decline(guests):
    ann, bob = await guests(2)
    room = await ann.open_room(TRICK_CALL)
    invitation = pb.InviteRequest(room_id=room.room_id, player_id=bob.player_id)
    with refused("NOT_FRIENDS"):
        await ann.social.Invite(invitation)
    with refused("PLAYER_NOT_FOUND"):
        await ask(ann, str(new_id()))
    with refused("BAD_REQUEST"):
        await ask(ann, ann.player_id)

    async def invitations():
        return (await bob.social.GetInvitations(pb.GetInvitationsRequest())).invitations.invitations

    await befriend(ann, bob)
    for _retry in range(2):
        await ann.social.Invite(invitation)
    assert [each.code for each in await invitations()] == [room.code]
    await bob.social.DeclineInvitation(pb.DeclineInvitationRequest(room_id=room.room_id))
    assert not await invitations()


async def test_a_declined_request_stays_declined_for_thirty_days(system, guests):
    ann, bob = await guests(2)

    async def ask_again():
        await bob.social.RemoveFriend(pb.RemoveFriendRequest(player_id=ann.player_id))
        await ask(bob, ann.player_id)
        return len((await contacts(ann)).requests_received)

    def decline():
        return ann.social.RemoveFriend(pb.RemoveFriendRequest(player_id=bob.player_id))

    def pass_days(days):
        statement = """UPDATE declined_requests SET until = until - $2 * interval '1 day'
                       WHERE player_id = $1"""
        return system.sql("lobby", statement, ann.player_id, days)

    assert await ask_again() == 1
    await decline()
    await pass_days(29)
    assert await ask_again() == 0
    await pass_days(1)
    assert await ask_again() == 1

    await decline()
    assert await ask_again() == 0
    assert await ask(ann, bob.player_id), "she may change her mind"
    await decline()
    assert await ask_again() == 1, "ending a friendship declines nothing"
