"""`MatchmakingService`."""

from collections.abc import AsyncIterator, Sequence
from typing import Any
from uuid import UUID

from grpc import StatusCode

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.games import catalog
from trickhall.runtime.http.marking import came_by_http
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.queueing import describe_wait
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_rules
from trickhall.wire.values import decode_rules, encode_rules

from ..lobby import Lobby
from ..queue.bookings import Wish
from ..queue.skills import Skills
from ..refusals import not_friends, not_now
from ..requests import request_key
from ..seating.timed_seats import already_playing


class MatchmakingServicer:
    def __init__(self, lobby: Lobby, skills: Skills) -> None:
        self._lobby = lobby
        self._bookings = lobby.bookings
        self._skills = skills

    @rpc(Role.PLAYER)
    async def join_queue(self, request: pb.JoinQueueRequest, call: Call) -> pb.JoinQueueResponse:
        player = await self._lobby.players.caller(call)
        rules = _rated(request.rules)
        partner_id = parse_id(request.partner_id, "partner_id") if request.partner_id else None
        if partner_id:
            if decode_rules(rules).sides == rules.seats:
                raise not_now("NO_PARTNERSHIPS", "that table is not played in pairs")
            if not await self._lobby.contacts.are_friends(player.id, partner_id):
                raise not_friends()
            player.spend(self._lobby.limits.invitations)
        player.spend(self._lobby.limits.tables)

        key = request_key(player.id, request.request_id)
        if await self._admit(player.id, key):
            rating = await self._skills.estimate(player.id, rules)
            wish = Wish(rules, partner_id, rating, not request.decline_bots, came_by_http(call))
            if not await self._bookings.put(player.id, key, wish):
                raise already_playing()
        return pb.JoinQueueResponse(status=await self._bookings.status(player.id))

    @rpc(Role.PLAYER)
    async def leave_queue(self, _: pb.LeaveQueueRequest, call: Call) -> pb.LeaveQueueResponse:
        player = await self._lobby.players.caller(call)
        status = await self._bookings.cancel(player.id)
        if status.HasField("assignment"):
            # If the match has just been called off, hearing of that sends the booking back.
            await self._lobby.timed_seats.free([player.id], moving_on=False)
            status = await self._bookings.cancel(player.id)
        return pb.LeaveQueueResponse(status=status)

    @rpc(Role.PLAYER)
    async def get_queue(self, _: pb.GetQueueRequest, call: Call) -> pb.GetQueueResponse:
        player = await self._lobby.players.caller(call)
        await self._bookings.attend(player.id)
        return pb.GetQueueResponse(status=await self._bookings.status(player.id))

    @rpc(Role.PLAYER)
    async def watch_queue(
        self, _: pb.WatchQueueRequest, call: Call
    ) -> AsyncIterator[pb.WatchQueueResponse]:
        player_id, told = call.player_id, None
        with self._lobby.streams.open(
            call, f"queue:{player_id}", f"matches:{player_id}"
        ) as changes:
            while await changes():
                if (status := await self._bookings.status(player_id)) != told:
                    told = status
                    yield pb.WatchQueueResponse(status=status)

    async def _admit(self, player_id: UUID, key: bytes | None) -> bool:
        """False if this very request has been seated already."""
        prospects = await self._bookings.prospects(player_id, key)
        if prospects.is_seated:
            if prospects.is_repeat:
                return False
            await self._lobby.timed_seats.free([player_id], moving_on=True)
            prospects = await self._bookings.prospects(player_id, key)
        if prospects.is_seated:
            raise already_playing()
        if prospects.strikes and prospects.strikes.HasField("wait_until"):
            raise not_now("MUST_WAIT", describe_wait(prospects.strikes, prospects.now))
        return True


def _rated(asked: Rules) -> Rules:
    """The same for all who would play the same game, whatever else they spelled out."""
    rules = decode_rules(checked_rules(asked))
    title, sizes = rules.terms.title, rules.terms.rated_seats
    if rules.seats not in sizes:
        raise _not_rated(f"rated {title} has {_either(sizes)} seats, not {rules.seats}")
    for option, value in rules.unusual():
        if value not in option.rated:
            allowed = _either([f"“{option.choices[each]}”" for each in option.rated])
            refused = f"rated {title} is not played with “{option.choices[value]}”"
            raise _not_rated(f"{refused}: `{option.name}` must be {allowed}")
    chosen: dict[str, Any] = {option.name: value for option, value in rules.unusual()}
    return encode_rules(catalog.Rules(rules.game, rules.seats, **chosen))


def _either(choices: Sequence[object]) -> str:
    return " or ".join(map(str, choices))


def _not_rated(message: str) -> Refusal:
    return Refusal(StatusCode.INVALID_ARGUMENT, "NOT_RATED", message)
