from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecast import (
    Coefficient,
    Component,
    Effect,
    ForecastError,
    Scale,
    explain,
    fit_model,
    load_model,
    over_time,
    predict,
    shipped_fit,
)
from forecast.components.covariate import Covariate
from tests.support import DAY, election, race, small_history, unfitted

SEATS = [{"state": state} for state in ("PA", "OH", "WI")]


def money(amounts, day="2028-11-07", states=("PA", "OH", "WI")):
    rows = [
        (f"2028-senate-{state}", name, day, value)
        for state, pair in zip(states, amounts, strict=False)
        for name, value in zip(("dem_raised", "rep_raised"), pair, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["race_id", "name", "date", "value"])
    return predict(election(races=SEATS, covariates=table).as_of(DAY), shipped_fit())


def term(result):
    return explain(result, "senate-PA").fundamentals.set_index("term")["contribution"].get("Fundraising", 0)


def test_the_money_term_is_the_log_ratio_with_a_token_sum_added():
    # The typical race has raised 100 million, so each side is credited with 4 million more.
    expected = shipped_fit().values["fundraising.ratio"] * np.log(100 / 4)
    assert term(money(1e6 * np.array([(96, 0), (50, 50), (90, 90)]))) == pytest.approx(expected)
    assert term(money([(3000, 0)])) < 0.1 * term(money([(3e6, 0)]))


def test_inflation_changes_nothing_and_an_early_report_counts_for_less():
    amounts = np.array([(9e6, 1e6), (2e6, 2e6), (1e6, 3e6)])
    assert term(money(7 * amounts)) == pytest.approx(term(money(amounts)))
    assert term(money(amounts, day="2027-11-08")) == pytest.approx(term(money(amounts)) / 2)


def test_a_race_with_no_figures_is_forecast_as_if_no_race_had_any():
    others, none = money([(5e6, 1e6)] * 2, states=("OH", "WI")), money([])
    assert race(others)[["margin_mean", "margin_sd"]].tolist() == pytest.approx(
        race(none)[["margin_mean", "margin_sd"]].tolist()
    )


def test_a_covariates_first_value_makes_no_jump_in_a_chart():
    result = money([(9e6, 1e5), (2e6, 2e6)], day="2028-11-01")
    held, plain = (
        over_time(result, [0, 20], hold_covariates=x).races.query("state == 'PA'")["margin_mean"] for x in (True, False)
    )
    assert np.ptp(held) < 1e-9 and np.ptp(plain) > 1


def test_a_named_covariate_gets_its_coefficient_with_no_python(tmp_path):
    random = np.random.default_rng(0)

    def with_signal(past):
        signal = pd.Series(random.normal(50, 5, len(past.races)), past.races["race_id"])
        shift = (0.8 * (signal - 50)).reindex(past.results["race_id"], fill_value=0).to_numpy()
        rows = signal.rename("value").reset_index().assign(name="ads", date=pd.Timestamp(past.cycle, 10, 1))
        results = past.results.assign(margin=past.results["margin"] + shift)
        return replace(past, polls=None, results=results, covariates=rows)

    (tmp_path / "ads.toml").write_text('extends = "standard"\n[components]\ncovariate = {name = "Ads"}')
    fitted = fit_model(load_model(tmp_path / "ads.toml"), list(map(with_signal, small_history()))).parameters
    assert abs(fitted.loc["covariate.ads", "value"] - 0.8) < 3 * fitted.loc["covariate.ads", "se"] < 0.4


def test_a_covariate_that_foretells_the_result_breaks_nothing_and_is_not_missed_where_absent():
    def with_tip(past):
        rows = past.results[:-1].rename(columns={"margin": "value"})[["race_id", "value"]]
        return replace(past, covariates=rows.assign(name="tip", date=pd.Timestamp(past.cycle, 10, 1)))

    *past, last = map(with_tip, small_history()[-4:])
    fit = fit_model(load_model("standard").adding(Covariate(name="tip")), past)
    assert fit.values["covariate.tip"] == pytest.approx(1, abs=0.02) and fit.parameters["se"].notna().all()
    early = predict(last.as_of("2024-06-01"), fit).races
    assert last.results["margin"][:-1].between(early["margin_p10"], early["margin_p90"]).mean() > 0.7


def test_a_widening_that_varies_within_its_group_is_refused():
    class Uneven(Component):
        def polls(self, polls):
            yield Effect(Scale("uneven", "", 1), widen={Coefficient("by_size", ""): polls.margin})

    with pytest.raises(ForecastError, match="by_size widens uneven differently"):
        predict(election([{"margin": 1}, {"margin": 2}]).as_of(DAY), unfitted(load_model("standard").adding(Uneven())))


def test_a_further_column_reaches_components_and_a_missing_one_is_named():
    result = predict(election([{"margin": 1, "methodology": "Phone"}, {"margin": 2}]).as_of(DAY), shipped_fit())
    polls = result.posterior.known.polls
    assert list(polls.column("methodology", "")) == ["Phone", ""] and list(polls.column("absent", 0)) == [0, 0]
    with pytest.raises(ForecastError, match="reads 'absent'"):
        _ = polls.absent
