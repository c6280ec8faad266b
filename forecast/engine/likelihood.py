"""Fitting: the parameters that maximise `p(θ | fundamentals) p(polls | θ)` under their priors.

With residual r and `α = K⁻¹ r`, the log likelihood is `-½ (r'α + log |K|)`. Its gradient is `X'α` for the
coefficients and `½ (α' K_j α - tr K⁻¹ K_j)` for a variance parameter j. Newton steps use the average
information `½ α' K_j K⁻¹ K_k α` in place of the Hessian, as programs for mixed models do.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forecast.components.terms import Array
from forecast.engine.equation import Equation, Values

Likelihood = tuple[float, Array, Array]


@dataclass(frozen=True, eq=False)
class Observed:
    """An equation in a past election, where θ is known. `theta` is what its slopes multiply."""

    equation: Equation
    response: Array
    theta: Array
    rounding: float = 0.0  # the variance of the response's own error
    _latest: dict[tuple[float, ...], Likelihood] = field(default_factory=dict, init=False)

    @cached_property
    def regressors(self) -> Array:
        return self.equation.shifts + self.equation.slopes * self.theta[:, None]

    def residual(self, values: Values) -> Array:
        return self.response - self.regressors @ self.equation.coefficients(values)

    def at(self, values: Values) -> Likelihood:
        """Its `log_likelihood`. The latest is kept, since each fit starts where the one before it ended."""
        point = tuple(values[parameter.name] for parameter in self.equation.parameters)
        if point not in self._latest:
            self._latest.clear()
            self._latest[point] = log_likelihood(self, values)
        return self._latest[point]


def log_likelihood(observed: Observed, values: Values) -> Likelihood:
    """The log likelihood, its gradient and its information, for the linear and then the variance parameters."""
    equation, x = observed.equation, observed.regressors
    covariance = equation.covariance(values, observed.rounding)
    noise, effects = equation.variances(values)
    residual = observed.residual(values)
    alpha = covariance.solve(residual)
    on_effects = alpha @ equation.z
    precision, explained = covariance.diagonals()

    gradient = (effects * on_effects**2 - explained) @ equation.effect_features
    noise_by_parameter = np.einsum("tn,tnp->np", noise, equation.noise_features)
    gradient += (alpha**2 - precision) @ noise_by_parameter
    half_k_alpha = equation.z @ ((effects * on_effects)[:, None] * equation.effect_features)
    half_k_alpha += alpha[:, None] * noise_by_parameter

    directions = np.hstack([x, np.sqrt(2) * half_k_alpha])
    information = directions.T @ covariance.solve(directions)
    k = x.shape[1]
    information[:k, k:] = information[k:, :k] = 0  # their expectation
    value = -0.5 * (residual @ alpha + covariance.log_determinant + len(residual) * np.log(2 * np.pi))
    return float(value), np.concatenate([alpha @ x, gradient]), information
