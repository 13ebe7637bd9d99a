"""How a match under policy 2 moves a skill: one Bradley-Terry comparison with each other side.

A gain is drawn from allowances that only losses refill, so no string of matches against one
opponent, or against newcomers, can add more than an allowance to a rating. A library's update
cannot be limited opponent by opponent, which is why the arithmetic is here.
"""

from collections.abc import Sequence
from math import exp, expm1, hypot, sqrt

from trickhall.api.ranking.v1 import ranking_pb2 as pb

from .form import Form
from .ladders import sides_on
from .plays import Play
from .sides import Side
from .skill import BETA, POINTS_PER_MU, SIGMAS_OF_CAUTION

ALLOWANCE = 195
"""Rating points, from all newcomers together, and from one table of the same opponents."""
PAID_RUN = 8
TAU = 0.2
"""How far a skill may drift between matches. It keeps a veteran's rating from setting hard."""

_LUCK = 2 * BETA**2


def move_skill(play: Play, form: Form, own: Side, others: Sequence[Side]) -> None:
    """`others` are in order of place, so that a loss refills an allowance before a win draws."""
    mu, sigma = form.mu, form.sigma
    variance, from_one = sigma**2, ALLOWANCE / (sides_on(play.ladder) - 1)
    left, limit = play.left, pb.RATING_LIMIT_UNSPECIFIED
    due = paid = 0.0
    for other in others:
        # Someone who left loses to everyone, even to another who left sooner.
        score = 0.0 if left or own.place > other.place else 1.0 if own.place < other.place else 0.5
        spread = sqrt(own.variance + other.variance + _LUCK)
        expected = 1 / (1 + exp((other.mu - own.mu) / spread))
        rise = variance / spread * (score - expected)
        narrowing = form.sigma * variance / spread**2 * expected * (1 - expected) / 2
        points = POINTS_PER_MU * (rise + SIGMAS_OF_CAUTION * narrowing)

        rivalries = [form.rivalries[person] for person in other.people]
        if points > 0:
            one, partner = rivalries[0], rivalries[-1]
            room, why = from_one - max(one.taken, partner.taken), pb.RATING_LIMIT_SAME_OPPONENT
            if not other.established and ALLOWANCE - form.from_newcomers < room:
                room, why = ALLOWANCE - form.from_newcomers, pb.RATING_LIMIT_NEW_OPPONENTS
            if score == 1 and max(one.run, partner.run) >= PAID_RUN:
                room, why = 0.0, pb.RATING_LIMIT_RUN_OF_WINS
            share = _drawn(points, room) / points
            if share < 0.5:
                limit = why
            due += points
            rise, narrowing, points = rise * share, narrowing * share, points * share
            paid += points

        mu, sigma = mu + rise, sigma - narrowing
        for rivalry in rivalries:
            rivalry.taken = max(0.0, rivalry.taken + points)
            rivalry.run = min(rivalry.run + 1, PAID_RUN) if score == 1 else 0
        if not other.established:
            form.from_newcomers = max(0.0, form.from_newcomers + points)
    form.mu, form.sigma = mu, min(form.sigma, hypot(sigma, TAU))
    play.rating_limit = limit if due - paid >= 1 else pb.RATING_LIMIT_UNSPECIFIED


def _drawn(points: float, room: float) -> float:
    """Nearly all of a small gain, and never all of the room. A hard stop would tie the best."""
    return -room * expm1(-points / room) if room > 0 else 0.0
