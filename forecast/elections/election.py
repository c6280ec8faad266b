"""An election, and what the public knew of it on a given day."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.offices import OFFICES, Office
from forecast.errors import ForecastError
from forecast.readers.cells.race_names import match_race


class Holdovers(NamedTuple):
    """A chamber's seats that are not up for election, by caucus."""

    dem: int
    rep: int
    other: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """What was public on `as_of`. It has no results, and a forecast is given nothing else.

    `replaced` has the polls that a better version had superseded by then.
    """

    cycle: int
    date: dt.date
    as_of: dt.date
    president: str
    races: pd.DataFrame
    polls: pd.DataFrame
    replaced: pd.DataFrame
    covariates: pd.DataFrame
    holdovers: Mapping[str, Holdovers]
    ledger: pd.DataFrame
    notes: tuple[str, ...]
    simulated: bool
    offices: Mapping[str, Office]
    former_races: pd.DataFrame

    @property
    def days_out(self) -> int:
        return (self.date - self.as_of).days

    def __repr__(self) -> str:
        return f"<{self.cycle} as of {self.as_of}: {len(self.races)} races, {len(self.polls)} polls>"

    def earlier(self, day: dt.date) -> "Snapshot":
        """The same election as the public saw it on `day`."""
        if day > self.as_of:
            what = "the election" if self.as_of == self.date else "the forecast's date"
            raise ForecastError(f"{day} is after {what}, {self.as_of}. Choose that day or an earlier one.")
        now = pd.Timestamp(day)
        polls = pd.concat([self.polls, self.replaced]) if len(self.replaced) else self.polls
        polls = polls[polls["published"] <= now].sort_index()
        gone = polls["superseded"] <= now
        polls = polls.assign(superseded=polls["superseded"].where(gone))
        covariates = self.covariates[self.covariates["date"] <= now]
        races = self._races_on(now)
        return replace(self, as_of=day, races=races, polls=polls[~gone], replaced=polls[gone], covariates=covariates)

    def _races_on(self, now: pd.Timestamp) -> pd.DataFrame:
        if not (standing := self.former_races["until"] > now).any():
            return self.races
        former = self.former_races[standing].sort_values("until").drop(columns="until")
        races = pd.concat([former, self.races]).drop_duplicates("race_id").set_index("race_id")
        return races.loc[self.races["race_id"]].reset_index()

    def find(self, race_id: str) -> str:
        """The id of one of these races, given in any letter case, without its year, or as `GA Senate`."""
        ids = {race.lower(): race for race in self.races["race_id"]}
        if found := match_race(race_id, ids, self.cycle):
            return found
        wanted = race_id.strip().lower().removeprefix(f"{self.cycle}-")
        if (office := wanted.partition("-")[0]) in OFFICES and office not in set(self.races["office"]):
            raise ForecastError(f"This forecast has no {office} races, since none is polled. Add --office {office}.")
        similar = ", ".join(ids[race] for race in get_close_matches(f"{self.cycle}-{wanted}", ids, cutoff=0))
        raise ForecastError(f"There is no race {race_id!r} in this forecast. The most similar are {similar}.")


@dataclass(frozen=True, eq=False, repr=False)
class Election:
    """One cycle's races, polls and, once it is over, results. `forecast.elections.tables` lists the columns.

    `president` is the sitting president's party. `notes` are sentences that a user should read, such as
    which matchups were inferred.
    """

    cycle: int
    date: dt.date
    president: str
    races: pd.DataFrame
    polls: pd.DataFrame
    results: pd.DataFrame = field(default=None)
    covariates: pd.DataFrame = field(default=None)
    ledger: pd.DataFrame = field(default=None)
    holdovers: Mapping[str, Holdovers] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    simulated: bool = False
    offices: Mapping[str, Office] = field(default_factory=OFFICES.copy)
    former_races: pd.DataFrame = field(default=None)

    def __post_init__(self) -> None:
        for name in ("races", "polls", "results", "covariates", "ledger", "former_races"):
            object.__setattr__(self, name, tables.conform(getattr(self, name), getattr(tables, name.upper())))

    def __repr__(self) -> str:
        kind = "simulated election" if self.simulated else "election"
        return f"<{self.cycle} {kind}: {len(self.races)} races, {len(self.polls)} polls>"

    def as_of(self, day: dt.date) -> Snapshot:
        """The election as the public saw it on `day`."""
        return Snapshot(
            cycle=self.cycle,
            date=self.date,
            as_of=self.date,
            president=self.president,
            races=self.races,
            polls=self.polls,
            replaced=self.polls[:0],
            covariates=self.covariates,
            holdovers=self.holdovers,
            ledger=self.ledger,
            notes=self.notes,
            simulated=self.simulated,
            offices=self.offices,
            former_races=self.former_races,
        ).earlier(day)
