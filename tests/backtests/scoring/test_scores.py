import numpy as np
import pandas as pd
import pytest
import scoringrules
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from backtests.scoring.bands import band
from backtests.scoring.calibration import reliability
from backtests.scoring.metrics import scored
from backtests.scoring.scores import differences, summarise
from forecast import fleishman


def predictions(n=1, **columns):
    plain = {
        "race_id": [f"race {k}" for k in range(n)],
        "cycle": 2010,
        "office": "senate",
        "days_out": 0,
        "contested": True,
    }
    return scored(pd.DataFrame({**plain, "p_dem": 0.8, "dem_won": 1, "actual_margin": 3.0, **columns}))


def test_scores_worked_on_paper():
    row = predictions(margin_mean=5.0, margin_sd=2.0, margin_p10=3.5, margin_p90=6.5).iloc[0]
    expected = {
        "brier": 0.04,
        "log_score": -np.log(0.8),
        "abs_error": 2,
        "error": 2,
        "coverage_80": 0,
        "pit": stats.norm.cdf(-1),
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert row["crps"] == pytest.approx(scoringrules.crps_normal(3.0, 5.0, 2.0)) and np.isnan(row["coverage_95"])


@given(st.floats(0.01, 8), st.floats(-12, 12))
def test_the_cubics_crps_equals_that_of_a_large_ensemble(kurtosis, actual):
    ensemble = 1 + 3 * fleishman(kurtosis).quantile((np.arange(20_000) + 0.5) / 20_000)
    ours = predictions(margin_mean=1.0, margin_sd=3.0, kurtosis=kurtosis, actual_margin=actual)["crps"][0]
    assert ours == pytest.approx(scoringrules.crps_ensemble(actual, ensemble), abs=3e-3)


def test_equal_cycles_give_the_t_interval_of_their_means():
    values = np.random.default_rng(0).normal(size=(6, 10))
    result = band(values.ravel(), np.repeat(np.arange(6), 10))
    assert (result.low, result.high) == pytest.approx(stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval())


def test_copying_each_race_narrows_nothing():
    random = np.random.default_rng(1)
    p = random.random(300)
    rows = predictions(300, cycle=2 * random.integers(1003, 1010, 300), p_dem=p, dem_won=1 * (random.random(300) < p))
    copied = pd.concat([rows.assign(race_id=rows["race_id"] + "+" * k) for k in range(10)])
    ends = ["brier_low", "brier_high"]
    pd.testing.assert_frame_equal(summarise(rows)[ends], summarise(copied)[ends])
    pd.testing.assert_frame_equal(reliability(rows), reliability(copied))


def test_below_five_cycles_each_is_shown_and_nothing_is_significant():
    table = summarise(predictions(4, cycle=[2006, 2008, 2010, 2012], p_dem=[0.6, 0.7, 0.8, 0.9]))
    assert (
        set(table["cycle"]) == {"all", "midterms", "2006", "2008", "2010", "2012"} and table["brier_low"].isna().all()
    )


def test_models_are_compared_on_shared_contested_races_only():
    ours, theirs = (
        predictions(3, p_dem=[0.9, 0.1, 1], contested=[True, True, False]),
        predictions(3, p_dem=[0.7, np.nan, 0.5]),
    )
    row = differences(ours, theirs).iloc[0]
    assert (row["metric"], row["n_forecasts"], row["difference"]) == ("brier", 1, pytest.approx(0.01 - 0.09))
