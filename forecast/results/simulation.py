"""Simulating a whole election, a batch of draws at a time. A batch depends only on the seed and its own number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from forecast.components.terms import Array
from forecast.models.tails import Cubic
from forecast.results.joint_errors import CHANCES, JointErrors
from forecast.results.odds import Odds

CODES = {"DEM": 1, "REP": -1, "OTHER": 0}
UNKNOWN = 2  # the winner of a race that the model does not forecast
BATCH = 2_000
_BLOCK = 96  # rows of the triangular factor that are multiplied at a time, which skips most of its zeros


@dataclass(frozen=True, eq=False)
class Simulation:
    """Draws come in mirrored pairs, side by side, which halves their cost and centres them exactly.

    `weights` gives each contested race as a weighted sum of them, and `odds` is in the same order.
    """

    races: pd.DataFrame
    odds: Odds
    errors: JointErrors
    weights: sparse.csr_array
    cubic: Cubic
    seed: int

    @cached_property
    def contested(self) -> Array:
        return np.flatnonzero(self.races["certain"].to_numpy() == "")

    @cached_property
    def _sums(self) -> Array:
        return np.setdiff1d(np.flatnonzero(~np.isnan(self.odds.mean)), self.errors.places)

    @cached_property
    def _thresholds(self) -> Array:
        """The Democratic side wins when its error exceeds this, so that the draws agree with the probabilities."""
        return self.errors.from_normal(-ndtri(self.odds.p_side[self.errors.places])).astype(np.float32)[:, None]

    @cached_property
    def _codes(self) -> dict[str, Array]:
        """The caucus of each contested race's candidates, and each race's winner where it needs no draw."""
        columns = {side: self.races[f"{side}_caucus"].to_numpy()[self.contested] for side in ("dem", "rep", "other")}
        columns |= {"certain": self.races["certain"].to_numpy()}
        return {name: np.array([CODES.get(p, UNKNOWN) for p in x], np.int8)[:, None] for name, x in columns.items()}

    @cached_property
    def _runoff_groups(self) -> dict[int, int]:
        """A state's runoffs share a day and an electorate."""
        states = self.races["state"].to_numpy()[self.contested]
        held = [k for k in self.odds.runoffs if not np.isnan(self.odds.mean[k])]
        return dict(zip(held, pd.factorize(states[held])[0], strict=True))

    def half(self, batch: int) -> Array:
        """The errors of the first draw of each pair."""
        random, root = np.random.Generator(np.random.SFC64([self.seed, batch])), self.errors.root
        n_national = self.errors.national.shape[1]
        normals = random.standard_normal((root.shape[1], BATCH // 2), dtype=np.float32)
        normals[:n_national] *= random.choice(self.errors.scales, BATCH // 2, p=CHANCES).astype(np.float32)
        errors = np.empty((len(root), BATCH // 2), dtype=np.float32)
        for start in range(0, len(root), _BLOCK):
            rows, reach = slice(start, start + _BLOCK), n_national + start + _BLOCK
            np.matmul(root[rows, :reach], normals[:reach], out=errors[rows])
        return errors

    def margins(self, half: Array, wanted: Array) -> Array:
        """November's margins in some of the contested races. A sum is computed from its parts."""
        places, sums = self.errors.places, np.intersect1d(wanted, self._sums)
        parts = np.unique(self.weights[sums].indices)
        drawn = np.intersect1d(np.union1d(wanted, parts), places)
        z = np.array([self.errors.to_normal(k, half[k]) for k in np.searchsorted(places, drawn)], dtype=np.float32)
        mean, sd = (x[drawn, None].astype(np.float32) for x in (self.odds.mean, self.odds.sd))
        swing = sd * self.cubic(z.reshape(len(drawn), half.shape[1]))
        own = _in_pairs(mean + swing, mean - swing).clip(-100, 100)

        margins = np.full((len(wanted), own.shape[1]), np.nan, dtype=np.float32)
        margins[np.isin(wanted, drawn)] = own[np.isin(drawn, wanted)]
        if len(sums):
            margins[np.isin(wanted, sums)] = self.weights[sums].toarray()[:, drawn].astype(np.float32) @ own
        return margins

    def winners(self, batch: int) -> Array:
        """Each race's winner, as CODES."""
        half, places, codes = self.half(batch), self.errors.places, self._codes
        random = np.random.default_rng([self.seed, batch, 1])
        dem_side = np.zeros((len(self.contested), BATCH), dtype=bool)
        dem_side[places] = _in_pairs(half > self._thresholds, half < -self._thresholds)

        by_margin = np.union1d(self._sums, list(self._runoff_groups)).astype(int)
        swings = random.standard_normal((len(self._runoff_groups), BATCH))
        for k, margin in zip(by_margin, self.margins(half, by_margin), strict=True):
            if rule := self.odds.runoffs.get(k):
                held = random.random(BATCH) < rule.chance(margin)
                margin = margin + held * rule.sd * swings[self._runoff_groups[k]]
            dem_side[k] = margin > 0

        won = codes["rep"] + (codes["dem"] - codes["rep"]) * dem_side.view(np.int8)
        for k in np.flatnonzero(self.odds.p_third):
            won[k, random.random(BATCH) < self.odds.p_third[k]] = codes["other"][k]
        won[np.isnan(self.odds.mean)] = UNKNOWN
        winners = np.repeat(codes["certain"], BATCH, axis=1)
        winners[self.contested] = won
        return winners


def _in_pairs(first: Array, second: Array) -> Array:
    both = np.empty((len(first), 2 * first.shape[1]), dtype=first.dtype)
    both[:, ::2], both[:, 1::2] = first, second
    return both
