"""Parsing every source, and putting each cycle's parts together."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day, president_on
from forecast.elections.election import Election
from historical_data.covariates import read_approval, read_ratings
from historical_data.fundraising import read_money
from historical_data.polls.generic_average import read_average
from historical_data.polls.last_weeks import read_last_weeks
from historical_data.polls.whole_campaigns import read_campaigns
from historical_data.published import read_published
from historical_data.record import read_record


def assemble(cycles: Sequence[int]) -> dict[str, Any]:
    """Each cycle's `Election` under its year, and the `rosters`, the `published` forecasts and the `unplaced` rows."""
    record = read_record(cycles)
    older = read_last_weeks(record)
    rated = set(older["pollster"])
    older = pd.concat([older, read_average(older[older["fate"] == "used"])], ignore_index=True)
    older["rated_as"] = older["pollster"]
    campaigns, odd_rows = read_campaigns(record.races, rated)
    money, nominees = read_money(record.races)
    covariates = pd.concat([read_ratings(record.races), read_approval(tuple(cycles)), money])

    def of(table: pd.DataFrame, cycle: int, schema: tables.Schema) -> pd.DataFrame:
        return table.loc[table["cycle"] == cycle, table.columns.intersection(list(schema))]

    parts: dict[str, Any] = {}
    for cycle in cycles:
        old_polls = of(older[older["fate"] == "used"], cycle, tables.POLLS)
        polls, ledger = campaigns.get(cycle) or (old_polls, of(older, cycle, tables.LEDGER))
        parts[str(cycle)] = Election(
            cycle=cycle,
            date=election_day(cycle),
            president=president_on(election_day(cycle)),
            races=of(record.races, cycle, tables.RACES),
            polls=polls,
            results=of(record.results, cycle, tables.RESULTS),
            covariates=of(covariates, cycle, tables.COVARIATES),
            ledger=ledger,
            holdovers={"senate": record.holdovers[cycle]},
        )
    placed = older["cycle"].isin([cycle for cycle in cycles if cycle not in campaigns])
    unplaced = pd.concat([older.loc[~placed, list(tables.LEDGER)], odd_rows]).fillna({"poll_id": -1})
    return parts | {
        "unplaced": tables.conform(unplaced, tables.LEDGER),
        "rosters": record.rosters,
        "nominees": nominees,
        "published": read_published(record.races),
    }
