"""Figures of a forecaster's record, on matplotlib's axes. plots/calibration.py describes them."""

from matplotlib.axes import Axes

from backtests.scoring.evaluation import Evaluation
from reports.figures.drawing import draw
from reports.figures.style import figure
from reports.plots import calibration as charts


@figure
def favourites(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """How often each party's favourites won, by the chance that they were given at the nearest horizon.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = favourites(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.favourites(evaluation), ax)


@figure
def reliability(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """How often Democrats won, against the chance that they were given at the nearest horizon.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = reliability(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.reliability(evaluation), ax)


@figure
def pit_histogram(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Where the results fell in their forecast distributions at the nearest horizon. Flat is calibrated.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = pit_histogram(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.pit_histogram(evaluation), ax)


@figure
def coverage(evaluation: Evaluation, level: int = 80, *, ax: Axes | None = None) -> Axes:
    """How often the intervals held the result, beside the range that chance allows.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    level : 80 or 95.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = coverage(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.coverage(evaluation, level), ax)


@figure
def differences(
    evaluation: Evaluation, rival: str, metric: str = "brier", *, days_out: int | str = "all", ax: Axes | None = None
) -> Axes:
    """The difference in a score in each cycle, and in all with its 95% interval. Below zero favours the first named.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    rival, metric, days_out : a comparison, as `Evaluation.comparisons` names it.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = differences(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500), "average")
    """
    return draw(charts.differences(evaluation, rival, metric, days_out), ax)


@figure
def seats_against_truth(evaluation: Evaluation, office: str, *, ax: Axes | None = None) -> Axes:
    """Each cycle's forecast of Democratic seats at the nearest horizon, its 80% interval, and the result.

    Parameters
    ----------
    evaluation : from `backtests.backtest`, `compare` or `score`.
    office : such as `"house"`.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = seats_against_truth(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500), "house")
    """
    return draw(charts.seats(evaluation, office), ax)
