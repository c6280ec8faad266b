"""A table of text cells under its header, and the values and problems found in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from shlex import quote
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from forecast.errors import ForecastError, note_of
from forecast.notes import Note
from forecast.readers.cells.files import HEADER_DEPTH, MOST_CELLS, HeaderScore, Rows, check_size, file_rows, frame_rows
from forecast.readers.cells.headers import FOOTNOTE, Fields, cores, could_hold, header_key, misspelt
from forecast.readers.cells.hints import IGNORE, NO_HINTS, Hints, ignoring
from forecast.readers.cells.values import amount, is_blank

Source: TypeAlias = str | Path | pd.DataFrame
MOST_ROWS = 1_000_000
MOST_COLUMNS = 500
MOST_CAUSES = 8  # in one message
_FIGURE = re.compile(r"[-+−<>$±~]*[\d.,% ]*|\w+://.*")  # or a link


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
    hints: Hints = NO_HINTS
    sought: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the fields that `seek` did not find
    ignored: set[int] = field(default_factory=set)

    def recognise(self, names: Fields, exact: Container[str] = ()) -> "Table":
        """Fills `fields` from the user's own headers, then from the usual ones, and then seeks all but the `exact`."""
        keys = list(map(header_key, self.headers))
        self.fields, self.sought, self.ignored = {}, {}, set()
        self.hints.offered.update(names)
        for given, header in self.hints.pairs():
            # `date=When` also serves a file whose field is `end_date`, if it may be headed `date`.
            meant = [given] if given in (*names, IGNORE) else [n for n in names if header_key(given) in names[n]]
            if meant and (key := header_key(header)) in keys:
                self.hints.used.add((given, header))
                if given == IGNORE:
                    self.ignored |= {k for k in range(len(keys)) if keys[k] == key}
                else:
                    self.fields[meant[0]] = keys.index(key)
        for name, usual in names.items():
            free = [keys.index(key) for key in usual if key in keys and self.is_free(keys.index(key))]
            if name not in self.fields and free:
                self.fields[name] = free[0]
        read = {keys[column] for column in self.fields.values()}
        # `Candidate, %, Candidate, %` repeats a header on purpose.
        self.refuse_repeats({k: key for k, key in enumerate(keys) if key in read and keys[k + 1 : k + 2] != ["%"]})
        known = {key for usual in names.values() for key in usual}
        self.seek({name: usual for name, usual in names.items() if name not in exact}, known)
        return self

    def seek(self, names: Fields, known: Container[str] = ()) -> None:
        """A missing field takes the one column that has its name and a word more, and cells that suit it.

        A header that would do for several fields goes to the one with the longest name. A `known` one goes to none.
        """
        self.sought |= {name: usual for name, usual in names.items() if name not in self.fields}
        offers = defaultdict(list)
        for k, header in enumerate(self.headers):
            if self.is_free(k) and header_key(header) not in known:
                fits = {name: len(key) for name, usual in self.sought.items() for key in usual if key in cores(header)}
                if suited := [name for name in fits if self.could_hold(name, k)]:
                    offers[max(suited, key=fits.__getitem__)].append(k)
        for name, columns in offers.items():
            if all(self.text(k).equals(self.text(columns[0])) for k in columns[1:]):
                self.fields[name] = columns[0]
                del self.sought[name]

    def unsaid(self, name: str) -> str:
        """The user's `--state` or `--office`, which fits a table that has no such column."""
        if not (given := getattr(self.hints, name)) or name in self.fields:
            return ""
        self.hints.used.add((f"--{name}", given))
        return given

    def first_of(self, *names: str) -> str:
        """The first of these fields that the table has, or nothing."""
        return next((name for name in names if name in self.fields), "")

    def is_free(self, column: int) -> bool:
        return column not in self.fields.values() and column not in self.ignored

    def could_hold(self, name: str, column: int) -> bool:
        return could_hold(name, self.text(column).unique()[:50])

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
            return parser(cell) if (cell := FOOTNOTE.sub("", cell).strip()) else blank

        return self.apply(read, self.text(column), blame=column, failed=blank)

    def apply(self, function: Callable[..., Any], *columns: pd.Series, blame: str | int, failed: Any) -> pd.Series:
        """`function` of each row's values, called once for each distinct row. A ValueError is a problem of `blame`."""
        distinct = codes(*columns)
        first = np.unique(distinct, return_index=True)[1]
        found, remedies = np.empty(len(first), dtype=object), defaultdict(list)
        for k, arguments in enumerate(zip(*(column.to_numpy(object)[first] for column in columns), strict=True)):
            try:
                found[k] = function(*arguments)
            except ValueError as problem:
                found[k] = failed
                remedies[note_of(problem, "bad_cell")].append(k)
        for remedy, failures in remedies.items():
            self.complain(self.cells.index[np.isin(distinct, failures)], blame, remedy)
        return pd.Series(found[distinct], self.cells.index, dtype=object)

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

    def located(self) -> list[Note]:
        """Each cause of a problem once, with its first row and cell, and the other rows that have it."""
        causes: dict[tuple[str, ...], dict[int, Note]] = defaultdict(dict)
        for row, said in sorted(set(self.problems)):
            causes[said.kind, said.values.get("column", ""), said.values.get("problem", said)].setdefault(row, said)
        found = []
        for (row, problem), *rest in (cause.items() for cause in causes.values()):
            template = "{file}, row {row}, {problem}"
            if rest:
                template += " The same goes for {n:#more row}: {rows:4}."
            rows = [row for row, _ in rest]
            found.append(Note(problem.kind, template, file=self.name, row=row, problem=problem, n=len(rows), rows=rows))
        return found

    def unread(self, quiet: Container[str] = ()) -> list[int]:
        """The filled columns that no field has taken, besides those with a `quiet` header."""
        free = (k for k in self.cells if self.is_free(k) and self.headers[k] not in quiet)
        return [k for k in free if self.text(k).to_numpy().astype(bool).any()]

    def telling_apart(self, together: pd.Series | pd.DataFrame, quiet: Container[str] = ()) -> list[int]:
        """The unread columns whose labels differ between rows with equal keys. Figures and links are no labels."""
        keys = pd.DataFrame(together)
        keys = keys[keys.duplicated(keep=False)]
        group = keys.groupby([keys.iloc[:, k] for k in range(keys.shape[1])], dropna=False, sort=False).ngroup()
        columns = {k: self.text(k).loc[keys.index].str.casefold() for k in self.unread(quiet)} if len(keys) else {}
        labels = {k: cells for k, cells in columns.items() if not all(map(_is_figure, cells.unique()))}
        return [k for k, cells in labels.items() if (cells.groupby(group).nunique() > 1).any()]

    def account(self, together: pd.Series | pd.DataFrame | None = None, quiet: Container[str] = ()) -> None:
        """Names the unread columns in a note, and refuses one that the result may depend on.

        That is one that looks like a missing field, or that tells apart rows which are to be summed or averaged: those
        with equal keys in `together`, which is indexed by row.
        """
        self._refuse_lookalikes(unread := self.unread(quiet), self.sought)
        if together is not None and (apart := self.telling_apart(together, quiet)):
            labels = [repr(cell[:30]) for cell in self.text(apart[0]).loc[together.index].unique()]
            template = "tells apart rows that would be counted together ({labels:3})"
            raise self._unaccounted(apart[:1], Note("tells_rows_apart", template, labels=labels), "NAME")
        if names := [self.headers[k] or f"column {k + 1}" for k in unread]:
            template = "These columns of {file} are not used: {names:50}."
            self.notes.append(Note("unread_columns", template, file=self.name, names=names))

    def _refuse_lookalikes(self, unread: list[int], names: Iterable[str]) -> None:
        for name in names:
            usual = self.sought.get(name, ())
            alike = [k for k in unread if cores(self.headers[k]) & {*usual} or misspelt(self.headers[k], usual)]
            if name not in self.fields and (alike := [k for k in alike if self.could_hold(name, k)]):
                raise self.may_be(alike, name)

    def may_be(self, columns: list[int], name: str) -> ForecastError:
        return self._unaccounted(columns, Note("like_a_field", "may be its {field}", field=name), name)

    def _unaccounted(self, columns: list[int], why: Note, name: str) -> ForecastError:
        headers = [self.headers[k] for k in columns]
        return ForecastError(
            why.kind,
            "{file}: the column {headers:or} is not read, but {why}.",
            remedy="Say what it is with --column {option}, or pass over it with --column {ignore}."
            + (" Or keep only the rows that you mean." if name == "NAME" else ""),
            file=self.name,
            headers=list(map(repr, headers)),
            why=why,
            option=quote(f"{name}={headers[0]}"),
            ignore=ignoring(*headers),
        )

    def further(self, besides: Container[str]) -> dict[str, pd.Series]:
        """The filled columns that were not recognised, by snake-case name: numbers where all are, and else text."""
        found = {}
        for column, header in enumerate(self.headers):
            name = re.sub(r"\W+", "_", header.lower()).strip("_")
            which, cells = pd.factorize(self.text(column).to_numpy())
            if name and name not in besides and self.is_free(column) and any(cells):
                with suppress(ValueError):
                    cells = np.array(list(map(amount, cells)))
                found[name] = pd.Series(cells[which], self.cells.index)
        return found

    def require(self, *fields: str) -> None:
        if missing := [name for name in fields if name not in self.fields]:
            options = " ".join(f"--column {name}=HEADER" for name in missing)
            raise self.lacks(f"column for {', '.join(missing)}", f"Add one, or name it with {options}.", *missing)

    def lacks(self, what: str, remedy: str, *names: str) -> ForecastError:
        self._refuse_lookalikes(self.unread(), names)  # the likelier cause
        template, headers = "{file} has no {what}. Its columns are: {headers}.", ", ".join(self.headers)[:300]
        return ForecastError("missing_columns", template, remedy=remedy, file=self.name, what=what, headers=headers)


def name_of(source: Source) -> str:
    """What messages call it."""
    return str(source.attrs.get("name", "DataFrame")) if isinstance(source, pd.DataFrame) else str(source)


def codes(*columns: pd.Series | np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct row of these columns."""
    found = np.zeros(len(columns[0]), dtype=int)
    for column in columns:
        found = pd.factorize(found * (len(found) + 1) + pd.factorize(column)[0] + 1)[0]
    return found


def _is_figure(cell: str) -> bool:
    return is_blank(cell) or bool(_FIGURE.fullmatch(cell))


def refuse_problems(tables: list[Table]) -> None:
    """Raises ForecastError with the bad cells of these tables, if there are any."""
    lines = [line for table in tables for line in table.located()][:MOST_CAUSES]
    if len(lines) > 1:
        count = sum(len(set(table.problems)) for table in tables)
        template = "{count:,} cells cannot be read. Correct them, or delete their rows:{problems:lines}"
        raise ForecastError("bad_cells", template, count=count, problems=lines)
    if lines:
        raise ForecastError(lines[0])


def read_tables(source: Source, names: Fields, hints: Hints = NO_HINTS, *, exact: Collection[str] = ()) -> list[Table]:
    """The source's table, or one for each sheet of a workbook that has a header, with its fields recognised."""
    known = {key for keys in names.values() for key in keys} | {header_key(header) for _, header in hints.pairs()}

    def fit(row: Iterable[str]) -> int:
        return len(known & set(map(header_key, islice(row, MOST_COLUMNS))))

    def near(row: Iterable[str]) -> int:
        return sum(bool(known & cores(cell)) for cell in islice(row, MOST_COLUMNS))

    label = name_of(source)
    tabs = {"": frame_rows(source)} if isinstance(source, pd.DataFrame) else file_rows(Path(source), fit)
    found = [replace(_table(label, rows, fit, near), tab=tab, hints=hints) for tab, rows in tabs.items() if rows]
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
        if len(found) > 1:
            table.name += f" [{table.tab}]"
        table.notes += hidden
    if not (found := [table.recognise(names, exact) for table in found if len(table.cells)]):
        raise ForecastError("empty_file", "{label} has no rows under its header.", remedy="Add some.", label=label)
    return found


def _table(name: str, rows: Rows, fit: HeaderScore, near: HeaderScore) -> Table:
    head = list(islice(rows, HEADER_DEPTH)) or [[]]
    top = max(range(len(head)), key=lambda k: (fit(head[k]), near(head[k]) > 1, any(head[k]), -k))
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
        which, distinct = pd.factorize(padded.ravel())
        blocks.append(np.array(list(map(_tidy, distinct)), dtype=object)[which].reshape(padded.shape))
    cells = pd.DataFrame(np.concatenate(blocks), numbers, dtype=object, copy=False)
    above = [k + 1 for k in range(top) if sum(map(bool, head[k])) > 3]
    wide = Note("wide_row", "has more cells than the header.", remedy="Put quotes around any text with a comma in it.")
    filled = cells.to_numpy().astype(bool).any(axis=1) | cells.index.isin(problems)
    return Table(name, headers, cells[filled], above, problems=[(row, wide) for row in problems])


def _tidy(cell: str) -> str:
    """One form of each letter, single spaces, and no apostrophe in front of text guarded against spreadsheets."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).replace("\u200b", "").split())
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell
