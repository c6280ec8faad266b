"""Fitting: the parameters that maximise `p(θ | fundamentals) p(polls | θ)` under their priors.

With residual r and `α = K⁻¹ r`, the log likelihood is `-½ (r'α + log |K|)`. Its gradient is `X'α` for the
coefficients and `½ (α' K_j α - tr K⁻¹ K_j)` for a variance parameter j. Newton steps use the average
information `½ α' K_j K⁻¹ K_k α` in place of the Hessian, as programs for mixed models do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.terms import Array, Parameter, Scale
from forecast.engine.equation import Equation, Values, unconstrained
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError

# Stop once a further step would move the estimates by about a twentieth of a standard error.
TOLERANCE = 0.05**2
MOST_STEPS = 200


@dataclass(frozen=True)
class Observed:
    """An equation in a past election, where θ is known. `theta` is what its slopes multiply."""

    equation: Equation
    response: Array
    theta: Array

    @cached_property
    def regressors(self) -> Array:
        return self.equation.shifts + self.equation.slopes * self.theta[:, None]

    def residual(self, values: Values) -> Array:
        return self.response - self.regressors @ self.equation.coefficients(values)


def log_likelihood(observed: Observed, values: Values) -> tuple[float, Array, Array]:
    """The log likelihood, its gradient and its information, for the linear and then the spread parameters."""
    equation, x = observed.equation, observed.regressors
    covariance = equation.covariance(values)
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


@one_thread
def maximise(data: Sequence[tuple[Observed, float]], *, fixed: Values, start: Values) -> pd.DataFrame:
    """The posterior mode from weighted equations: each parameter's `label`, `value` and standard error `se`."""
    parameters = list(dict.fromkeys(p for o, _ in data for p in (*o.equation.linear, *o.equation.spread)))
    names = pd.Index([p.name for p in parameters], name="parameter", dtype="str")
    if names.has_duplicates:
        raise ForecastError(f"Two parameters are named {names[names.duplicated()][0]}. Rename one.")
    is_scale = np.array([isinstance(p, Scale) for p in parameters], dtype=bool)
    free = ~names.isin(list(fixed))
    centre = np.array([unconstrained(p, p.centre) for p in parameters])
    prior_precision = np.array([p.doubt**-2 for p in parameters])
    is_spread = names.isin([p.name for o, _ in data for p in o.equation.spread])
    places = [_places(parameters, observed.equation) for observed, _ in data]

    def natural(point: Array) -> Array:
        return np.exp(point, out=point.copy(), where=is_scale)

    def evaluate(point: Array) -> tuple[float, Array, Array]:
        values = dict(zip(names, natural(point), strict=True))
        total = -0.5 * prior_precision @ (point - centre) ** 2
        gradient, information = prior_precision * (centre - point), np.diag(prior_precision)
        for (observed, weight), place in zip(data, places, strict=True):
            value, slope, curvature = log_likelihood(observed, values)
            total += weight * value
            gradient[place] += weight * slope
            information[np.ix_(place, place)] += weight * curvature
        return total, gradient[free], information[np.ix_(free, free)]

    given = {**start, **fixed}
    point = np.array([unconstrained(p, given.get(p.name, p.centre)) for p in parameters])
    height, gradient, information = evaluate(point)
    damping = 1.0
    for _ in range(MOST_STEPS):
        step = np.linalg.solve(information, gradient)
        if gradient @ step * damping < TOLERANCE:
            break
        trial = point.copy()
        trial[free] += damping * step / max(1.0, np.abs(step[is_spread[free]]).max(initial=0))
        outcome = evaluate(trial)
        if outcome[0] > height:
            point, (height, gradient, information), damping = trial, outcome, min(1.0, 2 * damping)
        else:
            damping /= 2
    else:
        raise ForecastError("The fit did not converge. Give the model's new parameters tighter priors.")

    se = np.zeros(len(parameters))
    se[free] = np.sqrt(np.linalg.inv(information).diagonal())
    value = natural(point)
    labels = [p.label for p in parameters]
    return pd.DataFrame({"label": labels, "value": value, "se": np.where(is_scale, se * value, se)}, names)


def _places(parameters: list[Parameter], equation: Equation) -> Array:
    return np.array([parameters.index(p) for p in (*equation.linear, *equation.spread)], dtype=int)
