"""What a Trick Call deal's score was made of."""

from functools import cache

from ..accounts import Account, Part, PartKind
from ..state import State


def account(state: State) -> Account:
    scores = state.sheet[-1].seats
    return Account(tuple([_parts(score.bid, score.tricks, score.change) for score in scores]))


@cache
def _parts(bid: int, tricks: int, change: int) -> tuple[Part, ...]:
    if tricks != bid:
        return (Part(PartKind.OVERTRICKS if tricks > bid else PartKind.UNDERTRICKS, change),)
    bonus = Part(PartKind.EXACT_BID, change - tricks)
    return (Part(PartKind.TRICKS, tricks), bonus) if tricks else (bonus,)
