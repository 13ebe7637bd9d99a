"""Arithmetic that benchmarks and chaos runs share."""

import math


def percentile(values, fraction):
    return sorted(values)[math.ceil(fraction * len(values)) - 1]
