"""How each House district's people differ from its state's, on each set of lines that a source covers.

The sources count different people, adults in one and all residents in the others. A district is therefore only ever
compared with the other districts of its state in the same source.
"""

import pandas as pd

from forecast.elections.calendar import after_a_census
from forecast.elections.offices import HOUSE
from forecast.elections.states import CODES
from historical_data import sources
from historical_data.record.leans import lines

KEY = ["office", "state", "district", "first", "last"]
_SHARES = ["white", "black", "hispanic", "degree"]


def read_differences() -> pd.DataFrame:
    """Each share less the state's, in points, by `KEY`: `first` and `last` are the elections that use those lines.

    Only the newest source has education, so other lines differ by nothing in `degree`.
    """
    rows = pd.concat([_census(), _rieke(), _elect_index()], ignore_index=True)
    # Districts have equal populations, so a state's share is the mean of theirs.
    shares = rows[_SHARES] - rows.groupby(["state", "cycle"])[_SHARES].transform("mean")
    first = [lines(state, cycle) for state, cycle in zip(rows["state"], rows["cycle"], strict=True)]
    rows = rows.assign(**(100 * shares).fillna(0), office=HOUSE, first=first)
    rows["last"] = list(map(_last_use, rows["state"], rows["first"]))
    latest = rows.sort_values("cycle", kind="stable").drop_duplicates(KEY, keep="last")
    return latest.set_index(KEY)[_SHARES].sort_index()


def _last_use(state: str, first: int) -> int:
    """Lines are taken to stand until the next that are known, or else until the next census."""
    last = first
    while lines(state, last + 2) == first and not after_a_census(last + 2, first):
        last += 2
    return last


def _census() -> pd.DataFrame:
    """An even year is on that election's lines, but for 2020, which kept those of 2018. One seat needs no row."""
    rows = sources.read("district_demographics_2009_2020").query("year % 2 == 0 and year < 2020 and district != 'AL'")
    place = {"state": rows["state"].map(CODES), "district": rows["district"].astype(int), "cycle": rows["year"]}
    return rows[["white", "black"]].assign(hispanic=rows["hispanic or latino"], **place)


def _rieke() -> pd.DataFrame:
    """Two rows are far from both other sources: they have Des Moines 31% white, and Hempstead 2% Black."""
    rows = sources.read("district_demographics_2022")
    rows = rows[~rows["region"].isin(["Iowa District 3", "New York District 4"])]
    place = rows["region"].str.extract(r"(?P<state>.+) District (?P<district>\d+)").dropna()
    shares = rows.loc[place.index, ["white", "black", "hispanic"]]
    return shares.assign(state=place["state"].map(CODES), district=place["district"].astype(int), cycle=2022)


def _elect_index() -> pd.DataFrame:
    """Missouri's rows are for a map that was not used."""
    rows = sources.read("district_demographics_2026").query("state != 'MO'")
    shares = {name: rows[f"vap_{name}"] / rows["vap_total"] for name in ("white", "black", "hispanic")}
    graduates = rows[["educ_bachelor", "educ_master", "educ_professional", "educ_doctorate"]].sum(axis=1)
    degree = graduates / rows.filter(like="educ_").sum(axis=1)
    return rows[["state", "district"]].assign(**shares, degree=degree, cycle=2026)
