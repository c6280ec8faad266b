"""Tables in the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

import click
import pandas as pd

from forecast_cli import output
from forecast_cli.text import printable

# How to show each column that a reader is given: a format specification, or a function of the value.
Formats = Mapping[str, str | Callable[[Any], str]]


def table(rows: pd.DataFrame, formats: Formats | None = None, *, title: str = "") -> None:
    """Prints the columns that `formats` names, or else all, with numbers to the right and blanks for NaN."""
    if formats is None:
        formats = {name: ".3f" if pd.api.types.is_float_dtype(kind) else "" for name, kind in rows.dtypes.items()}
    columns = []
    for name, form in formats.items():
        if name not in rows:
            continue
        values = rows[name].dt.date if pd.api.types.is_datetime64_any_dtype(rows[name]) else rows[name]
        cells = ["" if pd.isna(v) else form(v) if callable(form) else format(v, form) for v in values]
        cells = [printable(cell) for cell in (str(name), *cells)]
        width = max(map(len, cells))
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        columns.append([pad(cell, width) for cell in cells])
    head, *body = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    heading = ["", click.style(printable(title), bold=True)] if title else []
    click.echo("\n".join([*heading, click.style(head, underline=True), *body]))


def show(rows: pd.DataFrame, form: str | None, formats: Formats | None = None) -> None:
    """Prints a command's main table as `--format` asks."""
    if form in ("csv", "json"):
        click.echo(getattr(output, form)(rows), nl=False)
    else:
        table(rows, formats)
