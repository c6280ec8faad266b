"""The point around which a trend's posterior is approximated: the latent mode, the hyperparameters and the weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from forecast.components.terms import Array
from forecast.trends.banded import Readings, Solution, solve
from forecast.trends.hyperparameters import HyperPosterior
from forecast.trends.layout import Layout
from forecast.trends.models import TrendModel
from forecast.trends.outliers import poll_weights


@dataclass(frozen=True)
class Expansion:
    """The likelihood's quadratic expansion around `eta`, and the Gaussian posterior that it gives at `hyper`."""

    hyper: Array
    eta: Array
    posterior: HyperPosterior
    solution: Solution

    @property
    def weights(self) -> Array:
        return self.posterior.readings.weight

    def moved(self, hyper: Array, weights: Array) -> "Expansion":
        return _expand(self.posterior.model, self.posterior.layout, self.posterior.progress, hyper, self.eta, weights)


def find_mode(model: TrendModel, layout: Layout, progress: Callable[[], object]) -> Expansion:
    """Raises ValueError if Newton's method fails.

    A wild poll inflates the variances by which it is judged. So the polls are first judged under the prior's typical
    variances, and then under variances that were learnt with the outliers all but left out. To go on until
    nothing changed would let a poll tip suddenly from an outlier to an ordinary one.
    """
    current = _reweighted(_expand(model, layout, progress, model.start, model.first_guess(), np.ones(len(model.day))))
    if not len(model.start):
        return current
    sceptical = replace(current.posterior, readings=current.posterior.readings._replace(weight=current.weights**2))
    # The more shares there are, the shorter the search's first step must be.
    hyper, covariance = sceptical.mode(model.start, np.eye(len(model.start)) / (1 + model.df.sum() / 100))
    current = _reweighted(current.moved(hyper, current.weights))
    for _ in range(5):
        hyper, covariance = current.posterior.mode(current.hyper, covariance)
        step = hyper - current.hyper
        current = current.moved(hyper, current.weights)
        if step @ np.linalg.solve(covariance, step) < 1:
            break
    return current


def _expand(
    model: TrendModel, layout: Layout, progress: Callable[[], object], hyper: Array, eta: Array, weights: Array
) -> Expansion:
    """Newton's method for the latent mode, from `eta`."""
    prior, _ = model.prior(hyper)
    for _ in range(200):
        progress()
        gradient, curvature = model.derivatives(eta)
        readings = Readings(gradient + np.einsum("nij,nj->ni", curvature, eta - prior.level_mean), curvature, weights)
        solution = solve(layout, prior, readings)
        step = solution.mode() + prior.level_mean - eta
        longest = np.abs(step).max(axis=1, keepdims=True)
        if longest.max() < 0.01:
            return Expansion(hyper, eta, HyperPosterior(model, layout, readings, progress), solution)
        eta = eta + step / np.maximum(longest, 1)
    raise ValueError("Newton's method did not converge.")


def _reweighted(current: Expansion) -> Expansion:
    """With new weights. A wild poll makes its neighbours look wild too, until it has lost its own weight."""
    for _ in range(3):
        weights = poll_weights(current.posterior.model, current.solution)
        change = np.abs(weights / current.weights - 1).max()
        if change:
            current = current.moved(current.hyper, weights)
        if change < 0.1:
            break
    return current
