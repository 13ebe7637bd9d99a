"""`ConductInternalService`."""

import asyncio
from itertools import pairwise
from typing import NamedTuple

from grpc import StatusCode

from trickhall.api.ai.v1 import conduct_pb2 as pb
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON
from trickhall.bots.conduct import Finding
from trickhall.matches.state import states_of
from trickhall.rules import Cards, Move, SeatView, seat_view
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.conduct import encode_conduct
from trickhall.wire.events import UnreadableLog
from trickhall.wire.packing import unpack_log
from trickhall.wire.refusal import Refusal

from .searches import Searches


class _Choice(NamedTuple):
    view: SeatView
    move: Move
    hands: tuple[Cards, ...]


class ConductServicer:
    def __init__(self, searches: Searches) -> None:
        self._searches = searches

    @rpc(Role.REPLAY)
    async def examine(self, request: pb.ExamineRequest, _: Call) -> pb.ExamineResponse:
        try:
            seats, choices = await asyncio.to_thread(_peoples_choices, request.packed_log)
        except UnreadableLog as error:
            raise Refusal(StatusCode.DATA_LOSS, "MATCH_QUARANTINED", str(error)) from None
        response, findings = pb.ExamineResponse(), [list[Finding]() for _ in range(seats)]
        for view, move, hands in choices:
            others = (each.other_seat for each in request.onlookers if each.seat == view.seat)
            finding, cpu_seconds = await self._searches.study(
                view,
                move,
                {seat: hands[seat] for seat in others},
                view.seat in request.strong_seats,
            )
            findings[view.seat].append(finding)
            response.cpu_seconds += cpu_seconds
        response.conduct.seats.extend(map(encode_conduct, findings))
        return response


def _peoples_choices(packed_log: bytes) -> tuple[int, list[_Choice]]:
    """And the number of seats."""
    states, choices = list(states_of(unpack_log(packed_log).commits)), []
    for before, after in pairwise(states):
        game = before.game
        if after.last.actor == ACTOR_PERSON and game.deal.turn is not None:
            view, move = seat_view(game, game.deal.turn), after.last.events[0].move(game.dealt)
            if move and len(view.legal) > 1:
                choices.append(_Choice(view, move, game.hands))
    return states[0].game.rules.seats, choices
