"""The posterior of a trend's hyperparameters, given a quadratic stand-in for each poll's log likelihood."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from forecast.components.terms import Array
from forecast.trends.banded import Prior, Readings, Solution, solve
from forecast.trends.layout import Layout
from forecast.trends.models import TrendModel
from forecast.trends.moments import evidence_gradient

IMPOSSIBLE = -1e300  # the log posterior where the arithmetic fails; the search cannot take an infinity
NEGLIGIBLE = 0.1  # a gain in the log posterior at which the search stops


@dataclass(frozen=True)
class HyperPosterior:
    """`progress` is called for each solution."""

    model: TrendModel
    layout: Layout
    readings: Readings
    progress: Callable[[], object]

    def at(self, hyper: Array) -> tuple[float, Solution | None]:
        """The log posterior, up to a constant, and the latent posterior there, if it can be computed."""
        self.progress()
        with np.errstate(all="ignore"):
            prior, log_prior = self.model.prior(hyper)
            try:
                solution = solve(self.layout, prior, self.readings)
            except np.linalg.LinAlgError:
                return IMPOSSIBLE, None
        log_posterior = log_prior + solution.log_evidence
        return (log_posterior, solution) if np.isfinite(log_posterior) else (IMPOSSIBLE, None)

    def loss(self, hyper: Array) -> tuple[float, Array]:
        """Minus the log posterior, and its gradient."""
        log_posterior, solution = self.at(hyper)
        if solution is None:
            return -log_posterior, np.zeros(len(hyper))
        # The costly link of the chain rule is exact. The prior is cheap, so each model's is differenced.
        slope, step = _flattened(evidence_gradient(solution)), 1e-6
        priors = map(self.model.prior, [hyper, *(hyper + step * np.eye(len(hyper)))])
        tangent = np.array([slope @ _flattened(prior) + log_prior for prior, log_prior in priors])
        return -log_posterior, (tangent[0] - tangent[1:]) / step

    def mode(self, start: Array, covariance: Array) -> tuple[Array, Array]:
        """The mode and a rough covariance, by BFGS from a guess of each."""
        losses = [np.inf]

        def stop_when_flat(intermediate_result: OptimizeResult) -> None:
            losses.append(intermediate_result.fun)
            if len(losses) > 3 and losses[-3] - losses[-1] < NEGLIGIBLE:
                raise StopIteration

        options = {"gtol": 0.1, "hess_inv0": covariance, "maxiter": 100}
        found = minimize(self.loss, start, jac=True, method="BFGS", callback=stop_when_flat, options=options)
        return found.x, (found.hess_inv + found.hess_inv.T) / 2

    def curvature(self, hyper: Array) -> Array:
        """Minus the log posterior's Hessian, from differences of its gradient."""
        step = 0.02
        gradients = np.array([self.loss(point)[1] for point in (hyper, *(hyper + step * np.eye(len(hyper))))])
        differences = (gradients[1:] - gradients[0]) / step
        return (differences + differences.T) / 2


def _flattened(prior: Prior) -> Array:
    return np.concatenate(prior, axis=None)
