"""`trickhall friends`."""

import argparse
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.api.lobby.v1.room_pb2 import GetRoomRequest
from trickhall.cli.login import signed_in
from trickhall.cli.naming import describe_rules
from trickhall.cli.players import find_player
from trickhall.cli.text import printable
from trickhall.client import Client
from trickhall.wire.values import decode_rules

from .actions import Actions

DEEDS = {
    pb.NOTICE_KIND_FRIEND_ACCEPTED: "accepted your friend request",
    pb.NOTICE_KIND_FRIEND_DECLINED: "declined your friend request",
    pb.NOTICE_KIND_INVITATION_ACCEPTED: "accepted your invitation",
    pb.NOTICE_KIND_INVITATION_DECLINED: "declined your invitation",
    pb.NOTICE_KIND_PARTNER_DECLINED: "declined to be your partner",
    pb.NOTICE_KIND_KICKED: "removed you from a room",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = Actions(parser, _list)
    actions.add("list", _list, "list friends, requests, invitations and blocks")
    for name, act, summary in (
        ("add", _add, "ask a player to be friends, or accept their request"),
        ("remove", _remove, "end a friendship, or withdraw or decline a request"),
        ("invite", _invite, "invite a friend to the room that you are in"),
        ("decline", _decline, "decline a friend's invitations"),
        ("block", _block, "never be seated with a player, or hear from them"),
        ("unblock", _unblock, "lift a block"),
    ):
        action = actions.add(name, partial(_on_player, act), summary)
        action.add_argument("name", nargs="+", type=printable, help="a name or a player id")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


async def _list(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        contacts = (await client.social.GetContacts(pb.GetContactsRequest())).contacts
        invited = (await client.social.GetInvitations(pb.GetInvitationsRequest())).invitations
        print(*map(printable, _lines(contacts, invited)), sep="\n")
        seen = [notice.id for notice in invited.notices]
        await client.social.DismissNotices(pb.DismissNoticesRequest(ids=seen))


def _lines(contacts: pb.Contacts, invited: pb.Invitations) -> Iterator[str]:
    if not contacts.friends:
        yield "No friends yet: `trickhall friends add NAME` asks someone."
    online_first = sorted(contacts.friends, key=lambda friend: not friend.online)
    for title, entries in {
        "Friends": [friend.profile.name + "  (online)" * friend.online for friend in online_first],
        "Invitations": [_invitation(invitation) for invitation in invited.invitations],
        "Asking to be your friend": [profile.name for profile in contacts.requests_received],
        "Yet to answer you": [profile.name for profile in contacts.requests_sent],
        "News": [
            f"{each.player.name} {DEEDS[each.kind]}"
            for each in invited.notices
            if each.kind in DEEDS
        ],
        "Blocked": [profile.name for profile in contacts.blocked],
    }.items():
        if entries:
            yield title
            yield from (f"  {entry}" for entry in entries)


def _invitation(invitation: pb.Invitation) -> str:
    where = f"in the room {invitation.code}" if invitation.code else "as partners at a rated table"
    return f"{invitation.sender.name}: {describe_rules(decode_rules(invitation.rules))}, {where}"


async def _on_player(
    act: Callable[[Client, str], Awaitable[str]], args: argparse.Namespace
) -> None:
    async with signed_in(args) as client:
        profile = await find_player(client.connection, " ".join(args.name))
        print((await act(client, profile.player_id)).format(printable(profile.name)))


async def _add(client: Client, player_id: str) -> str:
    answer = await client.social.AddFriend(pb.AddFriendRequest(player_id=player_id))
    return "You and {} are friends." if answer.friends else "Asked {} to be friends."


async def _remove(client: Client, player_id: str) -> str:
    await client.social.RemoveFriend(pb.RemoveFriendRequest(player_id=player_id))
    return "Removed {}."


async def _invite(client: Client, player_id: str) -> str:
    room = (await client.rooms.GetRoom(GetRoomRequest())).room
    await client.social.Invite(pb.InviteRequest(room_id=room.room_id, player_id=player_id))
    return "Invited {}."


async def _decline(client: Client, player_id: str) -> str:
    invited = (await client.social.GetInvitations(pb.GetInvitationsRequest())).invitations
    theirs = [each for each in invited.invitations if each.sender.player_id == player_id]
    for invitation in theirs:
        request = pb.DeclineInvitationRequest(room_id=invitation.room_id, sender_id=player_id)
        await client.social.DeclineInvitation(request)
    return "Declined the invitation from {}." if theirs else "You have no invitation from {}."


async def _block(client: Client, player_id: str) -> str:
    await client.social.SetBlocked(pb.SetBlockedRequest(player_id=player_id, blocked=True))
    return "Blocked {}."


async def _unblock(client: Client, player_id: str) -> str:
    await client.social.SetBlocked(pb.SetBlockedRequest(player_id=player_id, blocked=False))
    return "Unblocked {}."
