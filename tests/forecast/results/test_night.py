"""Returns and what-ifs, against rejection sampling from the forecast's draws, and against values worked on paper."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import backtests
import forecast
from forecast import ForecastError, Holdovers, predict, shipped_fit
from forecast.elections import states
from forecast.elections.undecided import UndecidedSeat
from tests.support import DAY, beside_mirror, election, race

STATES = [{"state": state} for state in ("PA", "MI", "WI", "OH")]
CODE = {state.name: code for code, state in states.STATES.items()} | {"District of Columbia": "DC"}


@cache
def whole():
    return forecast.run(cycle=2028, as_of=DAY, draws=4000)


@cache
def heavy():
    """A presidential election, with tails much heavier than any that are fitted."""
    snapshot = whole().snapshot
    snapshot = replace(snapshot, races=snapshot.races.query("office == 'president'").reset_index(drop=True))
    return predict(snapshot, replace(whole().fit, kurtosis=3.0), draws=100_000)


def small(races=STATES, polls=(), **extras):
    return predict(election(polls, races=races, **extras).as_of(DAY), shipped_fit(), draws=20_000)


def returns(*rows):
    return pd.DataFrame([{"race_id": f"2028-senate-{row.pop('state', 'PA')}", **row} for row in rows])


def assert_like(given, draws, chance, points):
    """The forecast's table and its own draws both agree with those that rejection kept."""
    table, margins = given.all_races, draws.margins
    assert np.abs(table["p_dem"] - (draws.winners == 1).mean(axis=1)).max() < chance
    assert np.abs(table["margin_mean"] - margins.mean(axis=1)).max() < points
    assert np.abs(table["margin_sd"] - margins.std(axis=1)).max() < points
    assert np.abs(table["margin_mean"] - given.draws.margins.mean(axis=1)).max() < points


@pytest.mark.parametrize(
    "calls",
    [{"TX": "DEM"}, {"PA": "REP", "GA": "DEM"}, {"US": "DEM", "ME-2": "REP", "WI": "REP", "NE": "REP", "NV": "DEM"}],
)
def test_a_few_calls_agree_with_rejection_under_heavy_tails(calls):
    winners, table = {f"2028-president-{k}": caucus for k, caucus in calls.items()}, heavy().draws.winner_table()
    meets = np.all([table[name] == caucus for name, caucus in winners.items()], axis=0)
    given = replace(heavy(), n_draws=20_000).given(winners)
    assert_like(given, heavy().draws.where(meets), chance=0.025, points=0.5)
    control = (heavy().winners_of("president")[meets] == 1).mean()
    assert given.chambers["p_dem_control"].item() == pytest.approx(control, abs=0.02)
    assert all((given.draws.winner_table()[name] == caucus).all() for name, caucus in winners.items())


@pytest.mark.parametrize("name", ["2028-president-PA", "2028-president-US"])
def test_a_margin_agrees_with_the_draws_that_come_near_it(name):
    near = (heavy().draws.margin_table()[name] - 5).abs().to_numpy() < 0.6
    given = replace(heavy(), n_draws=20_000).given({name: "D+5"})
    assert_like(given, heavy().draws.where(near), chance=0.04, points=0.6)
    assert given.races.set_index("race_id").loc[name, ["p_dem", "margin_mean", "margin_sd"]].tolist() == [1, 5, 0]


def test_an_estimate_is_a_normal_reading_where_the_tails_are_normal():
    eve = small()
    eve = predict(eve.snapshot, replace(eve.fit, kurtosis=0.0, parameters=eve.fit.parameters.assign(se=0.0)))
    mean, covariance = eve.posterior.mean, eve.posterior.covariance
    gain = covariance[:, 0] / (covariance[0, 0] + 3**2)
    now = eve.with_returns(returns({"margin": 6, "margin_sd": 3}))
    assert [*now.races["margin_mean"], now.national[0]] == pytest.approx(mean + gain * (6 - mean[0]), abs=0.01)
    assert now.races["margin_sd"].to_numpy() == pytest.approx(
        np.sqrt(covariance.diagonal() - gain * covariance[0])[:4], abs=0.01
    )


def test_hundreds_of_calls_give_the_chambers_that_they_add_up_to():
    eve = whole()
    won = eve.draws.winner_table().iloc[3].rename("winner").rename_axis("race_id").reset_index()
    now = eve.with_returns(won.astype(str))
    assert now.chambers["dem_seats_sd"].eq(0).all() and now.night["status"].isin(["called", "unopposed"]).all()
    assert now.draws.seats("house")[0] == eve.draws.seats("house")[3]
    contested = now.races[~eve.snapshot.races["runoff"]].dropna(subset="margin_mean")
    assert ((contested["margin_p10"] > 0) == (contested["p_dem"] == 1)).all()
    half = won.iloc[::2]
    given = eve.given(dict(zip(half["race_id"], half["winner"], strict=True)))
    actual = eve.draws.margins[:, 3]
    assert (given.races["margin_mean"] - actual).abs().mean() < (eve.races["margin_mean"] - actual).abs().mean()


def test_calls_that_contradict_everything_leave_sound_numbers():
    races = whole().races.dropna(subset="margin_mean").iloc[::3]
    now = whole().with_returns(races[["race_id"]].assign(winner=np.where(races["p_dem"] > 0.5, "REP", "DEM")))
    table = now.races.dropna(subset="prior_mean")
    assert np.isfinite(table[["p_dem", "margin_mean", "margin_sd", "margin_p10"]]).all(axis=None)
    assert table[["p_dem", "p_rep", "p_other"]].sum(axis=1).to_numpy() == pytest.approx(1)
    assert now.chambers["dem_seats_mean"].notna().all() and "downweighted_returns" in [note.kind for note in now.notes]


def test_a_sum_follows_its_parts_and_a_part_its_sum():
    turnout = heavy().snapshot.races.set_index("race_id")["turnout"]
    first, second = (turnout[f"2028-president-ME-{k}"] for k in (1, 2))
    eve = replace(heavy(), n_draws=1000)
    maine = race(eve.given({"president-ME-1": 20, "president-ME-2": -8}), "president-ME")
    whole_state = (20 * first - 8 * second) / (first + second)
    assert maine["margin_mean"] == pytest.approx(whole_state)
    rest = race(eve.given({"president-ME-1": 20, "president-ME": whole_state}), "president-ME-2")
    assert rest["margin_mean"] == pytest.approx(-8, abs=0.4) and rest["margin_sd"] < 1.5


def test_a_first_round_leaves_a_runoff_open_and_one_runoff_tells_of_the_other():
    eve = small([{"state": "GA", "runoff": True}, {"state": "GA", "office": "governor", "runoff": True}])
    close = {"senate-GA": "D+1", "governor-GA": "D+1"}

    assert race(eve.given(close), "senate-GA")["p_dem"] == pytest.approx(norm.cdf(1 / eve.fit.runoffs.sd), abs=1e-3)
    assert race(eve.given({"senate-GA": "D+9"}), "senate-GA")["p_dem"] == 1
    meets = eve.draws.winners[0] == 1
    assert_like(eve.given({"senate-GA": "DEM"}), eve.draws.where(meets), chance=0.015, points=0.3)


def test_votes_with_no_majority_go_to_a_runoff_and_a_close_result_waits_for_its_call():
    eve = small([{"state": "GA", "runoff": True}, {}, {"state": "OH"}])
    votes = {"state": "GA", "dem_votes": 480_000, "rep_votes": 440_000, "other_votes": 80_000}
    now = eve.with_returns(returns(votes, {"margin": 0.1}, {"state": "OH", "margin": -4, "winner": "REP"}))
    assert race(now, "senate-GA")["p_dem"] == pytest.approx(norm.cdf(4 / eve.fit.runoffs.sd), abs=0.01)
    assert 0.6 < race(now)["p_dem"] < 0.9 and now.night["status"].tolist() == ["counting", "counting", "called"]


def test_first_choices_with_no_majority_leave_a_ranked_choice_race_open():
    eve = small([{"state": "ME", "ranked_choice": True}])
    votes = {"state": "ME", "dem_votes": 456_000, "rep_votes": 463_000, "other_votes": 81_000}
    for count in (votes, votes | {"reported": 100}, {"state": "ME", "margin": -0.7, "reported": 99}):
        assert 0.3 < race(eve.with_returns(returns(dict(count))), "senate-ME")["p_dem"] < 0.7
    for final in (votes | {"rep_votes": 600_000}, {"state": "ME", "margin": -0.7}, votes | {"winner": "REP"}):
        assert race(eve.with_returns(returns(dict(final))), "senate-ME")["p_rep"] == 1


def test_a_call_for_an_independent_goes_to_their_caucus_and_one_for_nobody_is_named():
    eve = small([{"state": "VT", "dem_candidate": "Ida Free", "dem_independent": True}, {}])
    now = eve.with_returns(returns({"state": "VT", "winner": "IND"}, {"winner": "IND"}))
    assert now.night["winner"].tolist() == ["DEM", "OTHER"]
    assert [note.values["races"] for note in now.notes if note.kind == "unforeseen_winner"] == [["2028-senate-PA"]]
    third = returns({"state": "VT", "winner": "IND", "margin": 2, "other_margin": 5})
    assert race(eve.with_returns(third), "senate-VT")["p_other"] == 1


@pytest.mark.parametrize(
    ("count", "kind"),
    [
        ({"dem_votes": 100_000, "rep_votes": 60_000}, "count_without_share"),
        ({"dem_votes": 1_500_000, "rep_votes": 1_300_000, "votes_remaining": 2_900_000}, "unread_progress"),
        ({"margin": 7, "Est. vote": "45%"}, "unread_progress"),
    ],
)
def test_a_count_that_does_not_give_its_share_is_not_taken_for_a_result(count, kind):
    with pytest.raises(ForecastError) as refusal:
        whole().with_returns(returns(dict(count)))
    assert refusal.value.note.kind == kind


def test_a_nights_table_is_not_scored_as_if_it_were_a_forecast():
    final = returns(*({**state, "margin": 4} for state in STATES))
    record = backtests.score(small().with_returns(final.assign(reported=90)).races, results=final)
    assert "after_returns" in [note.kind for note in record.notes]


def test_a_saved_forecast_keeps_its_returns_and_takes_later_ones(tmp_path):
    now = small().with_returns(returns({"margin": 3, "reported": 80})).given({"senate-MI": "R+2.5"})
    now.save(tmp_path)
    pd.testing.assert_frame_equal(forecast.load(tmp_path).races, now.races)
    assert race(forecast.load(tmp_path).with_returns(returns({"winner": "REP"})))["p_rep"] == 1


def test_a_third_candidate_can_win_whatever_the_margin_and_a_count_tells_of_them():
    eve = small(polls=[{"margin": 0, "dem": 33, "rep": 33, "other": 37}] * 3)
    assert 0.1 < race(eve)["p_other"] == pytest.approx(race(eve.given({"senate-PA": "D+5"}))["p_other"])
    other = eve.given({"senate-PA": "OTHER"})
    assert race(other)["p_other"] == 1 and (other.draws.winners[0] == 0).all()
    assert race(other, "senate-MI")["p_dem"] == pytest.approx(race(eve, "senate-MI")["p_dem"], abs=0.003)
    assert race(eve.with_returns(returns({"margin": 2, "other_margin": 8, "reported": 90})))["p_other"] > 0.95


def test_unopposed_races_and_undecided_holdovers_count_as_before():
    eve = small(
        [{}, {"state": "OH", "certain": "REP"}],
        holdovers={"senate": Holdovers(49, 48)},
        undecided_holdovers=(UndecidedSeat("senate", "AK", 1, 0.3),),
    )
    now = eve.with_returns(returns({"winner": "DEM"}, {"state": "OH", "winner": "REP"}))
    assert now.night["status"].tolist() == ["called", "unopposed"]
    assert now.chambers["dem_seats_mean"].item() == pytest.approx(50.3, abs=0.015)
    with pytest.raises(ForecastError, match="cannot happen"):
        eve.given({"senate-OH": "D+5"})


def test_a_file_with_nothing_counted_yet_gives_the_eve():
    now = small().with_returns(returns(*({**state, "dem_votes": 0, "rep_votes": 0, "reported": 0} for state in STATES)))
    assert now.night["status"].eq("open").all()
    columns = ["p_dem", "margin_mean", "margin_sd", "margin_p10"]
    assert now.races[columns].to_numpy() == pytest.approx(now.eve.races[columns].to_numpy(), abs=0.03)


def test_a_national_vote_moves_the_races_and_is_never_dropped_in_silence():
    nation = {"race_id": "2028-generic", "margin": 8}
    call = {"race_id": "2028-senate-PA", "winner": "REP"}
    assert small().with_returns(pd.DataFrame([nation, call])).national[0] == pytest.approx(8)
    with pytest.raises(ForecastError, match="no race"):
        small().with_returns(pd.DataFrame([nation]))


def test_the_first_precincts_barely_move_the_odds():
    now = small().with_returns(returns(*({**state, "margin": 60, "reported": 4.9} for state in STATES)))
    assert 0 < (now.races["p_dem"] - now.eve.races["p_dem"]).max() < 0.025


def test_a_count_closes_on_its_margin_with_no_cliff_and_never_calls():
    eve, shares = small(), (50, 80, 95, 99, 99.9, 99.99, 100)
    counts = [eve.with_returns(returns({"margin": 0.2, "reported": share})) for share in shares]
    spreads, chances = ([race(count)[name] for count in counts] for name in ("margin_sd", "p_dem"))
    assert np.all(np.diff(spreads) < 0) and spreads[-1] < 0.2 and np.ptp(chances[-3:]) < 0.01
    landslide = eve.with_returns(returns({"margin": 12, "reported": 99}))
    assert race(landslide)["p_dem"] < 1 and landslide.night["status"][0] == "counting"


def test_counts_that_all_lean_one_way_are_taken_for_a_shared_error_in_part():
    eve = whole()
    house = eve.races.query("office == 'house'").dropna(subset="margin_mean")
    lean = house[["race_id"]].assign(margin=(house["margin_mean"] - 10).clip(-99, 99), reported=50)
    moved, sd = eve.with_returns(lean).national
    assert -8 < moved - eve.national[0] < -2 and sd > eve.national[1] / 2


def test_a_slip_is_named_and_moves_no_other_race():
    eve, sound = small(polls=[{"margin": 3}] * 5), {"state": "MI", "margin": 2}
    without, slip = (eve.with_returns(returns({**sound}, *rows)) for rows in ((), ({"margin": 52},)))
    assert race(slip, "senate-WI")["margin_mean"] == pytest.approx(race(without, "senate-WI")["margin_mean"], abs=0.05)
    (named,) = next(note for note in slip.notes if note.kind == "downweighted_returns").listed
    assert named.values["race"] == "2028-senate-PA" and race(slip)["margin_mean"] == 52
    counted = eve.with_returns(returns({"margin": 52, "reported": 90}))
    assert race(counted)["margin_mean"] == pytest.approx(race(eve)["margin_mean"], abs=0.5)


@pytest.mark.archive
def test_the_real_count_of_2020_stays_within_its_ranges():
    count = pd.read_csv(beside_mirror("reference/count_2020_president.csv")).sort_values("timestamp")
    eve = backtests.run(cycle=2020, offices="president", draws=100)
    side = np.where(count["leading_candidate_name"] == "Biden", 100, -100)
    counted, left = count["total_votes_count"], count["votes_remaining"].clip(lower=0)
    count = count.assign(
        office="president",
        state=count["state"].str.replace(r" \(.*", "", regex=True),
        margin=side * count["vote_differential"] / counted,
        reported=100 * counted / (counted + left),
    )
    final, inside = count.groupby("state")["margin"].last(), []
    for hours in (0, 3, 8, 16, 24, 36, 48, 72, 120, 240):
        until = str(pd.Timestamp(count["timestamp"].iloc[0]) + pd.Timedelta(hours=hours, seconds=1))
        latest = count[count["timestamp"] <= until].groupby("state", as_index=False).last()
        now = eve.with_returns(latest[["office", "state", "margin", "reported"]]).races.set_index("race_id")
        rows = now.loc["2020-president-" + latest["state"].map(CODE)]
        truth = final[latest["state"]].to_numpy()
        inside += list((rows["margin_p2.5"] <= truth) & (truth <= rows["margin_p97.5"]))
        assert now.loc["2020-president-PA", "p_rep"] < 0.95
    assert len(inside) > 400 and np.mean(inside) >= 0.9
