"""Dates and ranges of dates, however they are spelt."""

import calendar
import datetime as dt
import re
from collections.abc import Iterable
from typing import NamedTuple

from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells.hints import ORDERS
from forecast.readers.cells.values import is_blank

LONG_FIELDWORK = 45  # days
YEARS = range(1930, 2100)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_TIME = re.compile(r"[t ]\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?\s*(z|utc|[+-]\d\d:?\d\d)?")
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\.?,?|(?<=\d)(st|nd|rd|th)\b|\bof\b")
_NOT_A_DATE = Note("not_a_date", "is not a date.", remedy="Write it as 2026-10-31.")


class Written(NamedTuple):
    """A date as far as its text goes. If `either_way`, the month and the day may be each other's."""

    year: int | None
    month: int | None
    day: int
    either_way: bool = False


Span = tuple[Written, Written]


def span(cell: str) -> Span | None:
    """The first and last day of `10/22 - 10/27`, `December 22–23, 2015` or `22 Oct 2016`."""
    if is_blank(cell):
        return None
    text = _WEEKDAY.sub("", _TIME.sub("", cell.lower())).strip()
    ends = re.split(r"\s*[–—&]\s*|\s+(?:-|to|and|through)\s+", text)
    if len(ends) == 1 and text.count("-") == 1 and not re.fullmatch(r"\d+-[a-z]+|[a-z]+-\d+", text):
        ends = text.split("-")
    first, last = _written(ends[0]), _written(ends[-1])
    if len(ends) > 2 or (first.month is None and last.month is None):
        raise ForecastError(_NOT_A_DATE)
    return first, last


def _written(text: str) -> Written:
    text = text.strip()
    if re.fullmatch(r"(19|20)\d{6}", text):
        return Written(int(text[:4]), int(text[4:6]), int(text[6:]))
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        day = dt.date(1899, 12, 30) + dt.timedelta(int(text[:5]))  # a spreadsheet's serial number
        return Written(day.year, day.month, day.day)
    words, digits = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    numbers = list(map(int, digits))
    if words:
        months = [k for k, month in enumerate(_MONTHS, start=1) if month.startswith(words[0]) and len(words[0]) > 2]
        if len(words) > 1 or not months or len(numbers) not in (1, 2):
            raise ForecastError(_NOT_A_DATE)
        day_of_month, *year = numbers[::-1] if len(digits[0]) > 2 else numbers
        return Written(_year(year), months[0], day_of_month)
    if len(numbers) == 3 and len(digits[0]) > 2:
        return Written(_year(numbers[:1]), numbers[1], numbers[2])
    if len(numbers) == 1 or (len(numbers) == 2 and len(digits[1]) > 2 and "," in text):
        return Written(_year(numbers[1:]), None, numbers[0])
    if len(numbers) in (2, 3):
        return Written(_year(numbers[2:]), numbers[0], numbers[1], either_way=True)
    raise ForecastError(_NOT_A_DATE)


def _year(given: list[int]) -> int | None:
    if not given:
        return None
    year = given[0] + (0 if given[0] > 99 else 2000 if given[0] < 69 else 1900)
    if year not in YEARS:
        raise ForecastError(
            "bad_year",
            "has the year {year}.",
            remedy="Write one from {first} to {last}.",
            year=given[0],
            first=YEARS[0],
            last=YEARS[-1],
        )
    return year


def days(written: Span, order: str, year: int | None) -> tuple[dt.date, dt.date]:
    """The span's first and last day. Each end borrows what it lacks from the other, and the year from `year`."""
    first, last = (w._replace(month=w.day, day=w.month or 0) if w.either_way and order == "dmy" else w for w in written)
    first_month, last_month = first.month or last.month or 0, last.month or first.month or 0
    crosses = first_month > last_month and first_month >= 11
    last_year = last.year or (first.year + crosses if first.year else year)
    if last_year is None:
        raise ForecastError("no_year", "has no year.", remedy="Add it, add a year column, or give --cycle.")
    ends = ((first.year or last_year - crosses, first_month, first.day), (last_year, last_month, last.day))
    if not all(y in YEARS and 1 <= m <= 12 and 1 <= d <= calendar.monthrange(y, m)[1] for y, m, d in ends):
        raise ForecastError("not_a_date", "is not a day of the calendar.")
    return dt.date(*ends[0]), dt.date(*ends[1])


def order_of(spans: Iterable[Span], given: str | None, file: str) -> str:
    """Month first or day first: as given, or the order that gives real dates and plausible field periods."""
    given = (given or "").lower()
    ambiguous = [s for s in set(spans) if any(w.either_way and w.month != w.day for w in s)]
    if given or not ambiguous:
        return given or ORDERS[0]

    def faults(order: str) -> tuple[int, int]:
        impossible = unlikely = 0
        for written in ambiguous:
            try:
                first, last = days(written, order, 2000)
                unlikely += not 0 <= (last - first).days <= LONG_FIELDWORK
            except ValueError:
                impossible += 1
        return impossible, unlikely

    if faults("mdy") != faults("dmy") or faults("mdy")[0]:
        return min(ORDERS, key=faults)
    example = min((w.month, w.day) for s in ambiguous for w in s if w.either_way and w.month != w.day)
    raise ForecastError(
        "ambiguous_dates",
        "{file}: the dates are ambiguous, since {first}/{second} could be month first or day first.",
        remedy="Say which with --date-order mdy or --date-order dmy.",
        file=file,
        first=example[0],
        second=example[1],
    )
