"""Figures of a multi-candidate trend."""

from matplotlib.axes import Axes

from forecast.readers.arguments import Names, as_names
from forecast.trends.field import find
from forecast.trends.result import Trend
from reports.figures.drawing import draw
from reports.plots import trend as trend_plots


def trend_ribbons(trend: Trend, options: Names = (), *, ax: Axes | None = None) -> Axes:
    """Each option's polls, and its daily share in its 80% range. A down-weighted poll is a cross.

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
    shown = [find(name, trend.options) for name in as_names(options)] or trend_plots.ranked(trend)
    return draw(trend_plots.ribbons(trend, shown), ax)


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
    return draw(trend_plots.leans(trend, find(option, trend.options), over and find(over, trend.options)), ax)
