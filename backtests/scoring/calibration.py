"""Whether stated chances come true: reliability curves, PIT histograms and interval coverage."""

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import ndtri, stdtrit

from backtests.scoring.bands import FEWEST_CYCLES, band
from backtests.scoring.metrics import INTERVALS
from forecast.components.terms import Array
from forecast.results.prediction import Forecast

GRID = np.linspace(0, 1, 101)
COVERAGE_DRAWS = 2_000


def reliability(rows: pd.DataFrame) -> pd.DataFrame:
    """How often Democrats won (`observed`) at each forecast `p_dem`, by isotonic regression on scored rows.

    `low` and `high` are a pointwise 95% band from leaving out one cycle at a time, blank below five cycles.
    """
    rows = rows.dropna(subset="brier")
    p, won, cycle = (rows[name].to_numpy(float) for name in ("p_dem", "dem_won", "cycle"))
    observed, cycles = _isotonic(p, won), np.unique(cycle)
    half = np.full(len(GRID), np.nan)
    if (n := len(cycles)) >= FEWEST_CYCLES:
        without = np.array([_isotonic(p[cycle != c], won[cycle != c]) for c in cycles])
        half = stdtrit(n - 1, 0.975) * np.sqrt((n - 1) * np.ma.masked_invalid(without).var(axis=0).filled(np.nan))
        half[half == 0] = np.nan  # cycles that all agree, as when none had an upset, give no measure of doubt
    ends = {"low": np.clip(observed - half, 0, 1), "high": np.clip(observed + half, 0, 1)}
    return pd.DataFrame({"p_dem": GRID, "observed": observed, **ends})


def _isotonic(p: Array, won: Array) -> Array:
    """The increasing fit, joined through the centre of each pooled block so that it has no false plateaus."""
    if not len(p):
        return np.full(len(GRID), np.nan)
    level, which, count = np.unique(p, return_inverse=True, return_counts=True)
    fitted = isotonic_regression(np.bincount(which, won) / count, weights=count)
    starts = fitted.blocks[:-1]
    curve = np.interp(GRID, np.add.reduceat(level * count, starts) / fitted.weights, fitted.x[starts])
    return np.where((level[0] - 0.01 <= GRID) & (level[-1] + 0.01 >= GRID), curve, np.nan)


def pit_histogram(rows: pd.DataFrame, *, bins: int = 10) -> pd.DataFrame:
    """The `share` of actual margins in each slice of their forecasts, from `start` to `end`, with a 95% band."""
    rows = rows.dropna(subset="pit")
    slot = np.minimum((rows["pit"].to_numpy() * bins).astype(int), bins - 1)
    result = band((slot[:, None] == np.arange(bins)).astype(float), rows["cycle"].to_numpy())
    edges = np.linspace(0, 1, bins + 1)
    return pd.DataFrame(
        {"start": edges[:-1], "end": edges[1:], "share": result.mean, "low": result.low.clip(0), "high": result.high}
    )


def chance_spread(forecast: Forecast) -> pd.DataFrame:
    """The variance of the number of races inside their intervals, if the forecast's own draws were the truth."""
    known = forecast.posterior.known.races
    z = np.abs(forecast.draws.half[:, :COVERAGE_DRAWS])
    forecast_here = ~np.isnan(forecast.odds.mean) & np.isin(known.office, forecast.offices)
    members = {"all": forecast_here} | {office: forecast_here & (known.office == office) for office in forecast.offices}
    rows = [
        (forecast.snapshot.cycle, office, forecast.snapshot.days_out, level, (inside[member]).sum(axis=0).var())
        for level in INTERVALS
        for inside in [z < ndtri(0.5 + level / 200)]
        for office, member in members.items()
    ]
    return pd.DataFrame(rows, columns=["cycle", "office", "days_out", "level", "variance"])


def coverage_table(rows: pd.DataFrame, spread: pd.DataFrame) -> pd.DataFrame:
    """Coverage by office, horizon and level, with the range that chance gives a right model 95% of the time.

    That range, `expected_low` to `expected_high`, is blank where the forecaster's joint draws are unknown.
    """
    both = pd.concat([rows.assign(office="all"), rows])
    tables = []
    for level in INTERVALS:
        table = both.groupby(["office", "days_out"])[f"coverage_{level}"].agg(n_forecasts="count", covered="mean")
        variance = spread[spread["level"] == level].groupby(["office", "days_out"])["variance"].sum()
        half = 1.96 * np.sqrt(variance.reindex(table.index).astype(float)) / table["n_forecasts"]
        ends = {"expected_low": level / 100 - half, "expected_high": (level / 100 + half).clip(upper=1)}
        tables.append(table.assign(level=level, **ends).dropna(subset="covered"))
    return pd.concat(tables).reset_index()
