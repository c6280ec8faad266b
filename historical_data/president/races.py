"""Each presidential election's races, built from the one before it just as a coming election's are."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.election import Election
from forecast.elections.electors import OFFICE, TERM, places_after, presidential_races
from forecast.elections.offices import race_id
from forecast.elections.states import NATION
from forecast.elections.tickets import Ticket, nominate
from historical_data.parts import part
from historical_data.president.facts import EARLY, FIELDS, LOCAL_THIRDS, WITHDRAWALS
from historical_data.president.returns import read_electors, read_returns

# Nothing is known before the first election of `FIELDS`. It and the next serve only to give later ones their leans.
_UNKNOWN = {"turnout": 1.0, "lean": 0.0, "known_through": 0, "holder": "", "member": "", "may_run": False}


def presidential(cycle: int) -> Election:
    """The year's presidential races and results, with no polls. An early year has only the national vote."""
    return _election(cycle, _popular_vote(cycle)) if cycle in EARLY else _in_full(cycle)


def presidential_results() -> pd.DataFrame:
    """The `race_id, office, state, district, margin` of every race, the early national votes apart."""
    places = read_electors().query("cycle in @FIELDS and cycle not in @EARLY")
    ids = [race_id(cycle, OFFICE, *place) for cycle, *place in places[["cycle", "state", "district"]].to_numpy()]
    return places[["state", "district"]].assign(race_id=ids, office=OFFICE).join(read_returns()["margin"], "race_id")


@part
def _in_full(cycle: int) -> Election:
    return following(cycle, _in_full(cycle - TERM) if cycle > min(FIELDS) else None)


def following(cycle: int, before: Election | None) -> Election:
    """That year's election, on the places as the one `before` left them."""
    electors = read_electors().query("cycle == @cycle").drop(columns="cycle").reset_index(drop=True)
    places = places_after(before) if before else electors.assign(**_UNKNOWN)
    unnamed = presidential_races(cycle, places.assign(seats=electors["seats"].to_numpy()))
    former = [_as_they_stood(unnamed, cycle, day - dt.timedelta(1)).assign(until=day) for day in _changes(cycle)]
    return _election(cycle, _as_they_stood(unnamed, cycle, election_day(cycle)), pd.concat(former))


def _election(cycle: int, races: pd.DataFrame, former: pd.DataFrame | None = None) -> Election:
    results = read_returns().loc[races["race_id"]].reset_index()
    return Election(cycle, election_day(cycle), races["holder"][0], races, None, results, former_races=former)


def _changes(cycle: int) -> list[dt.date]:
    """The days on which a running mate was named or a candidate withdrew."""
    days = {FIELDS[cycle].dem.named, FIELDS[cycle].rep.named} - {dt.date.min}
    return sorted(days | {WITHDRAWALS[cycle].day} if cycle in WITHDRAWALS else days)


def _as_they_stood(races: pd.DataFrame, cycle: int, day: dt.date) -> pd.DataFrame:
    field = FIELDS[cycle]
    tickets = {
        side: ticket if named <= day else Ticket(ticket.candidate, ticket.home)
        for side, (ticket, named) in (("dem", field.dem), ("rep", field.rep))
    }
    if (withdrawal := WITHDRAWALS.get(cycle)) and day < withdrawal.day:
        tickets[withdrawal.side] = withdrawal.ticket
    thirds = [LOCAL_THIRDS.get((cycle, state), field.third) for state in races["state"]]
    return nominate(races, **tickets).assign(other_candidate=thirds).drop(columns="member")


def _popular_vote(cycle: int) -> pd.DataFrame:
    holder, runs = EARLY[cycle]
    race = {"race_id": race_id(cycle, OFFICE, NATION), "office": OFFICE, "state": NATION, "seats": 0, "summed": True}
    return pd.DataFrame([race]).assign(lean=0.0, holder=holder, incumbent=holder if runs else "")
