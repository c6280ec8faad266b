"""Each presidential election's races, built from the one before it just as a coming election's are."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.election import Election
from forecast.elections.electors import OFFICE, places_after, presidential_races
from forecast.elections.offices import race_id
from forecast.elections.states import NATION
from forecast.elections.tickets import Ticket, nominate
from historical_data.president.facts import EARLY, FIELDS, LOCAL_THIRDS, WITHDRAWALS
from historical_data.president.returns import read_electors, read_returns

# Nothing is known before the first election of `FIELDS`. It and the next serve only to give later ones their leans.
_UNKNOWN = {"turnout": 1.0, "lean": 0.0, "known_through": 0, "holder": "", "member": "", "may_run": False}


def read_elections() -> dict[int, Election]:
    """The presidential races and results of each year, with no polls. An early year has only the national vote."""
    electors, returns = read_electors().set_index("cycle"), read_returns()

    def election(cycle: int, races: pd.DataFrame, former: pd.DataFrame | None = None) -> Election:
        results = returns.loc[races["race_id"]].reset_index()
        return Election(cycle, election_day(cycle), races["holder"][0], races, None, results, former_races=former)

    elections = {}
    places = electors.loc[min(FIELDS)].reset_index(drop=True).assign(**_UNKNOWN)
    for cycle in FIELDS:
        unnamed = presidential_races(cycle, places.assign(seats=electors.loc[cycle, "seats"].to_numpy()))
        former = [_as_they_stood(unnamed, cycle, day - dt.timedelta(1)).assign(until=day) for day in _changes(cycle)]
        elections[cycle] = election(cycle, _as_they_stood(unnamed, cycle, election_day(cycle)), pd.concat(former))
        places = places_after(elections[cycle])
    return elections | {cycle: election(cycle, _popular_vote(cycle)) for cycle in EARLY}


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
