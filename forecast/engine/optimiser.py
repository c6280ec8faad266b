"""The posterior mode of the parameters, by Newton's method."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.components.terms import Array, Parameter, Scale
from forecast.engine.equation import Values, unconstrained
from forecast.engine.likelihood import Observed
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError

# Stop once a further step would move the estimates by about a twentieth of a standard error.
TOLERANCE = 0.05**2
MOST_STEPS = 200


class Expansion(NamedTuple):
    """A log likelihood to second order about a point."""

    point: Array
    value: float
    gradient: Array
    information: Array

    def at(self, point: Array) -> "Expansion":
        move = point - self.point
        value = self.value + self.gradient @ move - move @ self.information @ move / 2
        return Expansion(point, value, self.gradient - self.information @ move, self.information)


class Estimates(NamedTuple):
    """Each parameter's `label`, `value` and standard error `se`; and the correlations of those that are not fixed."""

    table: pd.DataFrame
    correlations: pd.DataFrame | None = None


@one_thread
def maximise(
    data: Sequence[tuple[Observed, float]],
    *,
    fixed: Values,
    start: Values,
    earlier: Estimates | None = None,
    earlier_weights: Values | None = None,
    priors: Mapping[str, Parameter] | None = None,
) -> Estimates:
    """The posterior mode from weighted equations.

    `earlier` stands for data that are not on hand: they gave those estimates, and now have `earlier_weights`, by
    parameter. `priors` take the place of the parameters' own, by name.
    """
    parameters = list(dict.fromkeys(p for observed, _ in data for p in observed.equation.parameters))
    names = pd.Index([p.name for p in parameters], name="parameter", dtype="str")
    if names.has_duplicates:
        raise ForecastError(
            "repeated_parameter",
            "Two parameters are named {name}.",
            remedy="Rename one.",
            name=names[names.duplicated()][0],
        )
    position = {p: k for k, p in enumerate(parameters)}
    places = {o: np.array([position[p] for p in o.equation.parameters], dtype=int) for o, _ in data}
    is_scale = np.array([isinstance(p, Scale) for p in parameters], dtype=bool)
    in_logs = names.isin([p.name for observed, _ in data for p in observed.equation.variance_parameters])
    free = ~names.isin(list(fixed))
    parameters = [(priors or {}).get(p.name, p) for p in parameters]
    prior = _prior(parameters, earlier, earlier_weights or {})

    def natural(point: Array) -> Array:
        return np.exp(point, out=point.copy(), where=is_scale)

    def log_posterior(point: Array) -> Expansion:
        values = dict(zip(names, natural(point), strict=True))
        _, value, gradient, information = prior.at(point)
        information = information.copy()
        for observed, weight in data:
            if len(observed.response):
                place, part = places[observed], Expansion(point, *observed.at(values))
                value += weight * part.value
                gradient[place] += weight * part.gradient
                information[place[:, None], place] += weight * part.information
        return Expansion(point, value, gradient[free], information[np.ix_(free, free)])

    given = {**start, **fixed}
    first = np.array([unconstrained(p, given.get(p.name, p.centre)) for p in parameters])
    mode = _newton(log_posterior, first, free, in_logs)

    variance, correlations = _inverse(mode.information)
    se = np.zeros(len(parameters))
    # Rounding can leave the information of a near-perfect fit short of what the priors alone give.
    se[free] = np.sqrt(np.minimum(variance, np.array([p.doubt**2 for p in parameters])[free]))
    value = natural(mode.point)
    labels = [p.label for p in parameters]
    table = pd.DataFrame({"label": labels, "value": value, "se": np.where(is_scale, se * value, se)}, names)
    return Estimates(table, pd.DataFrame(correlations, names[free], names[free]))


def _newton(expand: Callable[[Array], Expansion], start: Array, free: Array, in_logs: Array) -> Expansion:
    """The maximum over the `free` coordinates. A step that fails is halved."""
    current, damping = expand(start), 1.0
    secants: deque[tuple[Array, Array]] = deque(maxlen=4)
    for _ in range(MOST_STEPS):
        step = np.linalg.solve(_corrected(current.information, secants), current.gradient)
        if current.gradient @ step * damping < TOLERANCE:
            return current
        point = current.point.copy()
        # No standard deviation changes by more than a factor of e in one step.
        point[free] += damping * step / max(1.0, np.abs(step[in_logs[free]]).max(initial=0))
        trial = expand(point)
        secants.append(((point - current.point)[free], current.gradient - trial.gradient))
        if trial.value > current.value:
            current, damping = trial, min(1.0, 2 * damping)
        else:
            damping /= 2
    raise ForecastError(
        "no_convergence", "The fit did not converge.", remedy="Give the model's new parameters tighter priors."
    )


def _inverse(information: Array) -> tuple[Array, Array]:
    """The estimates' variances and correlations. Eigenvalues give them even where the matrix is nearly singular."""
    scale = information.diagonal() ** -0.5
    sizes, directions = np.linalg.eigh(information * np.outer(scale, scale))
    variance = directions**2 @ (1 / np.maximum(sizes, 1e-14)) * scale**2
    root = directions / np.sqrt(np.maximum(sizes, 1e-14)) * (scale / np.sqrt(variance))[:, None]
    return variance, root @ root.T


def _prior(parameters: Sequence[Parameter], earlier: Estimates | None, weights: Values) -> Expansion:
    """The parameters' own priors, times the weighted likelihood that turned them into the earlier estimates."""
    centre = np.array([unconstrained(p, p.centre) for p in parameters])
    precision = np.diag([p.doubt**-2.0 for p in parameters])
    if earlier is None:
        return Expansion(centre, 0.0, np.zeros(len(centre)), precision)
    value, se = earlier.table["value"], earlier.table["se"]
    known = {k: p for k, p in enumerate(parameters) if se.get(p.name, 0) > 0}
    names, block = [p.name for p in known.values()], np.ix_(list(known), list(known))
    mode = np.array([unconstrained(p, value[p.name]) for p in known.values()])
    sd = np.array([se[p.name] / (value[p.name] if isinstance(p, Scale) else 1) for p in known.values()])
    correlations = np.eye(len(names)) if earlier.correlations is None else earlier.correlations.loc[names, names]
    weight = np.array([weights[name] for name in names])
    learnt = np.linalg.inv(correlations) * np.outer(weight**0.5 / sd, weight**0.5 / sd)
    own = np.diag(1 - weight) * precision[block]
    precision[block] = own + learnt
    centre[list(known)] = np.linalg.solve(own + learnt, own @ centre[list(known)] + learnt @ mode)
    return Expansion(centre, 0.0, np.zeros(len(centre)), precision)


def _corrected(information: Array, secants: Iterable[tuple[Array, Array]]) -> Array:
    """The average information can misjudge a curvature, so BFGS updates make it agree with the last few steps."""
    for move, change in secants:
        expected = information @ move
        if change @ move > 0.1 * (expected @ move):
            information = information + np.outer(change, change) / (change @ move)
            information -= np.outer(expected, expected) / (expected @ move)
    return information
