"""`SocialService`."""

from collections.abc import AsyncIterator
from uuid import UUID

from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.api.lobby.v1.rulings_pb2 import Rulings
from trickhall.api.lobby.v1.tournament_pb2 import TournamentHeadings
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from ..lobby import Lobby
from ..refusals import not_friends
from ..rooms.room import Room
from ..social.notices import MAX_NOTICES

# Each subject of the notification stream, and the topics after which it is read again.
SUBJECTS = {
    "contacts": ("contacts",),
    "invitations": ("invitations",),
    "queue": ("queue", "matches"),
    "matches": ("matches",),
    "check_ins": ("check_ins",),
    "rulings": ("rulings",),
}


class SocialServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._players = lobby.players
        self._contacts = lobby.contacts

    @rpc(Role.PLAYER)
    async def get_contacts(self, _: pb.GetContactsRequest, call: Call) -> pb.GetContactsResponse:
        player = await self._players.caller(call)
        return pb.GetContactsResponse(contacts=await self._contacts.of(player.id))

    @rpc(Role.PLAYER)
    async def add_friend(self, request: pb.AddFriendRequest, call: Call) -> pb.AddFriendResponse:
        player, other_id = (
            await self._players.caller(call),
            parse_id(request.player_id, "player_id"),
        )
        player.spend(self._lobby.limits.invitations)
        await self._contacts.befriend(player.id, other_id)
        return pb.AddFriendResponse(friends=await self._contacts.are_friends(player.id, other_id))

    @rpc(Role.PLAYER)
    async def remove_friend(
        self, request: pb.RemoveFriendRequest, call: Call
    ) -> pb.RemoveFriendResponse:
        player = await self._players.caller(call)
        await self._contacts.unfriend(player.id, parse_id(request.player_id, "player_id"))
        return pb.RemoveFriendResponse()

    @rpc(Role.PLAYER)
    async def set_blocked(self, request: pb.SetBlockedRequest, call: Call) -> pb.SetBlockedResponse:
        player, other_id = (
            await self._players.caller(call),
            parse_id(request.player_id, "player_id"),
        )
        player.spend(self._lobby.limits.account_changes)
        await self._contacts.set_blocked(player.id, other_id, request.blocked)
        return pb.SetBlockedResponse()

    @rpc(Role.PLAYER)
    async def invite(self, request: pb.InviteRequest, call: Call) -> pb.InviteResponse:
        def welcome(room: Room) -> None:
            room.require_member(player.id)
            if not are_friends:
                raise not_friends()
            if room.host == player.id:
                room.kicked.discard(friend_id)

        player = await self._players.caller(call)
        friend_id = parse_id(request.player_id, "player_id")
        player.spend(self._lobby.limits.invitations)
        are_friends = await self._contacts.are_friends(player.id, friend_id)
        room = await self._lobby.rooms.change(parse_id(request.room_id, "room_id"), welcome)
        await self._lobby.invitations.send(player.id, friend_id, room.id)
        return pb.InviteResponse()

    @rpc(Role.PLAYER)
    async def decline_invitation(
        self, request: pb.DeclineInvitationRequest, call: Call
    ) -> pb.DeclineInvitationResponse:
        player, invitations = await self._players.caller(call), self._lobby.invitations
        if request.sender_id and not request.room_id:
            await invitations.decline_partner(player.id, parse_id(request.sender_id, "sender_id"))
        else:
            await invitations.decline(player.id, parse_id(request.room_id, "room_id"))
        return pb.DeclineInvitationResponse()

    @rpc(Role.PLAYER)
    async def get_invitations(
        self, _: pb.GetInvitationsRequest, call: Call
    ) -> pb.GetInvitationsResponse:
        player = await self._players.caller(call)
        return pb.GetInvitationsResponse(invitations=await self._lobby.invitations.of(player.id))

    @rpc(Role.PLAYER)
    async def dismiss_notices(
        self, request: pb.DismissNoticesRequest, call: Call
    ) -> pb.DismissNoticesResponse:
        player = await self._players.caller(call)
        if len(request.ids) > MAX_NOTICES:
            raise bad_request(f"ids may have {MAX_NOTICES} entries at most")
        ids = [parse_id(each, "ids") for each in request.ids]
        await self._lobby.invitations.notices.dismiss(player.id, ids)
        return pb.DismissNoticesResponse()

    @rpc(Role.PLAYER)
    async def watch_notifications(
        self, _: pb.WatchNotificationsRequest, call: Call
    ) -> AsyncIterator[pb.WatchNotificationsResponse]:
        player_id = call.player_id
        told = {
            "check_ins": pb.WatchNotificationsResponse(check_ins=TournamentHeadings()),
            "rulings": pb.WatchNotificationsResponse(rulings=Rulings()),
        }
        with self._lobby.streams.open(
            call, *(f"{name}:{player_id}" for name in SUBJECTS)
        ) as changes:
            while changed := await changes():
                for subject, topics in SUBJECTS.items():
                    if any(f"{topic}:{player_id}" in changed for topic in topics):
                        news = await self._read(subject, player_id)
                        if news != told.get(subject):
                            told[subject] = news
                            yield news

    async def _read(self, subject: str, player_id: UUID) -> pb.WatchNotificationsResponse:
        news, lobby = pb.WatchNotificationsResponse, self._lobby
        match subject:
            case "contacts":
                return news(contacts=await lobby.contacts.of(player_id))
            case "invitations":
                return news(invitations=await lobby.invitations.of(player_id))
            case "rulings":
                unseen = await lobby.rulings.of(player_id, only_unseen=True)
                return news(rulings=Rulings(rulings=unseen))
            case "queue":
                return news(queue=await lobby.bookings.status(player_id))
            case "check_ins":
                due = await lobby.tournaments.check_ins(player_id)
                return news(check_ins=TournamentHeadings(tournaments=due))
        assignments = await lobby.matches.in_progress(player_id)
        return news(matches=pb.MatchesInProgress(assignments=assignments))
