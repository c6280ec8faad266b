"""Heavy tails for poll errors: a poll that is far from what the other evidence predicts is given more noise.

Let P be the precision of the polls once θ is integrated out, and `α = P (y - E y)`. If a set s of polls is left out,
the other polls and the prior predict it with

    the errors    e = (P_ss)⁻¹ α_s
    of variance   V = (P_ss)⁻¹

Each poll is tested twice: left out alone, and left out with its whole series, which is its pollster's polls of its
race. The first test finds a slip, and the second a pollster whose wild polls vouch for each other. Last, each
pollster of several races is tested for a shift in all of its polls, which are those where u is 1:

    e = u'α / u'Pu,   V = 1 / u'Pu

A poll's weight w falls smoothly with its standardised error z. The extra variance `V (1/w - 1)` then multiplies its
pull on every margin by w. Given the weights, the posterior is still exact.

The weights come from a fixed sequence of smooth steps. Iterating them to a fixed point would make cliffs, where a
group of polls props itself up until it all falls at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from forecast.components.terms import Array
from forecast.engine.posterior import Posterior

# A poll has its full weight up to this many standard deviations, under half at one more, and next to none at two more.
FULL_WEIGHT = 2.75
FALL = 1.25
LEAST_WEIGHT = 1e-4
# The limit is up to this much lower for a poll that would fit with its two sides swapped, if little else can check it.
SWAPPED = 1.25
# No poll is expected to come closer than this, in points: even a steady tracker changes its methods.
LEAST_SD = 3.5
# With no prior, nothing predicts a race's only series. This much precision keeps its variance finite.
RIDGE = 1e-9
CHUNK = 64  # pollsters whose shifts are solved for at once, which bounds the memory


Solve = Callable[[Array], Posterior]


class Weights(NamedTuple):
    """Each poll's weight, which is 1 unless it is an outlier, and the extra variance that gives it that weight."""

    weight: Array
    extra_variance: Array


class Errors(NamedTuple):
    """Each poll less what the evidence that is left in predicts for it, and the variance of that."""

    points: Array
    variance: Array

    @property
    def z(self) -> Array:
        return np.abs(self.points) / np.sqrt(np.maximum(self.variance, LEAST_SD**2))


class Test(NamedTuple):
    """Polls with the same `group` are left out together. One whose `z` is beyond its `limit` is an outlier."""

    group: Array
    z: Array
    limit: Array
    variance: Array

    def weights(self) -> Weights:
        """Outliers that share an error would average their extra variance away, so each takes it once for each."""
        weight = weight_at(self.z, self.limit)
        lost, n_sharing = 1 - weight, np.ones(len(weight))
        for poll in np.flatnonzero(lost):
            n_sharing[poll] = np.minimum(lost[self.group == self.group[poll]] / lost[poll], 1).sum()
        return Weights(weight, n_sharing * self.variance * (1 / weight - 1))


def reweight(solve: Solve, published: Array, names: Array) -> tuple[Posterior, Weights]:
    """The posterior with the outliers down-weighted. `solve` gives it for any extra variances of the polls.

    `published` has each poll's margin before any adjustment, and `names` its pollster's name.
    """
    pollster = pd.factorize(names)[0]
    solved = solve(np.zeros(len(pollster)))
    in_race = _within_races(solved, solve, published, pollster)
    if in_race.extra_variance.any():
        solved = solve(in_race.extra_variance)
    shifts = _shifts(solved, pollster)
    across = _test(pollster, shifts, np.full(len(pollster), FULL_WEIGHT), solved.readings.race, pollster).weights()
    weights = Weights(in_race.weight * across.weight, in_race.extra_variance + across.extra_variance)
    if across.extra_variance.any():
        solved = solve(weights.extra_variance)
    return solved, weights


def _within_races(plain: Posterior, solve: Solve, published: Array, pollster: Array) -> Weights:
    """The weights from leaving out each poll, and each series."""
    race = plain.readings.race
    series = pd.factorize(race * len(pollster) + pollster)[0]  # one number for each pair
    groups = (np.arange(len(race)), series)
    tests = [
        _test(group, errors, _limit(errors, plain, published), race, pollster)
        for group, errors in zip(groups, _left_out(plain, series, np.zeros(len(race))), strict=True)
    ]
    first = _strictest(tests)
    if not first.extra_variance.any():
        return first

    # A wild poll makes sound ones look far too, so the outliers are judged again with all of them set aside.
    again = _left_out(solve(first.extra_variance), series, first.extra_variance)
    furthest = np.maximum(*(errors.z for errors in again))
    return _strictest([_retried(test, errors, furthest, race) for test, errors in zip(tests, again, strict=True)])


def weight_at(z: Array, limit: Array | float = FULL_WEIGHT) -> Array:
    """The weight of a reading that is z standard deviations from what everything else predicts."""
    return np.maximum(np.exp(-(np.maximum(z - limit, 0) ** 2) / FALL), LEAST_WEIGHT)


def _left_out(solved: Posterior, series: Array, extra_variance: Array) -> tuple[Errors, Errors]:
    """The errors with each poll left out alone, and with its series. Its own extra variance is no part of V."""
    readings = solved.readings
    alpha = readings.errors.solve(solved.residual)
    precision, points, variance = np.empty((3, len(alpha)))
    for polls, block in readings.errors.precision_within(series, readings.slope, solved.covariance):
        own = np.arange(polls.shape[1])
        block[:, own, own] += RIDGE / (1 + extra_variance[polls])
        covariance = np.linalg.inv(block)
        precision[polls] = block.diagonal(axis1=1, axis2=2)
        points[polls] = np.einsum("sij,sj->si", covariance, alpha[polls])
        variance[polls] = covariance.diagonal(axis1=1, axis2=2)
    return Errors(alpha / precision, 1 / precision - extra_variance), Errors(points, variance - extra_variance)


def _shifts(solved: Posterior, pollster: Array) -> Errors:
    """For each poll, the shift of its pollster. It is zero for one of a single race, or whose polls fit on average."""
    readings = solved.readings
    by_pollster = pd.DataFrame({"race": readings.race, "residual": solved.residual}).groupby(pollster)
    tested = np.flatnonzero((by_pollster["race"].nunique() > 1) & (by_pollster["residual"].mean().abs() > LEAST_SD))
    points, variance = np.zeros((2, by_pollster.ngroups))
    for start in range(0, len(tested), CHUNK):
        pollsters = tested[start : start + CHUNK]
        u = (pollster[:, None] == pollsters).astype(float)
        k_inverse_u = readings.errors.solve(u)
        on_margins = readings.to_margins(k_inverse_u, len(solved.mean))
        precision = (u * k_inverse_u).sum(axis=0) - (on_margins * (solved.covariance @ on_margins)).sum(axis=0)
        variance[pollsters] = 1 / (precision + RIDGE)
        points[pollsters] = solved.residual @ k_inverse_u * variance[pollsters]
    return Errors(points[pollster], variance[pollster])


def _limit(errors: Errors, solved: Posterior, published: Array) -> Array:
    """The z up to which each poll has its full weight.

    It is lower for a poll that would fit with its sides swapped, as far as V is more than the poll's own noise.
    """
    fits_swapped = np.exp(-((errors.points - 2 * published) ** 2) / errors.variance / 2)
    unchecked = np.clip(1 - 2 * solved.readings.errors.noise / errors.variance, 0, 1)
    return FULL_WEIGHT - SWAPPED * fits_swapped * unchecked


def _test(group: Array, errors: Errors, limit: Array, race: Array, pollster: Array) -> Test:
    """Each z is scaled by `1 - s⁴` if two other pollsters each find a share s of the same error in the same race."""
    corroborated = np.zeros(len(race))
    for poll in np.flatnonzero(errors.z > limit):
        others = np.flatnonzero((race == race[poll]) & (pollster != pollster[poll]))
        by_pollster = np.zeros(pollster.max() + 2)
        np.maximum.at(by_pollster, pollster[others], errors.points[others] / errors.points[poll])
        corroborated[poll] = min(np.sort(by_pollster)[-2], 1)  # the second largest share
    return Test(group, errors.z * (1 - corroborated**4), limit, errors.variance)


def _retried(test: Test, again: Errors, furthest: Array, race: Array) -> Test:
    """The group of each race that is furthest `again` keeps its first z. The others take the smaller of their two.

    The choice is made smoothly, by a logistic function of the gap in z².
    """
    z, second = test.z.copy(), again.z
    for poll in np.flatnonzero(test.z > test.limit):
        rival = furthest[(race == race[poll]) & (test.group != test.group[poll])].max(initial=0)
        is_furthest = expit((second[poll] ** 2 - rival**2) / 4)
        z[poll] = is_furthest * z[poll] + (1 - is_furthest) * min(z[poll], second[poll])
    return test._replace(z=z, variance=again.variance)


def _strictest(tests: list[Test]) -> Weights:
    weights, extra_variances = zip(*(test.weights() for test in tests), strict=True)
    return Weights(np.min(weights, axis=0), np.max(extra_variances, axis=0))
