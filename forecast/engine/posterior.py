"""The exact joint posterior of all margins θ.

Polls and fundamentals are both linear readings of θ with normal errors:

    adjusted polls = H θ + e        e ~ N(0, K)       H holds each poll's slope on its race
    prior centre   = G θ + f        f ~ N(0, W⁻¹)     G takes each race's share of the national θ away

So the posterior's precision is `H'K⁻¹H + G'WG`, and its mean is a weighted sum of the readings.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag

from forecast.components.rows import Inputs
from forecast.components.terms import Array
from forecast.engine.covariance import Covariance, invert
from forecast.engine.equation import Equation, Values
from forecast.engine.threads import one_thread
from forecast.models.model import Equations, Model

# The sampling variance of the margin in a 600-voter poll, whose weight is 1.
UNIT_VARIANCE = 100**2 / 600


@dataclass(frozen=True)
class Prior:
    """The fundamentals as one pseudo-poll for each race, and a last one for the nation."""

    centre: Array  # what is expected of θ, less its share of the national θ
    mood: Array  # that share
    variance: Array  # τ², given the national θ; infinite where the model has no prior
    precision: Array  # W
    stretch: Array  # τ over its fitted value, which differs from 1 only where the weight is set

    @property
    def weight(self) -> Array:
        """w: how many 600-voter polls each pseudo-poll is worth."""
        return UNIT_VARIANCE / self.variance

    @cached_property
    def reading(self) -> sparse.csr_array:
        """G"""
        n = len(self.centre)
        national = sparse.coo_array((self.mood, (np.arange(n), np.full(n, n - 1))), shape=(n, n))
        return sparse.csr_array(sparse.eye_array(n) - national)


@dataclass(frozen=True, eq=False)
class Posterior:
    """θ ~ N(`mean`, `covariance`), in the order of `known.ids`. A race with no poll and no prior has NaN."""

    known: Inputs
    equations: Equations
    values: Values
    poll_errors: Covariance
    slope: Array
    adjusted: Array
    prior: Prior
    mean: Array
    covariance: Array

    @property
    def sd(self) -> Array:
        return np.where(np.isnan(self.mean), np.nan, np.sqrt(self.covariance.diagonal()))

    @property
    def prior_mean(self) -> Array:
        """Each race's fundamentals, at the posterior's national mood."""
        centre = self.prior.centre + self.prior.mood * np.nan_to_num(self.mean[-1])
        return np.where(np.isfinite(self.prior.variance), centre, np.nan)

    @property
    def prior_share(self) -> Array:
        """The weight of each race's own pseudo-poll in its mean. Its own polls have the rest."""
        return np.einsum("ij,ji->i", self.prior.precision, self.prior.reading @ self.covariance)

    def weights(self, race: int) -> tuple[Array, Array]:
        """g and q, such that the race's mean is `g · adjusted + q · prior.centre`."""
        column = self.covariance[race]
        on_polls = self.poll_errors.solve(self.slope * column[self.known.polls.race])
        return on_polls, self.prior.precision @ (self.prior.reading @ column)


@one_thread
def posterior(model: Model, values: Values, known: Inputs) -> Posterior:
    equations = model.equations(known, separate=not model.joint)
    n = len(known.races) + 1
    beta = equations.polls.coefficients(values)
    slope = 1 + equations.polls.slopes @ beta
    adjusted = known.polls.margin - equations.polls.shifts @ beta
    poll_errors = equations.polls.covariance(values)
    information = poll_errors.information(slope, n)
    evidence = np.bincount(known.polls.race, slope * poll_errors.solve(adjusted), n)

    prior = _prior(equations, values, model.pseudo_poll_weight)
    if not model.joint:
        prior = _at_generic_ballot(prior, information[-1, -1], evidence[-1])
    weighted = prior.reading.T @ prior.precision
    precision = information + prior.reading.T @ weighted.T
    unknown = precision.diagonal() == 0
    covariance, _ = invert(precision + np.diag(unknown))
    mean = np.where(unknown, np.nan, covariance @ (evidence + weighted @ prior.centre))
    return Posterior(known, equations, values, poll_errors, slope, adjusted, prior, mean, covariance)


def _prior(equations: Equations, values: Values, weight: float | None) -> Prior:
    priors = (equations.races, equations.nation)
    variances, precisions = zip(*(_spread(equation, values) for equation in priors), strict=True)
    variance = np.concatenate(variances)
    stretch = np.ones(len(variance))
    if weight is not None and equations.races.noise_sources:
        stretch[:-1] = np.sqrt(UNIT_VARIANCE / weight / variance[:-1])
    return Prior(
        centre=np.concatenate([equation.shifts @ equation.coefficients(values) for equation in priors]),
        mood=np.append(equations.races.slopes @ equations.races.coefficients(values), 0.0),
        variance=variance * stretch**2,
        precision=block_diag(*precisions) / np.outer(stretch, stretch),
        stretch=stretch,
    )


def _spread(equation: Equation, values: Values) -> tuple[Array, Array]:
    """The variances and the precision matrix of a prior's errors. With no noise term the prior is flat."""
    n = len(equation.race)
    if not equation.noise_sources:
        return np.full(n, np.inf), np.zeros((n, n))
    return equation.marginal_variance(values), equation.covariance(values).information(np.ones(n), n)


def _at_generic_ballot(prior: Prior, information: float, evidence: float) -> Prior:
    """The prior with the national mood set from the generic ballot alone, so that no race informs another."""
    weight = prior.precision[-1, -1]
    mood = (evidence + weight * prior.centre[-1]) / (information + weight or 1.0)
    return Prior(prior.centre + prior.mood * mood, 0 * prior.mood, prior.variance, prior.precision, prior.stretch)
