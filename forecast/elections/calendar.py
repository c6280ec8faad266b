"""When elections are held, and who is president."""

import datetime as dt

# The day on which each party took the White House.
PRESIDENCIES = (
    (dt.date(1969, 1, 20), "REP"),
    (dt.date(1977, 1, 20), "DEM"),
    (dt.date(1981, 1, 20), "REP"),
    (dt.date(1993, 1, 20), "DEM"),
    (dt.date(2001, 1, 20), "REP"),
    (dt.date(2009, 1, 20), "DEM"),
    (dt.date(2017, 1, 20), "REP"),
    (dt.date(2021, 1, 20), "DEM"),
    (dt.date(2025, 1, 20), "REP"),
    (dt.date(2029, 1, 20), ""),  # not yet known
)


def president_on(day: dt.date) -> str:
    """The party of the president, and so of the vice-president, who sits on `day`; or nothing if it is not known."""
    return next((party for start, party in reversed(PRESIDENCIES) if start <= day), "")


def term_began(day: dt.date) -> dt.date:
    """The last inauguration on or before `day`."""
    inauguration = dt.date(day.year - (day.year - 1) % 4, 1, 20)
    return inauguration if inauguration <= day else inauguration.replace(year=inauguration.year - 4)


def election_day(cycle: int) -> dt.date:
    """The Tuesday after the first Monday in November."""
    earliest = dt.date(cycle, 11, 2)
    return earliest + dt.timedelta(days=(1 - earliest.weekday()) % 7)


def third_saturday_of_november(cycle: int) -> dt.date:
    earliest = dt.date(cycle, 11, 15)
    return earliest + dt.timedelta(days=(5 - earliest.weekday()) % 7)
