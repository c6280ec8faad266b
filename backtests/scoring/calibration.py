"""Whether stated chances come true: reliability, PIT, coverage, the favourites' record and the calibration slope."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import logit

from backtests.scoring.bands import Band, band, effective_cycles, enough, half_width, left_out_band
from backtests.scoring.groups import ALL, Groups
from backtests.scoring.metrics import INTERVALS, chances
from forecast.components.terms import Array
from forecast.results.odds import LEAST_CHANCE

GRID = np.linspace(0, 1, 101)
# The favourites' chances, in bands around 60%, 70%, 80% and 90%: each one's name and where it starts.
CHANCES = {"50–55%": 0.5, "55–65%": 0.55, "65–75%": 0.65, "75–85%": 0.75, "85–95%": 0.85, "95–100%": 0.95}


def reliability(rows: pd.DataFrame) -> pd.DataFrame:
    """How often Democrats won (`observed`) at each forecast `p_dem`, by isotonic regression on scored rows.

    `low` and `high` are a pointwise 95% band from leaving out one cycle at a time, blank below five cycles.
    """
    rows = rows.dropna(subset="brier")
    p, won, cycle = (rows[name].to_numpy(float) for name in ("p_side", "side_won", "cycle"))
    observed, (cycles, sizes) = _isotonic(p, won), np.unique(cycle, return_counts=True)
    half = np.full(len(GRID), np.nan)
    if enough(effective_cycles(sizes)):
        without = np.array([_isotonic(p[cycle != c], won[cycle != c]) for c in cycles])
        half = left_out_band(observed, without, sizes[:, None] * np.isfinite(without)).high - observed
        half[half < 1e-12] = np.nan  # cycles that all agree, as when none had an upset, give no measure of uncertainty
    ends = {"low": np.clip(observed - half, 0, 1), "high": np.clip(observed + half, 0, 1)}
    return pd.DataFrame({"p_dem": GRID, "observed": observed, **ends})


def _isotonic(p: Array, won: Array) -> Array:
    """The increasing fit, joined through the centre of each pooled block so that it has no false plateaus."""
    from scipy.optimize import isotonic_regression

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


def coverage_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Coverage by office, horizon and level, with the range that chance allows: `expected_low` to `expected_high`.

    This is the one test of coverage. The range is the stated level, give or take the 95% margin of error that the
    spread over elections implies, and is blank below five elections.
    """
    groups, tables = Groups(rows), []
    for level in INTERVALS:
        inside, stated = rows[f"coverage_{level}"], level / 100
        covered, n = groups.band(inside), groups.n(inside.notna())
        half = _margin_of_error(covered, stated, n)
        ends = {"expected_low": (stated - half).clip(0), "expected_high": (stated + half).clip(max=1)}
        tables.append(groups.labels.assign(n_forecasts=n, covered=covered.mean, level=level, **ends))
    table = pd.concat(tables).query("cycle == 'all' and days_out != 'all' and n_forecasts > 0")
    return table.drop(columns="cycle").astype({"days_out": int}).reset_index(drop=True)


def coverage_shown(coverage: pd.DataFrame, level: int) -> pd.DataFrame:
    """The rows of one level that a reader is shown. A lone office's would only repeat those of all offices."""
    rows = coverage[coverage["level"] == level]
    return rows if rows["office"].nunique() > 2 else rows[rows["office"] == ALL]


def with_favourites(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a favourite, with its `party`, its `expected` wins, and which `chance` band that is in.

    An exact toss-up has none.
    """
    rows = rows[rows["brier"].notna() & (rows["p_side"] != 0.5)]
    given = chances(rows).max(axis=1)
    chance = np.searchsorted(list(CHANCES.values()), given.clip(lower=0.5).round(9), side="right") - 1
    return rows.assign(party=chances(rows).idxmax(axis=1), expected=given, chance=chance)


def favourites(rows: pd.DataFrame) -> pd.DataFrame:
    """How often favourites `won`, by the `chance` that they were given and by their `party`, which may be `all`.

    `expected` is their mean chance, and `expected_low` to `expected_high` the range that luck allows, as for coverage.
    An independent who is favoured counts in `all` alone.
    """
    rows = with_favourites(rows)
    given, party, chance = rows["expected"], rows["party"], rows["chance"]
    table = []
    for (k, label), side in product(enumerate(CHANCES), (ALL, "DEM", "REP")):
        if (here := (chance == k) & ((party == side) | (side == ALL))).any():
            won, expected, cycle = rows["favourite_won"][here], given[here], rows["cycle"][here].to_numpy()
            surprise, n_cycles = band((won - expected).to_numpy(), cycle), len(np.unique(cycle))
            half = _margin_of_error(surprise, expected.mean(), len(won))
            ends = np.clip([expected.mean() - half, expected.mean() + half], 0, 1)
            table.append((label, side, n_cycles, len(won), won.mean(), expected.mean(), *ends))
    columns = ["chance", "party", "n_cycles", "n_races", "won", "expected", "expected_low", "expected_high"]
    return pd.DataFrame(table, columns=columns)


def beyond_chance(table: pd.DataFrame, observed: str) -> pd.Series:
    """Which rows of a table of coverage or of favourites lie outside the range that chance allows."""
    return (table[observed] < table["expected_low"]) | (table[observed] > table["expected_high"])


def _margin_of_error(over_cycles: Band, share: float, n: Array | int) -> Array:
    """Elections that happen to agree make a share no surer than as many independent races would."""
    independent = np.sqrt(share * (1 - share) / np.maximum(n, 1))
    return half_width(np.maximum(over_cycles.se, independent), over_cycles.cycles)


def calibration_line(rows: pd.DataFrame) -> pd.DataFrame:
    """The `intercept` and `slope` of a logistic regression of outcomes on the forecasts' log odds (Cox, 1958).

    A calibrated forecaster has 0 and 1. A slope above 1 is too timid, and an intercept above 0 underrates Democrats.
    Errors are clustered by election, and blank below five. There are no rows if some chance divides every win from
    every loss, since the slope is then infinite.
    """
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    rows = rows.dropna(subset="brier")
    odds, won = logit(rows["p_side"].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)), rows["side_won"] == 1
    table = pd.DataFrame(np.nan, pd.Index(["intercept", "slope"], name="term"), ["estimate", "se", "low", "high"])
    if not (odds[won].min() < odds[~won].max() and odds[~won].min() < odds[won].max()):
        return table[:0].reset_index()
    model = GLM(won.to_numpy(float), np.column_stack([np.ones(len(odds)), odds]), Binomial())
    sizes = rows["cycle"].value_counts().to_numpy()
    if not enough(n := effective_cycles(sizes)):
        return table.assign(estimate=model.fit().params).reset_index()
    fitted = model.fit(cov_type="cluster", cov_kwds={"groups": rows["cycle"].to_numpy()})
    # statsmodels corrects for few clusters by their plain number, which the effective one replaces.
    se = fitted.bse * np.sqrt((1 - 1 / len(sizes)) / (1 - 1 / n))
    half = half_width(se, n)
    table[:] = np.column_stack([fitted.params, se, fitted.params - half, fitted.params + half])
    return table.reset_index()
