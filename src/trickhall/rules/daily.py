"""Derives a daily contest's cards, and who is dealt which, from the day's secret.

Matches, deals and variants count from 0 here, and entrants from 1. A variant is one of the seeds
that the pool has for a match. Each deal of an entrant's match comes from a variant of its own.
"""

from collections.abc import Sequence
from hashlib import sha256
from itertools import permutations
from typing import NamedTuple

from trickhall.games.cards import SUITS
from trickhall.games.catalog import Game
from trickhall.games.interface import Daily, modules_named
from trickhall.games.state import ScoreLine

from .engine import deal_count
from .shuffle import Shuffle

FORMATS: dict[Game, Daily] = modules_named("daily")
SEAT = 0
FIRST_POOL = 32
ENTRANTS_A_VARIANT = 20

_DISGUISES = list(permutations(SUITS))


def pool_size(entrant: int) -> int:
    """How many variants there are by the time that this entrant comes."""
    return FIRST_POOL + entrant // ENTRANTS_A_VARIANT


def deals_in_match(game: Game) -> int:
    return deal_count(FORMATS[game].RULES) or 1


def deals_in_day(game: Game) -> int:
    return FORMATS[game].MATCHES * deals_in_match(game)


def deals_of(game: Game, match: int) -> range:
    return range(match * deals_in_match(game), (match + 1) * deals_in_match(game))


def points_of(game: Game, line: ScoreLine) -> int:
    own, *others = (score.change for score in line.seats)
    return own - round(sum(others) / len(others)) if FORMATS[game].BY_LEAD else own


class Draw(NamedTuple):
    game: Game
    secret: bytes

    def seed(self, match: int, variant: int) -> bytes:
        return self._hash(b"cards", match, variant)

    def dealer(self, match: int) -> int:
        return (self._hash(b"dealer")[0] + match) % FORMATS[self.game].RULES.seats

    def variants(self, entrant: int, match: int) -> list[int]:
        lots = self._lots(b"variant", entrant, match)
        return [lot % pool_size(entrant) for lot in lots]

    def shuffles(self, entrant: int, match: int) -> list[Shuffle]:
        lots = zip(self.variants(entrant, match), self._lots(b"suits", entrant, match), strict=True)
        return [
            Shuffle(self.seed(match, variant), _DISGUISES[lot % len(_DISGUISES)])
            for variant, lot in lots
        ]

    def _lots(self, label: bytes, entrant: int, match: int) -> Sequence[int]:
        deals = deals_of(self.game, match)
        return [int.from_bytes(self._hash(label, entrant, deal)) for deal in deals]

    def _hash(self, label: bytes, *numbers: int) -> bytes:
        return sha256(self.secret + label + b"".join(n.to_bytes(4) for n in numbers)).digest()
