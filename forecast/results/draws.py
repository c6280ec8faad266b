"""Correlated draws of a whole election."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import blas

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.models.tails import Cubic
from forecast.results.odds import Odds

CODES = {"DEM": 1, "REP": -1, "OTHER": 0}


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    """Simulated outcomes. The arrays have a row for each race and a column for each draw."""

    races: pd.DataFrame
    odds: Odds
    cubic: Cubic
    winners: Array  # as CODES
    half: Array  # the contested races' standard normals; the other half of the draws mirrors them
    kept: Array  # which of the draws meet the conditions, if any

    def __len__(self) -> int:
        return len(self.kept)

    def __repr__(self) -> str:
        return f"<{len(self):,} draws of {len(self.races)} races>"

    def where(self, meets: Array) -> "Draws":
        return Draws(self.races, self.odds, self.cubic, self.winners[:, meets], self.half, self.kept[meets])

    @cached_property
    def margins(self) -> Array:
        """November's margins, NaN in races that have none."""
        margins = np.full(self.winners.shape, np.nan, dtype=np.float32)
        for row, z, mean, sd in zip(_contested(self.races), self.half, self.odds.mean, self.odds.sd, strict=True):
            margins[row] = float(mean) + float(sd) * self.cubic(np.concatenate([z, -z])[self.kept])
        return margins.clip(-100, 100, out=margins)

    def seats(self, office: str, caucus: str = "DEM") -> Array:
        """The seats that a caucus wins in each draw, without holdovers."""
        total = np.zeros(len(self), dtype=np.int32)
        seats = self.races["seats"].to_numpy(dtype=np.int32)
        for row in np.flatnonzero(self.races["office"].to_numpy() == office):
            total += seats[row] * (self.winners[row] == CODES[caucus])
        return total

    def winner_table(self) -> pd.DataFrame:
        """Who wins each race (a column) in each draw (a row)."""
        columns = {
            race: pd.Categorical.from_codes(np.where(np.isin(row, (-1, 0, 1)), row + 1, -1), ["REP", "OTHER", "DEM"])
            for race, row in zip(self.races["race_id"], self.winners, strict=True)
        }
        return pd.DataFrame(columns, index=pd.Index(self.kept, name="draw"))

    def margin_table(self) -> pd.DataFrame:
        """Each race's margin (a column) in each draw (a row)."""
        return pd.DataFrame(self.margins.T, index=pd.Index(self.kept, name="draw"), columns=self.races["race_id"])


UNKNOWN = 2  # the winner of a race that the model does not forecast


@one_thread
def draw(races: pd.DataFrame, odds: Odds, correlation: Array, cubic: Cubic, *, n: int, seed: int) -> Draws:
    """`n` draws, in mirrored pairs, which halves their cost and centres them exactly.

    A race's winner comes from the same threshold as its probability, so the two agree.
    """
    random = np.random.default_rng(seed)
    pairs = (n + 1) // 2
    half = random.standard_normal((len(odds.mean), pairs), dtype=np.float32)
    if len(half):
        root = np.linalg.cholesky(correlation).astype(np.float32)
        half = blas.strmm(1.0, root.T, half.T, side=1, overwrite_b=True).T

    winners = np.empty((len(races), n), dtype=np.int8)
    winners[:] = np.array([CODES.get(party, UNKNOWN) for party in races["certain"]], dtype=np.int8)[:, None]
    dem, rep, other = (races[f"{side}_caucus"].map(CODES).to_numpy(np.int8) for side in ("dem", "rep", "other"))
    # A state's runoffs share a day and an electorate.
    states = races["state"].to_numpy()
    runoff_swing = {state: random.normal(0, odds.runoff_sd, n) for state in sorted(set(states[races["runoff"]]))}
    for k, row in enumerate(_contested(races)):
        if np.isnan(odds.mean[k]):
            continue
        z = np.concatenate([half[k], -half[k]])[:n]
        wins = z > float(odds.threshold[k])
        if odds.runoff_within[k]:
            november = odds.mean[k] + odds.sd[k] * cubic(z)
            to_runoff = np.abs(november) < odds.runoff_within[k]
            wins = november + to_runoff * runoff_swing[states[row]] > 0
        winners[row] = rep[row] + (dem[row] - rep[row]) * wins.view(np.int8)
        if odds.p_third[k]:
            winners[row, random.random(n) < odds.p_third[k]] = other[row]
    return Draws(races, odds, cubic, winners, half, np.arange(n))


def _contested(races: pd.DataFrame) -> Array:
    return np.flatnonzero(races["certain"].to_numpy() == "")
