"""MIT's House results, which have names in capitals and no ids."""

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.states import STATES
from historical_data import sources

# Minnesota's Republicans were Independent-Republicans from 1975 to 1995.
_PARTIES = r"^(?:(DEM)OCRAT|(?:INDEPENDENT.)?(REP)UBLICAN)"


def read_lines() -> pd.DataFrame:
    """Each November's lines. The file numbers an at-large seat 0, and gives the unopposed a vote of 1 or -1."""
    rows = sources.read("mit_house")
    rows = rows[rows["state_po"].isin(list(STATES))]
    party = rows["party"].fillna("")
    labels = pd.Series(party.unique(), party.unique()).str.extract(_PARTIES).bfill(axis=1)[0]
    return pd.DataFrame(
        {
            "cycle": rows["year"],
            "office": "house",
            "state": rows["state_po"],
            "district": rows["district"].clip(lower=1),
            "date": rows["year"].map({year: election_day(year) for year in rows["year"].unique().tolist()}),
            "jungle": (rows["state_po"] == "LA") | (rows["stage"] == "PRI"),  # Texas's open ballots of November 1996
            "runoff": rows["runoff"].eq(True),
            "name": rows["candidate"].fillna("").str.replace("\\", ""),
            "party": party.map(labels).fillna("OTHER"),
            "write_in": rows["writein"].eq(True) | (party == ""),
            "votes": rows["candidatevotes"].abs(),
        }
    )
