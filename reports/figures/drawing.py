"""A `Plot` drawn with matplotlib, as templates/chart.js draws it in a page."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import FuncFormatter, MaxNLocator

from reports.figures.style import DEM, FAINT, GREY, INK, OTHER, REP, axes, figure
from reports.plots import Axis, Mark, Plot

COLOURS = {"dem": DEM, "rep": REP, "other": OTHER, "ink": INK, "grey": GREY, "faint": FAINT}
POINTS_PER_PIXEL = 0.75


@figure
def draw(plot: Plot, ax: Axes | None = None) -> Axes:
    """The marks, the axes and the key. The title and caption are left to the caller."""
    rows = _rows(plot)
    labels = [textwrap.fill(name, 26) for name in rows]
    depths = np.array([1 + 0.65 * label.count("\n") for label in labels])
    places = dict(zip(rows, depths.cumsum() - depths / 2 - 0.5, strict=True))
    height = plot.height / 80 if plot.height else 1.1 + 0.24 * depths.sum() if rows else 3.0
    ax = axes(ax, height)
    for mark in plot.marks:
        _mark(ax, plot, mark, places)
    _axis(ax, "x", plot.x)
    if rows:
        ax.set_yticks(list(places.values()), labels)
        ax.set_ylim(depths.sum() - 0.5, -0.5)
    else:
        _axis(ax, "y", plot.y)
    ax.grid(axis="x" if rows else "y")
    handles, names = ax.get_legend_handles_labels()
    if key := dict(zip(names, handles, strict=True)):
        # The first mark of a name stands for it, and a long name takes the room of several.
        first = [handles[names.index(name)] for name in key]
        has_footing = bool(plot.x.label) or plot.x.format == "date"  # dates have their year below them
        below = (0.5, -(0.36 + 0.3 * has_footing) / height)
        columns = int(np.clip(54 // (max(map(len, key)) + 6), 1, 4))
        ax.legend(
            first, [textwrap.fill(name, 50) for name in key], loc="upper center", bbox_to_anchor=below, ncols=columns
        )
    return ax


def _rows(plot: Plot) -> list[str]:
    if plot.y.format != "names":
        return []
    named = (name for mark in plot.marks if mark.y is not None for name in mark.y)
    return list(dict.fromkeys(named if plot.y.domain is None else plot.y.domain))


def _numbers(values: Any, axis: Axis) -> Any:
    return pd.to_datetime(list(values)) if axis.format == "date" else np.array(values, dtype=float)


def _mark(ax: Axes, plot: Plot, mark: Mark, rows: dict[str, float]) -> None:
    x: Any = None if mark.x is None else _numbers(mark.x, plot.x)
    y: Any = None if mark.y is None else [rows[name] for name in mark.y] if rows else _numbers(mark.y, plot.y)
    low, high = (np.array(values, dtype=float) for values in (mark.low, mark.high))
    colour, dashes = COLOURS.get(mark.colour, mark.colour), "--" if mark.dashed else "-"
    style: dict[str, Any] = {"color": colour, "alpha": mark.opacity, "label": mark.name or None}
    if mark.kind == "line":
        ax.plot(x, y, linewidth=(mark.size or 2.2) * POINTS_PER_PIXEL, linestyle=dashes, **style)
    elif mark.kind == "band":
        style["alpha"] = mark.opacity or 0.18
        ax.fill_between(x, low, high, linewidth=0, **style)
    elif mark.kind == "bars":
        base = np.zeros(len(x)) if mark.low is None else low
        some = y != base
        ax.bar(x[some], (y - base)[some], mark.size or 0.86, base[some], **style)
    elif mark.kind == "dots":
        if mark.low is not None:
            (ax.hlines if rows else ax.vlines)(y if rows else x, low, high, color=colour, alpha=0.6)
        radius = np.asarray(3.5 if mark.size is None else mark.size) * POINTS_PER_PIXEL
        y, crossed = np.array(y, float), np.zeros(len(x), bool) | np.array(mark.crossed, bool)
        ax.scatter(x, np.where(crossed, np.nan, y), (2 * radius) ** 2, linewidths=0, zorder=2, **style)
        if crossed.any():
            ax.scatter(x[crossed], y[crossed], 24, colour, marker="x", linewidths=0.9)
    else:
        for at in y if x is None else x:
            (ax.axhline if x is None else ax.axvline)(at, color=colour, linewidth=0.8, linestyle=dashes)
            if x is None:
                ax.text(1, at, mark.name, ha="right", va="bottom", size=9, transform=ax.get_yaxis_transform())
            else:
                ax.text(at, 1.01, mark.name, ha="center", size=9, transform=ax.get_xaxis_transform())


def _axis(ax: Axes, side: str, axis: Axis) -> None:
    drawn = ax.xaxis if side == "x" else ax.yaxis
    drawn.set_label_text(axis.label)
    if axis.format == "date":
        _date_axis(ax)
    else:
        drawn.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=axis.format == "year"))
        drawn.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, axis)))
    if axis.ticks is not None:
        drawn.set_ticks(axis.ticks)
    if axis.domain is not None:
        ax.set(**{f"{side}lim": tuple(_numbers(axis.domain, axis))})
    drawn.set_inverted(axis.reverse)


def _date_axis(ax: Axes) -> None:
    if ax.dataLim.width == 0:  # matplotlib would spread a single day over four years
        ax.set_xlim(ax.dataLim.x0 - 3, ax.dataLim.x0 + 3)
    locator = AutoDateLocator(minticks=3, maxticks=7)
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, offset_formats=["", "%Y", "%Y", "%b %Y", "", ""]))


def _tick(value: float, axis: Axis) -> str:
    if axis.format == "margin":
        return f"{axis.tags[int(value < 0)]}+{abs(value):g}" if value else "Even"
    words = {"percent": f"{100 * value:g}%", "points": f"{value:g}%", "signed": f"{value:+g}" if value else "0"}
    return words.get(axis.format, f"{value:g}").replace("-", "−")
