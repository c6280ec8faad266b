"""From a CSV, TSV, xlsx or JSON file, or a DataFrame, to a table of text cells."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from forecast.elections.names import plain
from forecast.errors import ForecastError

Source: TypeAlias = str | Path | pd.DataFrame
MOST_BYTES = 100_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 500
HEADER_DEPTH = 30
_FOOTNOTE = re.compile(r"\[[^\]]{0,12}\]|[*†‡]+$")


def header_key(header: str) -> str:
    """A column's name without case, accents, footnotes and punctuation: `Date(s) ` gives `dates`."""
    return re.sub(r"[^\w%#]|_", "", plain(_FOOTNOTE.sub("", header)))


@dataclass
class Table:
    """`cells` has numbered columns, and is indexed by row number as a spreadsheet shows it.

    `fields` gives the column of each field that was recognised, and `problems` collects the bad cells.
    """

    name: str
    headers: list[str]
    cells: pd.DataFrame
    above: list[int] = field(default_factory=list)  # rows over the header that are more than a title
    fields: dict[str, int] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tab: str = ""  # its sheet's name in a workbook

    def recognise(self, names: Mapping[str, tuple[str, ...]], given: Mapping[str, str]) -> "Table":
        """Fills `fields`, from the user's own headers and then from the usual ones."""
        keys = list(map(header_key, self.headers))
        self.fields = {name: keys.index(key) for name, header in given.items() if (key := header_key(header)) in keys}
        for name, usual in names.items():
            free = [keys.index(key) for key in usual if key in keys and keys.index(key) not in self.fields.values()]
            if name not in self.fields and free:
                self.fields[name] = free[0]
        return self

    def repeats_header(self, column: str) -> pd.Series:
        """Whether each row has the column's own header in it."""
        return self.text(column).str.casefold() == self.headers[self.fields[column]].casefold()

    def parts(self, column: str) -> list["Table"]:
        """The tables stacked in this one: each starts at a row that repeats the column's header among other ones."""
        parts = [self]
        for row in self.cells.index[self.repeats_header(column)] if column in self.fields else ():
            last = parts[-1]
            if (headers := list(last.cells.loc[row])) != last.headers:
                parts[-1] = replace(last, cells=last.cells.loc[: row - 1])
                parts.append(Table(self.name, headers, last.cells.loc[row:], tab=self.tab))
        return [part for part in parts if len(part.cells)]

    def text(self, column: str | int) -> pd.Series:
        """A column by field or by number; all blank if the table has no such field."""
        number = self.fields.get(column) if isinstance(column, str) else column
        return pd.Series("", self.cells.index, dtype=object) if number is None else self.cells[number]

    def parse(self, column: str | int, parser: Callable[[str], Any], blank: Any = np.nan) -> pd.Series:
        """The column's values. The parser raises ValueError with the remedy, and that cell becomes a problem."""
        codes, distinct = pd.factorize(self.text(column))
        values, failures = np.empty(len(distinct), dtype=object), {}
        for k, cell in enumerate(distinct):
            try:
                values[k] = parser(cell) if (cell := _FOOTNOTE.sub("", cell).strip()) else blank
            except ValueError as problem:
                values[k], failures[k] = blank, str(problem)
        for place in np.flatnonzero(np.isin(codes, list(failures))):
            self.complain([self.cells.index[place]], column, failures[codes[place]])
        return pd.Series(values[codes], self.cells.index, dtype=object)

    def complain(self, rows: Any, column: str | int, remedy: str) -> None:
        for row in rows:
            number = self.fields[column] if isinstance(column, str) else column
            self.problems.append(
                (row, f"column {self.headers[number]!r}: {self.cells.at[row, number][:60]!r} {remedy}")
            )

    def unread(self, read: Iterable[str] = ()) -> list[str]:
        """A note on the columns that were not recognised, besides those headed `read`, if there are any."""
        names = [h for k, h in enumerate(self.headers) if h and k not in self.fields.values() and h not in read]
        return [f"These columns of {self.name} are not used: {', '.join(names)}."] if names else []

    def require(self, *fields: str) -> None:
        if missing := [name for name in fields if name not in self.fields]:
            raise ForecastError(
                f"{self.name} has no column for {', '.join(missing)}. Its columns are: "
                f"{', '.join(self.headers)[:300]}. Add or rename one."
            )


def refuse_problems(tables: list[Table]) -> None:
    """Raises ForecastError with every bad cell of these tables, if there are any."""
    lines = [f"{table.name}, row {row}, {text}" for table in tables for row, text in sorted(set(table.problems))]
    if len(lines) > 1:
        lines.insert(0, f"{len(lines):,} cells cannot be read. Correct them, or delete their rows:")
    if lines:
        raise ForecastError("\n".join(lines))


def read_tables(
    source: Source, names: Mapping[str, tuple[str, ...]], given: Mapping[str, str] | None = None
) -> list[Table]:
    """The source's table, or one for each sheet of a workbook that has a header.

    `names` gives each field's usual headers as `header_key` spells them, best first, and `given` the user's own.
    """
    given = given or {}
    if unknown := set(given) - set(names):
        raise ForecastError(f"There is no field {unknown.pop()!r} to map. Choose from: {', '.join(names)}.")
    known = {key for keys in names.values() for key in keys} | set(map(header_key, given.values()))

    def fit(row: list[str]) -> int:
        return len(known & set(map(header_key, row[:MOST_COLUMNS])))

    label = "DataFrame" if isinstance(source, pd.DataFrame) else str(source)
    grids = {"": _frame_grid(source)} if isinstance(source, pd.DataFrame) else _file_grids(Path(source), fit)
    grids = {sheet: grid for sheet, grid in grids.items() if any(map(any, grid))}
    if not grids:
        raise ForecastError(f"{label} is empty. Give a table with a header row.")
    headed = {sheet: grid for sheet, grid in grids.items() if max(map(fit, grid[:HEADER_DEPTH])) > 1}
    grids = headed or dict(islice(grids.items(), 1))
    return [
        replace(_table(f"{label} [{tab}]" if len(grids) > 1 else label, grid, fit), tab=tab).recognise(names, given)
        for tab, grid in grids.items()
    ]


def _table(name: str, grid: list[list[str]], fit: Callable[[list[str]], int]) -> Table:
    top = max(range(min(len(grid), HEADER_DEPTH)), key=lambda k: (fit(grid[k]), any(grid[k]), -k))
    width = max(map(len, grid))
    _check_size(name, len(grid) - top - 1, width)
    headers = [" ".join(cell.split()) for cell in grid[top]]
    padded = [row if len(row) == width else row + [""] * (width - len(row)) for row in grid[top + 1 :]]
    cells = pd.DataFrame(padded, range(top + 2, len(grid) + 1), range(width), dtype=object)
    cells = pd.DataFrame({k: _tidy(cells[k]) for k in cells}, cells.index, dtype=object)
    cells = cells[(cells != "").any(axis=1)]
    if cells.empty:
        raise ForecastError(f"{name} has no rows under its header. Add some.")
    table = Table(
        name, headers, cells.iloc[:, : len(headers)], [k + 1 for k in range(top) if sum(map(bool, grid[k])) > 3]
    )
    for row in cells.index[(cells.iloc[:, len(headers) :] != "").any(axis=1)]:
        table.problems.append((row, "has more cells than the header. Put quotes around any text with a comma in it."))
    return table


def _tidy(column: pd.Series) -> np.ndarray:
    """Single spaces, and no apostrophe in front of text that was guarded against spreadsheets."""
    codes, distinct = pd.factorize(column)
    tidy = [" ".join(cell.replace("\u200b", "").split()) for cell in distinct]
    return np.array([c[1:] if c[:2] in ("'=", "'+", "'-", "'@") else c for c in tidy], dtype=object)[codes]


def _check_size(name: str, rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise ForecastError(f"{name} has more than the limit of {MOST_ROWS:,} rows. Keep only the rows that you need.")
    if columns > MOST_COLUMNS:
        raise ForecastError(f"{name} has more than the limit of {MOST_COLUMNS} columns. Keep only those that you need.")


def _frame_grid(frame: pd.DataFrame, *, header: bool = True) -> list[list[str]]:
    _check_size("The table", len(frame) - (not header), frame.shape[1])
    frame = frame.reset_index() if any(frame.index.names) else frame
    cells = [
        [str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in row]
        for row in frame.astype(object).where(frame.notna(), "").to_numpy()
    ]
    return [list(map(str, frame.columns)), *cells] if header else cells


def _file_grids(path: Path, fit: Callable[[list[str]], int]) -> dict[str, list[list[str]]]:
    if not path.exists() or path.is_dir():
        raise ForecastError(
            f"{path} {'is a folder, not a file' if path.is_dir() else 'does not exist'}. Check the path."
        )
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise ForecastError(
            f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Keep only the rows that you need."
        )
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(path, data)

    from bs4 import UnicodeDammit

    text = UnicodeDammit(data or b" ", user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if text is None or any(control in text for control in "\0\1\2\3"):
        raise ForecastError(f"{path} is not a table but a binary file. Save it as CSV, TSV, xlsx or JSON.")
    if re.match(r'\s*(\[\s*[{\]]|\{\s*")', text):
        return {"": _records(path, text)}

    def rows(separator: str, part: str) -> Any:
        return csv.reader(io.StringIO(part, newline=""), delimiter=separator, skipinitialspace=separator != "\t")

    try:
        head = {s: list(islice(rows(s, text[:100_000]), HEADER_DEPTH)) for s in ",;\t|"}
        separator = max(head, key=lambda s: max(((fit(row), len(row)) for row in head[s]), default=(0, 0)))
        if max(text.count("\n"), text.count("\r")) > MOST_ROWS:
            _check_size(str(path), sum(1 for _ in islice(rows(separator, text), MOST_ROWS + 2)) - 1)
        return {"": list(rows(separator, text))}
    except csv.Error as problem:
        raise ForecastError(f"{path} cannot be read as CSV: {problem}. Look for a quote that is not closed.") from None


def _workbook(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError

    try:
        if data.startswith(b"PK") and sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(data)).filelist) > MOST_BYTES:
            raise ForecastError(f"{path} unpacks to more than the limit of {MOST_BYTES // 10**6} MB. Save it as CSV.")
        sheets = pd.read_excel(
            io.BytesIO(data), sheet_name=None, header=None, engine="calamine", dtype=object, na_filter=False
        )
    except (CalamineError, zipfile.BadZipFile):
        raise ForecastError(f"{path} is not a workbook that can be read. Save it as CSV or xlsx.") from None
    return {name: _frame_grid(sheet, header=False) for name, sheet in sheets.items()}


def _records(path: Path, text: str) -> list[list[str]]:
    """A JSON list of objects, or one object on each line."""
    try:
        records = (
            json.loads(text) if text.lstrip()[0] == "[" else [json.loads(x) for x in text.splitlines() if x.strip()]
        )
    except ValueError as problem:
        raise ForecastError(f"{path} is not a JSON list of records: {problem}. Correct it.") from None
    if not all(isinstance(record, dict) for record in records):
        raise ForecastError(f"{path} is not a JSON list of records. Give one object for each row.")
    return _frame_grid(pd.DataFrame(records))
