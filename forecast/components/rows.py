"""A snapshot's tables as the arrays that components read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forecast.elections import tables
from forecast.elections.election import Snapshot
from forecast.elections.offices import generic_id
from forecast.elections.states import STATES

# What a component knows of a pollster with no record.
UNRATED = {"past_lean": 0.0, "past_noise": 0.0}


class Rows:
    """A table whose columns are attributes, as NumPy arrays, made when first asked for.

    Races have the columns of `forecast.elections.tables.RACES`, and `cycle`, `president`, `region`, `division` and
    `n_polls`. Polls have those of `POLLS` and of their race, and `race` (its position), `line` (the poll's
    place in the election's table), `days_out` (from the middle of the fieldwork), and their pollster's
    `past_lean` and `past_noise`.
    """

    def __init__(self, size: int, column: Callable[[str], NDArray[Any]], covariates: pd.DataFrame) -> None:
        self._size, self._column, self._covariates = size, column, covariates
        self.covariates_read: set[str] = set()

    def __len__(self) -> int:
        return self._size

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        values = self.__dict__[name] = self._column(name)
        return values

    def take(self, positions: NDArray[Any]) -> "Rows":
        return Rows(len(positions), lambda name: getattr(self, name)[positions], self._covariates)

    def covariate(self, name: str) -> NDArray[Any]:
        """The latest public value of a dated covariate for each row's race, or NaN."""
        self.covariates_read.add(name)
        dated = self._covariates[self._covariates["name"] == name].sort_values("date", kind="stable")
        latest = dict(zip(dated["race_id"], dated["value"], strict=True))
        return np.array([latest.get(race, np.nan) for race in self.race_id], dtype=float)


@dataclass(frozen=True)
class Inputs:
    """The unknown margins θ are those of `races` and, last, of `nation`. `polls.race` indexes them."""

    races: Rows
    nation: Rows
    polls: Rows

    @property
    def ids(self) -> list[str]:
        return [*self.races.race_id, *self.nation.race_id]


def inputs(snapshot: Snapshot, pollsters: pd.DataFrame | None = None) -> Inputs:
    """The snapshot's contested races and their polls, with the record of each rated pollster."""
    contested = np.flatnonzero(snapshot.races["certain"].to_numpy() == "")
    targets = _targets(snapshot, contested)
    race = pd.Index(targets.race_id).get_indexer(snapshot.polls["race_id"])
    polls = snapshot.polls[race >= 0]
    race = race[race >= 0]
    own = targets.take(race)

    def column(name: str) -> NDArray[Any]:
        if name == "race":
            return race
        if name == "line":
            return polls.index.to_numpy()
        if name == "days_out":
            start, end = polls["start_date"].to_numpy(), polls["end_date"].to_numpy()
            return (np.datetime64(snapshot.date) - start - (end - start) / 2) / np.timedelta64(1, "D")
        if name in UNRATED:
            if pollsters is None:
                return np.full(len(polls), UNRATED[name])
            return pollsters[name].reindex(polls["pollster"]).fillna(UNRATED[name]).to_numpy()
        return polls[name].to_numpy() if name in polls else getattr(own, name)

    return Inputs(
        races=targets.take(np.arange(len(contested))),
        nation=targets.take(np.array([len(contested)])),
        polls=Rows(len(polls), column, snapshot.covariates),
    )


def _targets(snapshot: Snapshot, contested: NDArray[Any]) -> Rows:
    """The contested races, then the national vote as one more race."""
    national = {name: default for name, (_, default) in tables.RACES.items()}
    national |= {"race_id": generic_id(snapshot.cycle), "office": "generic", "state": "US", "lean": 0.0}

    def column(name: str) -> NDArray[Any]:
        if name in ("cycle", "president"):
            return np.full(len(contested) + 1, getattr(snapshot, name))
        if name == "n_polls":
            return snapshot.polls["race_id"].value_counts().reindex(column("race_id"), fill_value=0).to_numpy()
        if name in ("region", "division"):
            return np.array([getattr(STATES.get(state), name, "US") for state in column("state")], dtype=object)
        if name not in snapshot.races:
            raise AttributeError(f"Neither polls nor races have a column {name!r}.")
        return np.append(snapshot.races[name].to_numpy()[contested], national.get(name, np.nan))

    return Rows(len(contested) + 1, column, snapshot.covariates)
