"""The groups by which scores are summarised: every cross of cycle, office and horizon."""

import numpy as np
import pandas as pd

from backtests.scoring.bands import Band, jackknife
from forecast.components.terms import Array

GROUP = ["cycle", "office", "days_out"]
ALL = "all"


def is_midterm(cycle: Array | pd.Series) -> Array:
    return np.asarray(cycle % 4 == 2)


class Groups:
    """Each non-empty cross of cycle, office and horizon, where any may be `all` and the cycle `midterms`.

    Rows are added up once, into cells of one cycle, office and horizon, and each group is a sum of cells.
    `races` is how many races each row stands for, which decides how many elections a group's cycles count as.
    """

    def __init__(self, rows: pd.DataFrame, races: pd.Series | int = 1) -> None:
        self._races = np.asarray(races)
        codes, levels = zip(*(pd.factorize(rows[name], sort=True) for name in GROUP), strict=True)
        cycles = np.asarray(levels[0], dtype=int)
        self._shape = tuple(map(len, levels))
        self._cell = np.ravel_multi_index(codes, self._shape) if len(rows) else np.zeros(0, dtype=int)
        self._cycles = np.vstack([np.ones(len(cycles)), is_midterm(cycles), np.eye(len(cycles))])
        names = [[ALL, "midterms", *map(str, cycles)], *([ALL, *map(str, level)] for level in levels[1:])]
        self._filled = np.flatnonzero(self._by_cycle(np.ones(len(rows)), slice(None)).sum(axis=0))
        self.labels = pd.MultiIndex.from_product(names, names=GROUP)[self._filled].to_frame(index=False)

    def band(self, values: pd.Series) -> Band:
        """Each group's mean of the values that are known, with the error that its cycles' spread implies."""
        parts = (values.fillna(0), values.notna(), values.notna() * self._races)
        return jackknife(*(self._by_cycle(part.to_numpy(float), self._filled) for part in parts))

    def n(self, counted: pd.Series | None = None) -> Array:
        """Each group's number of rows, or of those that are `counted`."""
        return self._counts(counted).sum(axis=0).astype(int)

    def n_cycles(self, counted: pd.Series | None = None) -> Array:
        return (self._counts(counted) > 0).sum(axis=0)

    def n_distinct(self, race_id: pd.Series) -> Array:
        """Each group's number of races. A race has one row at each horizon, so only `all` horizons repeat any."""
        every_horizon = (self.labels["days_out"] == ALL).to_numpy()
        return np.where(every_horizon, self.n(~race_id.duplicated()), self.n())

    def _counts(self, counted: pd.Series | None) -> Array:
        return self._by_cycle(np.ones(len(self._cell)) if counted is None else counted.to_numpy(float), self._filled)

    def _by_cycle(self, values: Array, chosen: Array | slice) -> Array:
        """The sums of the values, with a row for each cycle and a column for each of the chosen groups."""
        cells = np.bincount(self._cell, values, np.prod(self._shape)).reshape(self._shape)
        for axis in (1, 2):
            cells = np.concatenate([cells.sum(axis=axis, keepdims=True), cells], axis=axis)
        sums = np.einsum("gc,coh->cgoh", self._cycles, cells)
        return sums.reshape(len(cells), np.prod(sums.shape[1:]))[:, chosen]
