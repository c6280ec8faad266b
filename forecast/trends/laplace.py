"""Inference for a trend: a Laplace approximation, integrated over the hyperparameters by importance sampling."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError
from forecast.trends.banded import Layout, Readings, solve
from forecast.trends.models import TrendModel

DEGREES = 6  # of the t distribution that proposes hyperparameters
FEWEST_EFFECTIVE = 15
LARGEST_MISFIT = 0.25


class Diagnostic(NamedTuple):
    """How far to trust the approximation.

    effective: how many equally weighted hyperparameter samples the weighted ones are worth.
    misfit: the root mean square gap between a poll's log likelihood and its quadratic stand-in, over
        posterior draws. It is large where a few polls have counts near zero.
    """

    effective: float
    samples: int
    misfit: float

    @property
    def poor(self) -> bool:
        return self.effective < min(FEWEST_EFFECTIVE, self.samples) or self.misfit > LARGEST_MISFIT

    def __str__(self) -> str:
        verdict = "POOR, so the intervals may be wrong" if self.poor else "good"
        samples = f"{self.effective:.0f} effective hyperparameter samples of {self.samples}; " * (self.samples > 1)
        return f"The approximation is {verdict} ({samples}likelihood misfit {self.misfit:.2f})."


class Latent(NamedTuple):
    """Draws of the trend (draw, knot, coordinate) and of the house effects (draw, pollster, coordinate)."""

    path: Array
    houses: Array
    diagnostic: Diagnostic


@one_thread
def infer(model: TrendModel, layout: Layout, n_draws: int, random: np.random.Generator) -> Latent:
    """Raises ForecastError if the mode cannot be found."""
    try:
        hyper, eta, curvature = model.start, model.first_guess(), None
        eta, readings = _linearise(model, layout, hyper, eta)
        for _ in range(6 if len(hyper) else 0):
            options = {"gtol": 0.05, "eps": 1e-4, "hess_inv0": curvature, "maxiter": 100}
            found = minimize(lambda h, r=readings: -_height(model, layout, r, h), hyper, method="BFGS", options=options)
            moved, hyper, curvature = found.x - hyper, found.x, (found.hess_inv + found.hess_inv.T) / 2
            eta, readings = _linearise(model, layout, hyper, eta)
            if moved @ np.linalg.solve(curvature, moved) < 0.3:
                break
        n_samples = 24 * len(hyper) if layout.n_knots * model.width < 3000 else 48
        points, weights = _importance(lambda h: _height(model, layout, readings, h), hyper, n_samples, random)
    except (np.linalg.LinAlgError, ValueError) as problem:
        raise ForecastError(f"The trend's fit failed: {problem} Try fewer options, or --model walk.") from None

    counts = np.diff(np.floor(np.append(0, weights.cumsum()) * n_draws + 0.5)).astype(int)
    paths, houses = [], []
    for point, count in zip(points[counts > 0], counts[counts > 0], strict=True):
        prior, _ = model.prior(point)
        path, effects = solve(layout, prior, readings).sample(count, random)
        paths.append((path + effects[:, :1] + prior.level_mean).astype(np.float32))
        houses.append(effects[:, 1:])
    order = random.permutation(n_draws)
    diagnostic = Diagnostic(
        float(1 / np.sum(weights**2)), len(points), _misfit(model, layout, hyper, eta, readings, random)
    )
    return Latent(np.concatenate(paths)[order], np.concatenate(houses)[order], diagnostic)


def _linearise(model: TrendModel, layout: Layout, hyper: Array, eta: Array) -> tuple[Array, Readings]:
    """Newton's method for the latent mode, and the likelihood's quadratic expansion there."""
    prior, _ = model.prior(hyper)
    for _ in range(200):
        gradient, curvature = model.derivatives(eta)
        readings = Readings(gradient + (curvature @ (eta - prior.level_mean)[:, :, None])[:, :, 0], curvature)
        step = solve(layout, prior, readings).mode() + prior.level_mean - eta
        longest = np.abs(step).max(axis=1, keepdims=True)
        eta = eta + step / np.maximum(longest, 1)
        if longest.max() < 1e-3:
            return eta, readings
    raise ValueError("Newton's method did not converge.")


def _height(model: TrendModel, layout: Layout, readings: Readings, hyper: Array) -> float:
    """The log posterior density of the hyperparameters, up to a constant."""
    with np.errstate(all="ignore"):
        prior, density = model.prior(hyper)
        try:
            height = density + solve(layout, prior, readings).log_evidence
        except np.linalg.LinAlgError:
            return -1e300
    return height if np.isfinite(height) else -1e300


def _importance(
    height: Callable[[Array], float], mode: Array, n: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Points from a t distribution with the posterior's curvature, and their weights. A poor one is refitted once."""
    d = len(mode)
    if not d:
        return mode[None], np.ones(1)
    step, top = 0.15 * np.eye(d), height(mode)
    up, down = (np.array([height(mode + sign * row) for row in step]) for sign in (1, -1))
    hessian = np.diag(up + down - 2 * top)
    for i, j in zip(*np.triu_indices(d, 1), strict=True):
        both_ways = height(mode + step[i] + step[j]) + height(mode - step[i] - step[j])
        hessian[i, j] = hessian[j, i] = (both_ways - up[i] - down[i] - up[j] - down[j] + 2 * top) / 2
    values, vectors = np.linalg.eigh(-hessian / 0.15**2)
    centre, root = mode, vectors / np.sqrt(np.maximum(values, 0.25))

    for size in (n, 2 * n):
        z = random.standard_normal((size // 2, d)) / np.sqrt(random.chisquare(DEGREES, (size // 2, 1)) / DEGREES)
        z = np.vstack([z, -z])
        points = centre + z @ root.T
        proposal = -(DEGREES + d) / 2 * np.log1p((z**2).sum(axis=1) / DEGREES)
        logs = np.array([height(point) for point in points]) - proposal
        weights = np.exp(logs - logs.max())
        weights /= weights.sum()
        if 1 / np.sum(weights**2) >= max(2 * FEWEST_EFFECTIVE, n / 6):
            break
        centre = (centre + weights @ points) / 2
        root = np.linalg.cholesky((np.cov(points.T, aweights=weights, ddof=0) + root @ root.T) / 2)
    return points, weights


def _misfit(
    model: TrendModel, layout: Layout, hyper: Array, eta: Array, readings: Readings, random: np.random.Generator
) -> float:
    prior, _ = model.prior(hyper)
    solution, (gradient, curvature) = solve(layout, prior, readings), model.derivatives(eta)
    mode, top = solution.mode(), model.log_likelihood(eta)
    errors = []
    for move in solution.predictor(*solution.sample(40, random)) - mode:
        quadratic = (gradient * move).sum(axis=1) - 0.5 * np.einsum("ni,nij,nj->n", move, curvature, move)
        errors.append(model.log_likelihood(eta + move) - top - quadratic)
    return float(np.sqrt(np.mean(np.square(errors))))
