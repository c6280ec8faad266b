"""When elections are held, and who is president."""

import csv
import datetime as dt
from functools import cache

from forecast.elections.vintages import DATA


@cache
def presidents() -> dict[int, tuple[str, str]]:
    """The party and the name of each presidential election's winner. Later ones are learnt from the history."""
    with (DATA / "presidents.csv").open(encoding="utf-8") as file:
        return {int(row["elected"]): (row["party"], row["name"]) for row in csv.DictReader(file)}


def sitting_president(day: dt.date) -> tuple[str, str]:
    """Their party and name, which are empty if they are not known."""
    return presidents().get(term_began(day).year - 1, ("", ""))


def president_on(day: dt.date) -> str:
    """The party of the president, and so of the vice-president, who sits on `day`; or nothing if it is not known."""
    party, _ = sitting_president(day)
    return party


def term_began(day: dt.date) -> dt.date:
    """The last inauguration on or before `day`."""
    inauguration = dt.date(day.year - (day.year - 1) % 4, 1, 20)
    return inauguration if inauguration <= day else inauguration.replace(year=inauguration.year - 4)


def after_a_census(cycle: int, known: int) -> bool:
    """Whether seats were apportioned anew between the two elections, as they are for the years that end in 2."""
    return (cycle - 2) // 10 > (known - 2) // 10


def election_day(cycle: int) -> dt.date:
    """The Tuesday after the first Monday in November."""
    earliest = dt.date(cycle, 11, 2)
    return earliest + dt.timedelta(days=(1 - earliest.weekday()) % 7)


def third_saturday_of_november(cycle: int) -> dt.date:
    earliest = dt.date(cycle, 11, 15)
    return earliest + dt.timedelta(days=(5 - earliest.weekday()) % 7)
