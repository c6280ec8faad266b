"""Tables in the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

import click
import pandas as pd
from tabulate import tabulate

from forecast_cli import output
from forecast_cli.text import printable

# How to show each column that a reader is given: a format specification, or a function of the value.
Formats = Mapping[str, str | Callable[[Any], str]]


def table(rows: pd.DataFrame, formats: Formats | None = None, *, title: str = "") -> None:
    """Prints the columns that `formats` names, or else all, with numbers to the right and blanks for NaN."""
    if formats is None:
        formats = {name: ".3f" if pd.api.types.is_float_dtype(kind) else "" for name, kind in rows.dtypes.items()}
    shown = {name: form for name, form in formats.items() if name in rows}
    columns = [[printable(cell) for cell in (str(name), *_cells(rows[name], form))] for name, form in shown.items()]
    sides = ["right" if pd.api.types.is_numeric_dtype(rows[name]) else "left" for name in shown]
    cells = list(zip(*columns, strict=True))
    text = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
    head, *body = text.split("\n")
    heading = ["", click.style(printable(title), bold=True)] if title else []
    click.echo("\n".join([*heading, click.style(head, underline=True), *body]))


def _cells(values: pd.Series, form: str | Callable[[Any], str]) -> list[str]:
    values = values.dt.date if pd.api.types.is_datetime64_any_dtype(values) else values
    return ["" if pd.isna(v) else form(v) if callable(form) else format(v, form) for v in values]


def show(rows: pd.DataFrame, form: str | None, formats: Formats | None = None) -> None:
    """Prints a command's main table as `--format` asks."""
    if form in ("csv", "json"):
        click.echo(getattr(output, form)(rows), nl=False)
    else:
        table(rows, formats)
