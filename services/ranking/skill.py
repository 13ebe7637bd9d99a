"""A skill is a mean and an uncertainty. This is how it is shown as a rating."""

FIRST_MU = 25.0
FIRST_SIGMA = 25 / 3
BETA = 25 / 3
"""The spread of one performance. Cards bring much luck, so it is twice what is usual."""

FIRST_RATING = 1500
POINTS_PER_MU = 30
# With a third sigma, growing certainty could outweigh a loss and raise the loser's rating.
SIGMAS_OF_CAUTION = 2


def estimate_of(mu: float) -> int:
    return round(FIRST_RATING + POINTS_PER_MU * (mu - FIRST_MU))


def rating_of(mu: float, sigma: float) -> int:
    """A cautious estimate, so that a lucky newcomer does not top the list."""
    certainty = SIGMAS_OF_CAUTION * (FIRST_SIGMA - sigma)
    return round(FIRST_RATING + POINTS_PER_MU * (mu - FIRST_MU + certainty))
