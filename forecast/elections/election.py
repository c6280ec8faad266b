"""An election, and what the public knew of it on a given day."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.offices import OFFICES, Office, generic_id
from forecast.elections.parties import CAUCUSES, PARTIES, party_code
from forecast.elections.race_days import main_day
from forecast.elections.undecided import UndecidedSeat
from forecast.errors import ForecastError, no_such


class Holdovers(NamedTuple):
    """A chamber's seats that are not up for election, by caucus.

    Examples
    --------
    >>> Holdovers(dem=32, rep=34)
    Holdovers(dem=32, rep=34, other=0)
    """

    dem: int
    rep: int
    other: int = 0


def as_holdovers(given: Any) -> Holdovers:
    """From `DEM=32,REP=34`, `32,34`, a tuple, or a dictionary by party in any spelling."""
    if isinstance(given, Mapping):
        parts = [f"{party}={seats}" for party, seats in given.items()]
    elif isinstance(given, Iterable) and not isinstance(given, str):
        parts = list(map(str, given))
    else:
        parts = re.split("[,;]", str(given))
    counts = {}
    for part, by_position in zip(parts, CAUCUSES, strict=False):
        if found := re.fullmatch(r"(?:([A-Za-z]+)\s*[=:]?\s*)?(\d+)(\.0)?", part.strip()):
            counts[party_code(found[1].lower()) if found[1] else by_position] = int(found[2])
    if len(counts) != len(parts) or not set(PARTIES) <= set(counts):
        remedy = "Give the seats that are not up, as DEM=32,REP=34."
        raise ForecastError("bad_holdovers", "The holdovers {given} cannot be read.", remedy=remedy, given=repr(given))
    return Holdovers(*(counts.get(caucus, 0) for caucus in CAUCUSES))


def count_holdovers(holders: Iterable[str]) -> Holdovers:
    """From the caucus of each seat. One that is blank counts for nobody."""
    held = Counter(holders)
    return Holdovers(*(held[caucus] for caucus in CAUCUSES))


Day = dt.date | str


def as_date(day: Day) -> dt.date:
    """A date from a date, a timestamp or text such as `2026-10-31`."""
    try:
        return (
            dt.date.fromisoformat(day.strip()[:10])
            if isinstance(day, str)
            else dt.date(*pd.Timestamp(day).timetuple()[:3])
        )
    except (ValueError, TypeError):
        raise ForecastError(
            "bad_date", "The date {day!r} cannot be read.", remedy="Write it as 2026-10-31.", day=day
        ) from None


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
    undecided_holdovers: tuple[UndecidedSeat, ...] = ()
    fundraising: pd.DataFrame | None = None

    @cached_property
    def main_day(self) -> dt.date:
        """The day on which most of the races that are still to come are held."""
        return main_day(self.races, self.date, since=self.as_of)

    @property
    def days_out(self) -> int:
        return (self.main_day - self.as_of).days

    def __repr__(self) -> str:
        return f"<{self.cycle} as of {self.as_of}: {len(self.races)} races, {len(self.polls)} polls>"

    def earlier(self, day: Day) -> "Snapshot":
        """The same election as the public saw it on `day`."""
        day = as_date(day)
        if day > self.as_of:
            what = "the election" if self.as_of == self.date else "the forecast's date"
            raise ForecastError(
                "day_too_late",
                "{day} is after {what}, {as_of}.",
                remedy="Choose that day or an earlier one.",
                day=day,
                what=what,
                as_of=self.as_of,
            )
        now = pd.Timestamp(day)
        polls = pd.concat([self.polls, self.replaced]) if len(self.replaced) else self.polls
        polls = polls[polls["published"] <= now].sort_index()
        gone = polls["superseded"] <= now
        polls = polls.assign(superseded=polls["superseded"].where(gone))
        covariates = self.covariates[self.covariates["date"] <= now]
        races = self._races_on(day)
        return replace(self, as_of=day, races=races, polls=polls[~gone], replaced=polls[gone], covariates=covariates)

    def _races_on(self, day: dt.date) -> pd.DataFrame:
        if (former := standing_on(self.former_races, day)).empty:
            return self.races
        races = pd.concat([former, self.races]).drop_duplicates("race_id").set_index("race_id")
        return races.loc[self.races["race_id"]].reset_index()


def standing_on(former_races: pd.DataFrame, day: dt.date) -> pd.DataFrame:
    """The races whose nominees were other on that day than at the election, as they then stood."""
    standing = former_races[former_races["until"] > pd.Timestamp(day)].sort_values("until")
    return standing.drop_duplicates("race_id").drop(columns="until")


@dataclass(frozen=True, eq=False, repr=False)
class Election:
    """One cycle's races, polls and, once it is over, results. `forecast.elections.tables` lists the columns.

    Raises ForecastError for a value that means nothing, such as an incumbent of "D".

    Parameters
    ----------
    cycle, date : the election's year and its day.
    president : the sitting president's party: DEM, REP, or "" if it is unknown.
    races, polls, results, covariates, ledger : tables, or None for empty ones.
    holdovers : for each office, the seats that are not up.
    notes : sentences that a user should read, such as which matchups were inferred.
    offices : what each office is, where there are others than the built-in ones.
    former_races : rows that stood in place of some races before a change of nominee.
    undecided_holdovers : the seats that are not up and have no known holder, and so are in none of `holdovers`.
    fundraising : each nominee's match in the file of fundraising, if one was given.

    Examples
    --------
    >>> races = pd.DataFrame({"race_id": ["2028-senate-PA"], "office": "senate", "state": "PA", "lean": -0.2})
    >>> Election(2028, "2028-11-07", "REP", races, None).as_of("2028-10-01")
    <2028 as of 2028-10-01: 1 races, 0 polls>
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
    undecided_holdovers: tuple[UndecidedSeat, ...] = ()
    fundraising: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        tidy: dict[str, Any] = {"cycle": int(self.cycle), "date": as_date(self.date), "notes": tuple(self.notes)}
        tidy["holdovers"] = {office: as_holdovers(seats) for office, seats in self.holdovers.items()}
        for name in ("races", "polls", "results", "covariates", "ledger", "former_races"):
            schema = getattr(tables, name.upper())
            tidy[name] = tables.conform(getattr(self, name), schema)
            tables.check(tidy[name], schema)
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if self.president not in ("DEM", "REP", ""):
            raise ForecastError(
                "bad_party",
                "The president's party is {president!r}.",
                remedy="Write 'DEM', 'REP', or '' if unknown.",
                president=self.president,
            )
        if unknown := {*self.races["office"].unique(), *self.holdovers} - set(self.offices):
            raise no_such("office", unknown.pop(), self.offices, kind="unknown_office")

    def __repr__(self) -> str:
        kind = "simulated election" if self.simulated else "election"
        return f"<{self.cycle} {kind}: {len(self.races)} races, {len(self.polls)} polls>"

    def as_of(self, day: Day) -> Snapshot:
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
            undecided_holdovers=self.undecided_holdovers,
            fundraising=self.fundraising,
        ).earlier(day)


def margin_ids(election: Election) -> list[str]:
    """The ids of its races and of its national House vote."""
    return [*election.races["race_id"], generic_id(election.cycle)]
