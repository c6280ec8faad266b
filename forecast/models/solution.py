"""A model's equations, at their fitted values, as the polls and the prior that the engine solves.

    polls = slope · θ + shifts + error        `Readings`, with the shifts taken off
    θ     = centre + mood · θ_leader + error  `Prior`, where a margin's leader is the national one that it follows

Outlying polls are then given extra variance, and the posterior is solved again.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from forecast.components.inputs import Inputs
from forecast.components.terms import Array, Scale
from forecast.engine.equation import Values
from forecast.engine.posterior import Posterior, Prior, Readings, posterior
from forecast.engine.reweighting import Weights, reweight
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
    poll_weight: Array  # the factor on each poll's pull, which is 1 unless it is an outlier
    extra_variance: Array  # what is added to each poll's variance to give it that weight
    coefficient_variance: Array  # what the standard errors of its coefficients add to each margin's prior
    prior_scale: Array  # each prior's τ over its fitted value, which is 1 unless the model sets `pseudo_poll_weight`

    @property
    def pseudo_poll_weight(self) -> Array:
        """w: how many 600-voter polls each margin's prior is worth."""
        return np.where(self.known.is_sum, np.nan, UNIT_VARIANCE / self.prior.variance)


@one_thread
def solve(
    model: Model, fitted: Values, known: Inputs, *, se: Values | None = None, extra_variance: Array | None = None
) -> Solution:
    """The posterior under the `fitted` values, whose standard errors `se` widen the national terms.

    A parameter that the fit has never seen stays at its prior's centre. If the polls' `extra_variance` is given, they
    are not reweighted.
    """
    polls, se = known.polls, se or {}
    equations = model.equations(known, separate=not model.joint)
    values = _values(equations, {**model.fixed, **fitted}, se)

    coefficient_variance = _coefficient_variance(equations, known, se)
    fitted_prior = _prior(model, equations, known, values, coefficient_variance)
    prior_scale = _prior_scale(model, fitted_prior, known)
    prior = _scaled(fitted_prior, prior_scale)

    beta = equations.polls.coefficients(values)
    slope = 1 + equations.polls.slopes @ beta
    adjusted = polls.margin - equations.polls.shifts @ beta

    def posterior_with(extra: Array) -> Posterior:
        readings = Readings(polls.race, slope, adjusted, equations.polls.covariance(values, extra))
        return posterior(readings, prior if model.joint else _at_national_polls(readings, prior, known))

    if model.reweight and extra_variance is None and len(polls):
        solved, weights = reweight(posterior_with, polls.margin, polls.pollster)
    else:
        weights = Weights(np.ones(len(polls)), np.zeros(len(polls)) if extra_variance is None else extra_variance)
        solved = posterior_with(weights.extra_variance)
    return Solution(
        **vars(solved),
        known=known,
        equations=equations,
        values=values,
        poll_weight=weights.weight,
        extra_variance=weights.extra_variance,
        coefficient_variance=coefficient_variance,
        prior_scale=prior_scale,
    )


def _values(equations: Equations, fitted: Values, se: Values) -> dict[str, float]:
    """Each parameter's value. A national variance is its log-normal posterior's mean, which lies above the mode."""
    values = {}
    for name, parameter in equations.parameters.items():
        value = fitted.get(name, parameter.centre)
        if isinstance(parameter, Scale) and parameter.national and value > 0:
            value *= np.exp((se.get(name, 0) / value) ** 2)
        values[name] = value
    return values


def _coefficient_variance(equations: Equations, known: Inputs, se: Values) -> Array:
    """Σ (x · se)² for the national margins. A race's coefficients rest on thousands of races, and need none."""
    variance = np.zeros(len(known.ids))
    for table, equation in equations.priors.items():
        if table != "races":
            standard_errors = np.array([se.get(coefficient.name, 0) for coefficient in equation.linear])
            variance[known.places[table]] = equation.shifts**2 @ standard_errors**2
    return variance


def _prior(model: Model, equations: Equations, known: Inputs, values: Values, coefficient_variance: Array) -> Prior:
    """One prior from those of the races, the House vote and the popular vote, whose errors are independent."""
    n = len(known.ids)
    centre, mood, variance, precision = np.zeros(n), np.zeros(n), np.full(n, np.inf), np.zeros((n, n))
    for table, equation in equations.priors.items():
        place, beta = known.places[table], equation.coefficients(values)
        centre[place] = equation.shifts @ beta
        mood[place] = 0 if table == "nation" else equation.slopes @ beta
        variance[place] = equation.marginal_variance(values) + coefficient_variance[place]
        covariance = equation.covariance(values, coefficient_variance[place])
        precision[np.ix_(place, place)] = covariance.information(np.ones(len(place)), len(place))
    return Prior(centre, known.margins.leader, mood, variance, precision, _sums(model, equations, known))


def _prior_scale(model: Model, prior: Prior, known: Inputs) -> Array:
    """The factor on each race's τ that makes its prior worth the model's `pseudo_poll_weight`, if it sets one."""
    scale, races = np.ones(len(known.ids)), known.places["races"]
    if model.pseudo_poll_weight is not None:
        races = races[np.isfinite(prior.variance[races])]
        scale[races] = np.sqrt(UNIT_VARIANCE / model.pseudo_poll_weight / prior.variance[races])
    return scale


def _scaled(prior: Prior, scale: Array) -> Prior:
    return replace(prior, variance=prior.variance * scale**2, precision=prior.precision / np.outer(scale, scale))


def _sums(model: Model, equations: Equations, known: Inputs) -> sparse.csr_array:
    """A, which gives each margin as a weighted sum of those that are no sums."""
    if "races" not in equations.priors:
        # With no prior, a poll of a sum cannot be shared among its parts, so each margin stands alone.
        return sparse.eye_array(len(known.ids), format="csr")
    if model.joint:
        return known.joint_weights
    # One race at a time, national polls inform the national margin and no state directly.
    weights = known.weights.toarray()
    for total in np.flatnonzero(known.is_sum & known.margins.national):
        weights[total] = 0
        weights[total, known.margins.leader[total]] = 1
    return sparse.csr_array(weights)


def _at_national_polls(readings: Readings, prior: Prior, known: Inputs) -> Prior:
    """The prior with the national mood set from the national polls alone, so that no race informs another."""
    of_races = prior.mood * known.margins.is_race
    apart = replace(prior, mood=prior.mood - of_races)
    national = np.nan_to_num(posterior(readings, apart).mean)
    return replace(apart, centre=prior.centre + of_races * national[prior.leader])
