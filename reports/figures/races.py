"""Figures of one race."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from forecast.results.explanation import explain
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports.candidates import races_with_candidates, tags
from reports.figures.style import DEM, FAINT, GREY, INK, REP, axes, date_axis, figure
from reports.formats import signed
from reports.layouts import CURVE, campaign


def _leads(forecast: Forecast, race_id: str) -> FuncFormatter:
    """Tick labels in which an independent's lead is not a party's."""
    dem, rep = tags(next(races_with_candidates(forecast).query("race_id == @race_id").itertuples()))
    return FuncFormatter(lambda x, _: "Even" if x == 0 else f"{dem if x > 0 else rep}+{abs(x):g}")


@figure
def race_polls(forecast: Forecast, race_id: str, *, timeline: Timeline | None = None, ax: Axes | None = None) -> Axes:
    """A race's polls, with the forecast of its margin as it stood on each day, and the 80% range.

    Parameters
    ----------
    forecast : Forecast
    race_id : str
    timeline : Timeline, optional
        From `forecast.over_time`, to choose the days or to save computing them again.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.race_polls(result, "2028-senate-PA", timeline=forecast.over_time(result, [0, 30]))
    """
    ax, parts = axes(ax), explain(forecast, race_id)
    days = (timeline or campaign(forecast)).races
    days = days[days["race_id"] == parts.race_id]
    polls = parts.polls[parts.polls["end_date"] >= days["date"].min()]
    ax.fill_between(days["date"], days["margin_p10"], days["margin_p90"], color=FAINT)
    ax.plot(days["date"], days["margin_mean"], color=INK, marker="o", markersize=4, markevery=[-1])
    ax.scatter(polls["end_date"], polls["margin"], s=16, color=np.where(polls["margin"] > 0, DEM, REP), alpha=0.7)
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.yaxis.set_major_formatter(_leads(forecast, parts.race_id))
    date_axis(ax)
    return ax


@figure
def margin_distribution(forecast: Forecast, race_id: str, *, ax: Axes | None = None) -> Axes:
    """The distribution of a race's November margin.

    Parameters
    ----------
    forecast : Forecast
    race_id : str
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.margin_distribution(result, "2028-senate-PA")
    """
    ax, parts = axes(ax), explain(forecast, race_id)
    margin, density = parts.mean + parts.sd * CURVE, np.exp(forecast.fit.cubic.log_density(CURVE)) / parts.sd
    for half, colour in ((np.maximum(margin, 0), DEM), (np.minimum(margin, 0), REP)):
        ax.fill_between(half, np.interp(half, margin, density), color=colour, alpha=0.75, linewidth=0)
    ax.xaxis.set_major_formatter(_leads(forecast, parts.race_id))
    ax.set(yticks=[], ylim=(0, None), xlabel="Margin")
    ax.spines["left"].set_visible(False)
    return ax


@figure
def contributions(forecast: Forecast, race_id: str, *, ax: Axes | None = None) -> Axes:
    """What a race's polls, its fundamentals and the other races add to its margin.

    Parameters
    ----------
    forecast : Forecast
    race_id : str
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> import forecast, reports
    >>> result = forecast.run(cycle=2028, as_of="2028-06-01", draws=1000)
    >>> ax = reports.contributions(result, "2028-senate-PA")
    """
    ax, parts = axes(ax, 1.8), explain(forecast, race_id).parts[::-1]
    bars = ax.barh(parts["part"], parts["contribution"], color=np.where(parts["contribution"] > 0, DEM, REP))
    ax.bar_label(bars, [signed(x) for x in parts["contribution"]], padding=3)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(xticks=[], xmargin=0.4)
    ax.use_sticky_edges = False
    return ax
