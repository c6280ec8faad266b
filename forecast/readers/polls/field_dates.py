"""When each row's poll was in the field, and when it was published."""

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.notes import Note
from forecast.readers.cells import date_text, dates, values
from forecast.readers.cells.grid import Table
from forecast.readers.polls.headers import FIELDS

LONGEST_FIELDWORK = 366
_LAST_DAY = ("end_date", "dates", "date", "start_date", "published")  # the first that a table has gives it
GARBLED = "garbled_dates"


def field_dates(table: Table, contest: pd.Series, *, cycle: int | None) -> pd.DataFrame:
    """`start_date`, `end_date`, `published`, `election_date` and `cycle`, the last three blank if unsaid."""
    if not {*_LAST_DAY} & {*table.fields} and {"year", "month", "day"} <= {*table.fields}:
        table.fields["dates"] = table.fields["day"]
        table.cells[table.fields["day"]] = table.text("year") + " " + table.text("month") + " " + table.text("day")
    if not {*_LAST_DAY[:3]} & {*table.fields}:
        table.seek({"dates": FIELDS["dates"]})
    if not (column := table.first_of(*_LAST_DAY)):
        raise table.lacks("column of dates", "Name one with --column end_date=HEADER.", *_LAST_DAY)
    spans = {name: table.parse(name, date_text.span, None) for name in (*_LAST_DAY, "election_date")}
    ends, starts = spans[column], spans["start_date"]
    fieldwork = [((start or end)[0], end[1]) for start, end in set(zip(starts, ends, strict=True)) if end]
    order = dates.choose_order(table, [*fieldwork, *spans["published"].dropna()])

    stated = table.parse("year", values.whole).astype(float)
    years = stated
    if any(end and not _has_year(end) for end in set(ends[stated.isna()])):
        undated = dates.resolve(table, column, ends, order, stated.fillna(2000))[1]
        # The year that brings the date nearest to a full one in its row.
        for name in _LAST_DAY:
            full = dates.resolve(table, name, spans[name].where(spans[name].map(_has_year), None), order, stated)[1]
            years = years.fillna(full.dt.year + ((full.dt.day_of_year - undated.dt.day_of_year) / 366).round())
        if cycle is not None and stated.isna().all():
            inferred = _years_back(undated, contest, cycle)[years.isna()]
            years = years.fillna(inferred)
            if earlier := (inferred < cycle).sum():
                template = "{file} has dates with no year. Their order puts {n} of them before {cycle}."
                remedy = "Add a year column if that is wrong."
                table.notes.append(
                    Note("years_inferred", template, remedy=remedy, file=table.name, n=earlier, cycle=cycle)
                )
    start, end = dates.resolve(table, column, ends, order, years)
    start = dates.resolve(table, "start_date", starts, order, end.dt.year)[0].fillna(start)
    # Files that add the year to a printed range give both ends the same one, even across New Year.
    crosses = (start.dt.year == end.dt.year) & (start.dt.month == 12) & (end.dt.month == 1)
    start = start.mask(crosses, start - pd.DateOffset(years=1))

    table.complain(table.blank(column), column, Note("blank_cell", "is blank.", remedy="Give the poll's last day."))
    table.complain(end.index[end < start], column, Note(GARBLED, "ends before the poll starts."))
    endless = (end - start).dt.days > LONGEST_FIELDWORK
    table.complain(end.index[endless], column, Note(GARBLED, "ends over a year after the poll starts."))
    # A year column that differs from the dates' own year can only be the election's.
    named = table.parse("cycle", values.whole).astype(float).fillna(stated if (stated > end.dt.year).any() else np.nan)
    later = {n: dates.resolve(table, n, spans[n], order, end.dt.year)[1] for n in ("published", "election_date")}
    return pd.DataFrame({"start_date": start, "end_date": end, **later, "cycle": named})


def _has_year(span: date_text.Span | None) -> bool:
    return bool(span and (span[0].year or span[1].year))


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
