"""The FEC's files of past campaigns: some saved during the campaign, and one from the end of each cycle."""

import datetime as dt

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.readers.fundraising.filings import read_filers
from forecast.readers.fundraising.matching import ABSENT, UNKNOWN
from forecast.readers.fundraising.totals import account, side_totals, withhold
from historical_data import sources

# Each snapshot's cycle, and the day on which it was saved. Two were saved only after their election.
SNAPSHOTS = {
    "fec_2012_august": (2012, dt.date(2012, 8, 30)),
    "fec_2016_october": (2016, dt.date(2016, 10, 26)),
    "fec_2018_december": (2018, dt.date(2018, 12, 3)),
    "fec_2020_july": (2020, dt.date(2020, 7, 26)),
    "fec_2020_october": (2020, dt.date(2021, 12, 31)),  # committed in 2021, on an unknown day
    "fec_2022_october": (2022, dt.date(2022, 10, 18)),
    "fec_2024_september": (2024, dt.date(2024, 9, 5)),
    "fec_2024_november": (2024, dt.date(2024, 11, 4)),
}
FINAL_CYCLES = range(2006, 2024, 2)


def read_money(races: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The covariates and the account of the nominees, each with its `cycle` and `source`."""
    parts = {(cycle, name): _snapshot(name, races, cycle, saved) for name, (cycle, saved) in SNAPSHOTS.items()}
    earlier = pd.concat(nominees for _, nominees in parts.values())
    parts |= {(cycle, f"fec_{cycle}_final"): _final(races, cycle, earlier) for cycle in FINAL_CYCLES}
    covariates, nominees = (
        pd.concat(
            [part[k].assign(cycle=cycle, source=name) for (cycle, name), part in parts.items()], ignore_index=True
        )
        for k in (0, 1)
    )
    return covariates, nominees


def _account(name: str, races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    return account(read_filers(sources.fetch(name)), races[races["cycle"] == cycle])


def _snapshot(name: str, races: pd.DataFrame, cycle: int, saved: dt.date) -> tuple[pd.DataFrame, pd.DataFrame]:
    nominees = _account(name, races, cycle)
    late = (nominees["through"] > pd.Timestamp(saved)) | (nominees["public"] > pd.Timestamp(election_day(cycle)))
    nominees = withhold(nominees, late, "a report runs past the file's own date, or was due after the election")
    return side_totals(nominees), nominees


def _final(races: pd.DataFrame, cycle: int, earlier: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These include money raised after the vote, so they have names of their own and the year-end report's date."""
    nominees = _account(f"fec_{cycle}_final", races, cycle).assign(public=pd.Timestamp(cycle + 1, 1, 31))
    who = ["race_id", "nominee"]
    before = nominees[who].join(earlier.groupby(who)["raised"].max(), who)
    dropped = (nominees["fate"] == ABSENT) & (before["raised"] > 0)
    nominees.loc[dropped, ["fate", "reason", "raised"]] = UNKNOWN, "only an earlier file lists the nominee", np.nan
    totals = side_totals(nominees)
    return totals.assign(name=totals["name"] + "_final"), nominees
