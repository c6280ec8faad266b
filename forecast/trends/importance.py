"""Importance sampling of the hyperparameters, from a t distribution.

SciPy has that distribution, but `scipy.stats` takes longer to import than a small trend takes to fit.
"""

from typing import NamedTuple

import numpy as np

from forecast.components.terms import Array

DEGREES = 6


class Proposal(NamedTuple):
    """A multivariate t distribution, whose shape matrix is `root @ root.T`."""

    centre: Array
    root: Array

    def sample(self, n: int, random: np.random.Generator) -> tuple[Array, Array]:
        """Points in mirrored pairs, and their log densities up to a constant."""
        dimensions = len(self.centre)
        z = random.standard_normal((n // 2, dimensions)) / np.sqrt(random.chisquare(DEGREES, (n // 2, 1)) / DEGREES)
        z = np.vstack([z, -z])
        return self.centre + z @ self.root.T, -(DEGREES + dimensions) / 2 * np.log1p((z**2).sum(axis=1) / DEGREES)

    def refitted(self, points: Array, weights: Array) -> "Proposal":
        """Halfway to the mean and covariance of a weighted sample."""
        shape = (np.cov(points.T, aweights=weights, ddof=0) + self.root @ self.root.T) / 2
        return Proposal((self.centre + weights @ points) / 2, np.linalg.cholesky(shape))


def proposal_at(mode: Array, curvature: Array) -> Proposal:
    """With the posterior's curvature, but a scale of at most 2 in any direction."""
    values, vectors = np.linalg.eigh(curvature)
    # The symmetric root moves smoothly with the polls, which the eigenvectors' signs and order do not.
    return Proposal(mode, vectors / np.sqrt(np.maximum(values, 0.25)) @ vectors.T)


def effective_size(weights: Array) -> float:
    """How many equally weighted samples the weighted ones are worth."""
    return float(1 / np.sum(weights**2))
