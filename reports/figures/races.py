"""Figures of one race."""

import numpy as np
from matplotlib.axes import Axes

from forecast.results.explanation import explain
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports.candidates import races_with_candidates, tags
from reports.figures.drawing import draw
from reports.figures.style import DEM, GREY, REP, axes, figure
from reports.formats import signed
from reports.layouts import CURVE, campaign
from reports.plots.forecast import RACE_OUTCOMES, RACE_POLLS, SIDES, side_colours


def _tags(forecast: Forecast, race_id: str) -> tuple[str, str]:
    return tags(next(races_with_candidates(forecast).query("race_id == @race_id").itertuples()))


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
    parts = explain(forecast, race_id)
    days, letters = (timeline or campaign(forecast)).races, _tags(forecast, parts.race_id)
    days = days[days["race_id"] == parts.race_id]
    line = {"days": days["date"], "low": days["margin_p10"], "mean": days["margin_mean"], "high": days["margin_p90"]}
    polls = parts.polls[parts.polls["end_date"] >= days["date"].min()]
    leads = (polls[polls["margin"] >= 0], polls[polls["margin"] < 0])
    dots = {
        side: {"days": own["end_date"], "margins": own["margin"], "colour": colour}
        for side, own, colour in zip(SIDES, leads, side_colours(letters), strict=True)
    }
    today = {name: column.tail(1) for name, column in line.items()}
    return draw(RACE_POLLS.filled(tags=letters, today=today, **line, **dots), ax)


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
    parts = explain(forecast, race_id)
    margins, density = parts.mean + parts.sd * CURVE, np.exp(forecast.fit.cubic.log_density(CURVE)) / parts.sd
    letters, leads = _tags(forecast, parts.race_id), (margins.clip(min=0), margins.clip(max=0))
    halves = {
        side: {"margins": own, "colour": colour}
        for side, own, colour in zip(SIDES, leads, side_colours(letters), strict=True)
    }
    frame = {"extent": margins[[0, -1]].clip(-100, 100), "heights": (0, 1.05 * density.max())}
    return draw(RACE_OUTCOMES.filled(tags=letters, margins=margins, density=density, **frame, **halves), ax)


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
