"""The linear-Gaussian core of a trend: a banded precision, bordered by the house effects.

Each poll reads a vector `η = a·z + level + house + e`. The path z has a tridiagonal prior in each coordinate, so its
posterior precision is banded. The poll's own effect e is integrated out, and the level and the house effects
are a small border, handled by their Schur complement. The cost is linear in the days.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forecast.components.terms import Array
from forecast.trends.layout import Layout
from forecast.trends.tridiagonal import Cholesky, factorise, inverse_root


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
    """Each poll's log likelihood, as `linear · η - ½ η' curvature η` up to a constant, with η less the level's mean.

    Once the poll's own effect is integrated out, the log likelihood is multiplied by the poll's `weight`.
    """

    linear: Array
    curvature: Array
    weight: Array


@dataclass(frozen=True)
class Solution:
    """The Gaussian posterior for one prior, factorised, and the log evidence for that prior."""

    layout: Layout
    prior: Prior
    readings: Readings  # with each poll's own effect integrated out
    path_root: Cholesky  # L, the factor of the path's precision
    border: Array  # L⁻¹ times the path's coupling to the effects
    path_evidence: Array  # L⁻¹ times the path's linear term
    effect_root: Array  # the inverse factor of the effects' precision, with the path integrated out
    effect_evidence: Array  # that times the effects' linear term
    log_evidence: float

    def draw(self, path_noise: Array, effect_noise: Array) -> tuple[Array, Array]:
        """The path (knot, coordinate, draw) and the effects (group, coordinate, draw). Zero noise gives the mean."""
        effects = self.effect_root.T @ (self.effect_evidence[:, None] + effect_noise)
        path = self.path_root.backward(self.path_evidence[:, None] + path_noise - self.border @ effects)
        shape = (-1, self.layout.width, effects.shape[1])
        return path.reshape(shape), effects.reshape(shape)

    def sample(self, n: int, random: np.random.Generator) -> tuple[Array, Array]:
        """The mean, as draw 0, and then `n` random draws."""
        noise = random.standard_normal((sum(self.border.shape), n + 1))
        noise[:, 0] = 0
        return self.draw(noise[: len(self.border)], noise[len(self.border) :])

    @cached_property
    def mean(self) -> tuple[Array, Array]:
        """The path and the effects, as a single draw."""
        return self.draw(np.zeros(1), np.zeros(1))

    def expected(self, path: Array, effects: Array) -> Array:
        """What each poll would read with no effect of its own (poll, coordinate, draw), less the level's prior mean."""
        total = self.layout.averages @ path.reshape(len(path), -1)
        total += self.layout.groups @ effects.reshape(len(effects), -1)
        return total.reshape(-1, *path.shape[1:])

    def scores(self, expected: Array) -> Array:
        """The gradient of each poll's log likelihood, at full weight, in what it is `expected` to read."""
        return self.readings.linear[:, :, None] - self.readings.curvature @ expected

    def predictor(self, path: Array, effects: Array) -> Array:
        """Each poll's η less the level's prior mean, by draw, with the poll's own effect at its expectation."""
        expected = self.expected(path, effects)
        return expected + self.prior.poll @ self.scores(expected)

    def mode(self) -> Array:
        return self.predictor(*self.mean)[:, :, 0]


def solve(layout: Layout, prior: Prior, readings: Readings) -> Solution:
    """Raises LinAlgError if the posterior precision is not positive definite."""
    marginal, poll_terms = _without_poll_effects(readings, prior.poll)
    linear = marginal.weight[:, None] * marginal.linear
    curvature = marginal.weight[:, None, None] * marginal.curvature

    innovation = prior.innovation + layout.jumps
    path_root = factorise(_path_precision(layout, prior, innovation, curvature))
    solved = path_root.forward(np.column_stack([layout.coupling(curvature), (layout.to_knots @ linear).ravel()]))
    border, path_evidence = solved[:, :-1], solved[:, -1]
    explained = solved.T @ solved

    effect_root = inverse_root(_effect_precision(layout, prior, curvature) - explained[:-1, :-1])
    effect_evidence = effect_root @ ((layout.to_groups @ linear).ravel() - explained[-1, :-1])

    log_prior_variance = np.log(prior.first * prior.level).sum() + np.log(innovation).sum()
    log_prior_variance += (layout.n_groups - 1) * np.linalg.slogdet(prior.house)[1]
    log_precision = path_root.log_determinant - 2 * np.log(effect_root.diagonal()).sum()
    squares = explained[-1, -1] + effect_evidence @ effect_evidence
    log_evidence = float(poll_terms + squares - log_prior_variance - log_precision) / 2
    return Solution(
        layout, prior, marginal, path_root, border, path_evidence, effect_root, effect_evidence, log_evidence
    )


def _without_poll_effects(readings: Readings, covariance: Array) -> tuple[Readings, float]:
    """The readings with each poll's own effect integrated out, and twice the log of the constant that this leaves."""
    widened = np.eye(len(covariance)) + readings.curvature @ covariance
    shrinkage = np.linalg.inv(widened)
    linear = np.einsum("nij,nj->ni", shrinkage, readings.linear)
    constants = np.einsum("ni,ni->n", readings.linear @ covariance, linear) - np.linalg.slogdet(widened)[1]
    return Readings(linear, shrinkage @ readings.curvature, readings.weight), readings.weight @ constants


def _path_precision(layout: Layout, prior: Prior, innovation: Array, curvature: Array) -> Array:
    blocks = layout.blocks(curvature)
    cells = blocks.ravel()
    diagonal = np.vstack([1 / prior.first, 1 / innovation])
    diagonal[:-1] += prior.persistence**2 / innovation
    cells[layout.same_knot] += diagonal
    cells[layout.next_knot] -= prior.persistence / innovation
    return cells.reshape(blocks.shape)


def _effect_precision(layout: Layout, prior: Prior, curvature: Array) -> Array:
    """Its lower triangle, which is all that is read."""
    n_groups, width = layout.n_groups, layout.width
    totals = (layout.to_groups @ curvature.reshape(len(curvature), -1)).reshape(n_groups, width, width)
    precision = np.zeros((n_groups, width, n_groups, width))
    precision[:, :, 0] = totals
    precision[0, :, 0] += np.diag(1 / prior.level)
    houses = np.arange(1, n_groups)
    precision[houses, :, houses] = totals[1:] + np.linalg.inv(prior.house)
    return precision.reshape(n_groups * width, -1)
