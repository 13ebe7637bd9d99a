"""How a rated match moves its people's skills, and how a skill is shown as a rating."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from .ladders import PARTNERSHIPS
from .plays import Play

# Full pairing, because Plackett-Luce rewards third place like two winners who tie. Cards bring
# much luck, so beta, the spread of one performance, is twice the library's default.
_MODEL = BradleyTerryFull(beta=25 / 3, limit_sigma=True)
# Making one draws a UUID, which is slow. The model copies its input, so one a seat is enough.
_INPUTS = [_MODEL.rating() for _ in range(4)]

FIRST_RATING = 1500
POINTS_PER_MU = 30
# With a third sigma, growing certainty could outweigh a loss and raise the loser's rating.
SIGMAS_OF_CAUTION = 2
PROVISIONAL_MATCHES = 10
_LAST = 5


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def estimate(self) -> int:
        return round(FIRST_RATING + POINTS_PER_MU * (self.mu - _MODEL.mu))

    @property
    def rating(self) -> int:
        """A cautious estimate, so that a lucky newcomer does not top the list."""
        certainty = SIGMAS_OF_CAUTION * (_MODEL.sigma - self.sigma)
        return round(FIRST_RATING + POINTS_PER_MU * (self.mu - _MODEL.mu + certainty))


def skill_before(play: Play) -> Skill:
    assert play.mu_before is not None and play.sigma_before is not None
    return Skill(play.mu_before, play.sigma_before)


def skill_after(play: Play) -> Skill:
    assert play.mu_after is not None and play.sigma_after is not None
    return Skill(play.mu_after, play.sigma_after)


def rate(plays: Sequence[Play]) -> None:
    """Fills in the skills after one rated match from those before it. Bots take no part."""
    if plays[0].ladder != PARTNERSHIPS:
        _rate([[play] for play in plays], [play.place for play in plays], plays)
        return
    # Beside a bot, a person counts for both seats: the bot has no skill of its own to add.
    sides = [([play for play in plays if play.seat % 2 == side] * 2)[:2] for side in (0, 1)]
    places: list[float] = [min(play.place for play in side) for side in sides]
    _rate(sides, places, plays)
    # Someone who left loses even if the partner went on to win, and the partner gains nothing
    # from the leaving.
    for index, side in enumerate(sides):
        if leavers := [play for play in side if play.absent]:
            _rate(sides, [*places[:index], _LAST, *places[index + 1 :]], leavers)


def _rate(sides: list[list[Play]], places: list[float], moved: Sequence[Play]) -> None:
    inputs = iter(_INPUTS)
    teams = [[_filled(next(inputs), play) for play in side] for side in sides]
    seats = [play.seat for play in moved]
    for side, team in zip(sides, _MODEL.rate(teams, places), strict=True):
        for play, rated in zip(side, team, strict=True):
            if play.seat in seats:
                play.mu_after, play.sigma_after = rated.mu, rated.sigma


def _filled(rating: BradleyTerryFullRating, play: Play) -> BradleyTerryFullRating:
    rating.mu, rating.sigma = skill_before(play)
    return rating
