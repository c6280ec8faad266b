import numpy as np
import pandas as pd
import pytest
from scipy import stats

from backtests.scoring.bands import band, effective_cycles
from backtests.scoring.calibration import calibration_line, coverage_table, reliability
from backtests.scoring.metrics import scored
from backtests.scoring.wholes import whole_summary


def test_cycles_count_by_their_weights():
    # Weights of 1/2, 1/4 and 1/4 have squares that sum to 3/8.
    assert effective_cycles(np.array([20, 10, 10])) == pytest.approx(8 / 3)
    assert effective_cycles(np.array([7, 7, 0, 7])) == pytest.approx(3)


def test_a_band_worked_on_paper():
    # The first cycle has two values, of 0, and five others have one each: n = 7² / 9.
    result = band(np.array([0.0, 0, 7, 7, 7, 7, 7]), np.array([0, 0, 1, 2, 3, 4, 5]))
    # Leaving a cycle out gives 7 once and 14/3 five times, whose weighted mean is 16/3.
    se = np.sqrt(40 / 49 * ((5 / 3) ** 2 + 5 * (2 / 3) ** 2))
    assert (result.mean, result.cycles, result.se) == pytest.approx((5, 49 / 9, se))
    assert result.high == pytest.approx(5 + stats.t.ppf(0.975, 40 / 9) * se)


def forecasts(sizes):
    tables = []
    for cycle, n in sizes.items():
        random = np.random.default_rng(cycle)
        mean = random.normal(0, 6, n)
        actual = mean + random.normal(0, 4, n) + random.normal(0, 3)
        figures = {"margin_mean": mean, "margin_sd": 5.0, "margin_p10": mean - 6.4, "margin_p90": mean + 6.4}
        about = {"race_id": [f"{cycle}-{k}" for k in range(n)], "cycle": cycle, "office": "governor", "days_out": 0}
        outcome = {"actual_margin": actual, "dem_won": 1 * (actual > 0), "contested": True}
        tables.append(pd.DataFrame({**about, "p_dem": stats.norm.cdf(mean / 5), **figures, **outcome}))
    return scored(pd.concat(tables, ignore_index=True))


OFF_YEARS = dict.fromkeys(range(2001, 2021, 2), 2)


def widths(rows):
    coverage, line, curve = coverage_table(rows).iloc[0], calibration_line(rows).iloc[1], reliability(rows).iloc[70]
    brier = band(rows["brier"].to_numpy(), rows["cycle"].to_numpy())
    ends = [(line["low"], line["high"]), (curve["low"], curve["high"]), (brier.low, brier.high)]
    return [high - low for low, high in [*ends, (coverage["expected_low"], coverage["expected_high"])]]


def test_off_years_do_not_make_two_elections_enough_for_an_interval():
    assert np.isnan(widths(forecasts({2018: 400, 2020: 400} | OFF_YEARS))).all()


def test_off_years_hardly_narrow_an_interval():
    main = dict.fromkeys(range(2010, 2020, 2), 2000)
    assert widths(forecasts(main | OFF_YEARS)) == pytest.approx(widths(forecasts(main)), rel=0.03)


def test_an_off_years_joint_score_is_no_whole_elections():
    sizes = {2018: 36, 2022: 36} | OFF_YEARS
    losses = dict.fromkeys(("joint_log_score", "seats_crps", "control_brier"), np.arange(12.0))
    rows = pd.DataFrame(
        {"cycle": list(sizes), "office": "governor", "days_out": 0, "n_races": sizes.values(), **losses}
    )
    summary = whole_summary(rows.assign(seats_abs_error=1.0, seats_coverage_80=1.0))
    assert summary[["joint_log_score_se", "seats_crps_se"]].isna().all(axis=None)
