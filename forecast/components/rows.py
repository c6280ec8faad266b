"""A table as the arrays that components read."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError


class MissingColumn(ForecastError, AttributeError):
    """A component asked for a column that the election does not have."""


class Covariates:
    """The latest public reading of each covariate for each race. `read` has the names that were asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._columns = {name: snapshot.covariates[name].to_numpy() for name in ("race_id", "name", "date", "value")}
        self._election_day = np.datetime64(snapshot.main_day)
        self.read: dict[str, dict[str, tuple[float, float]]] = {}

    def latest(self, name: str, race_ids: NDArray[Any]) -> NDArray[Any]:
        """Two rows: each race's value, and the days from that reading to the election. NaN where there is none."""
        if name not in self.read:
            dated = np.flatnonzero(self._columns["name"] == name)
            dated = dated[np.argsort(self._columns["date"][dated], kind="stable")]
            race_id, date, value = (self._columns[column][dated] for column in ("race_id", "date", "value"))
            days_out = (self._election_day - date) // np.timedelta64(1, "D")
            self.read[name] = dict(zip(race_id, zip(value.tolist(), days_out.tolist(), strict=True), strict=True))
        found = [self.read[name].get(race, (np.nan, np.nan)) for race in race_ids]
        return np.array(found, dtype=float).reshape(-1, 2).T


class Rows:
    """A table whose columns are attributes, as NumPy arrays, made when first asked for.

    Races have the columns of `forecast.elections.tables.RACES`, any further ones of their file, and `cycle`,
    `president`, `race_day`, `region`, `division`, `demographics` (a few factors), `profile_lean` (the lean of the
    place that those describe), `n_polls`, `national` (the row is the whole country), `crowded` (a side has several
    candidates), and their office's `districts` and `electoral_college`.

    Polls have those of `POLLS`, of their file and of their race, and `race` (its position), `line` (the poll's place
    in the election's table), `days_out` (from the middle of the fieldwork), `finished` (the election is being fitted
    on), and their pollster's `past_lean` and `past_noise`. `offices` is the election's table of offices.

    Examples
    --------
    >>> from forecast import Coefficient, Component, Shift
    >>> class Online(Component):
    ...     def polls(self, polls):
    ...         yield Shift(Coefficient("online", "Online poll"), polls.column("methodology", "") == "Online Panel")
    """

    def __init__(
        self, size: int, column: Callable[[str], NDArray[Any]], snapshot: Snapshot, covariates: Covariates
    ) -> None:
        self._size, self._column, self._snapshot, self._covariates = size, column, snapshot, covariates
        self.offices = snapshot.offices

    def __len__(self) -> int:
        return self._size

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            values = self.__dict__[name] = self._column(name)
        except MissingColumn:
            if self._size:
                raise
            return np.zeros(0)  # a table with no rows lacks no value
        return values

    @property
    def read(self) -> set[str]:
        """The columns that have been asked for so far."""
        return {name for name in vars(self) if not name.startswith("_")} - {"offices"}

    def column(self, name: str, blank: Any = np.nan) -> NDArray[Any]:
        """A further column of the user's files, with `blank` in the rows, or the elections, that lack it."""
        values = getattr(self, name, np.full(self._size, np.nan))
        return pd.Series(values, dtype=object).fillna(blank).infer_objects().to_numpy()

    def take(self, positions: NDArray[Any]) -> "Rows":
        """These rows, by position."""
        return Rows(len(positions), lambda name: getattr(self, name)[positions], self._snapshot, self._covariates)

    def covariate(self, name: str) -> NDArray[Any]:
        """The latest public value of a dated covariate for each row's race, or NaN."""
        return self._covariates.latest(name, self.covariate_id)[0]

    def covariate_days_out(self, name: str) -> NDArray[Any]:
        """How many days before its race's own day that value became public."""
        later = (self.race_day - np.datetime64(self._snapshot.main_day)) / np.timedelta64(1, "D")
        return np.maximum(self._covariates.latest(name, self.covariate_id)[1] + later, 0)
