"""When each row's poll was in the field, and when it was published."""

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.errors import ForecastError
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Table

LONGEST_FIELDWORK = 366
GARBLED = ("ends before the poll starts.", "ends over a year after the poll starts.")


def field_dates(table: Table, contest: pd.Series, *, cycle: int | None, date_order: str | None) -> pd.DataFrame:
    """`start_date`, `end_date`, `published`, `election_date` and `cycle`, the last three blank if unsaid."""
    years = table.parse("year", values.whole).astype(float)
    column: str = next((name for name in ("end_date", "dates", "start_date", "published") if name in table.fields), "")
    if column:
        ends = table.parse(column, dates.span, None)
    elif {"year", "month", "day"} <= set(table.fields):
        column, parts = "day", table.text("month") + " " + table.text("day")
        table.cells[table.fields["day"]] = table.text("year") + " " + parts
        ends, years = table.parse("day", dates.span, None), years * np.nan
    else:
        raise ForecastError(
            f"{table.name} has no column of dates. Its columns are: {', '.join(table.headers)[:300]}. "
            "Name one with --column end_date=HEADER."
        )
    starts, published = (table.parse(name, dates.span, None) for name in ("start_date", "published"))
    fieldwork = [((start or end)[0], end[1]) for start, end in zip(starts, ends, strict=True) if end]
    order = dates.choose_order(table, [*fieldwork, *published.dropna()], date_order)

    stated = years
    if cycle is not None and years.isna().all() and any(end and not end[1].year for end in set(ends)):
        years = _years_back(dates.resolve(table, column, ends, order, years.fillna(2000))[1], contest, cycle)
        if earlier := int((years < cycle).sum()):
            table.notes.append(
                f"{table.name} has dates with no year. Their order puts {earlier} of them before {cycle}; "
                "add a year column if that is wrong."
            )
    start, end = dates.resolve(table, column, ends, order, years)
    start = dates.resolve(table, "start_date", starts, order, end.dt.year)[0].fillna(start)
    # Files that add the year to a printed range give both ends the same one, even across New Year.
    crosses = (start.dt.year == end.dt.year) & (start.dt.month == 12) & (end.dt.month == 1)
    start = start.mask(crosses, start - pd.DateOffset(years=1))

    complained = {row for row, _ in table.problems}
    table.complain(
        [row for row in end.index[end.isna()] if row not in complained], column, "is blank. Give the poll's last day."
    )
    table.complain(end.index[end < start], column, GARBLED[0])
    table.complain(end.index[(end - start).dt.days > LONGEST_FIELDWORK], column, GARBLED[1])
    # A year column that differs from the dates' own year can only be the election's.
    named = table.parse("cycle", values.whole).astype(float).fillna(stated if (stated > end.dt.year).any() else np.nan)
    released = dates.resolve(table, "published", published, order, end.dt.year)[1]
    voting = dates.resolve(table, "election_date", table.parse("election_date", dates.span, None), order, end.dt.year)[
        1
    ]
    return pd.DataFrame(
        {"start_date": start, "end_date": end, "published": released, "election_date": voting, "cycle": named}
    )


def _years_back(undated: pd.Series, contest: pd.Series, cycle: int) -> pd.Series:
    """Years for dates that have none. A contest's polls, if in order of date, step back a year at each New Year."""
    day = undated.dt.day_of_year.ffill().bfill().fillna(1)
    forward = day.groupby(contest).diff()
    newest_first = (day if (forward < 0).sum() >= (forward > 0).sum() else day[::-1]).groupby(contest)
    step = newest_first.diff()
    last_day = election_day(cycle).replace(year=2000).timetuple().tm_yday
    if step.between(31, 182).any():
        return cycle - (day > last_day)
    back = (step > 182).groupby(contest).cumsum() + (newest_first.transform("first") > last_day)
    return (cycle - back).reindex(undated.index)
