"""Putting one pinned year's parts together. Only the sources that have something of that year are read."""

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day, president_on
from forecast.elections.election import Election
from forecast.readers.approval import approval_covariates
from historical_data.covariates import read_ratings
from historical_data.fundraising import read_money
from historical_data.parts import part
from historical_data.polls.choosing import polls_of
from historical_data.president.facts import YEARS
from historical_data.president.growth import read_growth
from historical_data.president.races import presidential
from historical_data.record import ballots, national_vote, record
from historical_data.years import PINNED


def assemble(cycle: int) -> Election:
    """An early year has only its national votes, their polls and their covariates."""
    races, results = [], [national_vote(cycle)]
    holdovers, former_races = {}, None
    if cycle in PINNED:
        own = record(cycle)
        races, results, holdovers = [own.races], [*results, own.results], own.holdovers
    if cycle in YEARS:
        president = presidential(cycle)
        races, results = [*races, president.races], [*results, president.results]
        former_races = president.former_races
    covariates = _covariates(cycle)
    polls, ledger = polls_of(cycle)  # last, since another process may be parsing them meanwhile
    return Election(
        cycle=cycle,
        date=election_day(cycle),
        president=president_on(election_day(cycle)),
        races=pd.concat(races).drop(columns="cycle", errors="ignore") if races else None,
        polls=polls,
        results=pd.concat(results),
        covariates=covariates,
        ledger=ledger,
        holdovers=holdovers,
        former_races=former_races,
    )


def _covariates(cycle: int) -> pd.DataFrame:
    approval = approval_covariates(None, cycle=cycle, as_of=election_day(cycle)).covariates
    every = [_ratings(), approval.assign(cycle=cycle), money(cycle)[0], read_growth()]
    own = [table[table["cycle"] == cycle] for table in every if len(table)]
    return pd.concat(own)[list(tables.COVARIATES)]


@part
def _ratings() -> pd.DataFrame:
    return read_ratings(ballots())


@part
def money(cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The year's covariates of money, and the account of its nominees."""
    return read_money(record(cycle).races, cycle) if cycle in PINNED else (pd.DataFrame(), pd.DataFrame())
