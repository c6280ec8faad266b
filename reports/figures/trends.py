"""Figures of a multi-candidate trend."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from forecast.trends.field import REST, find
from forecast.trends.result import Trend
from reports.figures.style import GREY, INK, axes, date_axis, figure
from reports.formats import shortened

# No party is assumed to own a colour. These are told apart by the colour-blind, and every line is labelled.
COLOURS = ("#5b3a9e", "#c25e00", "#00795c", "#b03a7c", "#0b6fa4", "#7a6a00")
MOST_POINTS = 400  # along one line
MOST_POLLSTERS = 20


def _colour(trend: Trend, option: str) -> str:
    return GREY if option == REST else COLOURS[trend.options.index(option) % len(COLOURS)]


@figure
def trend_ribbons(trend: Trend, options: Sequence[str] = (), *, ax: Axes | None = None) -> Axes:
    """The polls of some options, by default all, and each one's daily share in its 95% ribbon."""
    ax, ends = axes(ax, 3.2), []
    for option in [find(name, trend.options) for name in options] or trend.options:
        colour, days = (
            _colour(trend, option),
            trend.table[(trend.table["option"] == option) & (trend.table["mean"] > 0)],
        )
        last = days.iloc[-1]
        if trend.election_date and last["date"] == trend.dates[-1] and len(days) > 1:
            ax.vlines(last["date"], last["p2.5"], last["p97.5"], color=colour, linewidth=1.5, alpha=0.7)
            days = days[:-1]
        days = days[:: -max(1, len(days) // MOST_POINTS)]
        ax.fill_between(days["date"], days["p2.5"], days["p97.5"], color=colour, alpha=0.25, linewidth=0)
        ax.plot(days["date"], days["mean"], color=colour, linewidth=1.6, marker="o" if len(days) == 1 else "")
        polls = trend.field.rest if option == REST else trend.field.shares[option]
        size = 3 if len(polls) < 300 else 1.6
        ax.plot(
            trend.field.polls["end_date"],
            polls,
            "o",
            color=colour,
            markersize=size,
            alpha=0.3,
            markeredgewidth=0,
            zorder=1,
        )
        ends.append((last["mean"], f"{option[:16]}\n{last['mean']:.1f}", colour))
    low, high = ax.get_ylim()
    floor = -np.inf
    for share, label, colour in sorted(ends):
        floor = max(share, floor + 0.14 * (high - low))
        ax.text(
            1.01,
            floor,
            label,
            color=colour,
            va="center",
            fontsize=9,
            fontweight="bold",
            transform=ax.get_yaxis_transform(),
        )
    ax.set_ylim(max(low, 0), high)
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(decimals=0 if high - low > 6 else 1))
    ax.grid(axis="y")
    date_axis(ax)
    return ax


@figure
def house_effects(trend: Trend, option: str, *, ax: Axes | None = None) -> Axes:
    """The points that the busiest pollsters add to one option, with 95% intervals."""
    option = find(option, trend.options)
    rows = (
        trend.house_effects[trend.house_effects["option"] == option]
        .nlargest(MOST_POLLSTERS, "n_polls")
        .sort_values("mean")
    )
    ax, y = axes(ax, 0.8 + 0.18 * len(rows)), np.arange(len(rows))
    ax.hlines(y, rows["p2.5"], rows["p97.5"], color=GREY, linewidth=1)
    ax.plot(rows["mean"], y, "o", color=_colour(trend, option), markersize=4.5)
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.set_yticks(y, [shortened(name) for name in rows["pollster"]], fontsize=8.5)
    ax.set(xlabel="Points against the average pollster", ylim=(-0.7, len(rows) - 0.3))
    return ax
