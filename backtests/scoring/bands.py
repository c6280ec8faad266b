"""Means with honest uncertainty. Races in one cycle err together, so the cycle is the unit of evidence."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from forecast.components.terms import Array

FEWEST_CYCLES = 5


class Band(NamedTuple):
    """A mean, its standard error and its 95% t interval. Below five cycles only the mean is given."""

    mean: Array
    se: Array
    low: Array
    high: Array


def band(values: Array, cycle: Array) -> Band:
    """The mean of each column of `values`, without its NaNs, with the error that its cycles' spread implies."""
    member = np.unique(cycle)[:, None] == cycle
    known = ~np.isnan(values)
    return jackknife(member @ np.where(known, values, 0.0), member @ known.astype(float))


def jackknife(sums: Array, counts: Array) -> Band:
    """The band of a mean, from the sum and the number of its values in each cycle (a row).

    The standard error comes from leaving out one cycle at a time, which allows for cycles of very
    different sizes. Copying every race leaves it unchanged.
    """
    present = counts > 0
    n = present.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums.sum(axis=0) / counts.sum(axis=0)
        without = (sums.sum(axis=0) - sums) / (counts.sum(axis=0) - counts)
        spread = (present * (without - (present * without).sum(axis=0) / n) ** 2).sum(axis=0)
        se = np.where(n >= FEWEST_CYCLES, np.sqrt((n - 1) / n * spread), np.nan)
    half = stdtrit(np.maximum(n - 1, 1), 0.975) * se
    return Band(mean, se, mean - half, mean + half)
