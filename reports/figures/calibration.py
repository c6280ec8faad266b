"""Figures of a forecaster's record."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from backtests.scoring import calibration
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.verdict import when
from forecast.errors import ForecastError
from reports.figures.style import DEM, FAINT, GREY, INK, REP, axes, figure
from reports.formats import shortened

SCORE_NAMES = {
    "brier": "Brier score",
    "log_score": "log score",
    "crps": "CRPS",
    "abs_error": "margin error",
    "joint_log_score": "joint log score",
    "seats_crps": "CRPS of seat totals",
    "control_brier": "Brier score of control",
}
MOST_HORIZONS = 5
RANGE: Any = {"color": "#9db9da", "linewidth": 8, "label": "80% range"}


def years(ax: Axes, cycles: pd.Series) -> None:
    distinct = sorted(set(cycles))
    ax.set_xticks(distinct, [f"’{year % 100:02}" for year in distinct] if len(distinct) > 7 else map(str, distinct))


def spaced(days_out: pd.Series) -> list[int]:
    """The horizons to show: all of them, or a few from the nearest to the furthest if a forecast was made daily."""
    distinct = np.unique(days_out)
    return list(np.quantile(distinct, np.linspace(0, 1, min(len(distinct), MOST_HORIZONS)), method="nearest"))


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
    ax, rows = axes(ax, 3.2), evaluation.favourites.query("cycle == 'all'")
    place = {chance: k for k, chance in enumerate(calibration.CHANCES)}
    for party, label, colour, marker, shift in (
        ("DEM", "Democrats", DEM, "o", -0.17),
        ("REP", "Republicans", REP, "s", 0.17),
    ):
        own = rows[rows["party"] == party]
        x = own["chance"].map(place) + shift
        ax.bar(x, own["expected_high"] - own["expected_low"], 0.28, own["expected_low"], color=FAINT)
        ax.plot(x, own["expected"], "_", color=INK, markersize=12, label="Forecast" if party == "DEM" else None)
        ax.plot(x, own["won"], marker, color=colour, markersize=6, label=label, clip_on=False)
    ax.set_xticks(range(len(place)), list(place), fontsize=8.5)
    ax.set(xlim=(-0.5, len(place) - 0.5), ylim=(0, 1), xlabel="The favourite’s chance", ylabel="How often they won")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="lower right", handlelength=1)
    return ax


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
    ax, curve = axes(ax, 3.4), calibration.reliability(evaluation.final)
    ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="Perfect")
    ax.plot(curve["p_dem"], curve["observed"], color=DEM, linewidth=2, label="Observed")
    if curve["low"].notna().any():
        ax.fill_between(
            curve["p_dem"], curve["low"], curve["high"], color=DEM, alpha=0.18, linewidth=0, label="Margin of error"
        )
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Forecast chance of a Democratic win", ylabel="How often they won")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    return ax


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
    ax, bins = axes(ax, 3.4), calibration.pit_histogram(evaluation.final)
    middle = (bins["start"] + bins["end"]) / 2
    ax.bar(middle, bins["share"], width=0.09, color="#9db9da")
    ax.vlines(middle, bins["low"], bins["high"], color=INK, linewidth=1)
    ax.axhline(1 / len(bins), linestyle="--", color=GREY, linewidth=1)
    ax.set(xlim=(0, 1), xlabel="Result’s percentile: Republican surprise to Democratic", ylabel="Share of races")
    ax.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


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
    rows = calibration.coverage_shown(evaluation.coverage, level)
    rows = rows[rows["days_out"].isin(spaced(rows["days_out"]))][::-1]
    labels = {"all": "All offices"} | {name: shortened(office.label) for name, office in evaluation.offices.items()}
    ax, y = axes(ax, 0.9 + 0.19 * len(rows)), np.arange(len(rows))
    ax.barh(y, rows["expected_high"] - rows["expected_low"], left=rows["expected_low"], color=FAINT, height=0.7)
    ax.axvline(level / 100, linestyle="--", color=GREY, linewidth=1)
    ax.plot(rows["covered"], y, "o", color=DEM, markersize=5, clip_on=False)
    ax.set_yticks(
        y, [f"{labels[office]} {when(days)}" for office, days in rows[["office", "days_out"]].to_numpy()], fontsize=9
    )
    ax.use_sticky_edges = False
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel=f"Results inside the {level}% range", ylim=(-0.7, len(rows) - 0.3))
    return ax


@figure
def differences(
    evaluation: Evaluation, rival: str, metric: str = "brier", *, days_out: int | str = "all", ax: Axes | None = None
) -> Axes:
    """The difference in a score in each cycle, with its mean and 95% interval. Below zero favours the first named.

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
    ax, rows = axes(ax, 2.6), evaluation.comparisons
    rows = rows[((rows["model"] == rival) | (rows["baseline"] == rival)) & (rows["metric"] == metric)]
    rows = rows[(rows["office"] == "all") & (rows["days_out"] == str(days_out))].set_index("cycle")
    if rows.empty:
        raise ForecastError(
            "no_comparison",
            "There is no comparison of {metric} with {rival!r}.",
            remedy="`comparisons` lists those there are.",
            metric=metric,
            rival=rival,
        )
    overall, each = rows.loc["all"], rows[rows.index.str.isdigit()]
    if not np.isnan(overall["low"]):
        ax.axhspan(overall["low"], overall["high"], color=DEM, alpha=0.15, linewidth=0)
    ax.axhline(overall["difference"], color=DEM, linestyle="--", linewidth=1)
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.scatter(
        each.index.astype(int),
        each["difference"],
        s=14 + 90 * each["n_forecasts"] / each["n_forecasts"].max(),
        color=DEM,
    )
    years(ax, each.index.astype(int))
    ax.set(ylabel=f"Difference in {SCORE_NAMES[metric]}", xmargin=0.08, ymargin=0.12)
    return ax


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
    ax, rows, kind = axes(ax, 2.6), evaluation.own(evaluation.chambers, nearest=True), evaluation.offices[office]
    rows = rows[rows["office"] == office]
    settled = rows[rows["undecided_seats"] == 0]
    if rows["dem_seats_p10"].notna().any():
        ax.vlines(*rows[["cycle", "dem_seats_p10", "dem_seats_p90"]].T.to_numpy(), **RANGE)
    ax.plot(rows["cycle"], rows["dem_seats_mean"], "_", color=DEM, markersize=9, label="Forecast")
    ax.plot(settled["cycle"], settled["actual_dem_seats"].astype(int), "D", color=INK, markersize=4.5, label="Result")
    years(ax, rows["cycle"])
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(ylabel=f"Democratic {kind.unit if kind.size else 'wins'}", xmargin=0.08)
    ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1.04), handlelength=1, borderpad=0)
    return ax
