"""From a CSV, TSV, xlsx or JSON file, or a DataFrame, to rows of text."""

import csv
import io
import json
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from forecast.errors import ForecastError

Rows: TypeAlias = Iterator[list[str]]
HeaderScore: TypeAlias = Callable[[Iterable[str]], int]  # how many of these cells are known headers
MOST_BYTES = 100_000_000
MOST_CELLS = 20_000_000
HEADER_DEPTH = 30
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def check_size(name: object, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ForecastError(
            "past_limit",
            "{name} has more than the limit of {limit:,} {unit}.",
            remedy="Keep only what you need.",
            name=name,
            limit=limit,
            unit=unit,
        )


def frame_rows(frame: pd.DataFrame) -> Rows:
    frame = frame.reset_index() if any(frame.index.names) else frame
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    return map(_texts, chain([frame.columns], cells))


def _texts(cells: Iterable[Any]) -> list[str]:
    return [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in cells]


def file_rows(path: Path, fit: HeaderScore) -> dict[str, Rows | None]:
    """The rows of each sheet or list in the file, by its name. A hidden sheet has None."""
    if not path.exists() or path.is_dir():
        raise ForecastError(
            "no_such_file",
            "{path} {what}.",
            remedy="Check the path.",
            path=path,
            what="is a folder" if path.is_dir() else "does not exist",
        )
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    check_size(path, math.ceil(len(data) / 10**6), MOST_BYTES // 10**6, "MB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(path, data)

    from bs4 import UnicodeDammit

    text = UnicodeDammit(data or b" ", user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if text is None or any(control in text for control in "\0\1\2\3"):
        raise ForecastError(
            "binary_file",
            "{path} is not a table but a binary file.",
            remedy="Save it as CSV, TSV, xlsx or JSON.",
            path=path,
        )
    if re.match(r'\s*(\[\s*[{\]]|\{\s*")', text):
        return _json(path, text, fit)
    heads = {separator: islice(_split(path, text[:100_000], separator), HEADER_DEPTH) for separator in ",;\t|"}
    return {"": _split(path, text, max(heads, key=lambda s: max([(0, 0), *((fit(r), len(r)) for r in heads[s])])))}


def _split(path: Path, text: str, separator: str) -> Rows:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # a quarter of a StringIO's memory
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
    except csv.Error as problem:
        raise ForecastError(
            "bad_csv",
            "{path} cannot be read as CSV: {problem}.",
            remedy="Look for a quote that is not closed.",
            path=path,
            problem=problem,
        ) from None


def _workbook(path: Path, data: bytes) -> dict[str, Rows | None]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_extent(path, zipfile.ZipFile(io.BytesIO(data)))
        merges = b"opendocument" not in data[:100]  # the library cannot find those of an .ods file
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {n: _sheet_rows(book, n, merges) if n in shown else None for n in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile):
        raise ForecastError(
            "bad_workbook", "{path} is not a workbook that can be read.", remedy="Save it as CSV or xlsx.", path=path
        ) from None


def _check_extent(path: Path, parts: zipfile.ZipFile) -> None:
    """A sheet is loaded as the whole rectangle up to its farthest cell, however empty that is."""
    check_size(path, sum(part.file_size for part in parts.filelist) // 10**6, MOST_BYTES // 10**6, "MB unpacked")
    spanned = 0
    for part in parts.filelist:
        if cells := _FILLED_CELL.findall(parts.read(part)):
            column = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters)).decode()
            row = max(int(number) for _, number in cells)
            spanned += row * sum(26**k * (ord(letter) - ord("@")) for k, letter in enumerate(column[::-1]))
            check_size(f"{path}, with a sheet that reaches to {column}{row},", spanned, MOST_CELLS, "cells")


def _sheet_rows(book: Any, name: str, merges: bool) -> Rows:
    """A merged cell's value holds for all its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return map(_texts, rows)


def _json(path: Path, text: str, fit: HeaderScore) -> dict[str, Rows | None]:
    """A list of objects, an object on each line, or an object whose lists are read as a workbook's sheets are."""
    try:
        found = json.loads("[" + re.sub(r"(?m)}\s*^{", "},{", text) + "]")
        lists, shared = {"": found[0] if isinstance(found[0], list) else found}, {}
        if len(found) == 1 and isinstance(found[0], dict) and _lists(wrapper := _flat(found[0], fit)):
            lists, shared = _lists(wrapper), {k: v for k, v in wrapper.items() if fit([k]) and not isinstance(v, list)}
        if not all(isinstance(record, dict) for records in lists.values() for record in records):
            raise ValueError("a row is not an object")
        tables = {name: [row for r in rows for row in _unnested(shared | r, fit)] for name, rows in lists.items()}
    except (ValueError, RecursionError) as problem:
        raise ForecastError(
            "bad_json",
            "{path} is not JSON with a list of records: {problem}.",
            remedy="Correct it.",
            path=path,
            problem=problem,
        ) from None
    return {name: _record_rows(records) for name, records in tables.items()}


def _flat(record: dict[str, Any], fit: HeaderScore) -> dict[str, Any]:
    """An inner object's keys become the record's, after the outer key where that makes a known header or they clash."""
    flat = {key: value for key, value in record.items() if not isinstance(value, dict)}
    for outer in [key for key in record if key not in flat]:
        for key, value in _flat(record[outer], fit).items():
            flat[f"{outer} {key}" if key in flat or fit([outer]) or fit([outer + key]) else key] = value
    return flat


def _lists(record: dict[str, Any]) -> dict[str, list[Any]]:
    return {
        key: value for key, value in record.items() if value and isinstance(value, list) and isinstance(value[0], dict)
    }


def _unnested(record: dict[str, Any], fit: HeaderScore) -> list[dict[str, Any]]:
    """A row for each object in the record's inner list, such as `answers`; of several, the best known."""
    record = _flat(record, fit)
    if not (inner := _lists(record)):
        return [record]
    key = max(inner, key=lambda key: (fit(inner[key][0]), len(inner[key])))
    outer = {name: value for name, value in record.items() if name not in inner}
    return [row for item in inner[key] for row in _unnested(outer | (item if isinstance(item, dict) else {}), fit)]


def _record_rows(records: list[dict[str, Any]]) -> Rows:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    return chain([keys], (_texts("" if r.get(key) is None else r[key] for key in keys) for r in records))
