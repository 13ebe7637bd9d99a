"""How a match under policy 1 moves skills. It must never change: people hold these ratings."""

from collections.abc import Sequence

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from .form import Form
from .ladders import has_partners
from .plays import Play
from .skill import BETA

_MODEL = BradleyTerryFull(beta=BETA, limit_sigma=True)
# Making one draws a UUID, which is slow. The model copies its input, so one a seat is enough.
_INPUTS = [_MODEL.rating() for _ in range(4)]
_LAST = 5


def move_skills(match: Sequence[Play], forms: Sequence[Form]) -> None:
    before = {play.seat: form for play, form in zip(match, forms, strict=True)}
    if not has_partners(match[0].ladder):
        after = _rated([[play] for play in match], [play.place for play in match], before)
    else:
        # Beside a bot, a person counts for both seats.
        sides = [([play for play in match if play.seat % 2 == side] * 2)[:2] for side in (0, 1)]
        places: list[float] = [min(play.place for play in side) for side in sides]
        after = _rated(sides, places, before)
        # Someone who left loses even if the partner went on to win.
        for leaver in (play for play in match if play.left):
            lost = [_LAST if side == leaver.seat % 2 else places[side] for side in (0, 1)]
            after[leaver.seat] = _rated(sides, lost, before)[leaver.seat]
    for seat, form in before.items():
        form.mu, form.sigma = after[seat].mu, after[seat].sigma


def _rated(
    sides: list[list[Play]], places: list[float], forms: dict[int, Form]
) -> dict[int, BradleyTerryFullRating]:
    inputs = iter(_INPUTS)
    teams = [[_filled(next(inputs), forms[play.seat]) for play in side] for side in sides]
    return {
        play.seat: rated
        for side, team in zip(sides, _MODEL.rate(teams, places), strict=True)
        for play, rated in zip(side, team, strict=True)
    }


def _filled(rating: BradleyTerryFullRating, form: Form) -> BradleyTerryFullRating:
    rating.mu, rating.sigma = form.mu, form.sigma
    return rating
