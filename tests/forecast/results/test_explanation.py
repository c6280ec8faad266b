import datetime as dt
from dataclasses import replace

import pandas as pd
import pytest

from forecast import ForecastError, explain, over_time, predict, shipped_fit, what_moved
from tests.support import DAY, election, poll_rows, race, run, small_fit, small_history

MODELS = ["average", "textbook", "standard"]


def latest(model, **changes):
    past, fit = small_history()[-1], small_fit(model)
    return predict(past.as_of(past.date), replace(fit, model=replace(fit.model, **changes)))


@pytest.mark.parametrize(("model", "changes"), [*((m, {}) for m in MODELS), ("standard", {"pseudo_poll_weight": 2})])
def test_the_parts_add_up_exactly(model, changes):
    forecast = latest(model, **changes)
    for row in forecast.races.dropna(subset="margin_mean")[::4].itertuples():
        parts = explain(forecast, row.race_id)
        assert parts.contributions["contribution"].sum() == pytest.approx(row.margin_mean, abs=1e-8)
        assert parts.parts["contribution"].sum() == pytest.approx(row.margin_mean, abs=1e-8)
        assert parts.polls["weight"].sum() + row.prior_share == pytest.approx(1)
        assert parts.uncertainty["variance"].sum() == pytest.approx(row.margin_sd**2)
        assert list(parts.adjustments.sum(axis=1)) == pytest.approx(list(parts.polls["adjustment"]))
        if model != "average":
            assert parts.fundamentals["contribution"].sum() == pytest.approx(row.prior_mean)


@pytest.mark.parametrize("model", MODELS)
def test_the_stated_polling_error_makes_a_tie(model):
    forecast = latest(model, reweight=False)  # the shift is stated for the polls' weights as they are
    race = forecast.races.loc[forecast.races["n_polls"].idxmax(), "race_id"]
    parts, polls = explain(forecast, race), forecast.snapshot.polls
    own = polls.assign(margin=polls["margin"] + parts.flip * (polls["race_id"] == race))
    assert explain(replace(forecast, snapshot=replace(forecast.snapshot, polls=own)), race).mean == pytest.approx(
        0, abs=1e-8
    )
    assert explain(forecast.shifted(parts.flip_everywhere), race).mean == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(("model", "reweight"), [*((m, False) for m in MODELS), ("standard", True)])
def test_the_news_adds_up_to_the_move(model, reweight):
    forecast = latest(model, reweight=reweight)
    days = over_time(forecast, (0, 20)).races.pivot(index="race_id", columns="date", values="margin_mean").dropna()
    for race_id, (then, now) in days[::8].iterrows():
        moves = what_moved(forecast, race_id, forecast.snapshot.date - dt.timedelta(20))
        assert moves["change"].sum() == pytest.approx(now - then, abs=1e-8)
        assert model != "standard" or "older polls" not in set(moves["cause"])


def test_new_polls_alone_account_for_a_move_when_nothing_else_changed():
    polls = [{"margin": 4, "days_out": 20}, {"margin": -3, "days_out": 5}, {"margin": 9, "pollster": "Firm 0"}]
    polls.append({"margin": -6, "race_id": "2028-senate-OH"})
    whole = election(polls, races=({}, {"state": "OH"}))
    then, now = (predict(whole.as_of(DAY - dt.timedelta(back)), shipped_fit()) for back in (10, 0))
    moves = what_moved(now, "senate-PA", then.snapshot.as_of)
    assert sorted(moves["cause"]) == ["new poll", "new poll", "new poll elsewhere"]
    assert moves["change"].sum() == pytest.approx(now.posterior.mean[0] - then.posterior.mean[0])


def test_a_new_nominee_is_a_cause_of_its_own():
    later = [{"dem_candidate": "Birch", "pollster": f"Firm {k}", "end_date": "2028-10-25"} for k in range(6)]
    rows = poll_rows({"dem_candidate": "Ash", "dem": 55}, *later)
    then, now = (run(rows.assign(rep_candidate="Cole"), as_of=day) for day in ("2028-10-20", DAY))
    moves = what_moved(now, "senate-PA", then).set_index("cause")["change"]
    assert moves["matchups"] < -1 and moves.sum() == pytest.approx(race(now)["margin_mean"] - race(then)["margin_mean"])


def test_a_changed_covariate_is_traced_to_the_fundamentals():
    rating = pd.DataFrame({"race_id": ["2028-senate-PA"], "name": "rating", "date": pd.Timestamp(DAY), "value": 2})
    forecast = predict(election([{"margin": 0, "days_out": 9}], covariates=rating).as_of(DAY), shipped_fit("ratings"))
    moves = what_moved(forecast, "senate-PA", DAY - dt.timedelta(1))
    assert list(moves["cause"]) == ["fundamentals"] and moves["change"][0] > 1


def test_an_unknown_race_gets_suggestions():
    with pytest.raises(ForecastError, match="2024-senate-AK"):
        explain(latest("standard"), "2024-senat-AK")


def test_no_earlier_forecast_is_made_on_a_day_that_the_fit_has_seen():
    fit = shipped_fit()
    result = predict(election().as_of(fit.seen_until + dt.timedelta(10)), fit)
    days = over_time(result, [0, 5, 30, 60], draws=100).races["date"].dt.date
    assert [(day - fit.seen_until).days for day in days] == [1, 5, 10]
