"""Figures of a forecaster's record."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from backtests.scoring import calibration
from backtests.scoring.evaluation import Evaluation
from forecast.elections.offices import OFFICES
from reports.figures.style import DEM, FAINT, GREY, INK, axes, figure
from reports.formats import METRIC_NAMES


def nearest(evaluation: Evaluation) -> pd.DataFrame:
    """The scored rows at the horizon nearest to the election."""
    rows = evaluation.rows[evaluation.name]
    return rows[rows["days_out"] == rows["days_out"].min()]


def years(ax: Axes, cycles: pd.Series) -> None:
    distinct = sorted(set(cycles))
    ax.set_xticks(distinct, [f"’{year % 100:02}" for year in distinct] if len(distinct) > 7 else map(str, distinct))


@figure
def reliability(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """How often Democrats won, against the chance that they were given."""
    ax, curve = axes(ax, 3.4), calibration.reliability(evaluation.rows[evaluation.name])
    ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="Perfect")
    ax.plot(curve["p_dem"], curve["observed"], color=DEM, linewidth=2, label="Observed")
    if curve["low"].notna().any():
        ax.fill_between(
            curve["p_dem"], curve["low"], curve["high"], color=DEM, alpha=0.18, linewidth=0, label="95% band"
        )
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Forecast chance of a Democratic win", ylabel="How often they won")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    return ax


@figure
def pit_histogram(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Where the results fell in their forecast distributions. Flat is calibrated."""
    ax, bins = axes(ax, 3.4), calibration.pit_histogram(evaluation.rows[evaluation.name])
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
    """How often the intervals held the result, beside the range that chance allows."""
    rows = evaluation.coverage[evaluation.coverage["level"] == level][::-1]
    ax, y = axes(ax, 0.9 + 0.19 * len(rows)), np.arange(len(rows))
    ax.barh(y, rows["expected_high"] - rows["expected_low"], left=rows["expected_low"], color=FAINT, height=0.7)
    ax.axvline(level / 100, linestyle="--", color=GREY, linewidth=1)
    ax.plot(rows["covered"], y, "o", color=DEM, markersize=5, clip_on=False)
    ax.set_yticks(
        y, [f"{office.title()}, {days} days" for office, days in rows[["office", "days_out"]].to_numpy()], fontsize=9
    )
    ax.use_sticky_edges = False
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel=f"Results inside the {level}% interval", ylim=(-0.7, len(rows) - 0.3))
    return ax


@figure
def differences(evaluation: Evaluation, rival: str, metric: str = "brier", *, ax: Axes | None = None) -> Axes:
    """The difference in a score in each cycle, with its mean and 95% interval. Below zero favours the first named."""
    ax, rows = axes(ax, 2.6), evaluation.comparisons
    rows = rows[((rows["model"] == rival) | (rows["baseline"] == rival)) & (rows["metric"] == metric)]
    rows = rows[(rows["office"] == "all") & (rows["days_out"] == "all")].set_index("cycle")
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
    ax.set(ylabel=f"Difference in {METRIC_NAMES[metric]}", xmargin=0.08, ymargin=0.12)
    return ax


@figure
def seats_against_truth(evaluation: Evaluation, office: str, *, ax: Axes | None = None) -> Axes:
    """Each cycle's forecast of Democratic seats at the nearest horizon, its 80% interval, and the result."""
    ax, rows = axes(ax, 2.6), evaluation.chambers
    rows = rows[(rows["model"] == evaluation.name) & (rows["office"] == office)]
    rows = rows[rows["days_out"] == rows["days_out"].min()]
    ax.vlines(
        rows["cycle"], rows["dem_seats_p10"], rows["dem_seats_p90"], color="#9db9da", linewidth=8, label="80% interval"
    )
    ax.plot(rows["cycle"], rows["dem_seats_mean"], "_", color=DEM, markersize=9, label="Mean")
    ax.plot(rows["cycle"], rows["actual_dem_seats"], "D", color=INK, markersize=4.5, label="Result")
    years(ax, rows["cycle"])
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(ylabel=f"Democratic {'seats' if OFFICES[office].size else 'wins'}", xmargin=0.08)
    ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1.04), handlelength=1, borderpad=0)
    return ax
