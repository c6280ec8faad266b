"""Figures of the case for each term, on matplotlib's axes. plots/terms.py describes them."""

import pandas as pd
from matplotlib.axes import Axes

from backtests.scoring import evidence
from backtests.scoring.evaluation import Evaluation
from reports.figures.drawing import draw
from reports.figures.style import figure
from reports.plots import terms as charts


def _errors(evaluation: Evaluation, given: pd.DataFrame | None) -> pd.DataFrame:
    return evidence.poll_errors(evaluation) if given is None else given


@figure
def ladder(evaluation: Evaluation, *, rungs: pd.DataFrame | None = None, ax: Axes | None = None) -> Axes:
    """The coverage of 80% ranges as each term is added.

    Parameters
    ----------
    evaluation : from `backtests.backtest`.
    rungs : the ladder's table, if it has been computed already.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = ladder(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.ladder(evidence.ladder(evaluation) if rungs is None else rungs, evaluation.days_out), ax)


@figure
def errors_by_pollster(evaluation: Evaluation, *, errors: pd.DataFrame | None = None, ax: Axes | None = None) -> Axes:
    """How the busiest pollsters leant against others in the same races.

    Parameters
    ----------
    evaluation : from `backtests.backtest`.
    errors : the polls' errors, if they have been computed already.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = errors_by_pollster(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.by_pollster(_errors(evaluation, errors)), ax)


@figure
def errors_by_days_left(evaluation: Evaluation, *, errors: pd.DataFrame | None = None, ax: Axes | None = None) -> Axes:
    """The spread of polls' errors against the days left, with the curve that the model expected.

    Parameters
    ----------
    evaluation : from `backtests.backtest`.
    errors : the polls' errors, if they have been computed already.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = errors_by_days_left(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.by_days_left(_errors(evaluation, errors)), ax)


@figure
def bias_by_year(evaluation: Evaluation, *, errors: pd.DataFrame | None = None, ax: Axes | None = None) -> Axes:
    """The average error of each cycle's late polls.

    Parameters
    ----------
    evaluation : from `backtests.backtest`.
    errors : the polls' errors, if they have been computed already.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = bias_by_year(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.by_year(_errors(evaluation, errors)), ax)


@figure
def tails(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """The quantiles of the forecasts' errors, scaled to variance 1, against the normal's and the cubic's.

    Parameters
    ----------
    evaluation : from `backtests.backtest`.
    ax : the axes to draw on; by default new ones.

    Examples
    --------
    >>> import backtests
    >>> ax = tails(backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500))
    """
    return draw(charts.tails(evaluation), ax)
