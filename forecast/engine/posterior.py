"""The exact joint posterior of all margins θ.

Polls and fundamentals are both linear readings of θ with normal errors:

    adjusted polls = H θ + e        e ~ N(0, K)       H holds each poll's slope on its margin
    prior centre   = G θ + f        f ~ N(0, W⁻¹)     G takes away each margin's share of the one that it follows

So the posterior's precision is `H'K⁻¹H + G'WG`, and its mean is a weighted sum of the readings. Some margins are
weighted sums of others, `θ = A u`, and then the precision of u is `A'(H'K⁻¹H + G'WG)A`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from forecast.components.terms import Array
from forecast.engine.covariance import Covariance, invert


@dataclass(frozen=True, eq=False)
class Readings:
    """The polls: each one's margin (a position in θ), its slope on that, its adjusted figure, and K."""

    race: Array
    slope: Array
    adjusted: Array
    errors: Covariance

    def to_margins(self, x: Array, n: int) -> Array:
        """H'x, for n margins."""
        return sparse.csr_array((self.slope, (self.race, np.arange(len(self.race)))), shape=(n, len(self.race))) @ x


@dataclass(frozen=True, eq=False)
class Prior:
    """The fundamentals, as one pseudo-poll for each margin."""

    centre: Array  # what is expected of θ, less its share of the margin that it follows
    leader: Array  # the position of that margin
    mood: Array  # that share
    variance: Array  # τ², given that margin; infinite where there is no prior
    precision: Array  # W
    sums: sparse.csr_array  # A

    @cached_property
    def reading(self) -> sparse.csr_array:
        """G"""
        n = len(self.centre)
        followed = sparse.coo_array((self.mood, (np.arange(n), self.leader)), shape=(n, n))
        return sparse.csr_array(sparse.eye_array(n) - followed)

    @cached_property
    def information(self) -> Array:
        """G'WG"""
        return _sandwich(self.reading.T, self.precision)


@dataclass(frozen=True, eq=False)
class Posterior:
    """θ ~ N(`mean`, `covariance`). A margin with no poll and no prior has NaN."""

    readings: Readings
    prior: Prior
    mean: Array
    covariance: Array
    poll_information: Array  # H'K⁻¹H

    @property
    def sd(self) -> Array:
        return np.where(np.isnan(self.mean), np.nan, np.sqrt(self.covariance.diagonal()))

    @property
    def prior_mean(self) -> Array:
        """Each race's fundamentals, at the posterior's national mood."""
        prior = self.prior
        centre = prior.centre + prior.mood * np.nan_to_num(self.mean[prior.leader])
        has_prior = prior.sums @ np.isfinite(prior.variance) > 0
        return np.where(has_prior, prior.sums @ centre, np.nan)

    @property
    def prior_share(self) -> Array:
        """The weight of each margin's fundamentals in its mean. Its own polls have the rest."""
        return 1 - np.einsum("ij,ij->i", self.covariance, self.poll_information)

    @property
    def residual(self) -> Array:
        """Each adjusted poll, less what the posterior's mean makes of it."""
        readings = self.readings
        return readings.adjusted - readings.slope * np.nan_to_num(self.mean)[readings.race]

    def weights(self, combinations: Array) -> tuple[Array, Array]:
        """g and q, such that the mean of `combination · θ` is `g · adjusted + q · prior.centre`: a column for each."""
        columns, readings = self.covariance @ combinations, self.readings
        on_polls = readings.errors.solve(readings.slope[:, None] * columns[readings.race])
        return on_polls, self.prior.precision @ (self.prior.reading @ columns)


def posterior(readings: Readings, prior: Prior) -> Posterior:
    n = len(prior.centre)
    information = readings.errors.information(readings.slope, n)
    evidence = np.bincount(readings.race, readings.slope * readings.errors.solve(readings.adjusted), n)
    evidence = evidence + prior.reading.T @ (prior.precision @ prior.centre)

    sums = prior.sums
    precision = _sandwich(sums.T, information + prior.information)
    # Nothing is known of these, or they are sums, whose columns of A are empty. A unit precision keeps them apart.
    unknown = precision.diagonal() == 0
    precision[unknown, unknown] = 1.0
    covariance = _sandwich(sums, invert(precision)[0])
    mean = np.where(sums @ unknown > 0, np.nan, covariance @ evidence)
    return Posterior(readings, prior, mean, covariance, information)


def _sandwich(x: sparse.sparray, symmetric: Array) -> Array:
    """x · symmetric · x'"""
    if x.nnz == x.shape[0] and (x.diagonal() == 1).all():  # as A is, in an election with no sums
        return symmetric
    return x @ (x @ symmetric).T
