"""Which race of which election each of a user's forecasts is for."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.laws import law
from forecast.elections.offices import OFFICES, Office, race_id
from forecast.elections.race_index import RaceIndex
from forecast.elections.seats import Seats
from forecast.errors import ForecastError
from forecast.readers.campaign.standing import seats_for
from forecast.readers.cells.race_names import match_race, seat_named
from forecast.readers.cells.values import year_in
from forecast.readers.history.own_offices import office_label


def cycles(rows: pd.DataFrame, history: History, default: int | None) -> pd.Series:
    """Each row's year: its own, or `default`, or the only one that the file names, or that of the next November.

    A date in an odd year may look ahead to either November, so it settles nothing unless the history has that year.
    """
    named = rows["name"].map({name: year_in(name) for name in rows["name"].unique()}).fillna(rows["cycle"])
    if default or named.nunique() == 1:
        return named.fillna(default or named.max())
    made = rows["forecast_date"]
    november = made.dt.year + (made.dt.month == 12)
    return named.fillna(november.where((november % 2 == 0) | november.isin(history.cycles)))


def listed_election(cycle: int, history: History) -> Election:
    """The history's election of that year, or else one with no results and such races as are known to be up."""
    if cycle in history.cycles:
        return history.election(cycle)
    # A year that is before the history's last, or too far after it, has no seats on record.
    seats = Seats(cycle, election_day(cycle), offices=history.offices)
    if cycle > history.cycles[-1]:
        with suppress(ForecastError):
            seats = seats_for(cycle, history if history.own or history.simulated else None)
    return Election(
        cycle,
        seats.date,
        seats.president,
        seats.races,
        None,
        holdovers=seats.holdovers,
        offices=seats.offices,
        undecided_holdovers=seats.undecided_holdovers,
    )


def identify(names: Iterable[str], election: Election) -> tuple[dict[str, str], Election]:
    """The id that each name stands for, and the election with a race added for each id that it did not list."""
    index = RaceIndex(election.races, election.cycle, election.offices)
    found: dict[str, str] = {}
    added: dict[str, tuple[str, str, str, int, bool, float]] = {}
    for name in names:
        if known := match_race(name, index).race_id:
            found[name] = known
        elif seat := seat_named(name, election.offices):
            new = race_id(election.cycle, *seat)
            found[name] = added.setdefault(new.lower(), (new, *seat, 0.0))[0]  # no score depends on a lean
    if not added:
        return found, election
    table = pd.DataFrame(added.values(), columns=["race_id", "office", "state", "district", "special", "lean"])
    named = {race.split("-")[1] for race in found.values()}
    offices = {**{office: Office(_label(office, named), office) for office in table["office"]}, **election.offices}
    races = pd.concat([election.races, tables.conform(table, tables.RACES)])
    return found, replace(election, races=races, offices=offices)


def _label(office: str, named: set[str]) -> str:
    """A legislature's results may say House for its `state_house`, where no race of Congress's was forecast."""
    namesake = office.removeprefix("state_")
    return OFFICES[namesake].label if namesake in OFFICES.keys() - named else office_label(office)


def last_days(election: Election) -> pd.Series:
    """The day of each race's last round, by its id."""
    races = election.races.set_index("race_id")
    seats = races[["office", "state"]].to_numpy()
    by_law = [law(election.cycle, office, state).rounds(election.date)[1] for office, state in seats]
    return races["date"].fillna(pd.Series(pd.to_datetime(by_law), races.index))
