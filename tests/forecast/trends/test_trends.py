import datetime as dt

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from forecast import ForecastError, trend
from tests.forecast.trends.invented import START, last, simulated_polls, steady
from tests.support import beside_mirror


def test_intervals_have_their_stated_coverage_on_simulated_polls():
    inside = []
    for seed in range(25):
        polls, truth = simulated_polls(seed)
        table = trend(polls).table
        inside.append(((table["p2.5"] <= truth.ravel()) & (truth.ravel() <= table["p97.5"])).mean())
    assert 0.9 < np.mean(inside) < 0.99


@pytest.mark.parametrize("model", ["standard", "trangucci", "walk"])
def test_shares_sum_to_100_and_stay_in_bounds(model):
    result = trend(simulated_polls(0)[0].assign(Dun=0), model=model)
    assert np.allclose(result.table.groupby("date")["mean"].sum(), 100, atol=1e-3)
    assert result.table["p2.5"].min() >= 0 and result.table["p97.5"].max() <= 100
    assert model == "trangucci" or last(result)["Dun"] < 0.5
    assert len(result.ledger) == 50 and np.allclose(result.draws().sum(axis=1), 100, atol=1e-3)


def test_the_order_of_columns_changes_nothing():
    polls, _ = simulated_polls(1)
    pd.testing.assert_frame_equal(trend(polls).table, trend(polls[polls.columns[::-1]]).table, check_exact=True)


def test_no_number_of_polls_makes_a_small_lead_certain():
    polls = pd.DataFrame(
        {"pollster": [f"Firm {k}" for k in range(60)], "date": START, "n": 5000, "Amber": 51.5, "Beige": 48.5}
    )
    result = trend(polls, polling_error=3)
    assert result.chance_of_lead("amber") == pytest.approx(stats.norm.cdf(1), abs=0.025)
    assert result.chance_above("Amber", 50) == result.chance_of_lead("Amber", "Beige")


@pytest.mark.parametrize("model", ["standard", "trangucci", "walk"])
def test_one_poll_or_one_pollster_gives_a_sensible_answer(model):
    polls, _ = simulated_polls(2)
    for few in (polls[:1], polls.assign(pollster="Acme")):
        assert last(trend(few, model=model))["Amber"] == pytest.approx(
            few["Amber"].mean(), abs=12 if model == "trangucci" else 4
        )


def test_a_year_without_polls_widens_the_ribbon():
    polls, _ = simulated_polls(3)
    sd = trend(pd.concat([polls, polls.assign(date=polls["date"] + pd.Timedelta(days=465))])).table.query(
        "option == 'Amber'"
    )["sd"]
    assert sd.iloc[280] > 1.25 * sd.iloc[50]


def test_unasked_options_and_forced_choices_do_not_throw_it():
    polls, _ = simulated_polls(4)
    plain, parties = last(trend(polls)), ["Amber", "Beige", "Cyan"]
    forced = polls.copy()
    forced.loc[::4, parties] = 100 * polls[parties].div(polls[parties].sum(axis=1), axis=0)
    assert (last(trend(forced)) - plain).abs().max() < 0.7
    assert (last(trend(polls.assign(Cyan=polls["Cyan"].where(polls.index % 3 > 0)))) - plain).abs().max() < 0.7


def test_counts_near_zero_make_the_diagnostic_say_poor():
    polls, _ = simulated_polls(5)
    assert not trend(polls).diagnostic.poor
    assert "POOR" in trend(polls[:2].assign(Dun=0.0)).notes[-1]


def test_a_mixture_of_contests_or_an_unknown_option_is_refused():
    polls, _ = simulated_polls(6)
    with pytest.raises(ForecastError, match="--state"):
        trend(polls.assign(state=["PA", "OH"] * 25))
    with pytest.raises(ForecastError, match="Amber, Beige, Cyan"):
        trend(polls, options=["Amber", "Mauve"])


def test_a_fit_that_fails_says_so(monkeypatch):
    monkeypatch.setattr("forecast.trends.tridiagonal.lapack.dpotrf", lambda matrix, lower: (matrix, 1))
    with pytest.raises(ForecastError, match="fit failed"):
        trend(simulated_polls(7)[0])


@pytest.mark.archive
def test_trangucci_matches_stan():
    result = trend(beside_mirror("reference/trend_2016_polls.csv"), model="trangucci")
    ours = result.table
    assert (result.weights == 1).all()
    stan = pd.read_csv(beside_mirror("reference/trend_2016_posterior.csv"), parse_dates=["date"])
    both = ours.merge(stan, on=["date", "option"]).query("option != 'Other'")
    assert len(both) == 226
    assert (both["mean_x"] - both["mean_y"]).abs().max() < 0.3
    assert (both["sd_x"] / both["sd_y"] - 1).abs().max() < 0.15


def test_a_candidate_who_withdraws_leaves_the_trend():
    polls = steady(Amber=[30] * 15 + [47] * 15, Beige=[29] * 15 + [46] * 15, Cyan=[33] * 15 + [None] * 15)
    result = trend(polls, matchup=["Amber", "Beige"])
    assert last(result)[["Amber", "Beige", "Cyan"]].to_numpy() == pytest.approx([47, 46, 0], abs=1.5)
    assert "Cyan is taken to have left" in "".join(result.notes)


def test_a_candidate_who_is_seldom_asked_stays():
    assert last(trend(steady(Amber=44, Beige=42, Cyan=[6, None, None, None, None] * 6)))["Cyan"] > 4


def test_the_undecided_cast_no_vote():
    result = trend(steady(Amber=42, Beige=28, Cyan=4, Undecided=26))
    assert result.chance_above("Amber", 100 * 42 / 74) == pytest.approx(0.5, abs=0.1)


def test_no_lead_is_claimed_over_a_hidden_leader():
    polls = steady(Amber=42, Beige=30, Cyan=12, Dun=8)
    hidden, shown = (trend(polls, options=options) for options in (["Cyan", "Dun"], ["Amber", "Beige"]))
    assert hidden.standings()["p_lead"].isna().all() and hidden.chance_of_lead("Cyan", over="Dun") > 0.9
    assert shown.chance_of_lead("Amber") > 0.9


def test_priors_that_overrule_the_polls_are_flagged():
    polls = steady(Amber=30, Beige=13)
    assert ["from its average poll" in "".join(trend(polls, model=m).notes) for m in ("trangucci", "standard")] == [
        True,
        False,
    ]


def test_the_call_takes_what_people_pass():
    polls = steady(10, Amber=44, Beige=42, Cyan=6).assign(state="OH", office="house", district=3, cycle=2028)
    plain = trend(polls, model="walk", options=["Amber", "Beige"], election_date=dt.date(2028, 3, 1), step=0.5, seed=1)
    passed = trend(
        polls,
        model="walk",
        options="Amber, Beige",
        matchup="Amber",
        start=np.datetime64("2028-01-01"),
        end=pd.Timestamp("2028-02-20"),
        election_date="2028-03-01",
        step=np.float32(0.5),
        district=np.int64(3),
        cycle=np.float64(2028),
        seed=np.int64(1),
    )
    pd.testing.assert_frame_equal(passed.table, plain.table)
    pd.testing.assert_frame_equal(passed.standings(np.float64(5)), plain.standings(np.array([5, 5])))
    pd.testing.assert_frame_equal(passed.draws("2028-01-10 18:00"), plain.draws(dt.date(2028, 1, 10)))
    with pytest.raises(ForecastError, match="cannot be read"):
        trend(polls, start="soon")


def test_one_option_is_shown_against_the_rest():
    result = trend(steady(10, Amber=50, Beige=30, Cyan=6), options="amber")
    assert last(result).to_dict() == pytest.approx({"Amber": 50, "Other": 50}, abs=0.3)
    assert result.standings()["p_lead"].isna().all()
    with pytest.raises(ForecastError, match="only option"):
        result.chance_of_lead("Amber")


def test_a_net_lean_is_the_difference_of_two_house_effects():
    tilt = np.tile([3, 0, 0, 0, -3], 6)
    result = trend(steady(Amber=44 + tilt, Beige=42 - tilt))
    effects, leans = result.house_effects.pivot(index="pollster", columns="option"), result.net_leans("Amber", "Beige")
    assert leans["mean"].to_numpy() == pytest.approx(effects["mean", "Amber"] - effects["mean", "Beige"], abs=1e-3)
    assert leans["mean"].to_numpy() == pytest.approx([6, 0, 0, 0, -6], abs=1.5)


def test_too_many_pollsters_are_refused_with_the_limit():
    polls = steady(700, Amber=44, Beige=42).assign(pollster=[f"Firm {k}" for k in range(700)])
    with pytest.raises(ForecastError, match=r"2,000 for pollsters × options.*700 pollsters"):
        trend(polls)


def test_the_readers_notes_are_passed_on():
    result = trend(steady(5, Amber=44, Beige=42, population="Électeurs inscrits"), model="walk")
    assert "Électeurs inscrits" in "".join(result.notes)
