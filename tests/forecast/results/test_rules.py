"""What every forecast must obey, whatever a backtest would gain by breaking it."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from forecast import Coefficient, Component, Shift, explain, predict, run, shipped_fit, what_moved
from forecast.elections.calendar import election_day
from forecast.elections.states import STATES
from tests.support import DAY, election, race, small_history

TIED = [{"margin": 0, "sample_size": 800, "days_out": d} for d in (28, 26, 24, 22, 20)]
polls = st.lists(
    st.fixed_dictionaries({"margin": st.floats(-8, 8), "days_out": st.integers(1, 500)}), min_size=0, max_size=6
)
seats = st.fixed_dictionaries(
    {
        "office": st.sampled_from(["senate", "house", "governor"]),
        "lean": st.floats(-12, 12),
        "incumbent": st.sampled_from(["", "DEM", "REP"]),
    }
)


def forecast(given_polls=(), **extras):
    return predict(election(given_polls, **extras).as_of(DAY), shipped_fit())


def mean(result, place=0):
    return result.posterior.mean[place]


@dataclass(frozen=True)
class Biased(Component):
    def polls(self, polls):
        yield Shift(Coefficient("bias", "A bias that is assumed", 3))


def lopsidedness(fit, margins, race_id):
    """With nothing else to tell the parties apart, swapping them in every poll must swap the forecast."""
    means = []
    for sign in (1, -1):
        even = replace(election([{"margin": sign * x, "race_id": race_id} for x in margins]), president="")
        solved = fit.solve(even.as_of(DAY))
        means.append(solved.mean[solved.known.ids.get_loc(race_id)])
    return abs(np.mean(means))


@pytest.mark.parametrize("margins", [[0], [7, -2, 4.5], [3] * 6])
@pytest.mark.parametrize("race_id", ["2028-senate-PA", "2028-generic"])
def test_the_general_bias_has_mean_zero(margins, race_id):
    fit = shipped_fit()
    assert lopsidedness(fit, margins, race_id) < 1e-6
    assert lopsidedness(replace(fit, model=fit.model.adding(Biased())), margins, race_id) > 1


@given(polls, seats, st.integers(0, 650), st.floats(0.1, 60), st.sampled_from([1, -1]))
def test_good_news_helps(older, seat, days_out, surprise, sign):
    def with_poll(margin):
        new = {"margin": margin, "days_out": days_out, "pollster": "New", "published": pd.Timestamp(DAY)}
        return forecast([*older, new], races=[seat])

    moves = what_moved(with_poll(0.123), f"2028-{seat['office']}-PA", DAY - dt.timedelta(1))
    expected = moves["expected"].dropna().iloc[0]
    assert sign * (mean(with_poll(expected + sign * surprise)) - mean(forecast(older, races=[seat]))) > -1e-3


@given(st.floats(30, 90), st.sampled_from([1, -1]), st.integers(0, 40))
def test_one_mistyped_poll_cannot_take_over_and_is_named(size, sign, days_out):
    typo = {"margin": sign * size, "days_out": days_out, "pollster": "Slipped"}
    after = forecast([*TIED, typo])
    assert abs(mean(after) - mean(forecast(TIED))) < 1.5
    assert "Slipped" in " ".join(after.notes) and "Firm" not in " ".join(after.notes)
    parts = explain(after, "senate-PA")
    assert parts.contributions["contribution"].sum() == pytest.approx(parts.mean)
    assert parts.uncertainty["variance"].sum() == pytest.approx(parts.sd**2)


def series(margin, n, **about):
    return [{"margin": margin, "pollster": "Wild", "days_out": 1 + k, **about} for k in range(n)]


@given(st.floats(30, 90), st.sampled_from([1, -1]), st.integers(2, 30), st.booleans(), st.booleans())
def test_one_pollsters_series_cannot_take_over_and_is_named(size, sign, n, generic, once_sound):
    about = {"race_id": "2028-generic"} if generic else {}
    sound = [poll | about for poll in TIED] + [{"margin": 0, "pollster": "Wild", "days_out": 50, **about}] * once_sound
    before, after = forecast(sound), forecast(sound + series(sign * size, n, **about))
    assert np.abs(after.posterior.mean - before.posterior.mean).max() < 1.5
    assert "Wild" in " ".join(after.notes) and after.posterior.poll_weight[: len(TIED)].min() > 0.9


@pytest.mark.parametrize("n_states", [3, 30])
def test_a_pollster_that_is_wild_in_many_races_cannot_take_over(n_states):
    races = [{"state": state} for state in ["PA", *sorted(set(STATES) - {"PA"})[:n_states]]]
    wild = [{"race_id": f"2028-senate-{seat['state']}", "margin": 40, "pollster": "Wild"} for seat in races[1:]]
    before, after = forecast(TIED, races=races), forecast(TIED + wild, races=races)
    assert np.abs(after.posterior.mean - before.posterior.mean).max() < 1.5


def test_three_pollsters_whose_series_agree_are_believed():
    after = forecast(TIED + [poll | {"pollster": firm} for firm in "XYZ" for poll in series(25, 4)])
    assert after.posterior.poll_weight[len(TIED) :].min() > 0.9 and mean(after) > 12


@pytest.mark.parametrize(
    "slip", [{"race_id": "2028-senate-ND", "margin": 40}, {"race_id": "2028-generic", "margin": 44}]
)
def test_a_slip_elsewhere_leaves_other_states_alone(slip):
    races = [{}, {"state": "WI"}, {"state": "ND", "lean": -36.0}]
    before, after = forecast(TIED, races=races), forecast([*TIED, slip], races=races)
    assert np.abs(after.posterior.mean - before.posterior.mean)[:2].max() < 0.5


@given(st.sampled_from([15, -15, 25, -40]), st.integers(1, 6))
def test_three_pollsters_who_agree_on_a_swing_are_believed(swing, copies):
    after = forecast([*TIED * copies, *[{"margin": swing, "sample_size": 800, "days_out": 3}] * 3])
    assert after.posterior.poll_weight[-3:].min() > 0.9 and mean(after) / swing > 0.35


@given(st.floats(20, 45), st.sampled_from([1, -1]))
def test_a_swapped_poll_of_an_unpolled_state_leaves_the_others_alone(lean, sign):
    races = [{}, {"state": "WI"}, {"state": "ND", "lean": 1.25 * sign * lean}]
    before = forecast(TIED, races=races)
    after = forecast([*TIED, {"race_id": "2028-senate-ND", "margin": -mean(before, 2)}], races=races)
    assert (
        np.abs(after.posterior.mean - before.posterior.mean)[:2].max() < 0.5 and after.posterior.poll_weight[-1] < 0.2
    )


@pytest.mark.parametrize(
    "polls_at",
    [
        lambda x: [*TIED, *[{"margin": x, "days_out": 3}] * 3],
        lambda x: [*TIED, *[{"margin": x, "days_out": 3}] * 2],
        lambda x: [{"margin": -20}, {"margin": x}],
        lambda x: [{"margin": 0}, {"margin": x}],
        lambda x: [*TIED, *series(x, 12)],
    ],
    ids=["three agree", "two agree", "two contradict", "one is sound", "a series"],
)
def test_no_group_of_polls_gains_or_loses_its_weight_at_once(polls_at):
    path = [mean(forecast(polls_at(x))) for x in range(10, 46, 2)]
    assert np.abs(np.diff(path)).max() < 2 * 2  # no more than twice the change in the polls


def test_a_sound_poll_beside_a_wild_one_keeps_its_weight():
    assert forecast([{"margin": 2}, {"margin": 45}]).posterior.poll_weight.round(1).tolist() == [1, 0]


def test_one_three_way_poll_among_many_two_way_ones_does_not_take_over():
    def chance(days_out):
        odd = {"margin": -5, "dem": 25, "rep": 30, "other": 40, "days_out": days_out}
        return race(forecast([*[{"margin": -10, "dem": 42, "rep": 52, "days_out": 10}] * 8, odd]))["p_other"]

    assert chance(375) == 0 and chance(10) < 0.2


def test_a_polls_weight_is_the_factor_on_its_pull():
    given_polls = [*TIED, {"margin": 19, "days_out": 21}]
    fit, snapshot = shipped_fit(), election(given_polls).as_of(DAY)
    robust, plain = (predict(snapshot, replace(fit, model=replace(fit.model, reweight=x))) for x in (True, False))
    weight, without = robust.posterior.poll_weight[-1], mean(forecast(TIED))
    assert 0.1 < weight < 0.9
    assert mean(robust) - without == pytest.approx(weight * (mean(plain) - without), rel=5e-3)


@given(st.lists(st.floats(-30, 30), min_size=1, max_size=4))
def test_a_small_change_in_a_poll_makes_a_small_change_in_the_odds(margins):
    chances = [race(forecast([{"margin": x} for x in (margins[0] + h, *margins[1:])]))["p_dem"] for h in (0, 0.1)]
    assert abs(chances[1] - chances[0]) < 0.02


def test_a_third_candidates_chance_follows_their_recent_polls_smoothly():
    def chance(share, n_old=0):
        old = [{"margin": -8, "dem": 40, "rep": 48, "other": 3, "days_out": 150 + 20 * k} for k in range(n_old)]
        rest = (96 - share) / 2
        recent = [{"margin": 0, "dem": rest, "rep": rest, "other": share, "days_out": d} for d in (5, 10, 15)]
        return race(forecast(old + recent))["p_other"]

    path = np.array([chance(share) for share in range(2, 46, 2)])
    assert path[0] == 0 and path[-1] > 0.7 and np.diff(path).min() >= 0 and np.diff(path).max() < 0.2
    assert chance(40, 8) > 0.3 and abs(chance(40, 8) - chance(40, 6)) < 0.05


@given(polls, seats, st.floats(-40, 40), st.floats(-20, 70), st.floats(0.1, 10))
def test_an_incumbent_whose_lean_is_friendlier_never_does_worse(given_polls, seat, lean, record, points):
    def result(x):
        about = {**seat, "lean": x, "incumbent": "DEM", "incumbent_excess": record}
        return race(forecast(given_polls, races=[about]), f"{seat['office']}-PA")

    before, after = result(lean), result(lean + points)
    assert after["margin_mean"] > before["margin_mean"] and after["p_dem"] >= before["p_dem"]


def test_the_widening_for_a_personal_vote_is_bounded():
    def sd(record):
        seat = {"office": "governor", "lean": 33.0, "incumbent": "REP", "incumbent_excess": record}
        return race(forecast(races=[seat]), "governor-PA")["margin_sd"]

    assert sd(-85.0) < 1.8 * sd(0.0)


def test_a_clear_lead_survives_an_open_ballot():
    def row(**seat):
        return race(
            forecast([{"margin": -19}] * 4, races=[{"lean": -20.0, "runoff": True, "open_ballot": True, **seat}])
        )

    assert row(dem_candidate="Ash", rep_candidate="Birch")["p_dem"] < 0.01
    assert row(dem_candidate="Ash", rep_candidate="Birch; Cole")["p_dem"] < 0.05
    steps = explain(forecast(TIED, races=[{"runoff": True}]), "senate-PA").odds["step"]
    assert "runoff" in steps.iloc[-1]


@given(seats)
def test_what_is_unknown_widens_the_forecast(seat):
    def sd(president="REP", covariates=None, **more):
        whole = replace(election(races=[{**seat, **more}], covariates=covariates), president=president)
        return predict(whole.as_of(DAY), shipped_fit()).posterior.sd[0]

    def approval(day):
        return pd.DataFrame({"race_id": ["2028-generic"], "name": "approval", "date": day, "value": -10.0})

    assert sd(covariates=approval("2028-11-01")) < sd(covariates=approval("2027-06-01")) < sd()
    assert sd() < sd(president="") and sd() < sd(unknown_holder=True)


def test_few_elections_give_wide_and_heavy_national_tails():
    snapshot = election(races=[{"office": "house", "state": state} for state in STATES]).as_of(DAY)
    fit = replace(shipped_fit(), kurtosis=0.0)  # so that each race is normal, and any tail comes from the nation
    sure = replace(fit, parameters=fit.parameters.assign(se=0.0))
    uncertain, certain = (predict(snapshot, one).draws.margins.mean(axis=0) for one in (fit, sure))
    chance = np.sqrt(24 / 20_000)  # the standard error of a normal sample's kurtosis
    assert uncertain.std() > certain.std() and stats.kurtosis(uncertain) > 2 * chance > abs(stats.kurtosis(certain))


def test_the_joint_density_is_the_multivariate_normals_where_the_scales_are_known():
    past, fit = small_history()[-1], shipped_fit()
    fit = replace(
        fit, through=2020, seen_until=dt.date(2021, 1, 1), kurtosis=0.0, parameters=fit.parameters.assign(se=0.0)
    )
    result, truth = predict(past.as_of(past.date), fit), past.results.set_index("race_id")["margin"][::2]
    place = result.posterior.known.ids.get_indexer(truth.index.drop("2024-generic", errors="ignore"))
    normal = stats.multivariate_normal(result.posterior.mean[place], result.posterior.covariance[np.ix_(place, place)])
    assert result.log_density(truth) == pytest.approx(normal.logpdf(truth[result.posterior.known.ids[place]]), abs=1e-6)


def test_the_joint_density_of_a_pair_has_each_race_as_its_marginal():
    result = forecast(races=[{}, {"state": "OH"}])
    grid = np.linspace(-70, 70, 141)
    joint = [result.log_density(pd.Series({"2028-senate-PA": 9.0, "2028-senate-OH": x})) for x in grid]
    assert np.exp(joint).sum() == pytest.approx(
        np.exp(result.log_density(pd.Series({"2028-senate-PA": 9.0}))), rel=3e-3
    )


@pytest.mark.parametrize("cycle", [2026, 2028])
def test_the_house_is_less_sure_far_from_the_election(cycle):
    def seats_sd(days_out):
        day = election_day(cycle) - dt.timedelta(days_out)
        rows = {"office": "generic", "pollster": list("ABCDE"), "end_date": day - dt.timedelta(2), "dem": 46, "rep": 44}
        return run(pd.DataFrame(rows), cycle=cycle, as_of=day, offices="house").chambers["dem_seats_sd"].iloc[0]

    assert seats_sd(600) >= 1.25 * seats_sd(7)
