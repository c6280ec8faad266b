"""Inference for a trend: a Laplace approximation, integrated over the hyperparameters by importance sampling."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError
from forecast.trends.banded import Readings, Solution, solve
from forecast.trends.diagnostic import FEWEST_EFFECTIVE, Diagnostic, misfit
from forecast.trends.doubt import poll_weights
from forecast.trends.hyperparameters import HyperPosterior
from forecast.trends.importance import effective_size, proposal_at
from forecast.trends.layout import Layout
from forecast.trends.models import TrendModel

LARGE = 3_000  # unknowns in the path, from which so many polls fix the hyperparameters that fewer samples do


class Latent(NamedTuple):
    """Draws of the trend (knot, coordinate, draw) and of the house effects (pollster, coordinate, draw).

    Neighbouring draws share their hyperparameters. `weights` are the polls'.
    """

    path: Array
    houses: Array
    weights: Array
    diagnostic: Diagnostic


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


@one_thread
def infer(model: TrendModel, layout: Layout, n_draws: int, random: np.random.Generator) -> Latent:
    """Raises ForecastError if the mode cannot be found."""
    with tqdm(desc="Fitting the trend", unit=" steps", delay=1, leave=False, disable=None) as bar:
        try:
            mode = _mode(model, layout, bar.update)
            draws, weights = _integrate(mode, n_draws, random)
        except (np.linalg.LinAlgError, ValueError) as problem:
            raise ForecastError(f"The trend's fit failed: {problem} Try fewer options, or --model walk.") from None
    diagnostic = Diagnostic(effective_size(weights), len(weights), misfit(model, mode.solution, mode.eta, random))
    return Latent(draws[: layout.n_knots], draws[layout.n_knots :], mode.weights, diagnostic)


def _mode(model: TrendModel, layout: Layout, progress: Callable[[], object]) -> Expansion:
    """The hyperparameters' mode, and the polls' weights.

    A wild poll inflates the variances by which it is judged. So the polls are first judged under the prior's typical
    variances, and then under variances that were learnt with the doubted ones all but left out. To go on until
    nothing changed would let a poll tip suddenly from doubted to believed.
    """

    def expand(hyper: Array, eta: Array, weights: Array) -> Expansion:
        """Newton's method for the latent mode."""
        prior, _ = model.prior(hyper)
        for _ in range(200):
            gradient, curvature = model.derivatives(eta)
            linear = gradient + np.einsum("nij,nj->ni", curvature, eta - prior.level_mean)
            readings = Readings(linear, curvature, weights)
            solution = solve(layout, prior, readings)
            step = solution.mode() + prior.level_mean - eta
            longest = np.abs(step).max(axis=1, keepdims=True)
            progress()
            if longest.max() < 0.01:
                return Expansion(hyper, eta, HyperPosterior(model, layout, readings, progress), solution)
            eta = eta + step / np.maximum(longest, 1)
        raise ValueError("Newton's method did not converge.")

    def judge(current: Expansion) -> Expansion:
        """A wild poll also casts doubt on its neighbours, which lifts once it has lost its weight."""
        for _ in range(3):
            weights = poll_weights(model, current.solution)
            if np.allclose(weights, current.weights, rtol=0.009, atol=0):
                break
            current = expand(current.hyper, current.eta, weights)
        return current

    current = judge(expand(model.start, model.first_guess(), np.ones(len(model.day))))
    if not len(model.start):
        return current
    sceptical = replace(current.posterior, readings=current.posterior.readings._replace(weight=current.weights**2))
    hyper, covariance = sceptical.mode(model.start, np.eye(len(model.start)) / (1 + model.freedom.sum() / 100))
    current = judge(expand(hyper, current.eta, current.weights))
    for _ in range(5):
        hyper, covariance = current.posterior.mode(current.hyper, covariance)
        moved = hyper - current.hyper
        current = expand(hyper, current.eta, current.weights)
        if moved @ np.linalg.solve(covariance, moved) < 1:
            break
    return current


def _integrate(mode: Expansion, n_draws: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Draws of the trend and then the house effects, and the importance weights. A poor proposal is refitted once."""
    posterior, layout = mode.posterior, mode.posterior.layout
    if not len(mode.hyper):
        return _sample(mode.solution, n_draws, random)[:, :, 1:], np.ones(1)
    proposal = proposal_at(mode.hyper, posterior.curvature(mode.hyper))
    n_points = 16 * len(mode.hyper) if layout.n_knots * layout.width < LARGE else 40
    for size in (n_points, 2 * n_points):
        points, log_proposal = proposal.sample(size, random)
        # Each point draws its share at once, since its solution is too large to keep and too slow to repeat.
        log_posterior, samples = np.empty(size), {}
        for k, point in enumerate(points):
            log_posterior[k], solution = posterior.at(point)
            if solution:
                samples[k] = _sample(solution, -(-n_draws // size), random)
        weights = softmax(log_posterior - log_proposal)
        if effective_size(weights) >= max(1.5 * FEWEST_EFFECTIVE, n_points / 4):
            break
        proposal = proposal.refitted(points, weights)
    counts = np.diff(np.round(np.append(0, weights.cumsum()) * n_draws)).astype(int)
    return np.dstack([_stretched(samples.pop(k), counts[k]) for k in np.flatnonzero(counts)]), weights


def _sample(solution: Solution, n: int, random: np.random.Generator) -> Array:
    """The trend's knots and then the house effects: their mean, and `n` draws."""
    path, effects = solution.sample(n, random)
    path += effects[0] + solution.prior.level_mean[:, None]
    with np.errstate(over="ignore"):  # at a point so far out that it gets no weight
        return np.concatenate([path, effects[1:]], dtype=np.float32)


def _stretched(sample: Array, n: int) -> Array:
    """`n` draws from a sample that starts with its mean: its own, then their mirror images, and then both again."""
    mean, draws = sample[:, :, :1], sample[:, :, 1:]
    if n <= draws.shape[2]:
        return draws[:, :, :n]
    return np.dstack([draws, 2 * mean - draws]).take(np.arange(n), axis=2, mode="wrap")
