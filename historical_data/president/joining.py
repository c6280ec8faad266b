"""Adding the president to the other offices' elections."""

from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Election
from historical_data.president.growth import read_growth
from historical_data.president.races import read_elections


def with_president(elections: dict[int, Election]) -> tuple[dict[int, Election], pd.DataFrame]:
    """The elections with their presidential races, results and polls, and growth; and the ledger of unplaced rows."""
    presidential, growth = read_elections(), read_growth()
    joined = {}
    for cycle, election in elections.items():
        added = {"covariates": growth.loc[growth["cycle"] == cycle, list(tables.COVARIATES)]}
        if cycle in presidential:
            added |= {name: getattr(presidential[cycle], name) for name in ("races", "results", "former_races")}
        joined[cycle] = replace(election, **{n: pd.concat([getattr(election, n), t]) for n, t in added.items()})
    return joined, tables.conform(None, tables.LEDGER)
