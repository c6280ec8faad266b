"""The linear-Gaussian core of a trend: a banded precision, bordered by the house effects.

Each poll reads a vector `η = a·z + level + house + e`. The path z has a tridiagonal prior in each coordinate, so its
posterior precision is banded. The poll's own effect e is integrated out, and the level and the house effects
are a small border, handled by their Schur complement. The cost is linear in the days.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from forecast.components.terms import Array


class Prior(NamedTuple):
    """Vectors have one entry for each coordinate. Time is in knots."""

    persistence: Array
    innovation: Array  # a variance
    first: Array  # the variance of the path's first knot
    level_mean: Array
    level: Array  # a variance
    house: Array  # a covariance matrix
    poll: Array  # a covariance matrix


class Readings(NamedTuple):
    """Each poll's log likelihood, as `linear · η - ½ η' curvature η` up to a constant, with η less the level's mean."""

    linear: Array
    curvature: Array


class Layout:
    """Where the polls fall. `weights` (polls by knots) averages the path over each one's field period."""

    def __init__(self, weights: sparse.csr_array, pollster: Array, width: int) -> None:
        n, self.n_knots = weights.shape
        self.weights, self.width = weights, width
        self.groups = np.column_stack([np.ones(n), pollster[:, None] == np.arange(pollster.max() + 1)])
        self.reach = max(2, int(np.diff(weights.indptr).max()))
        padded = sparse.hstack([weights, sparse.csr_array((n, self.reach))], format="csc")
        lagged = [weights.multiply(padded[:, lag : lag + self.n_knots]) for lag in range(self.reach)]
        self.pairs = sparse.hstack(lagged).T.tocsr()
        self.crossed = sparse.hstack([weights.multiply(group[:, None]) for group in self.groups.T]).T.tocsr()
        self.transposed = weights.T.tocsr()
        lag, i, j = np.indices((self.reach, width, width)).reshape(3, -1)
        lower = lag * width + i - j >= 0
        self.cells = lag[lower], i[lower], j[lower]


@dataclass(frozen=True)
class Solution:
    """The Gaussian posterior for one prior, factorised, and the log evidence for that prior."""

    layout: Layout
    band: Array  # the Cholesky factor L of the path's precision
    border: Array  # L⁻¹ times the path's coupling to the effects
    path_evidence: Array  # L⁻¹ times the path's linear term
    schur: Array  # the Cholesky factor of the effects' precision
    effect_evidence: Array
    poll_effect: tuple[Array, Array]  # e's posterior mean is the first, less the second times the rest of η
    log_evidence: float

    def draw(self, path_noise: Array, effect_noise: Array) -> tuple[Array, Array]:
        """The path (draw, knot, coordinate) and the effects (draw, group, coordinate). Zero noise gives the mode."""
        effects, _ = lapack.dtrtrs(self.schur, self.effect_evidence[:, None] + effect_noise, lower=1, trans=1)
        path, _ = lapack.dtbtrs(
            self.band, self.path_evidence[:, None] - self.border @ effects + path_noise, uplo="L", trans="T"
        )
        shape = (effects.shape[1], -1, self.layout.width)
        return path.T.reshape(shape), effects.T.reshape(shape)

    def sample(self, n: int, random: np.random.Generator) -> tuple[Array, Array]:
        return self.draw(*(random.standard_normal((len(part), n)) for part in (self.path_evidence, self.schur)))

    def predictor(self, paths: Array, effects: Array) -> Array:
        """Each poll's η less the level's prior mean, by draw, with the poll's own effect at its expectation."""
        rest = np.array([self.layout.weights @ path for path in paths]) + self.layout.groups @ effects
        return rest + self.poll_effect[0] - (self.poll_effect[1] @ rest[..., None])[..., 0]

    def mode(self) -> Array:
        return self.predictor(*self.draw(np.zeros(1), np.zeros(1)))[0]


def solve(layout: Layout, prior: Prior, readings: Readings) -> Solution:
    n, width = readings.linear.shape
    knots, groups = layout.n_knots, layout.groups.shape[1]
    widened = np.eye(width) + readings.curvature @ prior.poll
    both = np.linalg.solve(widened, np.concatenate([readings.curvature, readings.linear[:, :, None]], axis=2))
    weight, linear = both[:, :, :-1], both[:, :, -1]
    flat = weight.reshape(n, -1)
    twice_log = np.sum(readings.linear @ prior.poll * linear) - np.linalg.slogdet(widened)[1].sum()

    lag, i, j = layout.cells
    band = np.zeros((layout.reach * width, knots, width))
    band[lag * width + i - j, :, j] = (layout.pairs @ flat).reshape(layout.reach, knots, width, width)[lag, :, i, j]
    band[0, 0] += 1 / prior.first
    band[0, 1:] += 1 / prior.innovation
    band[0, :-1] += prior.persistence**2 / prior.innovation
    band[width, :-1] -= prior.persistence / prior.innovation
    root, failed = lapack.dpbtrf(band.reshape(len(band), -1), lower=1)
    twice_log -= np.log(prior.first).sum() + (knots - 1) * np.log(prior.innovation).sum()

    coupling = (
        (layout.crossed @ flat).reshape(groups, knots, width, width).transpose(1, 2, 0, 3).reshape(knots * width, -1)
    )
    solved, _ = lapack.dtbtrs(root, np.column_stack([coupling, (layout.transposed @ linear).ravel()]), uplo="L")
    border, path_evidence = solved[:, :-1], solved[:, -1]

    totals = (layout.groups.T @ flat).reshape(groups, width, width)
    among = np.zeros((groups, width, groups, width))
    among[0], among[:, :, 0] = totals.transpose(1, 0, 2), totals
    houses = np.arange(1, groups)
    among[houses, :, houses] = totals[1:] + np.linalg.inv(prior.house)
    among[0, :, 0] += np.diag(1 / prior.level)
    schur, also_failed = lapack.dpotrf(among.reshape(groups * width, -1) - border.T @ border, lower=1)
    if failed or also_failed:
        raise np.linalg.LinAlgError("The posterior precision is not positive definite.")
    effect_evidence, _ = lapack.dtrtrs(schur, (layout.groups.T @ linear).ravel() - path_evidence @ border, lower=1)
    twice_log -= np.log(prior.level).sum() + (groups - 1) * np.linalg.slogdet(prior.house)[1]
    twice_log += path_evidence @ path_evidence + effect_evidence @ effect_evidence
    twice_log -= 2 * (np.log(root[0]).sum() + np.log(schur.diagonal()).sum())
    poll_effect = (linear @ prior.poll, prior.poll @ weight)
    return Solution(layout, root, border, path_evidence, schur, effect_evidence, poll_effect, float(twice_log / 2))
