"""Figures of whole chambers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from forecast.errors import ForecastError
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from forecast.results.tipping import tipping_points
from reports import layouts
from reports.figures.drawing import draw
from reports.figures.style import GREY, INK, axes, figure
from reports.formats import probability, seat_name
from reports.plots.forecast import odds_plot, seat_chances, seats_form

MOST_TIPPING = 8


@figure
def seat_histogram(forecast: Forecast, office: str, *, ax: Axes | None = None) -> Axes:
    """The chance of each number of Democratic seats, with its 80% range and the line of control.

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
    chances = seat_chances(forecast, office)
    seats = np.arange(chances["extent"][0], chances["extent"][1] + 1)
    stacks, top = {}, np.zeros(len(seats))
    for caucus, bars in chances["bars"].items():
        bottom, top = top, top + bars[seats]
        stacks[caucus] = {"bottom": bottom, "top": top}
    shaded = {"range": (chances["low"] - 0.5, chances["high"] + 0.5), "heights": [1.05 * top.max()] * 2}
    plot = seats_form(forecast, office).filled(seats=seats, width=None if len(seats) < 90 else 1, **shaded, **stacks)
    return draw(plot, axes(ax, 2.5))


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
    return draw(odds_plot(forecast, office, timeline or layouts.campaign(forecast)), ax)


@figure
def tipping_chart(forecast: Forecast, office: str, *, n: int = MOST_TIPPING, ax: Axes | None = None) -> Axes:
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
