"""The causes of a change, against forecasts that differ in one input, a dense formula, and very many draws."""

import datetime as dt
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from forecast import ForecastError, Holdovers, diff, load_model, predict, shipped_fit, what_moved
from forecast.results.poll_changes import pair
from tests.support import DAY, dense, election, poll_rows, run, unfitted

PA, OH, NC, GA = (f"2028-senate-{state}" for state in ("PA", "OH", "NC", "GA"))
RACES = ({}, {"state": "OH", "lean": -4.0}, {"state": "NC", "lean": -1.0}, {"state": "GA", "runoff": True})
POLLS = [
    {"margin": 4, "days_out": 30},
    {"margin": -3, "days_out": 25, "race_id": OH},
    {"margin": 1, "days_out": 20, "race_id": NC, "pollster": "Firm 0"},
    {"margin": 2, "days_out": 15, "race_id": "2028-generic"},
]
NOISE = "simulation noise"


def readings(**values):
    race = {"approval": "2028-generic", "growth": "2028-generic"}
    rows = [(race.get(name, PA), name, pd.Timestamp("2028-09-01"), value) for name, value in values.items()]
    return pd.DataFrame(rows, columns=["race_id", "name", "date", "value"])


@cache
def base():
    covariates = readings(approval=-5, dem_raised=2e6, rep_raised=2e6)
    whole = election(POLLS, races=RACES, covariates=covariates, holdovers={"senate": (48, 48)})
    return predict(whole.as_of(DAY - dt.timedelta(10)), shipped_fit(), draws=2000)


def having(one, **inputs):
    return replace(one, snapshot=replace(one.snapshot, **inputs))


def cell(one, table, row, **values):
    edited = getattr(one.snapshot, table).copy()
    edited.loc[edited.index[row], list(values)] = list(values.values())
    return having(one, **{table: edited})


def with_poll(one, **values):
    polls = one.snapshot.polls
    return having(one, polls=pd.concat([polls, polls[-1:].assign(**values)], ignore_index=True))


EDITS = {
    "new polls": lambda one: with_poll(one, race_id=OH, pollster="Newcomer", margin=3.0),
    "corrected polls": lambda one: cell(one, "polls", 0, margin=-4.0),
    "withdrawn polls": lambda one: having(one, polls=one.snapshot.polls.drop(1)),
    "leans": lambda one: cell(one, "races", 1, lean=6.0),
    "nominees": lambda one: cell(one, "races", 2, incumbent="REP", holder="REP"),
    "money": lambda one: cell(one, "covariates", 1, value=9e6),
    "approval": lambda one: cell(one, "covariates", 0, value=-25.0),
    "holdovers": lambda one: having(one, holdovers={"senate": Holdovers(49, 47)}),
    "other facts": lambda one: having(one, president="DEM"),
    "model": lambda one: replace(one, fit=shipped_fit("average")),
    "what-ifs": lambda one: one.given({NC: "DEM"}).shifted(-1),
    "returns": lambda one: one.with_returns(pd.DataFrame({"race_id": [PA], "margin": [6.0]})),
}


def check_sums(changes):
    races = changes.races.set_index("race_id")
    by_race = changes.race_causes.groupby("race_id").sum(numeric_only=True).reindex(races.index, fill_value=0)
    for name in ("p_dem", "margin"):
        moved = (races[f"{name}_after"] - races[f"{name}_before"]).dropna()
        np.testing.assert_allclose(by_race[f"{name}_change"][moved.index], moved, atol=1e-9)
    for chamber in changes.chambers.to_dict("records"):
        for name in ("p_dem_control", "dem_seats"):
            if not np.isnan(moved := chamber[f"{name}_after"] - chamber[f"{name}_before"]):
                causes = changes.causes[changes.causes["office"] == chamber["office"]]
                assert causes[f"{name}_change"].sum() == pytest.approx(moved, abs=1e-9)


def named(changes):
    chambers = changes.causes[(changes.causes.filter(like="_change").abs() > 0).any(axis=1)]
    return {*chambers["cause"], *changes.race_causes["cause"]} - {NOISE}


@pytest.mark.parametrize("cause", EDITS)
def test_one_changed_input_is_the_only_cause(cause):
    old, new = base(), EDITS[cause](base())
    changes = diff(old, new)
    assert named(changes) == {cause}
    races = changes.races.set_index("race_id").loc[new.races["race_id"]]
    np.testing.assert_array_equal(races["p_dem_before"], old.races["p_dem"])
    np.testing.assert_array_equal(races["margin_after"], new.races["margin_mean"])
    check_sums(changes)


@pytest.mark.parametrize("seed", range(3))
def test_any_mixture_of_changes_adds_up_and_names_no_other_cause(seed):
    chosen = np.random.default_rng(seed).choice(list(EDITS), 5, replace=False)
    new = replace(having(base(), as_of=DAY), seed=seed)
    for cause in (cause for cause in EDITS if cause in chosen):
        new = EDITS[cause](new)
    changes = diff(new, base()) if seed % 2 else diff(base(), new)
    assert named(changes) == set(chosen)
    check_sums(changes)


def test_each_cause_is_what_changing_that_input_next_does():
    leaned = EDITS["leans"](base())
    both = EDITS["new polls"](leaned)
    causes = diff(base(), both).race_causes.set_index(["cause", "race_id"])["p_dem_change"]
    chances = [one.races.set_index("race_id")["p_dem"][OH] for one in (base(), leaned, both)]
    assert [causes["leans", OH], causes["new polls", OH]] == pytest.approx(np.diff(chances))


def test_one_new_poll_pulls_as_the_dense_formula_says():
    old = replace(base(), fit=unfitted(replace(load_model("standard"), reweight=False)))
    new = with_poll(old, race_id=PA, pollster="Firm 0", margin=-2.0)
    solved = new.posterior
    prior_covariance = np.linalg.inv(solved.prior.information)
    prior_mean = np.linalg.solve(solved.prior.reading.toarray(), solved.prior.centre)
    h = np.eye(len(prior_mean))[solved.readings.race] * solved.readings.slope[:, None]
    joint = h @ prior_covariance @ h.T + dense(solved.equations.polls, solved.values)
    residual = solved.readings.adjusted - h @ prior_mean
    on_older = np.linalg.solve(joint[:-1, :-1], joint[:-1, -1])
    surprise, variance = residual[-1] - on_older @ residual[:-1], joint[-1, -1] - on_older @ joint[:-1, -1]
    with_margin = (prior_covariance @ h.T)[0]
    pull = (with_margin[-1] - on_older @ with_margin[:-1]) / variance * surprise

    (poll,) = diff(old, new).polls.itertuples()
    assert (poll.cause, poll.race_id, poll.margin_after) == ("new polls", PA, -2.0)
    assert (poll.expected, poll.margin_change) == pytest.approx((-2.0 - surprise, pull))
    assert what_moved(new, PA, old)["change"].tolist() == pytest.approx([pull])
    (gone,) = diff(new, old).polls.itertuples()
    assert (gone.cause, gone.margin_before, gone.margin_change) == ("withdrawn polls", -2.0, pytest.approx(-pull))
    fixed = cell(new, "polls", -1, margin=5.0)
    (poll,) = diff(new, fixed).polls.itertuples()
    assert (poll.cause, poll.margin_before, poll.margin_after) == ("corrected polls", -2.0, 5.0)
    assert poll.margin_change == pytest.approx(7 * pull / surprise)


def test_a_small_change_in_control_is_told_without_the_noise_of_few_draws():
    old, new = base(), cell(base(), "covariates", 0, value=-12.0)
    many = [replace(one, n_draws=400_000).chambers["p_dem_control"][0] for one in (old, new)]
    causes = diff(old, replace(new, seed=1)).causes.set_index("cause")["p_dem_control_change"]
    assert causes["approval"] == pytest.approx(many[1] - many[0], rel=0.1)


def test_a_file_in_another_order_changes_nothing():
    rows = poll_rows({}, {"pollster": "Bell", "dem": 51}, {"state": "OH"}, {"end_date": "2028-10-20"})
    old, new = (run(x, offices="senate") for x in (rows.assign(url="a"), rows[::-1].assign(url="b")))
    changes = diff(old, new)
    assert not changes.changed and changes.polls.empty and changes.race_causes.empty


def test_two_polls_of_one_firm_and_day_are_not_mistaken_for_corrections():
    twins = election([{"margin": m, "pollster": "Acme"} for m in (1, 5)]).polls
    pairs = pair(twins, twins[::-1].assign(margin=[5.0, 2.0]).reset_index(drop=True))
    assert pairs.to_numpy().tolist() == [[1, 0, True], [0, 1, False]]


def test_another_seed_is_only_noise():
    changes = diff(base(), replace(base(), seed=3))
    assert changes.changed and not named(changes)
    check_sums(changes)


def test_running_back_in_time_only_changes_the_signs():
    earlier = replace(base(), snapshot=base().snapshot.earlier(DAY - dt.timedelta(22)))
    forward, back = diff(earlier, base()), diff(base(), earlier)
    for name in ("causes", "race_causes", "polls"):
        ours, theirs = (getattr(one, name) for one in (forward, back))
        assert ours["cause"].tolist() == theirs["cause"].tolist()
        column = "dem_seats_change" if name == "causes" else "margin_change"
        np.testing.assert_allclose(ours[column], -theirs[column], atol=1e-9)
    assert [note.kind for note in back.notes] == ["backward"]


def test_a_race_that_only_one_forecast_has_is_listed():
    snapshot = base().snapshot
    fewer = having(base(), races=snapshot.races.drop(1).reset_index(drop=True), polls=snapshot.polls.drop(1))
    for changes, blank in ((diff(base(), fewer), "p_dem_after"), (diff(fewer, base()), "p_dem_before")):
        assert changes.races.set_index("race_id")[blank].isna().to_dict() == {PA: False, OH: True, NC: False, GA: False}
        assert named(changes) == {"races added or dropped"}
        check_sums(changes)


def test_a_better_version_of_a_poll_is_no_withdrawal():
    first = {"margin": 4, "days_out": 9, "pollster": "Acme", "superseded": pd.Timestamp(DAY)}
    whole = election([first, {"margin": 1, "pollster": "Acme"}])
    changes = diff(*(predict(whole.as_of(DAY - dt.timedelta(back)), shipped_fit(), draws=100) for back in (5, 0)))
    assert sorted(changes.polls["cause"]) == ["new polls", "replaced polls"]


def test_two_elections_are_refused():
    with pytest.raises(ForecastError, match="different elections, 2028 and 2030"):
        diff(base(), having(base(), cycle=2030))


def test_a_new_nominees_polls_are_no_corrections():
    later = [{"dem_candidate": "Birch", "pollster": f"Firm {k}", "end_date": "2028-10-25"} for k in range(6)]
    rows = poll_rows({"dem_candidate": "Ash", "dem": 55}, {"dem_candidate": "Birch", "dem": 40}, *later)
    days = ("2028-10-20", DAY)
    changes = diff(*(run(rows.assign(rep_candidate="Cole"), as_of=day, offices="senate") for day in days))
    assert named(changes) - {"approval"} == {"nominees", "new polls"} and len(changes.polls) == 6


def test_an_undated_sum_of_money_that_only_ages_is_time_passing():
    later = cell(having(base(), as_of=DAY), "covariates", [1, 2], date=pd.Timestamp(DAY))
    assert named(diff(base(), later)) == {"time passing"}
