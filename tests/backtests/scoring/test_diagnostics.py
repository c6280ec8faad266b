"""Calibration, scores of whole elections, post-mortems and pollsters' accuracy."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scoringrules
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from backtests.scoring import calibration, post_mortem, verdict
from backtests.scoring.bands import band
from backtests.scoring.metrics import count_crps, scored
from backtests.scoring.outcomes import outcomes, seat_outcomes
from backtests.scoring.pollster_accuracy import pollster_accuracy
from backtests.scoring.scores import summarise
from backtests.scoring.wholes import whole_differences, whole_summary, wholes
from forecast.elections.election import Holdovers
from forecast.elections.offices import OFFICES
from forecast.errors import ForecastError
from tests.support import election

YEARS = np.arange(2006, 2026, 2)


def rows(n, **columns):
    plain = {"race_id": np.arange(n), "cycle": np.resize(YEARS, n), "office": "house", "state": "PA", "days_out": 0}
    return scored(
        pd.DataFrame({**plain, "contested": True, "p_dem": 0.5, "dem_won": 1, "actual_margin": 0.0, **columns})
    )


def test_each_group_is_the_band_of_its_own_rows():
    random = np.random.default_rng(0)
    table = rows(
        400,
        cycle=random.choice([2005, *YEARS], 400),
        office=random.choice(["house", "assembly"], 400),
        days_out=random.choice([0, 7, 100], 400),
        p_dem=random.random(400),
    )
    for group in summarise(table).itertuples():
        own = table[(table["cycle"] % 4 == 2)] if group.cycle == "midterms" else table
        for name in ("cycle", "office", "days_out"):
            if (value := getattr(group, name)) not in ("all", "midterms"):
                own = own[own[name].astype(str) == value]
        expected = band(own["brier"].to_numpy(), own["cycle"].to_numpy())
        assert (group.n_forecasts, group.brier, group.brier_low) == pytest.approx(
            (len(own), expected.mean, float(expected.low)), nan_ok=True
        )


def test_favourites_are_counted_by_chance_and_party():
    table = calibration.favourites(rows(6, p_dem=[0.7, 0.65, 0.3, 0.35, 0.5, 0.99], dem_won=[1, 0, 0, 0, 1, 1]))
    assert table[["chance", "party", "n_races", "won"]].to_numpy().tolist() == [
        ["65–75%", "all", 4, 0.75],
        ["65–75%", "DEM", 2, 0.5],
        ["65–75%", "REP", 2, 1.0],
        ["95–100%", "all", 1, 1.0],
        ["95–100%", "DEM", 1, 1.0],
    ]


@pytest.mark.parametrize(("half", "judgement"), [(1.28, "within chance"), (2, "too wide"), (0.7, "too narrow")])
def test_the_headline_and_the_table_share_one_test_of_coverage(half, judgement):
    actual = np.random.default_rng(1).normal(size=1000)
    table = calibration.coverage_table(rows(1000, actual_margin=actual, margin_p10=-half, margin_p90=half))
    assert judgement in verdict.on_ranges(table, OFFICES)[0].split(". ")[0]
    assert calibration.beyond_chance(table, "covered").all() == (judgement != "within chance")


def test_the_calibration_line_and_its_clustered_errors():
    random = np.random.default_rng(2)
    p, cycle = random.uniform(0.05, 0.95, 3000), np.resize(YEARS, 3000)
    won = random.random(3000) < expit(2 * logit(p) + np.resize(random.normal(size=10), 3000))
    line = calibration.calibration_line(rows(3000, p_dem=p, dem_won=1 * won))
    x = np.column_stack([np.ones(3000), logit(p)])
    beta = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(x, won).coef_[0]
    fitted = expit(x @ beta)
    bread = np.linalg.inv(x.T * fitted * (1 - fitted) @ x)
    gradients = (YEARS[:, None] == cycle) @ (x * (won - fitted)[:, None])
    se = np.sqrt(np.diag(bread @ gradients.T @ gradients @ bread) * 10 / 9)
    assert line["estimate"].tolist() == pytest.approx(beta, abs=1e-4) and line["se"].tolist() == pytest.approx(se, 1e-3)
    assert line["high"].tolist() == pytest.approx(beta + stats.t.ppf(0.975, 9) * se, rel=1e-3)
    assert calibration.calibration_line(rows(4, p_dem=[0.1, 0.4, 0.6, 0.9], dem_won=[0, 0, 1, 1])).empty


def test_the_crps_of_a_count_is_that_of_its_ensemble():
    drawn = np.random.default_rng(3).poisson(20, 500)
    for actual in (0, 22, 60):
        expected = scoringrules.crps_ensemble(float(actual), drawn.astype(float), estimator="nrg")
        assert count_crps(drawn, actual) == pytest.approx(expected)


def test_joint_scores_are_compared_over_elections_and_on_the_same_races():
    def joint(together, n_races=3):
        parts = {"all": together, "house": 100.0, "senate": 200.0}
        tables = [pd.DataFrame({"cycle": YEARS, "office": name, "joint_log_score": x}) for name, x in parts.items()]
        return wholes(pd.DataFrame(), pd.concat(tables).assign(days_out=0, n_races=n_races))

    gaps, pooled = np.arange(10.0), "cycle == 'all' and office == 'all' and days_out == 'all'"
    summary = whole_summary(joint(gaps)).query(pooled).iloc[0]
    assert (summary["joint_log_score"], summary["joint_log_score_se"]) == pytest.approx((4.5, stats.sem(gaps)))
    row = whole_differences(joint(5 + gaps), joint(5.0)).query(pooled).iloc[0]
    assert (row["metric"], row["difference"], row["se"]) == ("joint_log_score", 4.5, pytest.approx(stats.sem(gaps)))
    assert whole_differences(joint(gaps), joint(gaps, n_races=2)).empty


@pytest.mark.parametrize(
    ("winners", "control"), [(["DEM", "DEM", ""], 1), (["DEM", "", ""], None), (["REP", "REP", ""], 0)]
)
def test_control_is_known_once_the_undecided_races_cannot_change_it(winners, control):
    past = election(races=[{"state": state} for state in ("PA", "GA", "NC")], holdovers={"senate": Holdovers(49, 48)})
    past = replace(past, results=pd.DataFrame({"race_id": past.races["race_id"], "margin": 1.0, "winner": winners}))
    assert seat_outcomes(past).to_dict("index")["senate"]["dem_control"] == control
    assert outcomes(past)["dem_won"].isna().tolist() == [winner == "" for winner in winners]


def test_a_planted_error_is_split_into_its_parts():
    random = np.random.default_rng(4)
    state = np.repeat(np.arange(400), 3)
    table = rows(
        1200, cycle=2022, state=state, margin_mean=2 + random.normal(0, 3, 400)[state] + random.normal(0, 4, 1200)
    )
    split = post_mortem.error_split(table)
    assert split["points"].tolist() == pytest.approx([2, 3, 4], abs=0.4) and split["share"].sum() == pytest.approx(1)
    parts = post_mortem.misses(table)
    assert parts[["national_error", "state_error", "local_error"]].sum(axis=1).tolist() == pytest.approx(parts["error"])


def test_one_race_a_state_cannot_tell_state_from_local():
    split = post_mortem.error_split(rows(2, cycle=2022, state=["PA", "GA"], margin_mean=[-7.0, 1.0]))
    assert split[["part", "points", "share"]].to_numpy().tolist() == [
        ["national", -3, 0.36],
        ["state and local", 4, 0.64],
    ]


def test_upsets_lead_the_misses():
    table = rows(4, p_dem=[0.9, 0.4, 0.1, 0.6], margin_mean=[30.0, -1.0, -2.0, 3.0])
    assert post_mortem.misses(table)["race_id"].tolist() == [2, 1, 0, 3]


def finished(polls):
    past = election(polls, races=[{"state": state} for state in ("PA", "GA")])
    return replace(past, results=pd.DataFrame({"race_id": past.races["race_id"], "margin": 0.0, "winner": "DEM"}))


def test_a_pollster_is_judged_against_others_in_the_same_race():
    hard = {"race_id": "2028-senate-GA"}
    margins = [("A", 1, {}), ("B", -3, {}), ("C", 8, hard), ("B", 10, hard), ("A", 40, {"days_out": 22})]
    past = finished([{"pollster": name, "margin": margin, **extra} for name, margin, extra in margins])
    table = pollster_accuracy(past).set_index("pollster")[["n_polls", "abs_error", "error", "relative_error"]]
    assert table.T.to_dict("list") == {"B": [2, 6.5, 3.5, 2], "A": [1, 1, 1, -2], "C": [1, 8, 8, -2]}
    with pytest.raises(ForecastError, match="--days"):
        pollster_accuracy(finished([{"margin": 1, "days_out": 22}]))


def test_small_and_early_polls_are_not_held_against_a_firm():
    random = np.random.default_rng(5)
    firm = random.integers(0, 6, 60)
    size, days = 200 * (1 + firm) + random.integers(0, 100, 60), 3 * firm + random.integers(0, 4, 60)
    polls = pd.DataFrame({"pollster": firm.astype(str), "sample_size": size, "days_out": days})
    table = pollster_accuracy(finished(polls.assign(margin=100 / np.sqrt(size) + 0.1 * days).to_dict("records")))
    assert np.ptp(table["abs_error"]) > 1 and table["relative_error"].abs().max() < 1e-6
