"""Figures of the case for each term. They need a backtest, which knows its fits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy.special import ndtri

from backtests.scoring import evidence
from backtests.scoring.evaluation import Evaluation
from forecast.models.tails import fleishman
from reports.figures.calibration import years
from reports.figures.style import DEM, GREY, INK, MARGINS, REP, axes, figure
from reports.formats import shortened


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
    ax, rows = axes(ax, 2.6), (evidence.ladder(evaluation) if rungs is None else rungs)[::-1]
    bars = ax.barh(rows["rung"], rows["coverage_80"], color="#9db9da", height=0.65)
    ax.bar_label(bars, [f"{x:.0%}" for x in rows["coverage_80"]], label_type="center")
    ax.axvline(0.8, linestyle="--", color=INK, linewidth=1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(0, 1), xlabel="Results inside the 80% range")
    return ax


def _errors(evaluation: Evaluation, given: pd.DataFrame | None) -> pd.DataFrame:
    return evidence.poll_errors(evaluation) if given is None else given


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
    ax, rows = axes(ax, 3.6), evidence.by_pollster(_errors(evaluation, errors))
    y = np.arange(len(rows))
    ax.hlines(y, rows["low"], rows["high"], color=GREY, linewidth=1)
    ax.scatter(rows["mean"], y, color=np.where(rows["mean"] > 0, DEM, REP), s=22, zorder=3)
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.set_yticks(y, [shortened(name) for name in rows["pollster"]], fontsize=8.5)
    ax.locator_params(axis="x", nbins=4)
    ax.xaxis.set_major_formatter(MARGINS)
    return ax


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
    ax, rows = axes(ax, 3.6), evidence.by_days_left(_errors(evaluation, errors))
    ax.plot(rows["days_out"], rows["fitted"], color=DEM, linewidth=2, label="Fitted on earlier elections")
    ax.plot(rows["days_out"], rows["observed"], "o", color=INK, markersize=4.5, label="Observed")
    ax.invert_xaxis()
    ax.set(ylim=(0, None), xlabel="Days before the election", ylabel="Root mean square error, points")
    ax.legend(loc="lower left")
    return ax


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
    ax, rows = axes(ax), evidence.by_year(_errors(evaluation, errors))
    ax.bar(rows["cycle"], rows["bias"], width=1.3, color=np.where(rows["bias"] > 0, DEM, REP))
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.yaxis.set_major_formatter(MARGINS)
    years(ax, rows["cycle"])
    ax.set(ylabel="Polls less results")
    return ax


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
    ax, rows = axes(ax), evaluation.final.dropna(subset=["error", "margin_sd"])
    z = -rows["error"] / rows["margin_sd"]
    edge = -ndtri(1 / (len(z) + 1))
    normal = np.linspace(-edge, edge, 41)
    ax.plot(normal, normal, "--", color=GREY, linewidth=1, label="Normal")
    ax.plot(
        normal, fleishman(rows["kurtosis"].fillna(0).iloc[-1])(normal), color=DEM, linewidth=2, label="Fitted tails"
    )
    ax.plot(
        normal,
        np.quantile(z / np.sqrt(np.mean(z**2)), fleishman(0).cdf(normal)),
        "o",
        color=INK,
        markersize=3,
        label="Observed",
    )
    ax.set(xlabel="Normal quantile", ylabel="Standardised error")
    ax.legend(loc="upper left")
    return ax
