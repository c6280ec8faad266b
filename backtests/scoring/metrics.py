"""The score of each forecast. Every metric is a function of a predictions table, and NaN where it cannot be had.

Reference: T. Gneiting and A. E. Raftery (2007), "Strictly proper scoring rules, prediction, and estimation".
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from forecast.components.terms import Array
from forecast.elections.parties import CAUCUSES
from forecast.models.tails import Cubic, fleishman
from forecast.results.odds import LEAST_CHANCE

INTERVALS = {80: ("margin_p10", "margin_p90"), 95: ("margin_p2.5", "margin_p97.5")}


def brier(rows: pd.DataFrame) -> pd.Series:
    """`(p - outcome)²`: 0 is perfect, and a coin scores 0.25."""
    return (rows["p_side"] - rows["side_won"]) ** 2


def log_score(rows: pd.DataFrame) -> pd.Series:
    """Minus the log of the probability given to what happened. A miss with p = 0 is scored at 1 in 10,000."""
    return -np.log((1 - (rows["p_side"] - rows["side_won"]).abs()).clip(lower=LEAST_CHANCE))


def chances(rows: pd.DataFrame) -> pd.DataFrame:
    """The chance of each caucus. Where an independent's chance or fate is unknown, the rest is the Republican's."""
    other = rows["p_other"].fillna(0).where(rows["winner"].isin(CAUCUSES), 0)
    return pd.DataFrame({"DEM": rows["p_dem"], "REP": (1 - rows["p_dem"] - other).clip(lower=0), "OTHER": other})


def p_result(rows: pd.DataFrame) -> pd.Series:
    """The chance given to the winner. A forecast of the Democrat's chance alone is right whoever else wins."""
    given = chances(rows)
    by_other = (rows["winner"] == "OTHER") & rows["p_other"].notna()
    return given["REP"].mask(by_other, given["OTHER"]).mask(rows["dem_won"] == 1, given["DEM"]).where(_judged(rows))


def favourite_won(rows: pd.DataFrame) -> pd.Series:
    """1 if the likeliest outcome happened, and a half if another was as likely."""
    given = chances(rows).round(9)
    best = given.max(axis=1)
    return ((p_result(rows).round(9) == best) / given.eq(best, axis=0).sum(axis=1)).where(_judged(rows))


def _judged(rows: pd.DataFrame) -> pd.Series:
    return rows["p_dem"].notna() & rows["dem_won"].notna()


def error(rows: pd.DataFrame) -> pd.Series:
    """The forecast margin less the actual one: positive overrates the Democrat."""
    return rows["margin_mean"] - rows["actual_margin"]


def abs_error(rows: pd.DataFrame) -> pd.Series:
    return error(rows).abs()


def coverage(rows: pd.DataFrame, level: int) -> pd.Series:
    """1 if the central interval holds the actual margin."""
    low, high = (rows[column] for column in INTERVALS[level])
    inside = (low <= rows["actual_margin"]) & (rows["actual_margin"] <= high)
    return inside.astype(float).where((low + high + rows["actual_margin"]).notna())


def pit(rows: pd.DataFrame) -> pd.Series:
    """The forecast's chance of a margin below the actual one. A calibrated forecaster's are uniform."""
    return _standardised(rows, Cubic.cdf)


def crps(rows: pd.DataFrame) -> pd.Series:
    """`E|X - y| - ½ E|X - X'|` in points: the absolute error, for a whole distribution."""
    return rows["margin_sd"] * _standardised(rows, _cubic_crps)


def _cubic_crps(cubic: Cubic, x: Array) -> Array:
    """The closed form for a symmetric cubic, from the normal's partial moments."""
    z = cubic.inverse(x)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    distance = x * (2 * ndtr(z) - 1) + 2 * density * (cubic.b + cubic.d * (z**2 + 2))
    return distance - (cubic.b + 2.5 * cubic.d) / np.sqrt(np.pi)


def _standardised(rows: pd.DataFrame, score: Callable[[Cubic, Array], Array]) -> pd.Series:
    x = (-error(rows) / rows["margin_sd"]).to_numpy()
    kurtosis = rows["kurtosis"].fillna(0).to_numpy()
    scored = np.full(len(rows), np.nan)
    for value in np.unique(kurtosis):
        scored[kurtosis == value] = score(fleishman(value), x[kurtosis == value])
    return pd.Series(scored, rows.index)


METRICS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "brier": brier,
    "log_score": log_score,
    "crps": crps,
    "abs_error": abs_error,
    "error": error,
    "favourite_won": favourite_won,
    "coverage_80": partial(coverage, level=80),
    "coverage_95": partial(coverage, level=95),
    "pit": pit,
}
LOSSES = ("brier", "log_score", "crps", "abs_error")
MARGIN_METRICS = ("error", "abs_error", "crps", "coverage_80", "coverage_95")
_OPTIONAL = ("p_other", "winner", "margin_mean", "margin_sd", "kurtosis", *INTERVALS[80], *INTERVALS[95])


def scored(predictions: pd.DataFrame) -> pd.DataFrame:
    """The contested races that have a forecast and an outcome, with a column for each metric.

    A race with no Democrat is scored on the chance of the `independent` who opposes the Republican.
    """
    rows = _completed(predictions).astype({"dem_won": float}).assign(provisional=predictions.get("provisional", False))
    rows = rows[can_be_scored(rows)].reset_index(drop=True)
    return with_metrics(rows.assign(independent=has_no_democrat(rows) & rows["winner"].isin(["REP", "OTHER"])))


def can_be_scored(rows: pd.DataFrame) -> pd.Series:
    """The contested races that have a chance and a winner, or a forecast margin and an actual one."""
    return rows["contested"] & (_judged(rows) | error(rows).notna())


def last_forecasts(rows: pd.DataFrame) -> pd.DataFrame:
    """Each race's forecast that is nearest to the election, by its id."""
    return rows.sort_values("days_out", kind="stable").drop_duplicates("race_id").set_index("race_id")


def has_no_democrat(rows: pd.DataFrame) -> pd.Series:
    """Where a forecast gives the Democrats no chance at all, and an independent some."""
    return (rows["p_dem"] == 0) & (rows["p_other"] > 0)


def with_metrics(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the chance that is judged, `p_side`, its outcome, `side_won`, and every metric."""
    rows = rows.assign(
        p_side=rows["p_dem"].mask(rows["independent"], rows["p_other"]),
        side_won=rows["dem_won"].mask(rows["independent"], 1.0 * (rows["winner"] == "OTHER")),
    )
    return rows.assign(**{name: metric(rows) for name, metric in METRICS.items()})


def scored_nations(nations: pd.DataFrame) -> pd.DataFrame:
    """The forecasts of national votes whose result is known, with a column for each metric of a margin."""
    rows = nations.dropna(subset=["margin_mean", "actual_margin"])
    return rows.assign(**{name: METRICS[name](_completed(rows)) for name in MARGIN_METRICS})


def scored_chambers(chambers: pd.DataFrame) -> pd.DataFrame:
    """Forecasts of chambers, with the scores of their seat totals and of their chances of control."""
    actual = chambers["actual_dem_seats"].astype(float).where(chambers["undecided_seats"] == 0)
    inside = (chambers["dem_seats_p10"] <= actual) & (actual <= chambers["dem_seats_p90"])
    return chambers.assign(
        seats_abs_error=(chambers["dem_seats_mean"] - actual).abs(),
        seats_coverage_80=inside.astype(float).where((actual + chambers["dem_seats_p10"]).notna()),
        control_brier=(chambers["p_dem_control"] - chambers["dem_control"].astype(float)) ** 2,
    )


def count_crps(drawn: Array, actual: int) -> float:
    """The CRPS of draws of a whole number, such as a seat total."""
    cdf = np.bincount(drawn, minlength=actual + 1).cumsum() / len(drawn)
    return float(((cdf - (np.arange(len(cdf)) >= actual)) ** 2).sum())


def _completed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{name: np.nan for name in _OPTIONAL if name not in rows})
