"""What the sources of results have wrong or leave unsaid, each with its reason. The table is model-labelled."""

import datetime as dt
from typing import Any, NamedTuple

import pandas as pd


class Correction(NamedTuple):
    """New values for the ballot lines of one `name` in a seat's contest of that year, or else for all of them."""

    seat: tuple[int, str, str, int]  # the year, the office, the state and the district
    name: str
    change: dict[str, Any]
    reason: str


_CHALLENGER = "An independent who was known before the vote to carry that side."
_CROSS_ENDORSED = "MIT's file lists the line of a party that endorsed the candidate as a candidate of its own."
_REPUBLICAN = "FiveThirtyEight calls this Republican a Democrat."
_SURNAME = "The source has only the surname."
_ELECTION_DAY = "FiveThirtyEight's date is not that year's election day."

CORRECTIONS = (
    Correction((2014, "senate", "KS", 0), "Gregory Orman", {"side": "DEM"}, _CHALLENGER),
    Correction((2014, "governor", "AK", 0), "Bill Walker", {"side": "DEM"}, _CHALLENGER),
    Correction((2022, "senate", "UT", 0), "Evan McMullin", {"side": "DEM"}, _CHALLENGER),
    Correction((2006, "senate", "NJ", 0), "", {"margin": 9.0}, "The totals disagree with Cha, Kuriwaki and Snyder's."),
    Correction((2006, "senate", "WV", 0), "", {"margin": 30.7}, "The totals disagree with Cha, Kuriwaki and Snyder's."),
    Correction((2010, "governor", "ME", 0), "", {"margin": -20.3}, "The count is partial."),
    Correction((2020, "house", "PA", 9), "", {"margin": -32.7}, "The totals disagree with MIT's."),
    Correction((2020, "house", "CO", 7), "Steven Zorn", {"write_in": True}, "A write-in is put on a party's line."),
    Correction((2022, "house", "CA", 17), "Ritesh Tandon", {"party": "REP"}, _REPUBLICAN),
    Correction((2022, "house", "CA", 52), "Tyler Geffeney", {"party": "REP"}, _REPUBLICAN),
    Correction((2024, "house", "CT", 1), "WORKING FAMILIES", {"name": "John B. Larson"}, _CROSS_ENDORSED),
    Correction((2024, "house", "CT", 3), "INDEPENDENT", {"name": "Michael Massey"}, _CROSS_ENDORSED),
    Correction((2024, "house", "CT", 5), "WORKING FAMILIES", {"name": "Jahana Hayes"}, _CROSS_ENDORSED),
    Correction((1999, "governor", "KY", 0), "", {"date": dt.date(1999, 11, 2)}, _ELECTION_DAY),
    Correction((1999, "governor", "MS", 0), "", {"date": dt.date(1999, 11, 2)}, _ELECTION_DAY),
    Correction((2023, "governor", "KY", 0), "Cameron", {"name": "Daniel Cameron"}, _SURNAME),
    Correction((2023, "governor", "MS", 0), "Presley", {"name": "Brandon Presley"}, _SURNAME),
    Correction((2023, "governor", "MS", 0), "Gray", {"name": "Gwendolyn Gray"}, _SURNAME),
    Correction((2025, "governor", "VA", 0), "Earle-Sears", {"name": "Winsome Earle-Sears"}, _SURNAME),
)


def corrected(lines: pd.DataFrame) -> pd.DataFrame:
    lines = lines.reset_index(drop=True)
    rows = lines.groupby(["cycle", "office", "state", "district"]).indices
    for seat, name, change, _ in CORRECTIONS:
        own = lines.iloc[rows.get(seat, [])]
        chosen = own.index[own["name"] == name] if name else own.index
        for column, value in change.items():
            lines.loc[chosen, column] = value
    return lines
