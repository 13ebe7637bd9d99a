"""An archived match as the steps that a viewer is shown."""

import asyncio
from collections.abc import AsyncIterator

from grpc import StatusCode

from trickhall.api.replay.v1.replay_pb2 import Match, Step, Viewpoint
from trickhall.matches.state import MatchState, states_of
from trickhall.matches.views import update_for
from trickhall.wire.events import UnreadableLog, timestamp
from trickhall.wire.refusal import Refusal, bad_request
from trickhall.wire.values import encode_cards

# Live tables may share this process, and should not wait for a whole match to be replayed.
STEPS_BETWEEN_PAUSES = 16


async def all_steps(match: Match, viewpoint: Viewpoint) -> list[Step]:
    seat = _seat_of(match, viewpoint)
    steps, before = [], None
    async for state in _states(match):
        steps.append(_step(before, state, seat, viewpoint.open_cards))
        before = state
    return steps


async def snapshot(match: Match, viewpoint: Viewpoint, version: int) -> Step:
    seat, last = _seat_of(match, viewpoint), len(match.log.commits)
    async for state in _states(match):
        if state.version == (version or last):
            return _step(None, state, seat, viewpoint.open_cards)
    raise bad_request(f"version must be from 1 to {last}")


async def _states(match: Match) -> AsyncIterator[MatchState]:
    try:
        for state in states_of(match.log.commits):
            yield state
            if state.version % STEPS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
    except (UnreadableLog, Refusal) as error:
        raise Refusal(StatusCode.DATA_LOSS, "MATCH_QUARANTINED", str(error)) from None


def _seat_of(match: Match, viewpoint: Viewpoint) -> int | None:
    seats = len(match.summary.setup.seats)
    if viewpoint.seat >= seats:
        raise bad_request(f"viewpoint.seat must be from 0 to {seats - 1}")
    return viewpoint.seat if viewpoint.HasField("seat") else None


def _step(before: MatchState | None, after: MatchState, seat: int | None, open_cards: bool) -> Step:
    update = update_for(before, after, seat)
    if after.ending:
        update.view.result.seed = after.opened.seed.hex()  # A seal withheld it at the table.
    return Step(
        update=update,
        at=timestamp(after.last.at_ms),
        hands=map(encode_cards, after.game.hands) if open_cards else None,
    )
