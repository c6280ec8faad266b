"""Governors' races as shares of the vote, with surnames alone."""

import pandas as pd

from forecast.elections.states import STATES
from historical_data import sources


def read_lines() -> pd.DataFrame:
    """The odd years' lines. The rows of a national popular vote are no race."""
    rows = sources.read("governor_shares")
    date = pd.to_datetime(rows["date"], format="%m/%d/%Y")
    lines = pd.DataFrame(
        {
            "cycle": date.dt.year,
            "office": "governor",
            "state": rows["state_po"],
            "district": 0,
            "date": date.dt.date,
            "name": rows["candidate"],
            "party": rows["party"].map({"democrat": "DEM", "democratic": "DEM", "republican": "REP"}).fillna("OTHER"),
            "votes": 100 * rows["voteshare"],
            "in_shares": True,
        }
    )
    return lines[lines["state"].isin(list(STATES)) & (lines["cycle"] % 2 == 1)]
