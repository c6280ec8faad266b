"""Adding the president to the other offices' elections."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Election
from historical_data.president.campaigns import read_campaigns
from historical_data.president.last_weeks import COVERED_FROM, read_last_weeks
from historical_data.president.races import read_elections

# Each source's polls are numbered from a multiple of this, above those of the other offices.
ID_BLOCK = 10**8


def with_president(elections: dict[int, Election]) -> tuple[dict[int, Election], pd.DataFrame]:
    """The elections with their presidential races, results and polls, and the ledger of unplaced rows."""
    rated = {name for election in elections.values() for name in election.ledger["rated_as"].unique()} - {""}
    presidential, unplaced = read_president(rated)
    joined = dict(elections)
    for cycle in elections.keys() & presidential.keys():
        both = elections[cycle], presidential[cycle]
        names = ("races", "former_races", "results", "polls", "ledger")
        joined[cycle] = replace(both[0], **{name: pd.concat(getattr(one, name) for one in both) for name in names})
    return joined, unplaced


def read_president(rated: Collection[str] = ()) -> tuple[dict[int, Election], pd.DataFrame]:
    """The presidential elections alone, and the rows of the last weeks' files that whole campaigns replace."""
    elections = read_elections()
    results = pd.concat(e.races[["race_id", "state", "district"]].merge(e.results) for e in elections.values())
    last_weeks = _renumbered(read_last_weeks(results), ID_BLOCK)
    campaigns = read_campaigns(elections, last_weeks, {*rated, *last_weeks["pollster"]})
    placed = last_weeks["cycle"] < COVERED_FROM
    for cycle, rows in last_weeks[placed].groupby("cycle"):
        polls = rows[rows["fate"] == "used"].filter([*tables.POLLS, "methodology"])
        elections[cycle] = replace(elections[cycle], polls=polls, ledger=rows.filter(list(tables.LEDGER)))
    for cycle, (polls, ledger) in campaigns.items():
        election = elections[cycle]
        elections[cycle] = replace(
            election,
            polls=pd.concat([_renumbered(polls, 2 * ID_BLOCK), election.polls]),
            ledger=pd.concat([_renumbered(ledger, 2 * ID_BLOCK), election.ledger]),
        )
    return elections, tables.conform(last_weeks[~placed].filter(list(tables.LEDGER)), tables.LEDGER)


def _renumbered(table: pd.DataFrame, first: int) -> pd.DataFrame:
    return table.assign(poll_id=table["poll_id"].mask(table["poll_id"] >= 0, table["poll_id"] + first))
