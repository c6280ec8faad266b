"""Tables in the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

import click
import pandas as pd
from tabulate import tabulate

from forecast_cli import output, typeset
from forecast_cli.text import printable

# How to show each column that a reader is given: a format specification, or a function of the value.
Formats = Mapping[str, str | Callable[[Any], str]]
TYPESET = {"markdown": typeset.markdown, "latex": typeset.latex}
MARKS = ("simulated", "provisional", "what_if")  # columns that a table must not lose on its way into print


def table(rows: pd.DataFrame, formats: Formats | None = None, *, title: str = "") -> None:
    """Prints the columns that `formats` names, or else all, with numbers to the right and blanks for NaN."""
    if formats is None:
        formats = {name: ".3f" if pd.api.types.is_float_dtype(kind) else "" for name, kind in rows.dtypes.items()}
    cells, sides = _laid_out(rows, formats)
    text = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
    head, *body = text.split("\n")
    heading = ["", click.style(printable(title), bold=True)] if title else []
    click.echo("\n".join([*heading, click.style(head, underline=True), *body]))


def _laid_out(rows: pd.DataFrame, formats: Formats) -> tuple[list[tuple[str, ...]], list[str]]:
    """The header and the rows as text, and the side to which each column is set."""
    shown = {name: form for name, form in formats.items() if name in rows}
    columns = [[printable(cell) for cell in (str(name), *_cells(rows[name], form))] for name, form in shown.items()]
    sides = ["right" if pd.api.types.is_numeric_dtype(rows[name]) else "left" for name in shown]
    return list(zip(*columns, strict=True)), sides


def _rounding(values: pd.Series) -> str:
    """No decimals for counts, one for points, and three for fractions and other small numbers."""
    if not pd.api.types.is_float_dtype(values):
        return ""
    sizes = values[values != 0].dropna().abs()
    if (sizes % 1 == 0).all():
        return "z.0f"
    return "z.3f" if sizes.max() <= 1 or sizes.median() < 0.2 else "z.1f"


def _cells(values: pd.Series, form: str | Callable[[Any], str]) -> list[str]:
    values = values.dt.date if pd.api.types.is_datetime64_any_dtype(values) else values
    return ["" if pd.isna(v) else form(v) if callable(form) else format(v, form) for v in values]


def show(rows: pd.DataFrame, form: str | None, formats: Formats | None = None) -> None:
    """Prints a command's main table as `--format` asks."""
    if form in ("csv", "json"):
        click.echo(getattr(output, form)(rows), nl=False)
    elif form in TYPESET:
        formats = formats or {name: _rounding(rows[name]) for name in rows}
        marks = {name: "" for name in MARKS if name in rows and rows[name].any()}
        (head, *body), sides = _laid_out(rows, {**marks, **formats})
        click.echo(TYPESET[form](head, body, sides))
    else:
        table(rows, formats)
