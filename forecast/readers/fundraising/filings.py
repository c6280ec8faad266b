"""The FEC's "all candidates" and "candidate summary" downloads, read into one table of filers."""

import re
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import date_text, dates, values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.hints import NO_HINTS, Hints

# Each field's headers: in the candidate summary since 2018, in the older one, and in the FEC's description of
# "all candidates".
FIELDS = {
    "fec_id": ("candid", "canid"),
    "name": ("candname", "cannam"),
    "status": ("candincumbentchallengeropenseat", "canincchaopesea", "candici"),
    "party": ("candpartyaffiliation", "canparaff", "candptyaffiliation"),
    "raised": ("individualcontribution", "indcon", "ttlindivcontrib"),
    "receipts": ("totalreceipt", "totrec", "ttlreceipts"),
    "cash": ("cashonhandcop", "casonhancloofper", "cohcop"),
    "state": ("candofficest", "canoffsta"),
    "district": ("candofficedist", "canoffdis", "candofficedistrict"),
    "through": ("coverageenddate", "covenddat", "cvgenddt"),
}
# "All candidates" has no header, so its fields are known by their places.
PLACES = {
    "fec_id": 0,
    "name": 1,
    "status": 2,
    "party": 4,
    "receipts": 5,
    "cash": 10,
    "raised": 17,
    "state": 18,
    "district": 19,
    "through": 27,
}
# An id starts with the office. Presidential candidates are not read.
FEDERAL_OFFICES = {"H": "house", "S": "senate"}
# Dollars from individuals: over twice the most that any campaign for the chamber had raised by 2024.
MOST_RAISED = {"house": 200e6, "senate": 500e6}
# The least that matters, where a total is missing or a nominee may be a filer under another name.
REAL_MONEY = 50_000
# The median sitting member has raised a sum in this range, from a cycle's first report to its last.
MEMBERS_RAISE = (5_000, 20e6)
MANY_MEMBERS = 20
MOST_UNZIPPED = 20_000_000  # bytes; the FEC's files have under two million
_ID = re.compile(r"[HSP]\d[A-Z\d]{7}")


def read_filers(source: Source, hints: Hints = NO_HINTS) -> pd.DataFrame:
    """One row for each candidate for Congress.

    Its columns are `fec_id, name, office, state, district, party, sitting`, the dollars `raised` from individuals,
    the `cash` on hand, the last day that these run `through`, the day on which that report was `due`, and whether
    the campaign is `behind` most others in its reports. Those who have not reported have no dates. The `party` is
    OTHER too where the file has `no_party`. Where `raised` cannot be believed, `problem` is a note on why,
    and the sum serves only to rank the filers.
    """
    table = _table(source, hints)
    table.cells = table.cells[~table.text("fec_id").str.startswith("P")]
    ids = table.text("fec_id")
    problem = Note("not_a_filer", "is not a candidate's id, such as H8NY15148.")
    table.complain(ids.index[~ids.str.fullmatch(_ID)], "fec_id", problem)
    spans = table.parse("through", date_text.span, None)
    # The FEC writes the month first, whatever --date-order says of the user's own files.
    order = dates.choose_order(replace(table, hints=NO_HINTS), spans.dropna())
    through = dates.resolve(table, "through", spans, order, pd.Series(np.nan, spans.index))[1]
    raised, receipts, cash = (table.parse(name, _dollars).astype(float) for name in ("raised", "receipts", "cash"))
    # Nothing was raised without a report, and the older summary writes every zero as a blank.
    zero = through.isna() | (header_key(table.headers[table.fields["raised"]]) == "indcon")
    raised = raised.mask(raised.isna() & zero & (through.notna() | ~(cash >= REAL_MONEY)), 0.0)
    filers = pd.DataFrame(
        {
            "fec_id": ids,
            "name": table.text("name"),
            "office": ids.str[:1].map(FEDERAL_OFFICES),
            "state": table.parse("state", lambda cell: values.seat(cell, anywhere=True)[0], ""),
            "district": table.parse("district", values.whole).astype(float).fillna(0).astype(int),
            "party": table.parse("party", _party, "OTHER"),
            "no_party": table.parse("party", lambda cell: cell.upper() == "UNK" or values.is_blank(cell), True),
            "sitting": table.text("status").str.upper().str.startswith("I"),
            # Refunds can take a total below nothing. One that is missing may be the largest, if there is cash.
            "raised": raised.clip(lower=0).fillna(cash.where(cash < REAL_MONEY, np.inf)),
            "cash": cash.fillna(0),
            "through": through,
            "due": due_dates(through),
        }
    )
    refuse_problems([table])
    if through.isna().all():
        raise _not_the_fecs("{file} has no report of a candidate for Congress.", file=table.name)
    _refuse_other_units(table.name, raised[filers["sitting"] & (raised > 0)])
    filers["problem"] = _problems(raised, receipts, filers["office"].map(MOST_RAISED))
    # After the third quarter's reports, a campaign that files no more has lost, and is not late.
    expected = min(usual(through), pd.Timestamp(cycle_of(filers), 9, 30))
    return filers.assign(behind=through < expected)


def _problems(raised: pd.Series, receipts: pd.Series, most: pd.Series) -> pd.Series:
    """Why each total cannot be believed, or None."""
    absurd = {
        "which no campaign has come near": raised > most,
        "which is far more than all its receipts": raised > 2 * receipts.clip(lower=0) + REAL_MONEY,
        "which is far below nothing": raised < -10 * REAL_MONEY,
    }
    problems = dict.fromkeys(raised.index[raised.isna()], Note("blank_total", "the campaign's total is blank"))
    for why, holds in absurd.items():
        template = "the campaign's total is ${dollars:,.0f}, " + why
        problems |= {row: Note("absurd_total", template, dollars=dollars) for row, dollars in raised[holds].items()}
    return pd.Series([problems.get(row) for row in raised.index], raised.index, dtype=object)


def _refuse_other_units(file: str, members: pd.Series) -> None:
    least, most = MEMBERS_RAISE
    if len(members) >= MANY_MEMBERS and not least <= members.median() <= most:
        template = "{file}: the usual sitting member has raised ${median:,.0f}, so its sums seem to be in {unit}."
        unit = "cents" if members.median() > most else "thousands or millions"
        remedy = "Give them in dollars."
        raise ForecastError("not_dollars", template, remedy=remedy, file=file, median=members.median(), unit=unit)


def usual(days: pd.Series) -> pd.Timestamp:
    """The median of a file's dates, which a few mistyped ones cannot move."""
    return days.quantile(0.5, interpolation="lower")


def cycle_of(filers: pd.DataFrame) -> int:
    year = usual(filers["through"]).year
    return year + year % 2


def due_dates(through: pd.Series) -> pd.Series:
    """When reports that end on these days are due.

    The year's last is due on 31 January, and the other quarters' after 15 days. One before a primary or an election
    ends 20 days before the vote and is due 12 days before it.
    """
    days = np.select([through.dt.is_year_end, through.dt.is_quarter_end], [31, 15], 20 - 12)
    return through + pd.to_timedelta(days, unit="D")


def _table(source: Source, hints: Hints) -> Table:
    zipped = not isinstance(source, pd.DataFrame) and Path(source).suffix.lower() == ".zip" and Path(source).is_file()
    table, *others = [_unzipped(Path(source), hints)] if zipped else read_tables(source, FIELDS, hints, exact=FIELDS)
    if others:
        raise _not_the_fecs("{file} has several sheets of candidates.", file=str(source))
    if len(table.headers) > PLACES["through"] and _ID.fullmatch(table.headers[0]):
        first = pd.DataFrame([table.headers], [table.cells.index[0] - 1], dtype=object)
        headers = [str(place + 1) for place in range(len(table.headers))]
        return replace(table, headers=headers, cells=pd.concat([first, table.cells]), fields=dict(PLACES))
    if missing := [name for name in FIELDS if name not in (*table.fields, "receipts")]:
        raise _not_the_fecs("{file} has none of the FEC's columns for {fields}.", file=table.name, fields=missing)
    return table


def _unzipped(path: Path, hints: Hints) -> Table:
    """The FEC serves "all candidates" as one text file in a zip."""
    try:
        with zipfile.ZipFile(path) as packed, tempfile.TemporaryDirectory() as folder:
            if len(files := packed.infolist()) != 1 or files[0].file_size > MOST_UNZIPPED:
                raise _not_the_fecs("{file} does not hold just one file of the FEC's size.", file=str(path))
            return replace(
                read_tables(packed.extract(files[0], folder), FIELDS, hints, exact=FIELDS)[0], name=str(path)
            )
    except zipfile.BadZipFile:
        template = "{file} is damaged, or is not a zip file."
        raise ForecastError("damaged_file", template, remedy="Download it again.", file=str(path)) from None


def _not_the_fecs(template: str, **facts: Any) -> ForecastError:
    remedy = 'Give the FEC\'s "all candidates" or "candidate summary" file, as it was downloaded.'
    return ForecastError("not_an_fec_file", template, remedy=remedy, **facts)


def _dollars(cell: str) -> float:
    """`1234.5`, `$1,234.50`, or `($1,234.50)` for a negative sum. Cents have two digits, so `2.000` is thousands."""
    cell = re.sub(r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2", cell)
    return values.amount(f"-{cell[1:-1]}" if cell[0] + cell[-1] == "()" else cell)


def _party(cell: str) -> str:
    """North Dakota's Democrats file as the Nonpartisan League."""
    return "DEM" if cell.upper() == "DNL" else values.party(cell) or "OTHER"
