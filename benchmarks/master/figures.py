"""Means and ratios with their standard errors. Each row is one match, and so independent."""

import numpy as np
from numpy import quantile

__all__ = ["lead_of", "mean", "quantile", "ratio"]


def lead_of(match, side):
    totals = match.state.totals[: match.state.rules.sides]
    return totals[side] - (sum(totals) - totals[side]) / (len(totals) - 1)


def mean(values):
    values = np.fromiter(values, float)
    return f"{values.mean():.2f} ± {values.std(ddof=1) / len(values) ** 0.5:.2f}"


def ratio(rows, part, whole, scale=1):
    parts, wholes = (np.array([row.get(key, 0) for row in rows]) for key in (part, whole))
    share = parts.sum() / wholes.sum()
    error = (parts - share * wholes).std(ddof=1) * len(rows) ** 0.5 / wholes.sum()
    return f"{scale * share:.2f} ± {scale * error:.2f} ({parts.sum():g} to {wholes.sum():g})"
