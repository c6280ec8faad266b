"""Inference for a trend: a Laplace approximation, integrated over the hyperparameters by importance sampling."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError
from forecast.trends.banded import Solution
from forecast.trends.diagnostic import FEWEST_EFFECTIVE, Diagnostic, misfit
from forecast.trends.importance import effective_size, proposal_at
from forecast.trends.layout import Layout
from forecast.trends.mode import Expansion, find_mode
from forecast.trends.models import TrendModel

LARGE = 3_000  # unknowns in the path, from which so many polls fix the hyperparameters that fewer samples do


class Latent(NamedTuple):
    """Draws of the trend (knot, coordinate, draw) and of the house effects (pollster, coordinate, draw).

    Neighbouring draws share their hyperparameters, `hyper` (draw, hyperparameter). `weights` are the polls'.
    """

    path: Array
    houses: Array
    hyper: Array
    weights: Array
    diagnostic: Diagnostic


@one_thread
def infer(model: TrendModel, layout: Layout, n_draws: int, random: np.random.Generator) -> Latent:
    """Raises ForecastError if the mode cannot be found."""
    with tqdm(desc="Fitting the trend", unit=" steps", delay=1, leave=False, disable=None) as bar:
        try:
            mode = find_mode(model, layout, bar.update)
            draws, hyper, weights = _integrate(mode, n_draws, random)
        except (np.linalg.LinAlgError, ValueError) as problem:
            raise ForecastError(
                "no_convergence",
                "The trend's fit failed: {problem}",
                remedy="Try fewer options, or --model walk.",
                problem=problem,
            ) from None
    diagnostic = Diagnostic(effective_size(weights), len(weights), misfit(model, mode.solution, mode.eta, random))
    return Latent(draws[: layout.n_knots], draws[layout.n_knots :], hyper, mode.weights, diagnostic)


def _integrate(mode: Expansion, n_draws: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Draws of the trend and then the house effects, their hyperparameters, and the importance weights.

    A poor proposal is refitted once.
    """
    posterior, layout = mode.posterior, mode.posterior.layout
    if not len(mode.hyper):
        return _sample(mode.solution, n_draws, random)[:, :, 1:], np.zeros((n_draws, 0)), np.ones(1)
    proposal = proposal_at(mode.hyper, posterior.curvature(mode.hyper))
    n_points = 16 * len(mode.hyper) if layout.n_knots * layout.width < LARGE else 40
    for size in (n_points, 2 * n_points):
        points, log_proposal = proposal.sample(size, random)
        # Each point draws its share at once, since its solution is too large to keep and too slow to repeat.
        log_posterior, samples = np.empty(size), {}
        for k, point in enumerate(points):
            log_posterior[k], solution = posterior.at(point)
            if solution:
                samples[k] = _sample(solution, math.ceil(n_draws / size), random)
        weights = softmax(log_posterior - log_proposal)
        if effective_size(weights) >= max(1.5 * FEWEST_EFFECTIVE, n_points / 4):
            break
        proposal = proposal.refitted(points, weights)
    counts = np.diff(np.round(np.append(0, weights.cumsum()) * n_draws)).astype(int)
    draws = np.dstack([_antithetic(samples.pop(k), n) for k, n in enumerate(counts) if n])
    return draws, points.repeat(counts, axis=0), weights


def _sample(solution: Solution, n: int, random: np.random.Generator) -> Array:
    """The trend's knots and then the house effects: their mean, and `n` draws."""
    path, effects = solution.sample(n, random)
    path += effects[0] + solution.prior.level_mean[:, None]
    with np.errstate(over="ignore"):  # at a point so far out that it gets no weight
        return np.concatenate([path, effects[1:]], dtype=np.float32)


def _antithetic(sample: Array, n: int) -> Array:
    """`n` draws from a sample that starts with its mean: its own, then their mirror images, and then both again."""
    mean, draws = sample[:, :, :1], sample[:, :, 1:]
    if n <= draws.shape[2]:
        return draws[:, :, :n]
    return np.dstack([draws, 2 * mean - draws]).take(np.arange(n), axis=2, mode="wrap")
