"""Offices, the calendar and the presidency, as data."""

import datetime as dt
from dataclasses import dataclass

from forecast.names import surname


@dataclass(frozen=True)
class Office:
    """`size` is the whole chamber's number of seats, or None where there is no chamber to control."""

    label: str
    size: int | None = None
    vice_president_breaks_ties: bool = False


OFFICES = {
    "senate": Office("Senate", size=100, vice_president_breaks_ties=True),
    "house": Office("House", size=435),
    "governor": Office("Governor"),
}

# The day on which each party took the White House.
PRESIDENCIES = (
    (dt.date(1993, 1, 20), "DEM"),
    (dt.date(2001, 1, 20), "REP"),
    (dt.date(2009, 1, 20), "DEM"),
    (dt.date(2017, 1, 20), "REP"),
    (dt.date(2021, 1, 20), "DEM"),
    (dt.date(2025, 1, 20), "REP"),
)


def president_on(day: dt.date) -> str:
    """The party of the president, and so of the vice-president, who sits on `day`."""
    return next((party for start, party in reversed(PRESIDENCIES) if start <= day), "REP")


def election_day(cycle: int) -> dt.date:
    """The Tuesday after the first Monday in November."""
    earliest = dt.date(cycle, 11, 2)
    return earliest + dt.timedelta(days=(1 - earliest.weekday()) % 7)


def race_id(cycle: int, office: str, state: str, district: int = 0, special: bool = False) -> str:
    """For example `2022-senate-PA`, `2022-senate-OK-special` or `2022-house-NY-17`."""
    seat = f"-{district}" if office == "house" else "-special" if special else ""
    return f"{cycle}-{office}-{state}{seat}"


def generic_id(cycle: int) -> str:
    """The id of the national House vote, which generic-ballot polls measure."""
    return f"{cycle}-generic"


# (state, office): the year from which the winner needs a majority, and how one is found.
MAJORITY_RULES = {
    **{("GA", office): (1992, "runoff") for office in OFFICES},
    **{("AK", office): (2022, "ranked_choice") for office in OFFICES},
    ("LA", "governor"): (1975, "runoff"),
    ("MS", "governor"): (2023, "runoff"),
    ("ME", "senate"): (2018, "ranked_choice"),
    ("ME", "house"): (2018, "ranked_choice"),
}


def voting_rules(cycle: int, office: str, state: str) -> dict[str, bool]:
    """A race's `runoff` and `ranked_choice` columns, by its state's standing law."""
    since, rule = MAJORITY_RULES.get((state, office), (cycle, ""))
    return {name: name == rule and cycle >= since for name in ("runoff", "ranked_choice")}


# (state, office, surname): independents, and the caucus that their seats count for.
CAUCUS = {
    ("VT", "senate", "sanders"): "DEM",
    ("VT", "house", "sanders"): "DEM",
    ("ME", "senate", "king"): "DEM",
    ("CT", "senate", "lieberman"): "DEM",
    ("AK", "senate", "murkowski"): "REP",
    ("MS", "senate", "musgrove"): "DEM",  # the ballot of 2008 had no party labels
    ("VA", "house", "goode"): "REP",
    ("NE", "senate", "osborn"): "OTHER",  # files often list him as a Democrat
}


def caucus(state: str, office: str, name: str, party: str) -> str:
    """Whose seat it is if this candidate wins: DEM, REP or OTHER. `party` is the label that a file gives them."""
    known = CAUCUS.get((state, office, surname(name)))
    return party if party in ("DEM", "REP") and known != "OTHER" else known or "OTHER"
