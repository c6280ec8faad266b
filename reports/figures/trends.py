"""Figures of a multi-candidate trend."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from forecast.trends.arguments import Names, as_names
from forecast.trends.field import REST, find
from forecast.trends.result import Trend
from reports.figures.option_colours import option_colours
from reports.figures.style import FAINT, GREY, INK, axes, date_axis, figure

MOST_POINTS = 400  # along one line
MOST_POLLSTERS = 40


@figure
def trend_ribbons(trend: Trend, options: Names = (), *, ax: Axes | None = None) -> Axes:
    """Each option's polls, and its daily share in its 80% range. A doubted poll is a cross.

    Parameters
    ----------
    trend : Trend
    options : str or list of str
        By default all.
    ax : Axes, optional
        Where to draw.

    Examples
    --------
    >>> import pandas as pd, forecast, reports
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
    >>> reports.trend_ribbons(forecast.trend(polls), "Red").has_data()
    True
    """
    shown = [find(name, trend.options) for name in as_names(options)] or trend.options
    ax, colours = axes(ax, 3.2 if len(shown) > 1 else 2.2), _colours(trend)
    ends = {option: _ribbon(ax, trend, option, colours[option]) for option in shown}
    low, high = ax.get_ylim()
    ax.set_ylim(max(low, 0), high)
    _label_ends(ax, ends, colours)
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(decimals=0 if high - low > 6 else 1))
    ax.grid(axis="y")
    if len(trend.dates) < 7:
        ax.set_xlim(trend.dates[0] - pd.Timedelta(days=3), trend.dates[-1] + pd.Timedelta(days=3))
    date_axis(ax)
    return ax


@figure
def house_effects(trend: Trend, option: str, over: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The points that the busiest pollsters add to an option's share or to its lead, with 80% ranges.

    Parameters
    ----------
    trend : Trend
    option : str
    over : str, optional
        With this, the chart shows each pollster's net lean between the two.
    ax : Axes, optional
        Where to draw.

    Examples
    --------
    >>> import pandas as pd, forecast, reports
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": [52, 46], "Blue": 40})
    >>> ax = reports.house_effects(forecast.trend(polls), "Red", over="Blue")
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['Birch', 'Alder']
    """
    option, colours = find(option, trend.options), _colours(trend)
    over = over and find(over, trend.options)
    rows = trend.net_leans(option, over) if over else trend.house_effects[trend.house_effects["option"] == option]
    rows = rows.nlargest(MOST_POLLSTERS, "n_polls").sort_values("mean")
    names = [textwrap.fill(name, 26) for name in rows["pollster"]]
    heights = np.array([name.count("\n") + 1.35 for name in names])  # in lines of text
    ax, y = axes(ax, 1.0 + 0.135 * heights.sum()), heights.cumsum() - heights / 2
    ax.hlines(y, rows["p10"], rows["p90"], color=GREY, linewidth=1)
    ax.scatter(rows["mean"], y, 22, [colours[over if over and x < 0 else option] for x in rows["mean"]], zorder=3)
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.set_yticks(y, names, fontsize=9, linespacing=1)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="y", color=FAINT, linewidth=0.4)
    reach = 1.08 * max(rows[["p10", "p90"]].abs().max(axis=None), 1)
    ax.set(xlim=(-reach, reach), ylim=(-0.3, heights.sum() + 0.3), xlabel="Points against the\naverage pollster")
    if over:
        ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{abs(x):g}"))
        for x, name in ((0.25, over), (0.75, option)):
            words = textwrap.fill(f"Better for {name}", 14)
            ax.text(x, 1.005, words, ha="center", va="bottom", size=9, weight="bold", transform=ax.transAxes)
    return ax


def _colours(trend: Trend) -> dict[str, str]:
    return option_colours(trend.options, trend.field.parties)


def _ribbon(ax: Axes, trend: Trend, option: str, colour: str) -> float:
    """Draws one option, and returns its share on the last day of polling, or the day when it left."""
    days = trend.table[(trend.table["option"] == option) & (trend.table["mean"] > 0)]
    last = days.iloc[-1]
    if trend.election_date and last["date"] == trend.dates[-1]:
        ax.vlines(last["date"], last["p10"], last["p90"], color=colour, linewidth=2, alpha=0.7)
        days = days[:-1] if trend.election_date > trend.last_polled else days
    polled = days["date"] <= pd.Timestamp(trend.last_polled)
    step = -max(1, len(days) // MOST_POINTS)
    ax.fill_between(*(days[name][::step] for name in ("date", "p10", "p90")), color=colour, alpha=0.22, linewidth=0)
    past, ahead = days[polled][::step], days[~polled][::step]  # newest first
    ax.plot(past["date"], past["mean"], color=colour, linewidth=1.6, marker="o" if len(past) == 1 else "")
    ax.plot(ahead["date"], ahead["mean"], color=colour, linewidth=1.2, linestyle="--")

    ended, doubted = trend.field.polls["end_date"], trend.weights < 1
    polls = trend.field.rest if option == REST else trend.field.shares[option]
    dots = {"markersize": 3 if len(polls) < 300 else 1.6, "alpha": 0.35, "markeredgewidth": 0, "zorder": 1}
    ax.plot(ended[~doubted], polls[~doubted], "o", color=colour, **dots)  # type: ignore[arg-type]
    ax.plot(ended[doubted], polls[doubted], "x", color=colour, markersize=4.5, markeredgewidth=0.9)
    return past["mean"].iloc[0]


def _label_ends(ax: Axes, ends: dict[str, float], colours: dict[str, str]) -> None:
    """Whole names to the right of their lines, moved up where they would overlap."""
    low, high = ax.get_ylim()
    line = 0.06  # of the axes' height
    floor = 0.0
    for option in sorted(ends, key=ends.__getitem__):
        label = textwrap.fill(f"{option} {ends[option]:.1f}%", 14)
        half = line * (label.count("\n") + 1) / 2
        middle = max((ends[option] - low) / (high - low), floor + half)
        floor = middle + half
        ax.text(1.01, middle, "■", color=colours[option], va="center", size=8, transform=ax.transAxes)
        ax.text(1.055, middle, label, va="center", size=9, transform=ax.transAxes)
