"""A snapshot as named margins, and the polls that read them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from forecast.components.rows import Covariates, MissingColumn, Rows
from forecast.elections import demographics, tables
from forecast.elections.election import Snapshot
from forecast.elections.offices import GENERIC, generic_id, race_id
from forecast.elections.race_days import race_days
from forecast.elections.races import crowded
from forecast.elections.states import NATION, STATES

# What a component knows of a pollster with no record.
UNRATED = {"past_lean": 0.0, "past_noise": 0.0}


@dataclass(frozen=True)
class Inputs:
    """The margins θ are the contested races, and then the national margins that they follow.

    `polls.race` and `margins.leader` are positions among them.
    """

    margins: Rows
    polls: Rows
    covariates: Covariates

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.margins.race_id, dtype=object)

    @cached_property
    def races(self) -> Rows:
        """The contested races."""
        return self.margins.take(np.flatnonzero(self.margins.is_race))

    @cached_property
    def places(self) -> dict[str, NDArray[Any]]:
        """The positions of the margins whose prior each method of a component gives. A sum has none of its own."""
        margins = self.margins
        return {
            "races": np.flatnonzero(margins.is_race & ~self.is_sum),
            "nation": np.flatnonzero(margins.office == GENERIC),
            "popular_vote": np.flatnonzero(~margins.is_race & (margins.office != GENERIC)),
        }

    @cached_property
    def is_sum(self) -> NDArray[Any]:
        return self.margins.summed & self.margins.is_race

    @cached_property
    def weights(self) -> sparse.csr_array:
        """Each margin (a row) as a weighted sum of those that are no sums (the columns with any weight)."""
        margins, n = self.margins, len(self.margins)
        weights = np.diag(1.0 - self.is_sum)
        for k in np.flatnonzero(self.is_sum):
            parts = _parts(margins, int(k)) & margins.is_race
            if parts.any():
                weights[k] = parts * margins.turnout / margins.turnout[parts].sum()
            else:  # of an early election only the national vote is known
                weights[k, margins.leader[k]] = 1.0
        return sparse.csr_array(weights, shape=(n, n))

    @cached_property
    def joint_weights(self) -> sparse.csr_array:
        """The same, where the popular vote that the states follow is itself their sum, if all of them are here.

        The vote then has its own prior alone, and the states' errors are conditioned on cancelling.
        """
        margins, row = self.margins, np.arange(len(self.margins))
        for total in np.flatnonzero(self.is_sum & margins.national & margins.electoral_college):
            office = margins.office[total]
            if margins.seats[margins.is_race & (margins.office == office)].sum() >= margins.offices[office].size:
                row[margins.leader[total]] = total
        return self.weights[row]

    def truth(self, results: pd.Series) -> NDArray[Any]:
        """θ, from the results by race id."""
        return results.reindex(self.margins.result_id).to_numpy()


def _parts(margins: Rows, total: int) -> NDArray[Any]:
    within = margins.national[total] | (margins.state == margins.state[total])
    return (margins.office == margins.office[total]) & within & ~margins.summed


def inputs(snapshot: Snapshot, pollsters: pd.DataFrame | None = None, *, finished: bool = False) -> Inputs:
    """The snapshot's margins and their polls, with the record of each rated pollster."""
    covariates = Covariates(snapshot)
    margins = _margins(snapshot, covariates)
    race = pd.Index(margins.race_id).get_indexer(snapshot.polls["race_id"])
    kept = np.flatnonzero(race >= 0)
    race, polls = race[kept], snapshot.polls
    own = margins.take(race)

    def column(name: str) -> NDArray[Any]:
        if name == "race":
            return race
        if name == "finished":
            return np.full(len(kept), finished)
        if name == "line":
            return polls.index.to_numpy()[kept]
        if name == "days_out":
            start, end = column("start_date"), column("end_date")
            return np.maximum((own.race_day - start - (end - start) / 2) / np.timedelta64(1, "D"), 0)
        if name in UNRATED:
            if pollsters is None:
                return np.full(len(kept), UNRATED[name])
            return pollsters[name].reindex(column("pollster")).fillna(UNRATED[name]).to_numpy()
        # A poll file's own `state` or `date` column must not hide its race's.
        if name in polls and (name in tables.POLLS or not hasattr(margins, name)):
            return polls[name].to_numpy()[kept]
        return getattr(own, name)

    return Inputs(margins, Rows(len(kept), column, snapshot, covariates), covariates)


def _margins(snapshot: Snapshot, covariates: Covariates) -> Rows:
    races, cycle = snapshot.races, snapshot.cycle
    contested = np.flatnonzero(races["certain"].to_numpy() == "")
    follows = [snapshot.offices[office].follows for office in races["office"].to_numpy()[contested]]
    followed = list(dict.fromkeys([GENERIC, *follows]))
    nations = [_national_margin(snapshot, name) for name in followed]
    n = len(contested)

    def column(name: str) -> NDArray[Any]:
        if name in ("cycle", "president"):
            return np.full(len(rows), getattr(snapshot, name))
        if name == "is_race":
            return np.arange(len(rows)) < n
        if name == "leader":  # the position of the margin that moves this one, which for a national one is the House's
            return n + np.array([followed.index(leader) for leader in follows + [GENERIC] * len(nations)])
        if name == "race_day":  # a national margin's is that of most races
            days = race_days(races, snapshot.date).to_numpy()[contested]
            return np.append(days, [np.datetime64(snapshot.main_day)] * len(nations))
        if name == "national":
            return rows.state == NATION
        if name == "crowded":
            return np.append(crowded(races).to_numpy(bool)[contested], np.zeros(len(nations), dtype=bool))
        if name == "n_polls":
            return snapshot.polls["race_id"].value_counts().reindex(rows.race_id, fill_value=0).to_numpy()
        if name in ("region", "division"):
            return np.array([getattr(STATES.get(state), name, state) for state in rows.state], dtype=object)
        if name == "demographics":
            return demographics.factors(cycle, rows.office, rows.state, rows.district, rows.electoral_college)
        if name == "profile_lean":
            college = np.array([snapshot.offices[office].electoral_college for office in races["office"]], dtype=bool)
            return np.append(demographics.profile_leans(cycle, races, college)[contested], np.zeros(len(nations)))
        if name in ("districts", "electoral_college"):
            return np.isin(rows.office, [key for key, office in snapshot.offices.items() if getattr(office, name)])
        if name in ("result_id", "covariate_id"):
            return np.append(rows.race_id[:n], [nation[name] for nation in nations])
        if name not in races:
            raise MissingColumn(
                f"A component reads {name!r}, and neither the polls nor the races of {cycle} have that column. "
                f"Add it, or read it with column({name!r}, blank)."
            )
        own = races[name].to_numpy()[contested]
        national = [nation.get(name, np.nan) for nation in nations]
        return np.append(own, np.array(national, dtype=own.dtype if name in tables.RACES else None))

    rows = Rows(n + len(nations), column, snapshot, covariates)
    return rows


def _national_margin(snapshot: Snapshot, name: str) -> dict[str, Any]:
    """A national margin as one more row of the races. All share the covariates of the House vote."""
    cycle, races = snapshot.cycle, snapshot.races
    row = {column: default for column, (_, default) in tables.RACES.items()}
    row |= {"office": name, "state": NATION, "lean": 0.0, "date": np.datetime64("NaT")}
    row |= {"race_id": race_id(cycle, name, ""), "result_id": generic_id(cycle), "covariate_id": generic_id(cycle)}
    if name != GENERIC:
        row["result_id"] = race_id(cycle, name, NATION)
        row["incumbent"] = races["incumbent"][races["office"] == name].iloc[0]
    return row
