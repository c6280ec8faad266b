"""Means with honest uncertainty. Races in one cycle err together, so the cycle is the unit of evidence.

Where a few cycles hold most of the races, they count as few: `1 / Σ weight²` (Kish, 1965).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from forecast.components.terms import Array

FEWEST_CYCLES = 5


class Band(NamedTuple):
    """A mean, its standard error and its 95% t interval, and how many `cycles` its values count for.

    Below five cycles only the mean is given.
    """

    mean: Array
    se: Array
    low: Array
    high: Array
    cycles: Array


def effective_cycles(counts: Array) -> Array:
    """`1 / Σ weight²`, from the number of values in each cycle (a row). Equal cycles count one each."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return counts.sum(axis=0) ** 2 / (counts**2).sum(axis=0)


def enough(cycles: Array) -> Array:
    """Whether that many effective cycles give an interval. Rounding lets five of nearly equal size count as five."""
    return np.round(cycles) >= FEWEST_CYCLES


def half_width(se: Array, cycles: Array) -> Array:
    """Half of the 95% t interval."""
    return np.asarray(stdtrit(np.fmax(cycles - 1, 1), 0.975) * se)


def band(values: Array, cycle: Array) -> Band:
    """The mean of each column of `values`, without its NaNs, with the error that its cycles' spread implies."""
    member = np.unique(cycle)[:, None] == cycle
    known = ~np.isnan(values)
    counts = member @ known.astype(float)
    return jackknife(member @ np.where(known, values, 0.0), counts, counts)


def jackknife(sums: Array, counts: Array, races: Array) -> Band:
    """The band of a mean, from the sum and the number of its values in each cycle (a row), and the races in those."""
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums.sum(axis=0) / counts.sum(axis=0)
        without = (sums.sum(axis=0) - sums) / (counts.sum(axis=0) - counts)
    return left_out_band(mean, without, races)


def left_out_band(estimate: Array, without: Array, counts: Array) -> Band:
    """The band of any estimate, from its value `without` each cycle (a row) and the number of values in each.

    Copying every race leaves it unchanged, and a cycle with next to no races changes it next to nothing.
    """
    n, counted = effective_cycles(counts), counts > 0
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = np.where(counted, counts * without, 0).sum(axis=0) / counts.sum(axis=0)
        spread = np.where(counted, (without - centre) ** 2, 0).sum(axis=0)
        se = np.where(enough(n), np.sqrt((n - 1) / n * spread), np.nan)
    half = half_width(se, n)
    return Band(estimate, se, estimate - half, estimate + half, n)
