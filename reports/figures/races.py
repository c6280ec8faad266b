"""Figures of one race."""

import numpy as np
from matplotlib.axes import Axes

from forecast.results.explanation import explain
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline, over_time
from reports.figures.style import DEM, FAINT, GREY, INK, MARGINS, REP, axes, date_axis, figure
from reports.formats import signed

# The standardised margins at which a race's distribution is drawn.
CURVE = np.linspace(-3.5, 3.5, 57)


@figure
def race_polls(forecast: Forecast, race_id: str, *, timeline: Timeline | None = None, ax: Axes | None = None) -> Axes:
    """A race's polls, with the forecast of its margin as it stood on each day, and the 80% band."""
    ax, parts = axes(ax), explain(forecast, race_id)
    days = (timeline or over_time(forecast)).races
    days = days[days["race_id"] == parts.race_id]
    polls = parts.polls[parts.polls["end_date"] >= days["date"].min()]
    ax.fill_between(days["date"], days["margin_p10"], days["margin_p90"], color=FAINT)
    ax.plot(days["date"], days["margin_mean"], color=INK)
    ax.scatter(polls["end_date"], polls["margin"], s=16, color=np.where(polls["margin"] > 0, DEM, REP), alpha=0.7)
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.yaxis.set_major_formatter(MARGINS)
    date_axis(ax)
    return ax


@figure
def margin_distribution(forecast: Forecast, race_id: str, *, ax: Axes | None = None) -> Axes:
    """The distribution of a race's November margin."""
    ax, parts = axes(ax), explain(forecast, race_id)
    margin, density = parts.mean + parts.sd * CURVE, np.exp(forecast.fit.cubic.log_density(CURVE)) / parts.sd
    for half, colour in ((np.maximum(margin, 0), DEM), (np.minimum(margin, 0), REP)):
        ax.fill_between(half, np.interp(half, margin, density), color=colour, alpha=0.75, linewidth=0)
    ax.xaxis.set_major_formatter(MARGINS)
    ax.set(yticks=[], ylim=(0, None), xlabel="Margin")
    ax.spines["left"].set_visible(False)
    return ax


@figure
def contributions(forecast: Forecast, race_id: str, *, ax: Axes | None = None) -> Axes:
    """What a race's polls, its fundamentals and the other races add to its margin."""
    ax, parts = axes(ax, 1.8), explain(forecast, race_id).parts[::-1]
    bars = ax.barh(parts["part"], parts["contribution"], color=np.where(parts["contribution"] > 0, DEM, REP))
    ax.bar_label(bars, [signed(x) for x in parts["contribution"]], padding=3)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(xticks=[], xmargin=0.4)
    ax.use_sticky_edges = False
    return ax
