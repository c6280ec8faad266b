"""Correlated draws of a whole election."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.special import ndtri

from forecast.components.terms import Array
from forecast.elections.undecided import UndecidedSeat
from forecast.engine.threads import one_thread
from forecast.results.simulation import BATCH, CODES, UNKNOWN, Simulation

# The share of the variance that undecided holdovers have in common: a year that is not known may have been a wave.
UNDECIDED_CORRELATION = 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    """Simulated outcomes. The arrays have a row for each race and a column for each draw."""

    simulation: Simulation
    winners: Array  # as CODES
    kept: Array  # the draws' numbers in the simulation
    _totals: dict[tuple[str, str], Array] = field(default_factory=dict)

    @property
    def races(self) -> pd.DataFrame:
        return self.simulation.races

    @property
    def incomplete_offices(self) -> set[str]:
        """Those with a race that the model does not forecast."""
        return set(self.races["office"][self.winners[:, 0] == UNKNOWN])

    def __len__(self) -> int:
        return len(self.kept)

    def __repr__(self) -> str:
        return f"<{len(self):,} draws of {len(self.races)} races>"

    def where(self, meets: Array | slice) -> "Draws":
        """Some of the draws, chosen by a mask or a slice."""
        return Draws(self.simulation, self.winners[:, meets], self.kept[meets])

    @cached_property
    def margins(self) -> Array:
        """November's margins, NaN in races that have none."""
        return self.margins_of(np.arange(len(self.races)))

    def margins_of(self, rows: Array) -> Array:
        """The same, of the races in these rows, in ascending order. They are drawn again, which saves their memory."""
        simulation = self.simulation
        wanted, has_margin = np.flatnonzero(np.isin(simulation.contested, rows)), np.isin(rows, simulation.contested)
        margins = np.full((len(rows), len(self)), np.nan, dtype=np.float32)

        def fill(batch: int) -> None:
            start, end = np.searchsorted(self.kept, [batch * BATCH, (batch + 1) * BATCH])
            columns = self.kept[start:end] % BATCH
            margins[has_margin, start:end] = simulation.margins(batch, wanted).take(columns, axis=1)

        _each(fill, np.unique(self.kept // BATCH).tolist())
        return margins

    def seats(self, office: str, caucus: str = "DEM") -> Array:
        """The seats that a caucus wins in each draw, without holdovers."""
        if (office, caucus) not in self._totals:
            rows = np.flatnonzero(self.races["office"] == office)
            seats = self.races["seats"].to_numpy(np.int32)[rows]
            self._totals[office, caucus] = np.einsum("i,ij->j", seats, self.winners[rows] == CODES[caucus])
        return self._totals[office, caucus].copy()

    def undecided_to_dem(self, seats: tuple[UndecidedSeat, ...]) -> Array:
        """How many of these seats, which are not up, are the Democrats' in each draw."""
        if not seats:
            return np.zeros(len(self), dtype=np.int32)
        batches = int(self.kept.max(initial=0)) // BATCH + 1
        return _undecided_to_dem(seats, self.simulation.seed, batches)[self.kept]

    def winner_table(self) -> pd.DataFrame:
        """Who wins each race (a column) in each draw (a row)."""
        columns = {
            race: pd.Categorical.from_codes(np.where(np.abs(row) <= 1, row + 1, -1), ["REP", "OTHER", "DEM"])
            for race, row in zip(self.races["race_id"], self.winners, strict=True)
        }
        return pd.DataFrame(columns, index=pd.Index(self.kept, name="draw"))

    def margin_table(self) -> pd.DataFrame:
        """Each race's margin (a column) in each draw (a row)."""
        return pd.DataFrame(self.margins.T, index=pd.Index(self.kept, name="draw"), columns=self.races["race_id"])


def draw(simulation: Simulation, n: int) -> Draws:
    """The first n draws of a simulation."""
    winners = np.empty((len(simulation.races), n), dtype=np.int8)

    def fill(batch: int) -> None:
        start = batch * BATCH
        winners[:, start : start + BATCH] = simulation.winners(batch)[:, : n - start]

    _each(fill, range(math.ceil(n / BATCH)))
    return Draws(simulation, winners, np.arange(n))


@lru_cache(maxsize=4)
def _undecided_to_dem(seats: tuple[UndecidedSeat, ...], seed: int, batches: int) -> Array:
    """Like the races, a batch depends only on the seed and its own number."""
    thresholds, sizes = ndtri([seat.p_dem for seat in seats]), np.array([seat.seats for seat in seats], dtype=np.int32)
    totals = []
    for batch in range(batches):
        normals = np.random.default_rng([seed, batch, 2]).standard_normal((BATCH, 1 + len(seats)))
        errors = UNDECIDED_CORRELATION**0.5 * normals[:, :1] + (1 - UNDECIDED_CORRELATION) ** 0.5 * normals[:, 1:]
        totals.append((errors < thresholds) @ sizes)
    return np.concatenate(totals)


@one_thread
def _each(job: Callable[[int], None], batches: Sequence[int]) -> None:
    """NumPy lets the batches run side by side."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(job, batches))
