"""Every margin as an increasing function of one standardised error, and those errors as a mixture of normals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecast.components.terms import Array
from forecast.engine.mixture import Mixture
from forecast.models.solution import Solution
from forecast.models.tails import Cubic
from forecast.results.joint_errors import CHANCES, JointErrors

# Turnout is not what it was last time, so a sum's real margin is about this many points from its parts' weighted mean.
TURNOUT_SD = 0.5


@dataclass(frozen=True, eq=False)
class Latent:
    """Rows are positions in the posterior. A race has the forecast's tails, and a derived margin has none."""

    solved: Solution
    errors: JointErrors
    cubic: Cubic

    @cached_property
    def _place(self) -> Array:
        """Each margin's position among the joint errors, or -1."""
        place = np.full(len(self.solved.mean), -1)
        place[self.errors.places] = np.arange(len(self.errors.places))
        return place

    @cached_property
    def derived(self) -> Array:
        """The rows of the sums and the national margins."""
        return np.flatnonzero((self._place < 0) & ~np.isnan(self.solved.mean))

    @cached_property
    def sums(self) -> Array:
        return self.derived[self.solved.known.is_sum[self.derived]]

    def margins(self, rows: Array, errors: Array) -> Array:
        """The margins at these errors, which have a row for each of `rows`."""
        own, swing = self._place[rows] >= 0, errors.copy()
        swing[own] = self.cubic(self.errors.to_normal(self._place[rows[own]], errors[own]))
        mean, sd = (x[rows, None].astype(errors.dtype) for x in (self.solved.mean, self.solved.sd))
        return mean + sd * swing

    def errors_at(self, margins: Array | float) -> Array:
        """The reverse, for one value of every margin."""
        errors, places = np.nan_to_num((margins - self.solved.mean) / self.solved.sd), self.errors.places
        errors[places] = self.errors.from_normal(self.cubic.inverse(errors[places]))
        return errors

    def log_density(self, margins: Array) -> float:
        """The log of the joint density of one value of every margin, without the derived ones and any that is NaN."""
        chosen = np.flatnonzero(~np.isnan(margins[self.errors.places]))
        if not len(chosen):
            return np.nan
        rows = self.errors.places[chosen]
        error = (margins[rows] - self.solved.mean[rows]) / self.solved.sd[rows]
        marginal = (self.cubic.log_density(error) - np.log(self.solved.sd[rows])).sum()
        return float(marginal) + self.errors.log_copula(chosen, self.cubic.inverse(error))

    @cached_property
    def races(self) -> Mixture:
        """The races' errors. The last factor moves none of them: it is for an error that readings share."""
        errors, n, k = self.errors, len(self._place), self.errors.national.shape[1]
        local, loadings = np.eye(n), np.zeros((n, k + 1))
        local[np.ix_(errors.places, errors.places)], loadings[errors.places, :k] = errors.local, errors.national
        covariances = np.array([np.diag([*[scale**2] * k, 1.0]) for scale in errors.scales])
        return Mixture(np.zeros(n), local, loadings, CHANCES, np.zeros((len(CHANCES), k + 1)), covariances)

    def whole(self, intercept: Array, slope: Array) -> Mixture:
        """With the derived margins' errors too, where each race's margin is taken to be `intercept + slope · error`."""
        solved, places, derived, races = self.solved, self.errors.places, self.derived, self.races
        # A national margin that is no sum follows from its regression on the races.
        with_races = solved.covariance[np.ix_(derived, places)]
        weights = np.linalg.solve(solved.covariance[np.ix_(places, places)], with_races.T).T
        rest = np.maximum(solved.sd[derived] ** 2 - (weights * with_races).sum(axis=1), TURNOUT_SD**2)

        sd, centre, local, loadings = solved.sd[derived], races.centre.copy(), races.local.copy(), races.loadings.copy()
        on_errors = np.zeros((len(derived), len(centre)))
        on_errors[:, places] = weights * slope[places] / sd[:, None]
        centre[derived] = weights @ (intercept - solved.mean)[places] / sd
        loadings[derived] = on_errors @ races.loadings
        local[derived] = on_errors @ races.local
        local[:, derived] = local[derived].T
        local[np.ix_(derived, derived)] = on_errors @ races.local @ on_errors.T + np.diag(rest / sd**2)
        return Mixture(centre, local, loadings, races.chances, races.factor_means, races.factor_covariances)
