"""A match as the moments that one can step through: each deal as dealt, and after each move."""

import re
from typing import NamedTuple

from trickhall.errors import TrickhallError
from trickhall.games.events import DealStarted
from trickhall.rules import Move, State, evolve, new_match
from trickhall.rules.records import Judged

_PLACE = re.compile(r"\s*(?:(\d{1,9})\s*[:.]\s*)?(\d{1,9})\s*")


class Moment(NamedTuple):
    state: State
    number: int
    """How many moves the match has had."""
    moves: tuple[tuple[int, Move], ...]
    """This deal's moves so far, each with its seat."""


def moments_of(judged: Judged) -> list[Moment]:
    moments: list[Moment] = []
    state, number = new_match(judged.state.rules, judged.raw["dealer"]), 0
    for event in judged.events:
        state = evolve(state, event)
        if isinstance(event, DealStarted):
            moments.append(Moment(state, number, ()))
        elif move := event.move(state.dealt):
            number += 1
            made = event.seat, move  # type: ignore[attr-defined]
            moments.append(Moment(state, number, (*moments[-1].moves, made)))
        else:
            moments[-1] = moments[-1]._replace(state=state)
    return moments


def index_of(moments: list[Moment], place: str) -> int:
    """Finds `27`, the match's 27th move, or `3:5`, the fifth move of the third deal."""
    if not (parts := _PLACE.fullmatch(place)):
        raise TrickhallError(f"{place!r} is not a move's number, such as 27, or DEAL:MOVE")
    move = int(parts[2])
    if parts[1] is None:
        found = [index for index, moment in enumerate(moments) if moment.number == move]
        if not found:
            raise TrickhallError(f"the match has {moments[-1].number} moves")
        return found[0]
    number = int(parts[1]) - 1
    deal = [index for index, moment in enumerate(moments) if moment.state.deal.number == number]
    if not deal:
        raise TrickhallError(f"the match has deals 1 to {moments[-1].state.deal.number + 1}")
    if move >= len(deal):
        raise TrickhallError(f"deal {number + 1} has {len(deal) - 1} moves")
    return deal[move]
