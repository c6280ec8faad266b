"""Which sources have the polls of which years. Each gives polls and a ledger, with the `cycle` of every row."""

from collections.abc import Iterable

import pandas as pd

from forecast.elections import tables
from forecast.readers.polls import Screened
from historical_data.parts import part
from historical_data.polls import senate_campaigns, whole_campaigns
from historical_data.polls.generic_average import read_average
from historical_data.polls.last_weeks import read_last_weeks
from historical_data.polls.upshot import read_upshot
from historical_data.president import campaigns as president_campaigns
from historical_data.president.races import presidential, presidential_results
from historical_data.record import ballots, record
from historical_data.years import EARLY, PINNED

# The president's polls are numbered from multiples of this, above those of the other offices.
ID_BLOCK = 10**8
_POLLS, _LEDGER = [*tables.POLLS, "methodology"], [*tables.LEDGER, *tables.POLLED]


def polls_of(cycle: int) -> Screened:
    """One year's polls, and the ledger of their rows."""
    found = _sources(cycle)
    polls = pd.concat([table[table["cycle"] == cycle] for table, _ in found]).reindex(columns=_POLLS)
    ledger = pd.concat([table[table["cycle"] == cycle] for _, table in found]).reindex(columns=_LEDGER)
    polls["methodology"] = polls["methodology"].mask(polls["methodology"] == "")
    return Screened(polls.astype({"methodology": "str"}), ledger.astype({"named": "str", "named_on": tables.DATE}))


def unplaced() -> pd.DataFrame:
    """The ledger's rows that belong to no election of the archive."""
    years = (*EARLY, *PINNED)
    ledgers = {id(ledger): ledger for cycle in years for _, ledger in _sources(cycle)}
    rows = pd.concat(ledgers.values())
    return rows.loc[~rows["cycle"].isin(years), list(tables.LEDGER)]


def _sources(cycle: int) -> list[Screened]:
    if cycle >= whole_campaigns.FIRST_CYCLE:
        found = [_whole_campaigns()]
    elif cycle in senate_campaigns.CYCLES:
        found = [_last_weeks("others"), _upshot(), _senate_campaigns(), _average()]
    else:
        found = [_last_weeks("others"), _upshot(), _average()]
    if cycle in president_campaigns.CYCLES:
        found.append(_president_campaign(cycle))
    return [*found, _last_weeks("president")]


@part
def _last_weeks_rows() -> pd.DataFrame:
    return read_last_weeks(pd.concat([ballots(), presidential_results()], ignore_index=True))


@part
def _last_weeks(offices: str) -> Screened:
    """Those of the `president`, or of the `others`."""
    rows = _last_weeks_rows()
    rows = rows.assign(cycle=rows["cycle"].mask(rows["covered"]))
    if offices == "president":
        return _split(_renumbered(rows[rows["presidential"]], ID_BLOCK))
    return _split(rows[~rows["presidential"]])


@part
def _upshot() -> Screened:
    return read_upshot(ballots(), _last_weeks("others").polls)


@part
def _average() -> Screened:
    return _split(read_average(pd.concat([_last_weeks("others").polls, _upshot().polls])))


@part
def _senate_campaigns() -> Screened:
    return senate_campaigns.read_senate_campaigns(_races(senate_campaigns.CYCLES), _last_weeks("others").polls)


@part
def _whole_campaigns() -> Screened:
    sheet, races = whole_campaigns.read_sheet(), _races(range(whole_campaigns.FIRST_CYCLE, PINNED[-1] + 1))
    polls, ledger = whole_campaigns.screened_campaigns(sheet, races, set(_last_weeks_rows()["pollster"]))
    return Screened(polls, tables.conform(ledger.fillna({"poll_id": -1}), tables.LEDGER))


@part
def _president_campaign(cycle: int) -> Screened:
    rows = _last_weeks_rows()
    read = president_campaigns.read_campaign(presidential(cycle), rows[rows["presidential"]], set(rows["pollster"]))
    return Screened(*(_renumbered(table, 2 * ID_BLOCK).assign(cycle=cycle) for table in read))


def _races(cycles: Iterable[int]) -> pd.DataFrame:
    return pd.concat([record(cycle).races for cycle in cycles], ignore_index=True)


def _split(rows: pd.DataFrame) -> Screened:
    """For a source in which each row is at most one poll."""
    ledger = rows.assign(rated_as=rows["pollster"]).filter([*tables.LEDGER, "cycle"])
    polls = rows[rows["fate"] == "used"].filter(["cycle", *_POLLS])
    return Screened(tables.conform(polls, tables.POLLS), tables.conform(ledger, tables.LEDGER))


def _renumbered(table: pd.DataFrame, first: int) -> pd.DataFrame:
    return table.assign(poll_id=table["poll_id"].mask(table["poll_id"] >= 0, table["poll_id"] + first))
