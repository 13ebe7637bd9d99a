"""`RoomService`."""

from collections.abc import AsyncIterator, Callable, Container
from contextlib import suppress
from functools import partial
from uuid import UUID

from trickhall.api.lobby.v1 import room_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request
from trickhall.wire.setup import checked_rules, checked_settings

from ..join_codes import read_code
from ..lobby import Lobby
from ..refusals import not_host, not_now, room_not_found
from ..requests import request_key
from ..rooms.room import Room, RoomFull
from ..rooms.rooms import NEWEST, PAGE_SIZE


class RoomServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._rooms = lobby.rooms

    @rpc(Role.PLAYER)
    async def open_room(self, request: pb.OpenRoomRequest, call: Call) -> pb.OpenRoomResponse:
        player = await self._lobby.players.caller(call)
        rules, settings = checked_rules(request.rules), checked_settings(request.settings)
        player.spend(self._lobby.limits.tables)
        room = await self._rooms.open(
            Room.opened_by(player.id, rules, settings, request.public),
            request_key(player.id, request.request_id),
        )
        return pb.OpenRoomResponse(room=self._seen_by(player.id, room))

    @rpc(Role.PLAYER)
    async def join_room(self, request: pb.JoinRoomRequest, call: Call) -> pb.JoinRoomResponse:
        try:
            room = await self._join(request, call)
        except RoomFull as full:
            if not (request.or_watch and full.room.settings.allow_spectators):
                raise
            match = full.room.match
            match_id = match.setup.match_id if match and match.started else ""
            return pb.JoinRoomResponse(watching=pb.Watching(match_id=match_id))
        await self._lobby.invitations.use(call.player_id, room.id)
        return pb.JoinRoomResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def get_room(self, request: pb.GetRoomRequest, call: Call) -> pb.GetRoomResponse:
        player = await self._lobby.players.caller(call)
        if request.room_id:
            room = await self._rooms.get(parse_id(request.room_id, "room_id"))
        elif rooms := await self._rooms.of(player.id):
            room = rooms[0]
        else:
            raise room_not_found("you are not in a room")
        return pb.GetRoomResponse(room=self._seen_by(player.id, room))

    @rpc(Role.PLAYER)
    async def watch_room(
        self, request: pb.WatchRoomRequest, call: Call
    ) -> AsyncIterator[pb.WatchRoomResponse]:
        room_id, streams = parse_id(request.room_id, "room_id"), self._lobby.streams
        topic, read, told = f"room:{room_id}", partial(self._rooms.get, room_id), None
        attendance = [f"attendance:{room_id}"] if request.with_presence else []
        with streams.open(call, topic, *attendance) as next_changes:
            while await next_changes():
                # The first read must see the caller's own join, which a shared one may predate.
                room = await (streams.changes.read_together(topic, read) if told else read())
                away = await self._rooms.offline_in(room) if attendance else set()
                away.discard(call.player_id)
                if (room, away) != told:
                    told = room, away
                    yield pb.WatchRoomResponse(room=self._seen_by(call.player_id, room, away))

    @rpc(Role.PLAYER)
    async def take_seat(self, request: pb.TakeSeatRequest, call: Call) -> pb.TakeSeatResponse:
        room = await self._change(
            call, request.room_id, lambda room: room.sit(call.player_id, request.seat)
        )
        return pb.TakeSeatResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def update_room(self, request: pb.UpdateRoomRequest, call: Call) -> pb.UpdateRoomResponse:
        def update(room: Room) -> None:
            before = room.message()
            if request.HasField("rules"):
                room.change_rules(checked_rules(request.rules))
            if request.HasField("settings"):
                room.settings = checked_settings(request.settings)
            if request.HasField("public"):
                room.public = request.public
            if room.terms != before.terms:
                room.ask_everyone_again(call.player_id)
            if request.host_id:
                room.hand_over(parse_id(request.host_id, "host_id"))
            # A hand-over that is being retried comes from the host no longer, and changes nothing.
            if before.host_id != str(call.player_id) and room.message() != before:
                raise not_host()

        room = await self._change(call, request.room_id, update)
        return pb.UpdateRoomResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def set_bot(self, request: pb.SetBotRequest, call: Call) -> pb.SetBotResponse:
        def set_bot(room: Room) -> None:
            room.require_host(call.player_id)
            room.set_bot(request.seat, request.level if request.HasField("level") else None)

        room = await self._change(call, request.room_id, set_bot)
        if room.wants_rematch:
            # The seat is taken whether or not the match can start.
            with suppress(Refusal):
                room = await self._vote(room.id, call.player_id, room.match_id, None)
        return pb.SetBotResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def kick(self, request: pb.KickRequest, call: Call) -> pb.KickResponse:
        player_id, was_there = parse_id(request.player_id, "player_id"), False

        def kick(room: Room) -> None:
            nonlocal was_there
            room.require_host(call.player_id)
            was_there = player_id in room.people
            room.kick(player_id)

        room = await self._change(call, request.room_id, kick)
        if was_there:
            await self._lobby.invitations.notices.tell_of_kick(player_id, call.player_id, room.id)
        return pb.KickResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def leave_room(self, request: pb.LeaveRoomRequest, call: Call) -> pb.LeaveRoomResponse:
        player = await self._lobby.players.caller(call)
        await self._rooms.leave(parse_id(request.room_id, "room_id"), player.id)
        return pb.LeaveRoomResponse()

    @rpc(Role.PLAYER)
    async def start_room(self, request: pb.StartRoomRequest, call: Call) -> pb.StartRoomResponse:
        player = await self._lobby.players.caller(call)
        room_id = parse_id(request.room_id, "room_id")
        was_playing = False

        def begin(room: Room) -> None:
            nonlocal was_playing
            room.require_host(player.id)
            was_playing = room.match is not None and room.match.started
            if room.match is None:
                for seat in room.empty_seats if request.HasField("fill_with_bots") else ():
                    room.set_bot(seat, request.fill_with_bots)
                room.agree(player.id)
                room.begin_match()

        player.spend(self._lobby.limits.tables)
        room = await self._seating(room_id, player.id, begin)
        if was_playing:
            await self._lobby.hear_of_ended_matches()
            room = await self._seating(room_id, player.id, begin)
        assert room.match is not None
        match = await self._lobby.matches.start(room.match)
        if (assignment := self._lobby.matches.assignment(match, player.id)) is None:
            raise not_now("NOT_READY", "the others are still playing")
        return pb.StartRoomResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def rematch(self, request: pb.RematchRequest, call: Call) -> pb.RematchResponse:
        room_id = parse_id(request.room_id, "room_id")
        played = parse_id(request.match_id, "match_id")
        # This needs no look at the caller: it works once a match, and bans empty the seat.
        room = await self._rooms.note_early_vote(room_id, call.player_id, played)
        if room is None:
            player = await self._lobby.players.caller(call)
            player.spend(self._lobby.limits.tables)
            room = await self._vote(room_id, player.id, played, None)
        return pb.RematchResponse(room=self._seen_by(call.player_id, room))

    @rpc(Role.PLAYER)
    async def agree(self, request: pb.AgreeRequest, call: Call) -> pb.AgreeResponse:
        player = await self._lobby.players.caller(call)
        room_id = parse_id(request.room_id, "room_id")
        played = parse_id(request.match_id, "match_id") if request.match_id else None
        if not request.terms:
            raise bad_request("terms must be given, as in the room")
        player.spend(self._lobby.limits.tables)
        room = await self._vote(room_id, player.id, played, request.terms)
        return pb.AgreeResponse(room=self._seen_by(player.id, room))

    @rpc(Role.PLAYER)
    async def list_open_rooms(
        self, request: pb.ListOpenRoomsRequest, call: Call
    ) -> pb.ListOpenRoomsResponse:
        player = await self._lobby.players.caller(call)
        before = parse_id(request.page_token, "page_token") if request.page_token else NEWEST
        rooms = await self._rooms.open_to(player.id, request.game, before)
        return pb.ListOpenRoomsResponse(
            rooms=[room.message() for room in rooms],
            next_page_token=str(rooms[-1].id) if len(rooms) == PAGE_SIZE else "",
        )

    async def _join(self, request: pb.JoinRoomRequest, call: Call) -> Room:
        player, limits = await self._lobby.players.caller(call), self._lobby.limits
        seat = request.seat if request.HasField("seat") else None
        join = partial(
            self._rooms.join, read_code(request.code), player.id, seat, request.look_first
        )
        with limits.guessing_codes(call, "ROOM_NOT_FOUND", player.unlimited):
            return await join()

    async def _change(self, call: Call, room_id: str, change: Callable[[Room], object]) -> Room:
        def as_member(room: Room) -> None:
            room.require_member(player.id)
            change(room)

        player = await self._lobby.players.caller(call)
        return await self._rooms.change(parse_id(room_id, "room_id"), as_member)

    async def _vote(
        self, room_id: UUID, player_id: UUID, played: UUID | None, terms: str | None
    ) -> Room:
        def vote(room: Room) -> None:
            room.require_member(player_id)
            # A match that table had no room for leaves the room with none.
            if room.match_id in (played, None):
                room.vote(player_id, terms)
            if room.wants_rematch and (player_id == room.host or room.host_is_there):
                room.begin_match()

        room = await self._seating(room_id, player_id, vote)
        if room.match:
            room.match = await self._lobby.matches.start(room.match)
        return room

    async def _seating(
        self, room_id: UUID, player_id: UUID, change: Callable[[Room], None]
    ) -> Room:
        """Makes a change that may begin a match."""
        store = partial(self._rooms.change, room_id, change)
        return await self._lobby.timed_seats.taking(store, player_id)

    def _seen_by(self, player_id: UUID, room: Room, away: Container[UUID | None] = ()) -> pb.Room:
        room.require_member(player_id)
        message = room.message()
        message.kicked_ids.extend(sorted(map(str, room.kicked)))
        for seat, person in enumerate(room.people if away else ()):
            message.seats[seat].away = person in away
        if room.match and (assignment := self._lobby.matches.assignment(room.match, player_id)):
            message.assignment.CopyFrom(assignment)
        return message
