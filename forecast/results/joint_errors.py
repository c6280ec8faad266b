"""How the races' errors move together.

A race's standardised error is `local + s · national`. A few dozen elections leave the size of the national errors
uncertain, so the scale s is drawn from a few values, and given s the errors are exactly normal. A large s moves every
race at once, which gives seat totals heavy tails. Each race's own error is then mapped back to a standard normal, so
its probabilities stay those of the posterior.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import logsumexp, ndtr, ndtri

from forecast.components.terms import Array, Scale
from forecast.engine.interpolation import interpolate_rows
from forecast.engine.threads import one_thread
from forecast.models.fit import Fit
from forecast.models.solution import Solution

# Gauss-Hermite nodes of a standard normal, at which log s is taken.
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
CHANCES = _WEIGHTS / _WEIGHTS.sum()
# The errors at which each race's map to a standard normal is tabulated.
GRID = np.linspace(-8, 8, 65)


@dataclass(frozen=True, eq=False)
class JointErrors:
    """The errors of the margins at `places`, with unit variance."""

    places: Array
    local: Array  # the covariance of the local parts
    national: Array  # the loadings on independent standard normals, a column each
    scales: Array  # the values of s, whose chances are CHANCES and whose mean square is 1

    @cached_property
    def _sd(self) -> Array:
        """Each error's standard deviation at each scale."""
        return np.sqrt(self.local.diagonal()[:, None] + (self.national**2).sum(axis=1)[:, None] * self.scales**2)

    @cached_property
    def _normal_scores(self) -> Array:
        """The standard normal with the same quantile as each point of GRID. The upper half mirrors the lower."""
        lower = ndtri(ndtr(GRID[: len(GRID) // 2 + 1, None] / self._sd[:, None, :]) @ CHANCES)
        return np.hstack([lower, -lower[:, -2::-1]])

    def to_normal(self, races: Array, errors: Array) -> Array:
        """The standard normals with the same quantiles as these errors, a row for each race."""
        return interpolate_rows(GRID, self._normal_scores[races].astype(errors.dtype), errors)

    def from_normal(self, z: Array) -> Array:
        """The reverse, for one z of each race."""
        scores, race = self._normal_scores, np.arange(len(z))
        left = np.clip((scores < z[:, None]).sum(axis=1) - 1, 0, len(GRID) - 2)
        low, high = scores[race, left], scores[race, left + 1]
        return GRID[left] + (GRID[1] - GRID[0]) * (z - low) / (high - low)

    @one_thread
    def log_copula(self, chosen: Array, z: Array) -> float:
        """The log of the joint density of some races' standard normals z, over the product of their own densities."""
        part = JointErrors(self.places[chosen], self.local[np.ix_(chosen, chosen)], self.national[chosen], self.scales)
        error, root = part.from_normal(z), np.linalg.cholesky(part.local)
        white, loadings = (solve_triangular(root, x, lower=True) for x in (error, part.national))
        directions, sizes, _ = np.linalg.svd(loadings, full_matrices=False)
        variance = 1 + np.outer(self.scales, sizes) ** 2
        distance = white @ white - (1 - 1 / variance) @ (white @ directions) ** 2
        joint = -0.5 * (distance + np.log(variance).sum(axis=1)) - np.log(root.diagonal()).sum()
        own = logsumexp(-0.5 * (error[:, None] / part._sd) ** 2, b=CHANCES / part._sd, axis=1)
        return float(logsumexp(joint, b=CHANCES) - own.sum())


@one_thread
def joint_errors(fit: Fit, solved: Solution) -> JointErrors:
    """Those of the races that have a forecast, without the sums whose parts all have one."""
    known, forecast = solved.known, ~np.isnan(solved.mean)
    derived = known.is_sum & (known.weights @ (~forecast | ~known.margins.is_race) == 0)
    places = np.flatnonzero(known.margins.is_race & forecast & ~derived)
    if fit.model.joint:
        covariance, (national, scales) = solved.covariance[np.ix_(places, places)], _national(solved, places)
    else:
        covariance, national, scales = _one_at_a_time(fit, solved, places), np.zeros((len(places), 0)), []
    sd = np.sqrt(covariance.diagonal())
    national = national / sd[:, None]
    local = covariance / np.outer(sd, sd) - national @ national.T
    return JointErrors(places, local, national, _scales(fit, scales, (national**2).sum(axis=0)))


def _national(solved: Solution, places: Array) -> tuple[Array, list[Scale]]:
    """The posterior's error is `Σ (H'K⁻¹ e + G'W f)`. This is the part that the national terms of e and f make."""
    readings, prior, n = solved.readings, solved.prior, len(solved.mean)
    in_polls, scales = solved.equations.polls.national_errors(solved.values)
    columns = [readings.to_margins(readings.errors.solve(in_polls), n)]
    for table, equation in solved.equations.priors.items():
        place, (loadings, own_scales) = solved.known.places[table], equation.national_errors(solved.values)
        columns.append(prior.reading.T @ (prior.precision[:, place] @ (solved.prior_scale[place, None] * loadings)))
        scales += own_scales
    return solved.covariance[places] @ np.hstack(columns), scales


def _scales(fit: Fit, scales: list[Scale], importance: Array) -> Array:
    """log s has the standard error of the national scales' logs, averaged by how much each matters here."""
    relative_se = np.array([fit.standard_errors.get(p.name, 0) / (fit.values.get(p.name) or 1) for p in scales])
    s = np.exp(_NODES * np.sqrt(importance @ relative_se**2 / (importance.sum() or 1)))
    return s / np.sqrt(CHANCES @ s**2)


def _one_at_a_time(fit: Fit, solved: Solution, places: Array) -> Array:
    """Races forecast one at a time still share errors: pass those through each race's own weights."""
    known, values, shared = solved.known, solved.values, fit.model.equations(solved.known)
    on_polls, on_prior = solved.weights(np.eye(len(solved.mean))[:, places])
    covariance = (on_polls.T * solved.extra_variance) @ on_polls
    weighted = [(shared.polls, on_polls)]
    if "races" in shared.priors:
        races = known.places["races"]
        weighted.append((shared.races, (on_prior * solved.prior_scale[:, None])[races]))
        mood = on_prior[races].T * (shared.races.slopes @ shared.races.coefficients(values))
        leaders = known.margins.leader[races]
        covariance += mood @ solved.covariance[np.ix_(leaders, leaders)] @ mood.T
    for equation, weights in weighted:
        noise, effects = equation.variances(values)
        on_effects = equation.z.T @ weights
        covariance += (on_effects.T * effects) @ on_effects + (weights.T * noise.sum(axis=0)) @ weights
    return covariance
