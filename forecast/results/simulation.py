"""Simulating a whole election, a batch of draws at a time. A batch depends only on the seed and its own number."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.models.tails import Cubic
from forecast.results.joint_errors import CHANCES, JointErrors
from forecast.results.odds import LEAST_CHANCE, Odds

CODES = {"DEM": 1, "REP": -1, "OTHER": 0}
UNKNOWN = 2  # the winner of a race that the model does not forecast
BATCH = 2_000
_BLOCK = 64  # rows of the triangular factor that are multiplied at a time, which skips most of its zeros


class Simulation:
    """Draws come in mirrored pairs, side by side, which halves their cost and centres them exactly.

    `weights` gives each contested race as a weighted sum of them, and `odds` is in the same order.

    A race at the least chance is lost only by accident, so its winner needs no margin. Such races come last in the
    Cholesky factor, and their errors are drawn only when margins are asked for.
    """

    @one_thread
    def __init__(
        self, races: pd.DataFrame, odds: Odds, errors: JointErrors, weights: sparse.csr_array, cubic: Cubic, seed: int
    ) -> None:
        self.races, self.odds, self.errors, self.cubic, self.seed = races, odds, errors, cubic, seed
        self.contested = np.flatnonzero(races["certain"].to_numpy() == "")
        places = errors.places
        self._sums = np.setdiff1d(np.flatnonzero(~np.isnan(odds.mean)), places)
        self._sum_weights = weights[self._sums].toarray().astype(np.float32)

        # A state's runoffs share a day and an electorate.
        runoffs = np.array([k for k in odds.runoffs if not np.isnan(odds.mean[k])], dtype=int)
        states = races["state"].to_numpy()[self.contested[runoffs]]
        self._runoff_groups = dict(zip(runoffs, pd.factorize(states)[0], strict=True))

        p_side = odds.p_side[places]
        settled = (p_side <= LEAST_CHANCE) | (p_side >= 1 - LEAST_CHANCE)
        settled &= ~self._sum_weights.any(axis=0)[places]
        self._order = np.argsort(settled, kind="stable")
        self._row = np.full(len(odds.mean), -1)  # each contested race's row of the errors
        self._row[places[self._order]] = np.arange(len(places))
        self._open, self._settled = places[~settled], places[settled]
        self._by_margin = np.union1d(self._sums, np.intersect1d(runoffs, self._open))

        local = np.linalg.cholesky(errors.local[np.ix_(self._order, self._order)])
        self._root = np.hstack([errors.national[self._order], local]).astype(np.float32)
        # The Democratic side wins when its error exceeds this, so that the draws agree with the probabilities.
        self._thresholds = errors.from_normal(-ndtri(p_side))[~settled, None].astype(np.float32)
        self._dem, self._rep, self._other = (
            _codes(races[f"{side}_caucus"])[self.contested] for side in ("dem", "rep", "other")
        )
        self._usual = _codes(races["certain"])
        favourite = np.where(odds.p_side[:, None] > 0.5, self._dem, self._rep)
        self._usual[self.contested] = np.where(np.isnan(odds.mean)[:, None], UNKNOWN, favourite)

    def margins(self, batch: int, wanted: Array) -> Array:
        """November's margins in some of the contested races, in ascending order."""
        reach = len(self._order) if np.isin(wanted, self._settled).any() else len(self._open)
        return self._margins(self._half(batch, reach), wanted)

    def winners(self, batch: int) -> Array:
        """Each race's winner, as CODES."""
        half, random = self._half(batch, len(self._open)), np.random.default_rng([self.seed, batch, 1])
        winners = np.repeat(self._usual, BATCH, axis=1)

        def decide(races: Array, dem_side: Array) -> None:
            dem, rep = self._dem[races], self._rep[races]
            winners[self.contested[races]] = rep + (dem - rep) * dem_side.view(np.int8)

        decide(self._open, _in_pairs(half > self._thresholds, half < -self._thresholds))
        if len(self._by_margin):
            decide(self._by_margin, self._after_runoffs(self._margins(half, self._by_margin), random) > 0)

        accidents = random.binomial(len(self._settled) * BATCH, LEAST_CHANCE)
        upset, draw = random.choice(self._settled, accidents), random.integers(BATCH, size=accidents)
        winners[self.contested[upset], draw] = np.where(
            self.odds.p_side[upset] > 0.5, self._rep[upset, 0], self._dem[upset, 0]
        )
        for k in np.flatnonzero(self.odds.p_third):
            winners[self.contested[k], random.random(BATCH) < self.odds.p_third[k]] = self._other[k]
        return winners

    def _half(self, batch: int, n: int) -> Array:
        """The first n rows of the errors, in the first draw of each pair."""
        random, n_national = np.random.Generator(np.random.SFC64([self.seed, batch])), self.errors.national.shape[1]
        scale = random.choice(self.errors.scales, BATCH // 2, p=CHANCES).astype(np.float32)
        normals = _normals(random, n_national + n, BATCH // 2)
        normals[:n_national] *= scale
        errors = np.empty((n, BATCH // 2), dtype=np.float32)
        for start in range(0, n, _BLOCK):
            end = min(start + _BLOCK, n)
            np.matmul(self._root[start:end, : n_national + end], normals[: n_national + end], out=errors[start:end])
        return errors

    def _margins(self, half: Array, wanted: Array) -> Array:
        """A sum is computed from its parts."""
        is_sum = np.isin(wanted, self._sums)
        weights = self._sum_weights[np.searchsorted(self._sums, wanted[is_sum])]
        is_own = self._row[wanted] >= 0
        drawn = np.union1d(wanted[is_own], np.flatnonzero(weights.any(axis=0)))
        z = self.errors.to_normal(self._order[self._row[drawn]], half[self._row[drawn]])
        mean, sd = (x[drawn, None].astype(np.float32) for x in (self.odds.mean, self.odds.sd))
        swing = sd * self.cubic(z)
        own = _in_pairs(mean + swing, mean - swing).clip(-100, 100)

        margins = np.full((len(wanted), BATCH), np.nan, dtype=np.float32)
        margins[is_own] = own[np.searchsorted(drawn, wanted[is_own])]
        margins[is_sum] = weights[:, drawn] @ own
        return margins

    def _after_runoffs(self, margins: Array, random: np.random.Generator) -> Array:
        swings = random.standard_normal((max(self._runoff_groups.values(), default=-1) + 1, BATCH))
        for k, margin in zip(self._by_margin, margins, strict=True):
            if rule := self.odds.runoffs.get(k):
                held = random.random(BATCH) < rule.chance(margin)
                margin += held * rule.sd * swings[self._runoff_groups[k]]
        return margins


def _normals(random: np.random.Generator, rows: int, columns: int) -> Array:
    """By Box and Muller's transform, which vector instructions make twice as quick as NumPy's own method."""
    uniform = random.random((rows, 2, columns // 2), dtype=np.float32)
    radius, angle = np.sqrt(-2 * np.log(1 - uniform[:, 0])), np.float32(2 * np.pi) * uniform[:, 1]
    return np.hstack([radius * np.cos(angle), radius * np.sin(angle)])


def _codes(parties: pd.Series) -> Array:
    return np.array([CODES.get(party, UNKNOWN) for party in parties.tolist()], dtype=np.int8)[:, None]


def _in_pairs(first: Array, second: Array) -> Array:
    both = np.empty((len(first), 2 * first.shape[1]), dtype=first.dtype)
    both[:, ::2], both[:, 1::2] = first, second
    return both
