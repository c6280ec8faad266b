"""A chart as plain data, so that it is described once and drawn wherever it is wanted.

- In a page, `{{ plot(p) }}` of templates/parts.html draws it, once `{{ scripts() }}` has run. Its values show on hover,
  on a tap and with the arrow keys. `render` adds nothing else, and matplotlib is not loaded.
- As a page of its own, `pages.embeds.embed(p, source)` writes it.
- On paper, `figures.drawing.draw(p, ax)` draws it with matplotlib. `printing.figure_files` does both of these.

A chart that follows a reader's choices is the same data made in the browser, for `chart` of templates/chart.js. Where
such a chart is also printed, it is described here as a form: a plot with a `Blank` for each column. `filled` completes
a form, in Python for paper and in chart.js for a page.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import reduce
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Blank:
    """A value that is filled in later. A dot in its `name` reaches into a group of values, as in `dem.margins`."""

    name: str


@dataclass(frozen=True)
class Axis:
    """A `percent` is given as a fraction, and `points` as they are written. `names` are rows of the vertical axis."""

    format: Literal["number", "signed", "percent", "points", "margin", "year", "date", "names"] = "number"
    label: str = ""
    domain: Any = None  # by default, what holds every mark
    ticks: Sequence[float] | None = None
    tags: Any = ("D", "R")  # the two sides of a margin
    reverse: bool = False


@dataclass(frozen=True)
class Mark:
    """Columns of equal length, and how they are drawn.

    A `line` joins `x` and `y`, and a `band` fills from `low` to `high` along `x`. `dots` are at `x` and `y`, with
    whiskers from `low` to `high` if those are given, which lie flat where the vertical axis has names. `bars` rise
    from `low`, or zero, to `y`. A `rule` crosses the chart at each `x`, or each `y`, and is labelled with its `name`.
    Any other mark with a `name` is in the key.
    """

    kind: Literal["line", "band", "dots", "bars", "rule"]
    x: Any = None
    y: Any = None
    low: Any = None
    high: Any = None
    name: str = ""
    colour: Any = "ink"  # dem, rep, other, ink, grey or faint, which follow the page's theme, or any #rrggbb
    tips: Any = None  # what each point says when pointed at: by default its values, and nothing if False
    size: Any = None  # in pixels, a line's width or the dots' radii; a bar's width in units of x
    opacity: float | None = None
    dashed: bool = False
    crossed: Any = None  # which of the dots are drawn as crosses


@dataclass(frozen=True)
class Plot:
    """Marks on two axes, with the words that go above them."""

    title: str
    caption: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    height: int | None = None  # in pixels

    def filled(self, **values: Any) -> "Plot":
        """The form with its blanks filled in, for paper, which has no use for tips."""

        def fill(part: Any) -> Any:
            blanks = {name: held for name, held in vars(part).items() if isinstance(held, Blank) and name != "tips"}
            return replace(part, **{k: reduce(operator.getitem, b.name.split("."), values) for k, b in blanks.items()})

        return replace(self, x=fill(self.x), y=fill(self.y), marks=[fill(mark) for mark in self.marks])

    def spec(self) -> dict[str, Any]:
        """What templates/chart.js draws."""
        return {
            "title": self.title,
            "caption": self.caption,
            "height": self.height,
            "x": _given(self.x),
            "y": _given(self.y),
            "marks": [_given(mark) for mark in self.marks],
        }


def _given(part: Axis | Mark) -> dict[str, Any]:
    """The fields that differ from their defaults, which the script has too."""
    values = {field: getattr(part, field.name) for field in fields(part)}
    return {field.name: _plain(value) for field, value in values.items() if value is not field.default}


def _plain(values: Any) -> Any:
    """A column as JSON can hold it: dates as text, numbers to four places, and null for what is missing."""
    if isinstance(values, Blank):
        return {"blank": values.name}
    if np.ndim(values) == 0:
        return values
    if not isinstance(values, np.ndarray | pd.Series | pd.Index):
        values = list(values)
    column = pd.Series(values)
    if pd.api.types.infer_dtype(column) in ("date", "datetime", "datetime64"):
        column = pd.to_datetime(column).dt.strftime("%Y-%m-%d")
    elif column.dtype.kind == "f":
        column = column.round(4)
    return column.astype(object).where(column.notna(), None).tolist()
