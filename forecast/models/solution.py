"""A model's equations, handed to the engine as polls and a prior."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from forecast.components.inputs import Inputs
from forecast.components.terms import Array, Scale
from forecast.engine.equation import Values
from forecast.engine.posterior import Posterior, Prior, Readings, posterior
from forecast.engine.reweighting import reweight
from forecast.engine.threads import one_thread
from forecast.models.model import Equations, Model

# The sampling variance of the margin in a 600-voter poll, whose weight is 1.
UNIT_VARIANCE = 100**2 / 600


@dataclass(frozen=True, eq=False)
class Solution(Posterior):
    """The posterior of the margins `known.ids`, with what it was made from."""

    known: Inputs
    equations: Equations
    values: Values
    trust: Array  # each poll's weight against one in good standing
    poll_doubt: Array  # the further variance that this gives it
    regression_doubt: Array  # the variance that doubt about its coefficients adds to each margin's prior
    stretch: Array  # each prior's τ over its fitted value, which differs from 1 only where the weight is set

    @property
    def pseudo_poll_weight(self) -> Array:
        """w: how many 600-voter polls each margin's prior is worth."""
        return np.where(self.known.is_sum, np.nan, UNIT_VARIANCE / self.prior.variance)


@one_thread
def solve(
    model: Model, fitted: Values, known: Inputs, *, errors: Values | None = None, poll_doubt: Array | None = None
) -> Solution:
    """The posterior under the `fitted` values, whose standard `errors` widen what few elections can tell.

    A parameter that the fit has never seen stays at its prior's centre. `poll_doubt` takes the place of reweighting.
    """
    equations = model.equations(known, separate=not model.joint)
    values = _values(equations, {**model.fixed, **fitted}, errors or {})
    doubt = _regression_doubt(equations, known, errors or {})
    prior, stretch = _prior(model, equations, known, values, doubt)
    beta = equations.polls.coefficients(values)
    slope = 1 + equations.polls.slopes @ beta
    adjusted = known.polls.margin - equations.polls.shifts @ beta

    def with_noise(extra: Array) -> Posterior:
        readings = Readings(known.polls.race, slope, adjusted, equations.polls.covariance(values, extra))
        return posterior(readings, prior if model.joint else _at_national_polls(readings, prior, known))

    trust, extra = np.ones(len(slope)), np.zeros(len(slope)) if poll_doubt is None else poll_doubt
    solved = with_noise(extra)
    if model.reweight and poll_doubt is None and len(slope):
        trust, extra = reweight(solved, known.polls.margin, known.polls.pollster)
        if extra.any():
            del solved  # two factorisations at once would double the memory
            solved = with_noise(extra)
    return Solution(
        **vars(solved),
        known=known,
        equations=equations,
        values=values,
        trust=trust,
        poll_doubt=extra,
        regression_doubt=doubt,
        stretch=stretch,
    )


def _values(equations: Equations, fitted: Values, errors: Values) -> dict[str, float]:
    """A national variance is its posterior mean, which under a log-normal posterior lies above the mode."""
    values = {}
    for name, parameter in equations.parameters.items():
        value = values[name] = fitted.get(name, parameter.centre)
        if isinstance(parameter, Scale) and parameter.national and value > 0:
            values[name] = value * np.exp((errors.get(name, 0) / value) ** 2)
    return values


def _regression_doubt(equations: Equations, known: Inputs, errors: Mapping[str, float]) -> Array:
    """Σ (x · se)² for the national margins. A race's coefficients rest on thousands of races, and need none."""
    doubt = np.zeros(len(known.ids))
    for table, equation in equations.priors.items():
        if table != "races":
            doubt[known.places[table]] = equation.shifts**2 @ [errors.get(p.name, 0) ** 2 for p in equation.linear]
    return doubt


def _prior(model: Model, equations: Equations, known: Inputs, values: Values, doubt: Array) -> tuple[Prior, Array]:
    n = len(known.ids)
    centre, mood, variance, stretch = np.zeros(n), np.zeros(n), np.full(n, np.inf), np.ones(n)
    precision = np.zeros((n, n))
    for table, equation in equations.priors.items():
        place, beta = known.places[table], equation.coefficients(values)
        centre[place] = equation.shifts @ beta
        mood[place] = 0 if table == "nation" else equation.slopes @ beta
        variance[place] = equation.marginal_variance(values) + doubt[place]
        errors = equation.covariance(values, doubt[place])
        precision[place[:, None], place] = errors.information(np.ones(len(place)), len(place))
        if table == "races" and model.pseudo_poll_weight is not None:
            stretch[place] = np.sqrt(UNIT_VARIANCE / model.pseudo_poll_weight / variance[place])
            precision /= np.outer(stretch, stretch)
    return Prior(
        centre, known.margins.leader, mood, variance * stretch**2, precision, _sums(model, equations, known)
    ), stretch


def _sums(model: Model, equations: Equations, known: Inputs) -> sparse.csr_array:
    """With no prior, a poll of a sum cannot be shared among its parts, so each margin stands alone."""
    if "races" not in equations.priors:
        return sparse.eye_array(len(known.ids), format="csr")
    if model.joint:
        return known.joint_weights
    # One race at a time, national polls inform the national margin and no state directly.
    weights = known.weights.toarray()
    for total in np.flatnonzero(known.is_sum & known.margins.national):
        weights[total] = np.arange(len(weights)) == known.margins.leader[total]
    return sparse.csr_array(weights)


def _at_national_polls(readings: Readings, prior: Prior, known: Inputs) -> Prior:
    """The prior with the national mood set from the national polls alone, so that no race informs another."""
    of_races = prior.mood * known.margins.is_race
    apart = replace(prior, mood=prior.mood - of_races)
    national = np.nan_to_num(posterior(readings, apart).mean)
    return replace(apart, centre=prior.centre + of_races * national[prior.leader])
