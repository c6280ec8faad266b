"""A table of text cells under its header, and the values and problems found in it."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from forecast.elections.names import plain
from forecast.errors import ForecastError, note_of
from forecast.notes import Note
from forecast.readers.cells.files import HEADER_DEPTH, MOST_CELLS, Fit, Rows, check_size, file_rows, frame_rows
from forecast.readers.cells.values import amount, is_blank

Source: TypeAlias = str | Path | pd.DataFrame
MOST_ROWS = 1_000_000
MOST_COLUMNS = 500
MOST_PROBLEMS = 1000  # in one message
_FOOTNOTE = re.compile(r"\[[^\]]{0,12}\]|[*†‡]+$")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A column's name without case, accents, footnotes and punctuation: `Date(s) ` gives `dates`."""
    return re.sub(r"[^\w%#]|_", "", plain(_FOOTNOTE.sub("", header[:100])))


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
    problems: list[tuple[int, Note]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    tab: str = ""  # its sheet's name in a workbook

    def recognise(self, names: Mapping[str, tuple[str, ...]], given: Mapping[str, str]) -> "Table":
        """Fills `fields`, from the user's own headers and then from the usual ones."""
        keys = list(map(header_key, self.headers))
        self.fields = {name: keys.index(key) for name, header in given.items() if (key := header_key(header)) in keys}
        for name, usual in names.items():
            free = [keys.index(key) for key in usual if key in keys and keys.index(key) not in self.fields.values()]
            if name not in self.fields and free:
                self.fields[name] = free[0]
        read = {keys[column] for column in self.fields.values()}
        # `Candidate, %, Candidate, %` repeats a header on purpose.
        self.refuse_repeats({k: key for k, key in enumerate(keys) if key in read and keys[k + 1 : k + 2] != ["%"]})
        return self

    def refuse_repeats(self, names: Mapping[int, str]) -> None:
        """Columns of one name must agree, since nothing says which is meant."""
        first = {name: column for column, name in reversed(list(names.items()))}
        if repeats := [self.headers[k] for k, name in names.items() if not self.text(k).equals(self.text(first[name]))]:
            raise ForecastError(
                "repeated_headers",
                "{file} repeats the headers {headers}.",
                remedy="Delete or rename the repeats.",
                file=self.name,
                headers=", ".join(repeats)[:300],
            )

    def text(self, column: str | int) -> pd.Series:
        """A column by field or by number; all blank if the table has no such field."""
        number = self.fields.get(column) if isinstance(column, str) else column
        return pd.Series("", self.cells.index, dtype=object) if number is None else self.cells[number]

    def parse(self, column: str | int, parser: Callable[[str], Any], blank: Any = np.nan) -> pd.Series:
        """The column's values. Where the parser raises a ValueError, such as ForecastError, the cell is a problem."""

        def read(cell: str) -> Any:
            return parser(cell) if (cell := _FOOTNOTE.sub("", cell).strip()) else blank

        return self.apply(read, self.text(column), blame=column, failed=blank)

    def apply(self, function: Callable[..., Any], *columns: pd.Series, blame: str | int, failed: Any) -> pd.Series:
        """`function` of each row's values, called once for each distinct row. A ValueError is a problem of `blame`."""
        codes = np.zeros(len(self.cells), dtype=int)
        for column in columns:
            codes = pd.factorize(codes * (len(codes) + 1) + pd.factorize(column)[0] + 1)[0]
        first = np.unique(codes, return_index=True)[1]
        found, remedies = np.empty(len(first), dtype=object), defaultdict(list)
        for k, arguments in enumerate(zip(*(column.to_numpy(object)[first] for column in columns), strict=True)):
            try:
                found[k] = function(*arguments)
            except ValueError as problem:
                found[k] = failed
                remedies[note_of(problem, "bad_cell")].append(k)
        for remedy, failures in remedies.items():
            self.complain(self.cells.index[np.isin(codes, failures)], blame, remedy)
        return pd.Series(found[codes], self.cells.index, dtype=object)

    def blank(self, column: str) -> pd.Index:
        """The rows that have no value in the column."""
        return self.cells.index[self.parse(column, is_blank, True).astype(bool)]

    def complain(self, rows: Any, column: str | int, problem: Note) -> None:
        """`problem` ends a sentence that starts with the cell. The cell's note has its kind."""
        if len(rows):
            header = self.headers[self.fields[column] if isinstance(column, str) else column]
            cells = self.text(column).loc[list(rows)]
            template = "column {column!r}: {cell!r} {problem}"
            said = {
                cell: Note(problem.kind, template, column=header, cell=cell[:60], problem=problem)
                for cell in set(cells)
            }
            self.problems += [(row, said[cell]) for row, cell in cells.items()]

    def located(self, most: int | None = None) -> list[Note]:
        """The first problems, each with its file and its row."""
        return [
            Note(problem.kind, "{file}, row {row}, {problem}", file=self.name, row=row, problem=problem)
            for row, problem in sorted(set(self.problems))[:most]
        ]

    def unread(self, read: Iterable[str] = ()) -> list[Note]:
        """A note on the columns that were not recognised, besides those headed `read`, if there are any."""
        names = [h for k, h in enumerate(self.headers) if h and k not in self.fields.values() and h not in read]
        note = Note("unread_columns", "These columns of {file} are not used: {names}.", file=self.name, names=names)
        return [note] if names else []

    def further(self, besides: Container[str]) -> dict[str, pd.Series]:
        """The filled columns that were not recognised, by snake-case name: numbers where all are, and else text."""
        found = {}
        for column, header in enumerate(self.headers):
            name = re.sub(r"\W+", "_", header.lower()).strip("_")
            codes, cells = pd.factorize(self.text(column).to_numpy())
            if name and name not in besides and column not in self.fields.values() and any(cells):
                with suppress(ValueError):
                    cells = np.array(list(map(amount, cells)))
                found[name] = pd.Series(cells[codes], self.cells.index)
        return found

    def require(self, *fields: str) -> None:
        if missing := [name for name in fields if name not in self.fields]:
            raise self.lacks(f"column for {', '.join(missing)}", "Add or rename one.")

    def lacks(self, what: str, remedy: str) -> ForecastError:
        template, headers = "{file} has no {what}. Its columns are: {headers}.", ", ".join(self.headers)[:300]
        return ForecastError("missing_columns", template, remedy=remedy, file=self.name, what=what, headers=headers)


def refuse_problems(tables: list[Table]) -> None:
    """Raises ForecastError with the bad cells of these tables, if there are any."""
    lines = [line for table in tables for line in table.located(MOST_PROBLEMS)][:MOST_PROBLEMS]
    if len(lines) > 1:
        count = sum(len(set(table.problems)) for table in tables)
        template = "{count:,} cells cannot be read. Correct them, or delete their rows:{problems:lines}"
        raise ForecastError("bad_cells", template, count=count, problems=lines)
    if lines:
        raise ForecastError(lines[0])


def read_tables(
    source: Source, names: Mapping[str, tuple[str, ...]], given: Mapping[str, str] | None = None
) -> list[Table]:
    """The source's table, or one for each sheet of a workbook that has a header.

    `names` gives each field's usual headers as `header_key` spells them, best first, and `given` the user's own.
    """
    given = given or {}
    if unknown := set(given) - set(names):
        raise ForecastError(
            "unknown_field",
            "There is no field {field!r} to map.",
            remedy="Choose from: {choices}.",
            field=unknown.pop(),
            choices=list(names),
        )
    known = {key for keys in names.values() for key in keys} | set(map(header_key, given.values()))

    def fit(row: Iterable[str]) -> int:
        return len(known & set(map(header_key, islice(row, MOST_COLUMNS))))

    label = str(source.attrs.get("name", "DataFrame")) if isinstance(source, pd.DataFrame) else str(source)
    tabs = {"": frame_rows(source)} if isinstance(source, pd.DataFrame) else file_rows(Path(source), fit)
    found = [replace(_table(label, rows, fit), tab=tab) for tab, rows in tabs.items() if rows]
    found = [table for table in found if fit(table.headers) > 1] or [t for t in found if any(t.headers)][:1]
    if not found:
        raise ForecastError(
            "empty_file",
            "{label} is empty.",
            remedy="Give a table with a header in its first {header_depth} rows.",
            label=label,
            header_depth=HEADER_DEPTH,
        )
    skipped = "The hidden sheet {tab!r} of {file} is skipped."
    hidden = [Note("hidden_sheet", skipped, tab=tab, file=label) for tab in tabs if tabs[tab] is None]
    for table in found:
        table.name += f" [{table.tab}]" * (len(found) > 1)
        table.notes += hidden
    if not (found := [table.recognise(names, given) for table in found if len(table.cells)]):
        raise ForecastError("empty_file", "{label} has no rows under its header.", remedy="Add some.", label=label)
    return found


def _table(name: str, rows: Rows, fit: Fit) -> Table:
    head = list(islice(rows, HEADER_DEPTH)) or [[]]
    top = max(range(len(head)), key=lambda k: (fit(head[k]), any(head[k]), -k))
    headers = list(map(_tidy, head[top]))
    numbered = ((k, row) for k, row in enumerate(chain(head[top + 1 :], rows), start=top + 2) if any(row))
    blocks, problems = [np.empty((0, len(headers)), dtype=object)], []
    numbers: list[int] = []
    # A block at a time, with one copy of each distinct text, keeps a million rows small.
    while block := dict(islice(numbered, 5000)):
        numbers += block
        check_size(name, len(numbers), MOST_ROWS, "rows")
        check_size(name, max(map(len, [headers, *block.values()])), MOST_COLUMNS, "columns")
        check_size(name, len(numbers) * len(headers), MOST_CELLS, "cells")
        problems += [k for k, row in block.items() if "".join(row[len(headers) :]).strip()]
        padded = np.array([(row + [""] * len(headers))[: len(headers)] for row in block.values()], dtype=object)
        codes, distinct = pd.factorize(padded.ravel())
        blocks.append(np.array(list(map(_tidy, distinct)), dtype=object)[codes].reshape(padded.shape))
    cells = pd.DataFrame(np.concatenate(blocks), numbers, dtype=object, copy=False)
    above = [k + 1 for k in range(top) if sum(map(bool, head[k])) > 3]
    wide = Note("wide_row", "has more cells than the header.", remedy="Put quotes around any text with a comma in it.")
    filled = cells.to_numpy().astype(bool).any(axis=1) | cells.index.isin(problems)
    return Table(name, headers, cells[filled], above, problems=[(row, wide) for row in problems])


def _tidy(cell: str) -> str:
    """Single spaces, and no apostrophe in front of text that was guarded against spreadsheets."""
    cell = " ".join(cell.replace("\u200b", "").split())
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell
