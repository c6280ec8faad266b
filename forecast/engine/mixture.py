"""A mixture of normals that differ only in a few common factors, and its exact update by normal readings.

    x = centre + e + F u        e ~ N(0, L)        u ~ N(μ_k, C_k) with the chance π_k

Given u, a reading `y = x[at] + S u + noise` updates e as it would any normal, whatever k is. What is then left of y is
a reading of u, which updates each of the small normals and their chances. So five scales cost no more than one.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import softmax

from forecast.components.terms import Array


class Measurements(NamedTuple):
    """Readings y of the rows `at`, with their noise's variance, and S where the noise has a part in common."""

    at: Array
    value: Array
    variance: Array
    shared: Array | float = 0.0


@dataclass(frozen=True, eq=False)
class Mixture:
    centre: Array
    local: Array  # L
    loadings: Array  # F
    chances: Array  # π
    factor_means: Array  # μ, a row for each component
    factor_covariances: Array  # C

    @cached_property
    def means(self) -> Array:
        """Of each row of x in each component, a column each."""
        return self.centre[:, None] + self.loadings @ self.factor_means.T

    @cached_property
    def variances(self) -> Array:
        """Likewise."""
        common = ((self.loadings @ self.factor_covariances) * self.loadings).sum(axis=2)
        return np.maximum(self.local.diagonal()[:, None] + common.T, 1e-12)

    @cached_property
    def mean(self) -> Array:
        return self.means @ self.chances

    @cached_property
    def variance(self) -> Array:
        return (self.variances + (self.means - self.mean[:, None]) ** 2) @ self.chances

    @cached_property
    def factor_mean(self) -> Array:
        return self.chances @ self.factor_means

    @cached_property
    def covariance(self) -> Array:
        apart = self.factor_means - self.factor_mean
        of_factors = np.tensordot(self.chances, self.factor_covariances, 1) + apart.T * self.chances @ apart
        return self.local + self.loadings @ of_factors @ self.loadings.T

    def updated(self, readings: Measurements) -> "Mixture":
        at = readings.at
        if not len(at):
            return self
        root = np.linalg.cholesky(self.local[np.ix_(at, at)] + np.diag(readings.variance))
        gain, surprise, of_factors = (
            solve_triangular(root, x, lower=True)
            for x in (self.local[at], readings.value - self.centre[at], self.loadings[at] + readings.shared)
        )
        precisions = np.linalg.inv(self.factor_covariances)
        before = np.einsum("kij,kj->ki", precisions, self.factor_means)
        after = before + of_factors.T @ surprise
        covariances = np.linalg.inv(precisions + of_factors.T @ of_factors)
        means = np.einsum("kij,kj->ki", covariances, after)
        fit = (means * after).sum(axis=1) - (self.factor_means * before).sum(axis=1)
        shrinkage = np.linalg.slogdet(covariances)[1] + np.linalg.slogdet(precisions)[1]
        return Mixture(
            self.centre + gain.T @ surprise,
            self.local - gain.T @ gain,
            self.loadings - gain.T @ of_factors,
            softmax(np.log(self.chances + 1e-300) + (fit + shrinkage) / 2),
            means,
            covariances,
        )

    def updated_alone(self, at: Array, value: Array, precision: Array) -> "Mixture":
        """Each of these rows moved and narrowed as a reading of it would, with no effect on any other."""
        left, step = np.ones(len(self.centre)), np.zeros(len(self.centre))
        left[at] = 1 / (1 + precision * self.variance[at])
        step[at] = (1 - left[at]) * (value - self.mean[at])
        scale = np.sqrt(left)
        return replace(
            self,
            centre=self.mean + step + scale * (self.centre - self.mean),
            local=self.local * np.outer(scale, scale),
            loadings=self.loadings * scale[:, None],
        )


def left_out(covariance: Array, surprise: Array) -> tuple[Array, Array]:
    """Each reading less what the others predict for it, and the variance of that."""
    precision = np.linalg.inv(covariance)
    return precision @ surprise / precision.diagonal(), 1 / precision.diagonal()
