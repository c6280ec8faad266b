"""Figures of whole chambers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from forecast.errors import ForecastError
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from forecast.results.tipping import tipping_points
from reports import layouts
from reports.figures.style import DEM, GREY, INK, REP, axes, date_axis, figure
from reports.formats import probability, seat_name


@figure
def seat_histogram(forecast: Forecast, office: str, *, ax: Axes | None = None) -> Axes:
    """The chance of each number of Democratic seats, with the line of control.

    Parameters
    ----------
    forecast : Forecast
    office : str
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.seat_histogram(result, "senate")
    """
    if office not in set(forecast.chambers["office"]):
        raise ForecastError("no_chamber", "This forecast has no seat totals for {office!r}.", office=office)
    ax, chamber = axes(ax, 2.5), chambers(forecast.snapshot)[office]
    totals, needed = chamber.totals(forecast.draws), chamber.needed.get("DEM")
    low, high = np.quantile(totals, (0.0005, 0.9995), method="inverted_cdf")
    seats = np.arange(low, high + 1)
    # An even split may go either way, so a bar can have more than one colour.
    control, chance = forecast.winners_of(office) if needed else np.zeros(len(totals)), np.zeros(len(seats))
    for code, colour in ((1, DEM), (-1, REP), (0, GREY)):
        part = np.bincount(totals[control == code], minlength=high + 1)[seats] / len(totals)
        some = part > 0
        ax.bar(seats[some], part[some], 0.85 if len(seats) < 90 else 1, chance[some], color=colour)
        chance = chance + part
    ax.set_ylim(0, chance.max() * 1.2)
    if needed:
        ax.axvline(needed - 0.5, color=INK, linewidth=1)
        ax.text(needed - 0.5, 1.02, f"{needed} to win", ha="center", fontsize=9, transform=ax.get_xaxis_transform())
        ax.set_xlim(min(low - 1, needed - 2), max(high + 1, needed + 1))
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=int(chance.max() < 0.03)))
    unit = forecast.snapshot.offices[office].unit
    ax.set(xlabel=f"Democratic {unit}" if needed else f"Democratic wins, of {chamber.seats}", ylabel="Chance")
    return ax


@figure
def odds_over_time(
    forecast: Forecast, office: str, *, timeline: Timeline | None = None, ax: Axes | None = None
) -> Axes:
    """Each party's chance of control, as forecast on each earlier day.

    Parameters
    ----------
    forecast : Forecast
    office : str
    timeline : Timeline, optional
        From `forecast.over_time`, to choose the days or to save computing them again.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.odds_over_time(result, "house", timeline=forecast.over_time(result, [0, 30]))
    """
    ax = axes(ax, 2.5)
    odds = layouts.odds_by_date(timeline or layouts.campaign(forecast), office)
    for caucus, name, colour, dashes in (("DEM", "Democrats", DEM, "-"), ("REP", "Republicans", REP, "--")):
        label = f"{name}, now {probability(odds[caucus].iloc[-1])}"
        ax.plot(odds[caucus], dashes, color=colour, linewidth=2, label=label, clip_on=False)
    ax.set(ylim=(0, 1), yticks=np.linspace(0, 1, 5), ylabel="Chance of winning")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y")
    ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.45, 1.05), columnspacing=1, handlelength=1.6)
    date_axis(ax)
    return ax


@figure
def tipping_chart(forecast: Forecast, office: str, *, n: int = 8, ax: Axes | None = None) -> Axes:
    """The races that are likeliest to decide control.

    Parameters
    ----------
    forecast : Forecast
    office : str
    n : int
        How many races to show.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.tipping_chart(result, "president")
    """
    ax = axes(ax, 2.5)
    top: pd.DataFrame = tipping_points(forecast, office).head(n)[::-1]
    return _ranking(ax, [seat_name(race, forecast.snapshot.offices) for race in top["race_id"]], top["p_tipping"])


@figure
def control_chart(forecast: Forecast, *, ax: Axes | None = None) -> Axes:
    """The chance of each way in which the president and the chambers could go together.

    Parameters
    ----------
    forecast : Forecast
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.control_chart(result)
    """
    ax, offices = axes(ax, 2.5), forecast.snapshot.offices
    likely = forecast.control[forecast.control["p"] >= 0.005].sort_values("p")
    winners = likely[[key for key in offices if key in likely]].to_dict("records")
    initials = {"DEM": "D", "REP": "R"}
    names = [
        ", ".join(f"{offices[key].label} {initials.get(won, 'neither')}" for key, won in row.items()) for row in winners
    ]
    return _ranking(ax, names, likely["p"])


def _ranking(ax: Axes, names: list[str], chances: pd.Series) -> Axes:
    bars = ax.barh(names, chances, color=GREY, height=0.65)
    ax.bar_label(bars, [f"{p:.1%}" if 0.001 < p < 0.1 else probability(p) for p in chances], padding=4)
    ax.set(xticks=[], xmargin=0.2)
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(axis="y", length=0, labelcolor=INK)
    return ax
