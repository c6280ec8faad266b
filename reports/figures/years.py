"""What incumbency was worth, or how far the polls missed, in each year."""

import pandas as pd
from matplotlib.axes import Axes

from reports.figures.drawing import draw
from reports.figures.style import marked
from reports.plots.years import years_plot


def by_year(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each office's estimate in each year, with its 95% interval.

    Parameters
    ----------
    table : as `backtests.years` gives it.
    ax : the axes to draw on.

    Examples
    --------
    >>> import backtests
    >>> ax = by_year(backtests.years("incumbency", simulated=True))
    """
    return marked(draw(years_plot(table), ax), "simulated" in table)
