"""Weighted sums, the Electoral College, and the Senate's tie."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecast import Election, Holdovers, explain, predict, shipped_fit, tipping_points, what_moved
from forecast.elections.electors import presidential_races, shipped_places
from tests.support import DAY, dense, election, race

POLLS = [
    {"race_id": f"2028-{seat}", "margin": margin, "days_out": days_out}
    for seat, margin, days_out in [
        ("president-US", 3, 20),
        ("president-US", 1, 2),
        ("president-ME", 9, 5),
        ("president-NE-2", 4, 30),
        ("president-PA", 1, 3),
        ("senate-PA", 2, 4),
        ("generic", 1, 9),
    ]
]


def forecast(polls=POLLS, model="standard", **senate):
    plain = election(polls, races=[senate])
    races = pd.concat([presidential_races(2028, shipped_places()), plain.races])
    whole = Election(2028, DAY, "REP", races, plain.polls, holdovers={"senate": Holdovers(49, 50)})
    return predict(whole.as_of(DAY), shipped_fit(model))


@pytest.fixture(scope="module")
def result():
    return forecast()


def test_the_posterior_of_sums_equals_the_dense_formula(result):
    solved, v, races = result.posterior, result.posterior.values, result.snapshot.races
    parts, is_president = races[~races["summed"]], (races[~races["summed"]]["office"] == "president").to_numpy()
    prior, house, vote = solved.equations.races, solved.equations.nation, solved.equations.popular_vote

    def variance(equation):
        regression = equation.shifts[0] * [result.fit.standard_errors[p.name] for p in equation.linear]
        return dense(equation, v)[0, 0] + regression @ regression

    # The parts, the House vote and the president's mood, as linear functions of independent errors.
    n, mood = len(parts), prior.slopes @ prior.coefficients(v)
    chain = np.eye(n + 2)
    chain[n + 1, n] = v["fundamentals.popular_vote.house"] + v["fundamentals.popular_vote.house.straight_tickets"] * (
        1 - 0.5 ** (18 / 12) / 2
    )
    chain[:n] += np.outer(mood * ~is_president, chain[n]) + np.outer(mood * is_president, chain[n + 1])
    mean = chain @ np.concatenate([e.shifts @ e.coefficients(v) for e in (prior, house, vote)])
    errors = np.pad(dense(prior, v), (0, 2)) + np.diag([*np.zeros(n), variance(house), variance(vote)])
    covariance = chain @ errors @ chain.T

    def reads(race_id):
        state = race_id.removeprefix("2028-president-")
        if state in ("US", "ME", "NE"):
            turnout = (
                parts["turnout"].to_numpy() * is_president * ((parts["state"] == state).to_numpy() | (state == "US"))
            )
            return np.append(turnout / turnout.sum(), [0, 0])
        return 1.0 * (np.array([*parts["race_id"], "2028-generic", "2028-president"]) == race_id)

    # There is one popular vote: condition on the states' sum being the margin that they follow.
    gap = reads("2028-president-US") - reads("2028-president")
    pull = covariance @ gap / (gap @ covariance @ gap)
    mean, covariance = mean - pull * (gap @ mean), covariance - np.outer(pull, gap @ covariance)

    h = np.array([reads(poll["race_id"]) for poll in POLLS]) * solved.readings.slope[:, None]
    gain = covariance @ h.T @ np.linalg.inv(h @ covariance @ h.T + dense(solved.equations.polls, v))
    shown = np.array([reads(race_id) for race_id in solved.known.ids])
    assert np.abs(solved.mean - shown @ (mean + gain @ (solved.readings.adjusted - h @ mean))).max() < 1e-8
    assert np.abs(solved.covariance - shown @ (covariance - gain @ h @ covariance) @ shown.T).max() < 1e-8


@pytest.mark.parametrize("model", ["standard", "textbook"])
def test_each_draw_has_538_electors_and_sums_that_come_from_their_parts(model):
    result = forecast(model=model)
    draws, races = result.draws, result.snapshot.races.set_index("race_id")
    assert (sum(draws.seats("president", caucus) for caucus in ("DEM", "REP", "OTHER")) == 538).all()
    margins, maine = draws.margin_table(), ["2028-president-ME-1", "2028-president-ME-2"]
    summed = np.average(margins[maine], axis=1, weights=races["turnout"][maine])
    assert np.abs(margins["2028-president-ME"] - summed).max() < 1e-3
    assert ((draws.winner_table() == "DEM") == (margins > 0))[["2028-president-ME", "2028-president-US"]].all().all()


def test_the_draws_agree_with_the_posterior_in_states_and_sums(result):
    gap = np.abs((result.draws.winners == 1).mean(axis=1) - result.races["p_dem"])
    assert gap.max() < 0.012


def test_no_two_states_err_in_opposite_directions(result):
    solved = result.posterior
    states = np.flatnonzero(solved.known.margins.electoral_college)
    assert solved.covariance[np.ix_(states, states)].min() > 0


def test_there_is_one_popular_vote(result):
    solved = result.posterior
    followed, summed = solved.known.ids.get_indexer(["2028-president", "2028-president-US"])
    assert (solved.mean[followed], solved.sd[followed]) == pytest.approx((solved.mean[summed], solved.sd[summed]))


def test_the_states_add_no_variance_to_the_popular_vote():
    solved = forecast([]).posterior
    house, vote = solved.known.ids.get_indexer(["2028-generic", "2028-president"])
    own = solved.prior.variance[vote] + (solved.prior.mood[vote] * solved.sd[house]) ** 2
    assert race(forecast([]), "president-US")["margin_sd"] == pytest.approx(own**0.5, rel=0.01)


def test_a_swing_among_hispanic_voters_for_president_reaches_their_house_seats_in_another_state():
    seats = [{"race_id": f"2028-house-CA-{n}", "office": "house", "state": "CA", "district": n} for n in (22, 1)]
    races = pd.concat([presidential_races(2028, shipped_places()), pd.DataFrame(seats).assign(lean=0.0)])

    def gap(swing):
        polls = [{"race_id": f"2028-president-{state}", "margin": swing} for state in ("NM", "TX", "AZ", "NV", "FL")]
        snapshot = Election(2028, DAY, "REP", races, election(polls * 3).polls).as_of(DAY)
        plain = replace(shipped_fit(), model=replace(shipped_fit().model, reweight=False))
        hispanic, white = predict(snapshot, plain).races["margin_mean"].iloc[-2:]
        return hispanic - white

    assert gap(5) - gap(-5) > 1


def test_national_polls_move_the_states_and_the_other_offices():
    before, after = forecast([]), forecast([{"race_id": "2028-president-US", "margin": 9}] * 5)
    assert race(after, "president-WI")["margin_mean"] > race(before, "president-WI")["margin_mean"] + 3
    assert race(after)["margin_mean"] > race(before)["margin_mean"] + 0.5


def test_a_tied_senate_goes_to_the_vice_president_of_the_same_draw():
    result = forecast(certain="DEM")
    president, senate = result.winners_of("president"), result.winners_of("senate")
    assert (senate == president)[president != 0].all() and 0.1 < (president == 1).mean() < 0.9
    row = result.chambers.set_index("office").loc["president"]
    assert row["p_tie"] == (result.draws.seats("president") == 269).mean() > 0
    assert result.control["p"].sum() == pytest.approx(1)
    assert result.control.query("president == 'DEM'")["p"].sum() == pytest.approx(row["p_dem_control"])


def test_winning_the_vote_and_losing_the_college_is_counted(result):
    vote, electors = result.draws.margin_table()["2028-president-US"], result.draws.seats("president", "REP")
    assert result.popular_vote["p_dem_wins_vote_loses_college"] == np.mean((vote > 0) & (electors >= 270))
    assert tipping_points(result, "president")["p_tipping"].sum() == pytest.approx(1)


@pytest.mark.parametrize("seat", ["US", "ME", "ME-2", "WI"])
def test_a_sums_explanation_adds_up(result, seat):
    parts = explain(result, f"2028-president-{seat}")
    assert parts.contributions["contribution"].sum() == pytest.approx(parts.mean)
    assert parts.uncertainty["variance"].sum() == pytest.approx(parts.sd**2)
    # A state's fundamentals are at the forecast's national vote, and that vote's own are those before any poll.
    source, column = (forecast([]), "margin_mean") if seat == "US" else (result, "prior_mean")
    assert parts.fundamentals["contribution"].sum() == pytest.approx(race(source, f"president-{seat}")[column])


def nudged(result, line, points):
    polls = result.snapshot.polls
    moved = polls.assign(margin=polls["margin"] + points * (polls.index == line))
    return replace(result, snapshot=replace(result.snapshot, polls=moved))


def test_each_new_polls_part_is_what_its_surprise_alone_changes(result):
    """Had one poll read as expected, the forecast would lack exactly that poll's part."""
    since, polls = DAY - dt.timedelta(10), result.snapshot.polls
    of_race, of_college = (what_moved(result, name, since) for name in ("2028-president-WI", "2028-president"))
    then = replace(result, snapshot=result.snapshot.earlier(since))
    assert of_college["change"].sum() == pytest.approx(
        result.chambers["p_dem_control"][0] - then.chambers["p_dem_control"][0]
    )
    all_expected = result
    for row in of_race.dropna(subset="pollster").itertuples():
        line = polls.index[polls["pollster"] == row.pollster][0]
        without, all_expected = (nudged(one, line, row.expected - row.margin) for one in (result, all_expected))
        assert race(result, "president-WI")["margin_mean"] - race(without, "president-WI")[
            "margin_mean"
        ] == pytest.approx(row.change)
        chance = result.chambers["p_dem_control"][0] - without.chambers["p_dem_control"][0]
        assert of_college.set_index("pollster")["change"][row.pollster] == pytest.approx(chance, rel=0.25, abs=0.004)
    assert np.allclose(all_expected.posterior.mean, then.posterior.mean)


def test_the_poll_average_forecasts_only_what_is_polled():
    table = forecast(model="average").races.set_index("race_id")["margin_mean"]
    assert table["2028-president-ME"] == pytest.approx(9) and np.isnan(table["2028-president-ME-1"])
