"""A `Plot` drawn with matplotlib, as templates/chart.js draws it in a page."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from reports.figures.style import DEM, FAINT, GREY, INK, OTHER, REP, axes, date_axis, figure
from reports.plots import Axis, Mark, Plot

COLOURS = {"dem": DEM, "rep": REP, "other": OTHER, "ink": INK, "grey": GREY, "faint": FAINT}
POINTS_PER_PIXEL = 0.75


@figure
def draw(plot: Plot, ax: Axes | None = None) -> Axes:
    """The marks, the axes and the key. The title and caption are left to the caller."""
    rows = _rows(plot)
    ax = axes(ax, plot.height / 80 if plot.height else 0.8 + 0.24 * len(rows) if rows else 3.0)
    for mark in plot.marks:
        _mark(ax, plot, mark, rows)
    _axis(ax, "x", plot.x)
    if rows:
        ax.set_yticks(range(len(rows)), rows)
        ax.set_ylim(len(rows) - 0.5, -0.5)
    else:
        _axis(ax, "y", plot.y)
    ax.grid(axis="x" if rows else "y")
    handles, names = ax.get_legend_handles_labels()
    if key := dict(zip(names, handles, strict=True)):
        ax.legend(
            key.values(), key, loc="upper center", bbox_to_anchor=(0.5, -0.12 - 0.1 * bool(plot.x.label)), ncols=3
        )
    return ax


def _rows(plot: Plot) -> list[str]:
    if plot.y.format != "names":
        return []
    named = (name for mark in plot.marks if mark.y is not None for name in mark.y)
    return list(dict.fromkeys(named if plot.y.domain is None else plot.y.domain))


def _numbers(values: Any, axis: Axis) -> Any:
    return pd.to_datetime(list(values)) if axis.format == "date" else np.array(values, dtype=float)


def _mark(ax: Axes, plot: Plot, mark: Mark, rows: list[str]) -> None:
    x: Any = None if mark.x is None else _numbers(mark.x, plot.x)
    y: Any = None if mark.y is None else [rows.index(name) for name in mark.y] if rows else _numbers(mark.y, plot.y)
    low, high = (np.array(values, dtype=float) for values in (mark.low, mark.high))
    colour, dashes = COLOURS.get(mark.colour, mark.colour), "--" if mark.dashed else "-"
    style: dict[str, Any] = {"color": colour, "alpha": mark.opacity, "label": mark.name or None}
    if mark.kind == "line":
        ax.plot(x, y, linewidth=(mark.size or 2.2) * POINTS_PER_PIXEL, linestyle=dashes, **style)
    elif mark.kind == "band":
        style["alpha"] = mark.opacity or 0.18
        ax.fill_between(x, low, high, linewidth=0, **style)
    elif mark.kind == "bars":
        base = 0 if mark.low is None else low
        ax.bar(x, y - base, mark.size or 0.86, base, **style)
    elif mark.kind == "dots":
        if mark.low is not None:
            (ax.hlines if rows else ax.vlines)(y if rows else x, low, high, color=colour, alpha=0.6)
        radius = np.asarray(3.5 if mark.size is None else mark.size) * POINTS_PER_PIXEL
        ax.scatter(x, y, (2 * radius) ** 2, linewidths=0, zorder=2, **style)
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
        date_axis(ax)
    else:
        drawn.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=axis.format == "year"))
        drawn.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, axis)))
    if axis.ticks is not None:
        drawn.set_ticks(axis.ticks)
    if axis.domain is not None:
        ax.set(**{f"{side}lim": tuple(_numbers(axis.domain, axis))})
    drawn.set_inverted(axis.reverse)


def _tick(value: float, axis: Axis) -> str:
    if axis.format == "margin":
        return f"{axis.tags[int(value < 0)]}+{abs(value):g}" if value else "Even"
    words = {"percent": f"{100 * value:g}%", "points": f"{value:g}%", "signed": f"{value:+g}" if value else "0"}
    return words.get(axis.format, f"{value:g}").replace("-", "−")
