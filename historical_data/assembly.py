"""Parsing the pinned sources, and putting each cycle's parts together."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day, president_on
from forecast.elections.election import Election
from forecast.readers.polls import Screened
from historical_data.covariates import read_approval, read_ratings
from historical_data.fundraising import read_money
from historical_data.polls.generic_average import read_average
from historical_data.polls.last_weeks import read_last_weeks
from historical_data.polls.senate_campaigns import read_senate_campaigns
from historical_data.polls.upshot import read_upshot
from historical_data.polls.whole_campaigns import FIRST_CYCLE, read_campaigns
from historical_data.president import with_president
from historical_data.president.growth import read_growth
from historical_data.record import Record, read_record
from historical_data.years import EARLY


def assemble(cycles: Sequence[int]) -> dict[str, Any]:
    """Each cycle's `Election` under its year, the early ones too, and the tables that belong to no one year.

    Those are the ledger's `unplaced` rows, the `rosters` and `winners` after each year, and the `nominees` with
    their money.
    """
    years = (*EARLY, *cycles)
    record = read_record(cycles)
    polls, ledger = _polls(record, years)
    money, nominees = read_money(record.races)
    covariates = pd.concat([read_ratings(record.races), read_approval(years), money, read_growth()])

    def of(table: pd.DataFrame, cycle: int, *columns: str) -> pd.DataFrame:
        return table.loc[table["cycle"] == cycle, table.columns.intersection(columns)]

    elections = {
        cycle: Election(
            cycle=cycle,
            date=election_day(cycle),
            president=president_on(election_day(cycle)),
            races=of(record.races, cycle, *tables.RACES, "senate_class"),
            polls=of(polls, cycle, *tables.POLLS, "methodology"),
            results=of(record.results, cycle, *tables.RESULTS),
            covariates=of(covariates, cycle, *tables.COVARIATES),
            ledger=of(ledger, cycle, *tables.LEDGER, "named"),
            holdovers={"senate": record.holdovers[cycle]} if cycle in record.holdovers else {},
        )
        for cycle in years
    }
    elections, presidential = with_president(elections)
    # The files of the last weeks hold presidential polls too, whose rows are then accounted for with the president's.
    placed = pd.concat(election.ledger for election in elections.values())
    every = pd.concat([placed, presidential, ledger[list(tables.LEDGER)]]).drop_duplicates(["file", "row"])
    return {str(cycle): election for cycle, election in elections.items()} | {
        "unplaced": tables.conform(every[len(placed) :], tables.LEDGER),
        "rosters": record.rosters,
        "winners": record.winners,
        "nominees": nominees,
    }


def _polls(record: Record, years: Sequence[int]) -> Screened:
    """Every source's polls and ledger. Both have a `cycle`, which is blank for a row that belongs to no election."""
    last_weeks = _split(read_last_weeks(record))
    upshot = read_upshot(record.races, last_weeks.polls, [year for year in years if year % 2 == 0])
    average = _split(read_average(pd.concat([last_weeks.polls, upshot.polls])))
    campaigns = read_campaigns(record.races, set(last_weeks.ledger["pollster"]))
    senate = read_senate_campaigns(record.races, last_weeks.polls)
    parts = (last_weeks, upshot, senate, average, campaigns)
    polls, ledger = (pd.concat(part, ignore_index=True) for part in zip(*parts, strict=True))
    polls["methodology"] = polls["methodology"].mask(polls["methodology"] == "")
    return Screened(polls, tables.conform(ledger.fillna({"poll_id": -1}), tables.LEDGER))


def _split(rows: pd.DataFrame) -> Screened:
    """For a source in which each row is at most one poll."""
    ledger = rows.assign(rated_as=rows["pollster"], cycle=rows["cycle"].where(rows["cycle"] < FIRST_CYCLE))
    polls = rows[rows["fate"] == "used"].filter(["cycle", *tables.POLLS, "methodology"])
    return Screened(tables.conform(polls, tables.POLLS), ledger.filter([*tables.LEDGER, "cycle"]))
