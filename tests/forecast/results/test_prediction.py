"""What every forecast must do, on values that can be worked on paper."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecast import ForecastError, Holdovers, load_model, predict, shipped_fit, tipping_points
from forecast.elections.states import STATES
from tests.support import DAY, election, race, small_fit, small_history, unfitted

TEXTBOOK = load_model("textbook")
SAMPLING_ONLY = replace(TEXTBOOK, without=("house_effect", "day_effect", "general_bias", "sampling.floor"))


def forecast(polls=(), fit=None, **extras):
    return predict(election(polls, **extras).as_of(DAY), fit or shipped_fit())


def test_25_polls_against_a_prior_of_weight_035_carry_986_percent():
    row = race(forecast([{"margin": 10}] * 25, unfitted(SAMPLING_ONLY)))
    assert row["pseudo_poll_weight"] == pytest.approx(0.35)
    assert 1 - row["prior_share"] == pytest.approx(25 / 25.35)
    assert row["margin_mean"] == pytest.approx(10 * 25 / 25.35)
    assert row["margin_sd"] == pytest.approx((100**2 / 600 / 25.35) ** 0.5)


def test_thousands_of_polls_leave_the_floor_that_the_bias_and_the_prior_set():
    polls = [{"margin": 3, "pollster": f"Firm {k % 400}"} for k in range(4000)]
    bias, prior = 2.5**2 + 2**2 + 2**2, 100**2 / 600 / 0.35
    row = race(forecast(polls, unfitted(TEXTBOOK)))
    assert row["margin_sd"] == pytest.approx((1 / bias + 1 / prior) ** -0.5, rel=2e-3)
    assert row["prior_share"] == pytest.approx(bias / (bias + prior), rel=5e-3)


@pytest.mark.parametrize("model", ["textbook", "standard"])
def test_older_polls_give_a_wider_forecast(model):
    early, late = (race(forecast([{"margin": 4, "days_out": d}] * 5, shipped_fit(model))) for d in (60, 1))
    assert early["margin_sd"] > 1.1 * late["margin_sd"]


polls = st.lists(
    st.fixed_dictionaries({"margin": st.floats(-20, 20), "days_out": st.integers(0, 200)}), min_size=1, max_size=8
)


@given(polls, st.floats(0.5, 10))
def test_better_polls_help(given_polls, points):
    before = forecast(given_polls)
    assert race(before.shifted(points))["margin_mean"] > race(before)["margin_mean"]
    assert race(before.shifted(points))["p_dem"] >= race(before)["p_dem"]


@given(polls)
def test_the_prior_share_falls_as_polls_arrive(given_polls):
    fit = replace(shipped_fit(), model=replace(shipped_fit().model, reweight=False))  # a new poll may down-weight one
    shares = [race(forecast(given_polls[:n], fit))["prior_share"] for n in range(len(given_polls) + 1)]
    assert shares[0] == pytest.approx(1)
    assert np.all(np.diff(shares) < 1e-9) and shares[-1] > 0


def test_no_contested_race_is_certain_and_an_uncontested_one_is():
    result = forecast([{"margin": 80}] * 9, races=[{"lean": 60.0, "certain": ""}, {"state": "OH", "certain": "REP"}])
    assert race(result)["p_dem"] == pytest.approx(0.9999)
    assert race(result, "senate-OH")["p_rep"] == 1 and np.isnan(race(result, "senate-OH")["margin_mean"])


@pytest.mark.parametrize("model", ["textbook", "standard"])
def test_draws_agree_with_the_probabilities_and_the_margins(model):
    past = small_history()[-1]
    races = past.races.assign(
        runoff=past.races.index % 3 == 0, dem_candidate=np.where(past.races.index % 2, "A; B", "A")
    )
    result = predict(replace(past, races=races).as_of(past.date), replace(small_fit(model), kurtosis=2.0))
    assert np.abs((result.draws.winner_table() == "DEM").mean().to_numpy() - result.races["p_dem"]).max() < 0.012
    low = result.draws.margin_table().quantile(0.1).to_numpy()
    assert np.abs((low - result.races["margin_p10"]) / result.races["margin_sd"]).max() < 0.05
    assert np.corrcoef(result.draws.margins)[np.triu_indices(len(races), 1)].mean() > 0.03


def test_the_same_seed_gives_the_same_draws():
    first, second = (forecast([{"margin": 1}]).draws.winners for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize(("president", "expected"), [("DEM", 1), ("REP", 0)])
def test_the_vice_president_breaks_a_tie(president, expected):
    tied = election(races=[{"certain": "DEM"}], holdovers={"senate": Holdovers(49, 50)})
    row = predict(replace(tied, president=president).as_of(DAY), shipped_fit()).chambers.iloc[0]
    assert (row["p_dem_control"], row["p_rep_control"], row["dem_seats_mean"]) == (expected, 1 - expected, 50)


def test_control_is_stated_only_when_every_seat_is_accounted_for():
    result = forecast(holdovers={"senate": Holdovers(49, 49)})
    assert result.chambers["p_dem_control"].isna().all()
    assert "--holdovers" in result.notes[-1]


def test_a_race_may_count_for_several_seats():
    result = forecast(races=[{"seats": 4, "certain": "DEM"}], holdovers={"senate": Holdovers(47, 49)})
    assert result.chambers.iloc[0][["p_dem_control", "dem_seats_mean"]].tolist() == [1, 51]


def test_the_tipping_point_is_the_race_that_gives_the_majority():
    races = [{"state": state, "lean": lean} for state, lean in zip(STATES, (70.0, 0.0, -70.0), strict=False)]
    points = tipping_points(forecast(races=races, holdovers={"senate": Holdovers(49, 48)}), "senate")
    assert points.iloc[0].tolist() == ["2028-senate-AL", pytest.approx(1, abs=0.01)]


def test_a_leading_third_candidate_is_the_favourite():
    row = race(forecast([{"margin": -5, "dem": 20, "rep": 25, "other": 50}] * 4))
    assert row["p_other"] > 0.8 and row[["p_dem", "p_rep", "p_other"]].sum() == pytest.approx(1)


def test_a_runoff_blurs_only_a_close_race():
    def chance(margin, runoff):
        return race(forecast([{"margin": margin}] * 9, races=[{"runoff": runoff}]))["p_dem"]

    assert 0.5 < chance(4, True) < chance(4, False) - 0.01
    assert chance(25, True) == pytest.approx(chance(25, False), abs=1e-3)


def test_a_given_winner_helps_that_party_elsewhere():
    plain = forecast(races=[{}, {"state": "MI"}])
    after = plain.given({"senate-pa": "d"})
    assert race(after)["p_dem"] == 1
    assert race(after, "senate-MI")["p_dem"] > race(plain, "senate-MI")["p_dem"] + 0.03


def test_a_rare_or_impossible_condition_is_called_so():
    safe = forecast(races=[{"lean": 28.0}])
    assert safe.given({"senate-PA": "REP"}).notes[-1].kind == "unlikely_what_if"
    with pytest.raises(ForecastError, match="cannot happen"):
        _ = safe.given({"senate-PA": "OTHER"}).races


def test_a_fit_cannot_forecast_an_election_that_it_has_seen():
    past = small_history()[-2]
    with pytest.raises(ForecastError, match="have seen 2022"):
        predict(past.as_of(past.date), small_fit())


def test_a_snapshot_has_no_results_and_no_later_poll():
    past = small_history()[-1]
    snapshot = past.as_of(day := past.date - dt.timedelta(30))
    assert not hasattr(snapshot, "results")
    assert 0 < len(snapshot.polls) < len(past.polls) and snapshot.polls["published"].max() <= pd.Timestamp(day)
