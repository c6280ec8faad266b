"""Expectation propagation: a normal x, given for each of its rows a likelihood that is a step function.

"x_i is above zero" is such a likelihood. Each is replaced by the normal reading, its site, that would move x_i's mean
and variance just as far, when all the other sites are already known. The distribution of x_i given those others is its
cavity, and the cavity times the true likelihood is its tilted distribution. The sites are found together, by iteration.

Reference: T. P. Minka (2001), "Expectation propagation for approximate Bayesian inference", UAI 17.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import ndtr, ndtri

from forecast.components.terms import Array
from forecast.engine.mixture import Measurements
from forecast.engine.reweighting import weight_at

MOST_SWEEPS = 40
STEP = 0.7  # of the way to the new sites. All move at once, so a whole step would overshoot.
NEGLIGIBLE = 2e-3  # standard deviations: a site that moves its row by less is left out, and the iteration ends there
FARTHEST = 30.0  # standard deviations, beyond which a normal's tail would round to zero


class Steps(NamedTuple):
    """A likelihood for each row, which is `heights[k]` between `edges[k - 1]` and `edges[k]`, and so has one more."""

    edges: Array
    heights: Array


@dataclass(frozen=True, eq=False)
class Tilted:
    """For each row, a normal cavity times its steps."""

    cavity_mean: Array
    cavity_sd: Array
    steps: Steps

    @cached_property
    def _ends(self) -> Array:
        z = np.clip((self.steps.edges - self.cavity_mean[:, None]) / self.cavity_sd[:, None], -FARTHEST, FARTHEST)
        return np.pad(z, ((0, 0), (1, 1)), constant_values=((0, 0), (-2 * FARTHEST, 2 * FARTHEST)))

    @cached_property
    def _masses(self) -> Array:
        """Each step's, from the nearer tail, where no digits are lost."""
        low, high = self._ends[:, :-1], self._ends[:, 1:]
        return self.steps.heights * np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))

    @cached_property
    def chance(self) -> Array:
        """Of what was seen, under the cavity."""
        return self._masses.sum(axis=1)

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """The mean and the variance, in the cavity's standard units."""
        density = np.exp(-(self._ends**2) / 2) / np.sqrt(2 * np.pi)
        first, second = (-(self.steps.heights * np.diff(x)).sum(axis=1) for x in (density, self._ends * density))
        mean = first / self.chance
        return mean, 1 + second / self.chance - mean**2

    def quantiles(self, p: Array) -> Array:
        """A row for each row, and a column for each p."""
        shares = self._masses / self.chance[:, None]
        through = shares.cumsum(axis=1)
        step = (through[:, None, :] < p[:, None] * through[:, -1:, None]).sum(axis=2)
        low, high, share, upto = (
            np.take_along_axis(x, step, axis=1) for x in (self._ends[:, :-1], self._ends[:, 1:], shares, through)
        )
        part = np.clip(1 - (upto - p) / share, 1e-12, 1 - 1e-12)
        side = np.where(low > 0, -1, 1)
        z = side * ndtri((1 - part) * ndtr(side * low) + part * ndtr(side * high))
        return self.cavity_mean[:, None] + self.cavity_sd[:, None] * z


class Propagated(NamedTuple):
    """`sites` has those that are not negligible. A likelihood's `weight` is under 1 where the others contradict it."""

    sites: Measurements
    tilted: Tilted
    weight: Array


def propagate(mean: Array, covariance: Array, steps: Steps, limit: Array) -> Propagated:
    """A likelihood that is over `limit` standard deviations from its cavity is down-weighted, as a far poll is."""
    precision, pull, before = np.zeros(len(mean)), np.zeros(len(mean)), np.full(len(mean), np.inf)
    for _ in range(MOST_SWEEPS):
        at = np.flatnonzero(precision)
        sites = Measurements(at, pull[at] / precision[at], 1 / precision[at])
        now, variance = _marginals(mean, covariance, sites)
        cavity = 1 / (1 / variance - precision)
        tilted = Tilted(cavity * (now / variance - pull), np.sqrt(cavity), steps)
        weight = weight_at(-ndtri(np.minimum(tilted.chance, 0.5)), limit)
        if (np.abs(now - before) <= NEGLIGIBLE * tilted.cavity_sd).all():
            break
        # The site takes the share `gain` of the cavity's variance away, and moves its mean by `shift`.
        shift, left = tilted.moments
        gain, shift = weight * np.clip(1 - left, 1e-6, 1 - 1e-4), weight * shift
        wanted = np.where(np.maximum(gain, np.abs(shift)) > NEGLIGIBLE, gain / (1 - gain) / cavity, 0)
        precision += STEP * (wanted - precision)
        pull += STEP * (wanted * (tilted.cavity_mean + tilted.cavity_sd * shift / gain) - pull)
        before = now
    return Propagated(sites, tilted, weight)


def _marginals(mean: Array, covariance: Array, sites: Measurements) -> tuple[Array, Array]:
    """Each row's mean and variance, given the sites."""
    root = np.linalg.cholesky(covariance[np.ix_(sites.at, sites.at)] + np.diag(sites.variance))
    gain, surprise = (
        solve_triangular(root, x, lower=True) for x in (covariance[sites.at], sites.value - mean[sites.at])
    )
    return mean + gain.T @ surprise, covariance.diagonal() - (gain**2).sum(axis=0)
