"""An election, and what the public knew of it on a given day."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from forecast import tables
from forecast.errors import ForecastError


class Holdovers(NamedTuple):
    """A chamber's seats that are not up for election, by caucus."""

    dem: int
    rep: int
    other: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """What was public on `as_of`. It has no results, and a forecast is given nothing else."""

    cycle: int
    date: dt.date
    as_of: dt.date
    president: str
    races: pd.DataFrame
    polls: pd.DataFrame
    covariates: pd.DataFrame
    holdovers: Mapping[str, Holdovers]
    simulated: bool

    @property
    def days_out(self) -> int:
        return (self.date - self.as_of).days


@dataclass(frozen=True, eq=False, repr=False)
class Election:
    """One cycle's races, polls and, once it is over, results. `forecast.tables` lists the columns.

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

    def __post_init__(self) -> None:
        for name in ("races", "polls", "results", "covariates", "ledger"):
            object.__setattr__(self, name, tables.conform(getattr(self, name), getattr(tables, name.upper())))

    def __repr__(self) -> str:
        kind = "simulated election" if self.simulated else "election"
        return f"<{self.cycle} {kind}: {len(self.races)} races, {len(self.polls)} polls>"

    def as_of(self, day: dt.date) -> Snapshot:
        """The election as the public saw it on `day`."""
        if day > self.date:
            raise ForecastError(
                f"{day} is after the election of {self.date}. Choose that day or an earlier one."
            )
        now = pd.Timestamp(day)
        current = (self.polls["published"] <= now) & ~(self.polls["superseded"] <= now)
        return Snapshot(
            cycle=self.cycle,
            date=self.date,
            as_of=day,
            president=self.president,
            races=self.races,
            polls=self.polls[current].reset_index(drop=True),
            covariates=self.covariates[self.covariates["date"] <= now],
            holdovers=self.holdovers,
            simulated=self.simulated,
        )
