"""Heavy tails for poll errors: a poll far from what everything else predicts is given more noise.

With P the precision of the polls once θ is integrated out, and `α = P (y - E y)`, leaving poll i out predicts it with
the error `α_i / P_ii` and the variance `V_i = 1 / P_ii`. Its weight w falls smoothly with the standardised error, and
it gets the further variance `V (1/w - 1)`, which multiplies its pull on every margin by w. Given the weights, the
posterior is still exact.

The weights come from a fixed sequence of smooth steps. Iterating them to a fixed point would make cliffs, where a
group of polls props itself up until it all falls at once.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from forecast.components.terms import Array
from forecast.engine.posterior import Posterior

# A poll has its full weight up to this many standard deviations, under half at one more, and next to none at two more.
FULL_WEIGHT = 2.75
FALL = 1.25
# That limit is up to this much lower for a poll that would fit with its two sides swapped, if little else can check it.
SWAPPED = 1.25
# No poll is expected to come closer than this, in points: even a steady tracker changes its methods.
LEAST_SD = 3.5
LEAST_WEIGHT = 1e-4
CHUNK = 64


class Errors(NamedTuple):
    """Each poll less what the other polls and the prior predict, and the variance of that."""

    points: Array
    variance: Array

    @property
    def z(self) -> Array:
        return np.abs(self.points) / np.sqrt(np.maximum(self.variance, LEAST_SD**2))


def reweight(plain: Posterior, figures: Array, pollster: Array) -> tuple[Array, Array]:
    """Each poll's weight and its further variance. `figures` are the polls as they were published."""
    readings = plain.readings
    alpha = readings.errors.solve(plain.residual)
    # Nothing predicts a race's only poll where there is no prior.
    own = np.maximum(readings.errors.diagonals()[0] - readings.errors.leverage(readings.slope, plain.covariance), 1e-9)
    errors = Errors(alpha / own, 1 / own)

    fits_swapped = np.exp(-((errors.points - 2 * figures) ** 2) / errors.variance / 2)
    unchecked = np.clip(1 - 2 * readings.errors.noise / errors.variance, 0, 1)
    limit = FULL_WEIGHT - SWAPPED * fits_swapped * unchecked
    weight, extra = np.ones(len(alpha)), np.zeros(len(alpha))
    far = np.flatnonzero(errors.z > limit)
    z = errors.z[far] * (1 - _support(errors.points, readings.race, pollster, far) ** 4)
    far, z = far[z > limit[far]], z[z > limit[far]]
    if not len(far):
        return weight, extra

    # A wild poll makes sound ones look far too. Judged again with all of these set aside, the wildest takes the blame.
    among = _Among(_precision_among(plain, far), alpha[far])
    alone = among.errors(errors.variance[far] * (1 / weight_at(z, limit[far]) - 1)).z
    blame = expit((alone**2 - _worst_rival(alone, readings.race[far]) ** 2) / 4)
    weight[far] = weight_at(np.minimum(z, alone + blame * (z - alone)), limit[far])
    for _ in range(3):
        extra[far] = among.errors(extra[far]).variance * (1 / weight[far] - 1)
    return weight, extra


def weight_at(z: Array, limit: Array | float = FULL_WEIGHT) -> Array:
    """The weight of a reading that is z standard deviations from what everything else predicts."""
    return np.maximum(np.exp(-(np.maximum(z - limit, 0) ** 2) / FALL), LEAST_WEIGHT)


def _support(points: Array, race: Array, pollster: Array, polls: Array) -> Array:
    """For each of these polls, the share of its error that two other pollsters find in the same race too."""
    firm, support = pd.factorize(pollster)[0], np.zeros(len(polls))
    for k, poll in enumerate(polls):
        others = np.flatnonzero((race == race[poll]) & (firm != firm[poll]))
        by_firm = np.zeros(firm.max() + 2)
        np.maximum.at(by_firm, firm[others], points[others] / points[poll])
        support[k] = min(np.partition(by_firm, -2)[-2], 1)
    return support


def _worst_rival(z: Array, race: Array) -> Array:
    """The largest z of another poll of the same race, or zero."""
    rivals = (race[:, None] == race) & ~np.eye(len(z), dtype=bool)
    return (rivals * z).max(axis=1)


class _Among(NamedTuple):
    """P and α of a few polls, which is all that changing their variances needs."""

    precision: Array
    alpha: Array

    def errors(self, extra: Array) -> Errors:
        """With the further variances E, P becomes (I + P E)⁻¹ P, and α likewise. A poll's own E is no part of its V."""
        shrink = np.linalg.inv(np.eye(len(extra)) + self.precision * extra)
        own = np.einsum("ij,ji->i", shrink, self.precision)
        return Errors(shrink @ self.alpha / own, 1 / own - extra)


def _precision_among(solved: Posterior, polls: Array) -> Array:
    """Those rows and columns of `P = K⁻¹ - K⁻¹ H Σ H' K⁻¹`."""
    readings, among, on_margins = solved.readings, [], []
    for start in range(0, len(polls), CHUNK):
        unit = np.arange(len(readings.race))[:, None] == polls[start : start + CHUNK]
        columns = readings.errors.solve(unit.astype(float))
        among.append(columns[polls])
        on_margins.append(readings.to_margins(columns, len(solved.mean)))
    through = np.hstack(on_margins)
    return np.hstack(among) - through.T @ solved.covariance @ through
