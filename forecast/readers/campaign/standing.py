"""How things stand before an election: its seats, their holders and the president's party."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from forecast.elections import electors
from forecast.elections.calendar import election_day, president_on, term_began
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.offices import OFFICES, Office
from forecast.elections.race_days import race_days
from forecast.elections.races import built_in
from forecast.elections.seats import Seats, completed, seats_up, shipped_roster
from forecast.elections.vintages import vintage_before
from forecast.elections.winners import shipped_winners
from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.cells import values


def seats_for(cycle: int, history: History | None = None, president: str = "", before: int | None = None) -> Seats:
    """The seats of a year: as they were run if the history has it, and else as the history or the package left them.

    `president` is the White House's party, where neither knows it. The package's seats are those from `before` a year,
    which by default is the election's own.
    """
    if history is None:
        roster, places = shipped_roster(before or cycle), electors.shipped_places(before or cycle)
        if cycle <= (known := roster["known_through"].max()):
            remedy = "For {year}, give a history, or use `backtests.run`."
            problem = "The package ships the seats after {known}."
            raise ForecastError("seats_not_shipped", problem, remedy=remedy, known=known, year=cycle)
        party = president_on(day := election_day(cycle)) or _elected(day, [], places)
        seats = seats_from(roster, cycle, president=_party(president, party), places=places)
        return replace(seats, winners=shipped_winners(before or cycle))
    if cycle in history.cycles:
        seats = _as_run(history, cycle)
        return replace(seats, president=_party(president, seats.president))
    roster = history.roster(cycle)
    shipped = electors.shipped_places(cycle)
    known_through = shipped["known_through"].max()
    unshipped = sorted(
        {*history.own, *(year for year in history.main_years if year > (vintage_before(cycle) or cycle))}
    )
    added = [history.election(year) for year in unshipped if year < cycle]
    day = _day(cycle, added)
    presidential = [election for election in added if (election.races["office"] == electors.OFFICE).any()]
    superseded = not presidential or presidential[-1].cycle < known_through < cycle
    places = shipped if superseded else electors.places_after(presidential[-1])
    known = president_on(day) or _elected(day, added, places)
    seats = seats_from(roster, cycle, history.offices, _party(president, known), places)
    moved = Note(
        "election_day",
        "The election is taken to be on {day}.",
        audience=Audience.READER,
        remedy="To move it, give `election_date` in a races file.",
        day=day,
    )
    notes = (*seats.notes, moved) if day != seats.date else seats.notes
    return replace(seats, date=day, winners=history.winners(cycle), notes=notes)


def seats_from(
    roster: pd.DataFrame,
    cycle: int,
    offices: Mapping[str, Office] = OFFICES,
    president: str = "",
    places: pd.DataFrame | None = None,
) -> Seats:
    """The roster's seats that are up, with the Electoral College if its `places` vote in the same election."""
    seats = replace(seats_up(roster, cycle, offices), president=president, winners=shipped_winners(cycle))
    places = electors.shipped_places(cycle) if places is None else places
    federal = built_in(roster).any()
    if not federal or cycle % electors.TERM or cycle <= places["known_through"].max():
        return seats
    races = pd.concat([electors.presidential_races(cycle, places, president), seats.races], ignore_index=True)
    return replace(seats, races=completed(races), notes=(*seats.notes, *electors.assumptions(cycle, places)))


def _as_run(history: History, cycle: int) -> Seats:
    past = history.election(cycle)
    races = completed(past.races)
    races["member"] = races["incumbent_name"]
    later = cycle > history.cycles[0]
    before = seats_up(history.roster(cycle), cycle, past.offices) if later else Seats(cycle, past.date)
    return Seats(
        cycle,
        past.date,
        past.president,
        races=races,
        others=before.others,
        members=races[races["member"] != ""].assign(holder=races["incumbent"]),
        winners=history.winners(cycle),
        former_races=past.former_races,
        holdovers=past.holdovers,
        undecided_holdovers=past.undecided_holdovers,
        offices=past.offices,
        as_run=True,
        foreseen=seats_for(cycle).races if history.archived and vintage_before(cycle) else pd.DataFrame(),
    )


def _day(cycle: int, added: list[Election]) -> dt.date:
    """November's, unless the user's own offices were last filled on a day of their own: then its anniversary."""
    if not added:
        return election_day(cycle)
    last = added[-1]
    own, days = ~built_in(last.races), race_days(last.races, last.date)
    day = days[own].max()
    if not own.any() or day.date() == election_day(last.cycle) or (days[~own] == day).any():
        return election_day(cycle)
    return (day + pd.DateOffset(years=cycle - last.cycle)).date()


def _elected(day: dt.date, added: list[Election], places: pd.DataFrame) -> str:
    """The party that won the term in which `day` falls, or that held it at another election."""
    began = term_began(day)
    parties = [election.president for election in added if term_began(election.date) == began]
    parties += list(places["holder"][places["known_through"] == began.year - 1][:1])
    return next(filter(None, parties), "")


def _party(given: str, known: str) -> str:
    if not given:
        return known
    if not (party := values.side(given)):
        problem = "The president's party cannot be {given!r}."
        raise ForecastError("bad_president", problem, remedy="Write DEM or REP.", given=given)
    if known and party != known:
        problem = "The president at that election is known to be {party}."
        raise ForecastError("president_known", problem, remedy="Leave out --president.", party=known)
    return party
