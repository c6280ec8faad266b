"""Which of others' forecasts a record is set against, and what each comparison says that it rests on."""

from dataclasses import replace

import pandas as pd
import pytest

import backtests
from backtests import plans, rivals
from backtests.keys import Keys
from backtests.scoring.evaluation import Evaluation
from forecast import load_model
from historical_data import choose_history


def forecasts(p_dem, days_out=0, **columns):
    """Six races of 2010 and two of 2012, all won by the Democrat."""
    races = {"race_id": list("abcdefgh"), "cycle": [2010] * 6 + [2012] * 2, "office": "senate", "contested": True}
    return pd.DataFrame({**races, "days_out": days_out, "p_dem": p_dem, "dem_won": 1, "actual_margin": 2.0, **columns})


def test_a_comparison_worked_on_paper():
    theirs = pd.concat([forecasts(0.6, transcribed=[True] * 3 + [False] * 5), forecasts(0.9, 38, transcribed=False)])
    history = choose_history(simulated=True)
    record = Evaluation("us", forecasts(0.8), history, rivals={"them": theirs}, on_rivals_days=(forecasts(0.7, 38),))
    rows = record.versus.query("office == 'all'")
    shown = ["days_out", "n_races", "n_cycles", "effective_cycles", "n_transcribed", "ratio"]
    assert rows[shown].to_numpy().ravel() == pytest.approx([0, 8, 2, 1.6, 3, 0.25, 38, 8, 2, 1.6, 0, 9])
    assert set(record.scores["days_out"]) == {"all", "0"} and record.hindsight == ()
    notes = {note.kind: note for note in record.verdict}
    assert notes["comparison"].values["transcribed"] == 3 and "3 are model-transcribed" in notes["comparison"]
    assert notes["lead_lost"].values["places"] == ["Senate 38 days out"]


def test_rivals_too_many_to_name_are_counted_with_the_losses():
    many = {f"rival {p_dem}": forecasts(p_dem)[:6] for p_dem in (0.5, 0.6, 0.7, 0.85, 0.9, 0.95)}
    record = Evaluation("us", forecasts(0.8, state="NC")[:6], choose_history(simulated=True), rivals=many)
    assert record.verdict[-1] == "In 5 more comparisons, its odds were the better in 2."


def test_a_forecast_on_a_rivals_day_is_the_backtests_at_that_horizon():
    history = choose_history(simulated=True)
    plan = plans.plan("2000,2002", 0, "senate", 100, 0, history)
    theirs = pd.DataFrame({"cycle": [2000, 2002], "days_out": [38, 0]})
    (made,) = rivals.on_their_days(load_model("average"), [theirs], plan, Keys(history))
    whole = backtests.backtest("average", simulated=True, cycles=2000, horizons=38, offices="senate", draws=100, jobs=1)
    pd.testing.assert_series_equal(made["p_dem"], whole.predictions["p_dem"])


@pytest.mark.archive
def test_a_file_that_misses_every_horizon_is_met_on_its_last_day():
    history = choose_history()
    plan = plans.plan("2020,2022", plans.DEFAULT_HORIZONS, "senate", 100, 0, history)
    assert rivals.published(plan, history) == {}
    (theirs,) = rivals.published(plan, history, last_days=True).values()
    assert set(zip(theirs["cycle"], theirs["days_out"], strict=True)) == {(2020, 38), (2022, 92)}
    utah = theirs.set_index("race_id").loc["2022-senate-UT"]
    assert (utah["p_dem"], utah["p_other"]) == (0, pytest.approx(0.02885))
    assert rivals.published(plan, replace(history, simulated=True), last_days=True) == {}
