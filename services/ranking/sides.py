"""The sides of a rated match, as they stood before it. Bots take no part."""

from collections.abc import Sequence
from typing import NamedTuple

from .form import Form
from .ladders import has_partners, sides_on
from .plays import Part, Play


class Side(NamedTuple):
    place: int
    people: list[str]
    played_out: list[str]
    established: bool
    mu: float
    variance: float


def opponents_of(play: Play, match: Sequence[Play]) -> list[str]:
    sides = sides_on(play.ladder)
    return [other.player_id for other in match if (other.seat - play.seat) % sides]


def sides_of(match: Sequence[Play], forms: Sequence[Form], now: int) -> list[Side]:
    """The side of each play. Partners get the same object."""
    alone = [
        Side(
            play.place,
            [play.player_id],
            [play.player_id] if play.part == Part.PLAYED_OUT else [],
            form.is_established(now),
            form.mu,
            form.sigma**2,
        )
        for play, form in zip(match, forms, strict=True)
    ]
    if not has_partners(match[0].ladder):
        return alone
    pairs = [
        _pair([side for play, side in zip(match, alone, strict=True) if play.seat % 2 == parity])
        for parity in (0, 1)
    ]
    return [pairs[play.seat % 2] for play in match]


def _pair(partners: list[Side]) -> Side:
    # Beside a bot, a person counts for both seats: the bot has no skill of its own to add.
    one, other = partners[0], partners[-1]
    return Side(
        min(one.place, other.place),
        [person for partner in partners for person in partner.people],
        [person for partner in partners for person in partner.played_out],
        one.established and other.established,
        one.mu + other.mu,
        one.variance + other.variance,
    )
