"""The record of races: candidates, incumbency, leans, results and holdovers. Each year follows from the one before."""

import math

import pandas as pd

from forecast.elections.offices import generic_id
from historical_data.parts import part
from historical_data.record.leans import read_leans
from historical_data.record.odd_year_mood import read_mood
from historical_data.record.races import Record, as_races, build
from historical_data.results import read_contests
from historical_data.years import PINNED

__all__ = ["Record", "ballots", "national_vote", "record"]


@part
def record(cycle: int) -> Record:
    """One of the pinned years. The first starts from all the contests before it."""
    contests = _contests()[0]
    first = cycle == PINNED[0]
    held = contests[(contests["told_in"] <= cycle) if first else (contests["told_in"] == cycle)]
    national = {year: _national(year) for year in held["cycle"].unique().tolist()}
    return build(cycle, held, national, read_leans(cycle), None if first else record(cycle - 1))


@part
def ballots() -> pd.DataFrame:
    """The pinned years' general elections, with who stood and the `margin`, but nothing that rests on earlier years."""
    contests = _contests()[0]
    return contests[contests["general"] & contests["cycle"].isin(PINNED)].assign(lean=math.nan)


def national_vote(cycle: int) -> pd.DataFrame:
    """The national House vote, as a row of the results. An odd year's is a rough stand-in."""
    return pd.DataFrame([{"race_id": generic_id(cycle), "margin": _national(cycle), "rough": cycle % 2 == 1}])


def _national(cycle: int) -> float:
    return _contests()[1].get(cycle, math.nan) if cycle % 2 == 0 else read_mood(cycle)


@part
def _contests() -> tuple[pd.DataFrame, dict[int, float]]:
    table, national = read_contests()
    return as_races(table), national
