"""A mixture of normals, given measurements of some rows and step likelihoods of others.

The measurements update it exactly, and the steps through the sites of expectation propagation. That gives every row
its mean and variance, but a normal draw can still fall where a step allows none. So a draw of such a row is moved to
the same quantile of its tilted distribution, and the other rows follow by their regression on it. For one step on a
normal this is exact, and for several it restores the skew to first order.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from forecast.components.terms import Array
from forecast.engine.interpolation import interpolate_rows
from forecast.engine.mixture import Measurements, Mixture
from forecast.engine.propagation import Steps, propagate

# The standard normal values at which quantiles are tabulated, and the weights that integrate over them.
SCORES = np.linspace(-6, 6, 97)
QUADRATURE = np.exp(-(SCORES**2) / 2) / np.exp(-(SCORES**2) / 2).sum()
# A step that its cavity obeys with this chance cuts off too little to skew any other row.
FOREGONE = 0.99
_NONE = np.zeros(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Conditional:
    """`mixture` has the sites in it. Of the `stepped` rows, those that are `binding` skew the others."""

    mixture: Mixture
    stepped: Array
    tilted: Array  # their quantiles at SCORES
    weight: Array
    binding: Array

    @classmethod
    def plain(cls, mixture: Mixture) -> "Conditional":
        return cls(mixture, _NONE, np.zeros((0, len(SCORES))), np.zeros(0), _NONE)

    @cached_property
    def quantiles(self) -> Array:
        """Every row's, at SCORES."""
        mixture = self.mixture
        values = mixture.mean[:, None] + np.sqrt(mixture.variance)[:, None] * SCORES
        z = (values[:, :, None] - mixture.means[:, None, :]) / np.sqrt(mixture.variances)[:, None, :]
        side = np.where(SCORES > 0, -1, 1)  # each chance is taken from the nearer tail, where no digits are lost
        scores = side * ndtri(ndtr(side[:, None] * z) @ mixture.chances)
        quantiles = np.array([np.interp(SCORES, *row) for row in zip(scores, values, strict=True)])
        quantiles[self.stepped] = self.tilted
        return quantiles

    @cached_property
    def _slopes(self) -> Array:
        """The regression of every row on each binding one, times its weight."""
        at = self.stepped[self.binding]
        return self.mixture.covariance[:, at] / self.mixture.variance[at] * self.weight[self.binding]

    def obeying(self, rows: Array, x: Array) -> Array:
        """Draws x of the mixture's `rows`, which include the binding ones, moved to where the steps allow."""
        position = np.full(len(self.mixture.centre), -1)
        position[rows] = np.arange(len(rows))
        drawn = np.flatnonzero(position[self.stepped] >= 0)
        if not len(drawn):
            return x
        at, own = self.stepped[drawn], position[self.stepped[drawn]]
        mean, sd = (y[at, None].astype(x.dtype) for y in (self.mixture.mean, np.sqrt(self.mixture.variance)))
        z = np.clip((x[own] - mean) / sd, float(SCORES[0]), float(SCORES[-1]))
        moved = interpolate_rows(SCORES, self.tilted[drawn].astype(x.dtype), z)
        # The sites have already moved the others' means.
        change = moved - x[own] - ((self.tilted[drawn] @ QUADRATURE)[:, None].astype(x.dtype) - mean)
        x = x + self._slopes[rows].astype(x.dtype) @ change[np.isin(drawn, self.binding)]
        x[own] = moved
        return x


def conditional(mixture: Mixture, at: Array, steps: Steps, limit: Array) -> Conditional:
    """The mixture given these steps of its rows `at`. `limit` is as in `propagate`."""
    if not len(at):
        return Conditional.plain(mixture)
    sites, tilted, weight = propagate(mixture.mean[at], mixture.covariance[np.ix_(at, at)], steps, limit)
    updated = mixture.updated(Measurements(at[sites.at], sites.value, sites.variance))
    return Conditional(updated, at, tilted.quantiles(ndtr(SCORES)), weight, np.flatnonzero(tilted.chance < FOREGONE))
