"""A table's columns of dates."""

import datetime as dt
from collections.abc import Iterable

import pandas as pd

from forecast.errors import ForecastError
from forecast.readers.cells.date_text import Span, days, order_of, span
from forecast.readers.cells.grid import Table


def read(table: Table, *columns: str, years: pd.Series | None = None) -> list[pd.Series]:
    """The day in each row of these columns, or a range's last. `years` are for the dates that have none."""
    spans = [table.parse(column, span, None) for column in columns]
    order = choose_order(table, pd.concat(spans).dropna())
    return [resolve(table, column, written, order, years)[1] for column, written in zip(columns, spans, strict=True)]


def choose_order(table: Table, spans: Iterable[Span]) -> str:
    return order_of(spans, table.hints.date_order, table.name)


def resolve(
    table: Table, column: str, spans: pd.Series, order: str, years: pd.Series | None
) -> tuple[pd.Series, pd.Series]:
    """The first and last days of a column of spans, with each one that does not exist noted as a problem."""

    def both(written: Span | None, year: float) -> tuple[dt.date, dt.date] | tuple[None, None]:
        try:
            return days(written, order, int(year) or None) if written else (None, None)
        except ForecastError as problem:
            if years is None and problem.note.kind == "no_year":  # nothing else can give this file its years
                raise ForecastError("no_year", "has no year.", remedy="Write the date in full.") from None
            raise

    known = pd.Series(0, spans.index) if years is None else years.fillna(0)
    codes, distinct = pd.factorize(table.apply(both, spans, known, blame=column, failed=(None, None)))
    ends = pd.DataFrame(list(distinct), columns=[0, 1]).astype("datetime64[s]").iloc[codes].set_axis(spans.index)
    return ends[0], ends[1]
