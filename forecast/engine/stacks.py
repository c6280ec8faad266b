"""The loadings Z, laid out race by race in padded stacks, so that NumPy handles many races in one call."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from forecast.components.terms import Array
from forecast.errors import ForecastError

# Of all the stacks together. Each takes about 35 bytes while K is factorised.
MOST_CELLS = 30_000_000


@dataclass(frozen=True)
class Stack:
    """Races padded to one size. An index of -1 marks padding, and picks a zero that is appended for it."""

    races: Array  # (races,)
    rows: Array  # (races, rows)
    local: Array  # (races, local effects): columns of Z
    shared: Array  # (races, shared effects): positions among the shared columns
    local_loadings: Array  # (races, rows, local effects)
    shared_loadings: Array  # (races, rows, shared effects)
    gather: sparse.csc_array  # sums over the races, for each shared column and last for the padding


class Structure:
    """Which rows load on which effects. It does not depend on the variances, so a fit builds it once."""

    def __init__(self, race: Array, loadings: sparse.coo_array) -> None:
        self.race = race
        self.n_rows, self.n_effects = loadings.shape
        alone = np.bincount(loadings.col, minlength=self.n_effects)[loadings.col] == 1
        self.lone = _Entries(loadings.row[alone], loadings.col[alone], loadings.data[alone])
        row, effect, loading = loadings.row[~alone], loadings.col[~alone], loadings.data[~alone]

        some_race = np.zeros(self.n_effects, dtype=int)
        some_race[effect] = race[row]
        is_shared = np.bincount(effect, race[row] != some_race[effect], self.n_effects) > 0
        self.shared = np.flatnonzero(is_shared)
        of_shared = is_shared[effect]
        local = _Entries(row[~of_shared], effect[~of_shared], loading[~of_shared])
        shared = _Entries(row[of_shared], np.searchsorted(self.shared, effect[of_shared]), loading[of_shared])

        del row, effect, loading  # they are as large as all the stacks together

        # Races are stacked by their number of rows, rounded up to a power of two.
        sizes = np.bincount(race)
        self.races = np.flatnonzero(sizes)  # those with any row
        size_class = np.ceil(np.log2(sizes[self.races]))
        self.stacks: list[Stack] = []
        self._cells = len(self.shared) ** 2
        for size in np.unique(size_class):
            self.stacks.append(self._stack(self.races[size_class == size], local, shared))

    def _stack(self, races: Array, local: "_Entries", shared: "_Entries") -> Stack:
        slot = np.full(self.race.max() + 1, -1)
        slot[races] = np.arange(len(races))
        slot_of_row = slot[self.race]
        own_rows = np.flatnonzero(slot_of_row >= 0)
        place_of_row = np.zeros(self.n_rows, dtype=int)
        rows, place_of_row[own_rows] = _pad(slot_of_row[own_rows], own_rows, len(races))

        def padded(entries: _Entries) -> tuple[Array, Array]:
            here = np.flatnonzero(slot_of_row[entries.row] >= 0)
            row, effect, loading = (x[here] for x in entries)
            columns, column = _pad(slot_of_row[row], effect, len(races))
            self._cells += columns.size * max(rows.shape[1], columns.shape[1])
            if self._cells > MOST_CELLS:
                raise ForecastError(
                    "past_limit",
                    "There are too many polls and pollsters.",
                    remedy="The limit is about {limit:,} for the polls times the pollsters of a race, summed over "
                    "races. Leave out the oldest polls.",
                    limit=MOST_CELLS // 3,
                )
            dense = np.zeros((*rows.shape, columns.shape[1]))
            dense[slot_of_row[row], place_of_row[row], column] = loading
            return columns, dense

        (local_columns, on_local), (shared_columns, on_shared) = padded(local), padded(shared)
        n, width = shared_columns.size, len(self.shared) + 1
        gather = sparse.csc_array((np.ones(n), shared_columns.ravel() % width, np.arange(n + 1)), shape=(width, n))
        return Stack(races, rows, local_columns, shared_columns, on_local, on_shared, gather)


class _Entries(NamedTuple):
    row: Array
    effect: Array
    loading: Array


def _pad(group: Array, item: Array, n_groups: int) -> tuple[Array, Array]:
    """Each group's distinct items as one padded row, and the place of each given item in its row."""
    span = item.max(initial=0) + 1
    pairs, which = np.unique(group * span + item, return_inverse=True)
    owner = pairs // span
    place = np.arange(len(pairs)) - np.searchsorted(owner, owner)
    table = np.full((n_groups, place.max(initial=-1) + 1), -1)
    table[owner, place] = pairs % span
    return table, place[which]
