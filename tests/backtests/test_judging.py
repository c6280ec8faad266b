"""Scoring anyone's file. 2032 is in no history, so those tests load no election."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import backtests
from backtests.scoring import forecast_file
from forecast.errors import ForecastError
from forecast_cli.main import main
from historical_data import choose_history
from tests.support import beside_mirror


def table(**columns):
    return pd.DataFrame(columns)


def senate(*states, year=2032):
    return [f"{year}-senate-{state}" for state in states]


def overall(evaluation):
    return evaluation.scores.iloc[0]


def said(evaluation):
    return " ".join(evaluation.notes)


UTAH = {"race_id": senate("UT", year=2028), "p_dem": 0, "p_rep": 0.89}


@pytest.mark.parametrize(
    ("columns", "results", "chance"),
    [
        ({"p_other": 0.11, "actual_margin": 2.0}, None, 0.11),
        ({"actual_margin": 2.0, "dem_won": 0}, None, 0.11),
        ({"dem_won": 1}, None, 0.11),
        ({"actual_margin": -2.0}, None, 0.89),
        ({}, {"margin": 2.0}, 0.11),
        ({}, {"winner": "OTHER"}, 0.11),
        ({}, {"dem_votes": 0, "rep_votes": 400, "other_votes": 600}, 0.11),
    ],
)
def test_an_independent_is_scored_on_the_independents_chance(columns, results, chance):
    record = backtests.score(table(**UTAH, **columns), results=results and table(race_id=UTAH["race_id"], **results))
    assert overall(record)[["brier", "log_score"]].tolist() == pytest.approx([(1 - chance) ** 2, -np.log(chance)])
    assert record.chambers["actual_dem_seats"].tolist() == [0]


def test_a_rival_with_no_independents_chance_is_compared_on_the_democrats():
    rows = table(race_id=UTAH["race_id"] * 2, forecaster=["a", "b"], p_dem=0, p_other=[0.11, None], actual_margin=2.0)
    assert backtests.score(rows).comparisons["difference"].abs().max() == 0


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ({"race_id": ["NC Senate", "2032-house-NY-17"]}, {}),
        ({"race_id": ["north carolina senate", "NY-17"], "year": 2032}, {}),
        ({"race": ["NC Senate", "NY-17"]}, {"cycle": np.int64(2032)}),
        ({"office": ["Senate", "U.S. House"], "state": ["North Carolina", "NY"], "district": [None, 17]}, {}),
        ({"office": ["senate", "house"], "state": ["NC", "NY"], "district": ["0", "NY-17"]}, {}),
    ],
)
def test_races_may_be_named_in_any_way(names, options):
    rows = table(**names, forecast_date="2032-10-26", p_dem=[0.8, 0.4], dem_won=[1, 0])
    record = backtests.score(rows, **options)
    assert list(record.final["race_id"]) == ["2032-senate-NC", "2032-house-NY-17"] and record.days_out == 7


@pytest.mark.parametrize(("order", "days_out"), [("mdy", 22), ("dmy", None)])
def test_the_order_of_dates_is_asked_for(order, days_out):
    rows = table(race_id=senate("NC"), forecast_date="10/11/2032", p_dem=0.5, dem_won=1)
    with pytest.raises(ForecastError, match="--date-order"):
        backtests.score(rows)
    if days_out:
        assert backtests.score(rows, date_order=order).days_out == days_out
    else:
        with pytest.raises(ForecastError, match=r"row 2, column 'forecast_date'.* is after the election"):
            backtests.score(rows, date_order=order)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"race_id": ["NC Senate", "GA Senate"]}, "which year"),
        ({"race_id": senate("NC", "nc")}, "row 3, column 'race_id'.* twice"),
        ({"race_id": senate("NC", "NC"), "days_out": [0, 7], "dem_won": [1, 0]}, "row 3: .* another dem_won"),
        ({"days_out": [0, -1]}, "row 3, column 'days_out'"),
        ({"days_out": [0, 10**9]}, "limit of 1,461 days"),
        ({"p_rep": [0.5, 0.9]}, "row 3, .* more than 1"),
        ({"margin_p10": [1, 5], "margin_p90": 2}, "row 3, .* above margin_p90"),
        ({"dem_won": None}, "--results"),
    ],
)
def test_a_bad_file_is_refused_with_its_row(columns, message):
    with pytest.raises(ForecastError, match=message):
        backtests.score(table(**{"race_id": senate("NC", "GA"), "p_dem": 0.5, "dem_won": 1, **columns}))


def test_too_many_races_are_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(forecast_file, "MOST_RACES", 1)
    with pytest.raises(ForecastError, match="limit of 1 races"):
        backtests.score(table(race_id=senate("NC", "GA"), p_dem=0.5))


def test_an_undecided_race_is_no_loss():
    forecasts = table(race_id=senate("NC", "GA", "TX"), p_dem=[0.8, 0.9, 0.3])
    record = backtests.score(forecasts, results=table(race_id=senate("NC", "GA", "TX"), margin=[2, None, -5]))
    assert overall(record)[["n_races", "brier"]].tolist() == pytest.approx([2, (0.04 + 0.09) / 2])
    seats = record.chambers.iloc[0]
    assert seats[["seats", "dem_seats_mean", "actual_dem_seats", "undecided_seats"]].tolist() == [3, 2, 1, 1]
    assert np.isnan(seats["seats_abs_error"]) and "2032-senate-GA" in said(record)


def test_a_sure_thing_that_lost_is_scored_and_an_unopposed_race_is_not():
    rows = table(race_id=senate("NC", "GA", "TX"), p_dem=[1, 1, 0.5], margin_mean=[None, None, 0], dem_won=[0, 1, 1])
    assert backtests.score(rows).final["brier"].tolist() == [1, 0.25]


def test_an_at_large_seat_and_a_later_round_are_understood():
    rows = table(office=["house", "governor"], state=["AK", "LA"], year=[2032, 2031], p_dem=0.5, dem_won=0)
    record = backtests.score(rows.assign(forecast_date=["2032-11-02", "2031-11-10"]))
    assert list(record.final["race_id"]) == ["2032-house-AK-1", "2031-governor-LA"]


def test_an_own_office_in_an_odd_year():
    forecasts = table(office="Assembly", state="NJ", district=[1, 2, 3], p_dem=[0.9, 0.5, 0.2], margin_mean=[9, 0, -6])
    results = table(
        race_id=[f"2031-assembly-NJ-{k}" for k in (1, 2, 3)], dem_votes=[55, 49, 45], rep_votes=[45, 51, 55]
    )
    record = backtests.score(forecasts, results=results)
    assert overall(record)[["brier", "abs_error"]].tolist() == pytest.approx([(0.01 + 0.25 + 0.04) / 3, 7 / 3])
    assert record.offices["assembly"].label == "Assembly" and record.chambers["actual_dem_seats"].tolist() == [1]


def test_every_sheet_and_every_forecaster_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "mine.xlsx") as book:
        for name, state in (("Ann", "NC"), ("Bo", "GA")):
            table(race_id=senate(state), forecaster=name, p_dem=0.6, dem_won=1).to_excel(book, sheet_name=name)
    record = backtests.score(tmp_path / "mine.xlsx")
    assert record.name == "Ann" and list(record.rivals) == ["Bo"] and "no odds to compare" in record.verdict[-1]
    assert set(record.scores["model"]) == {"Ann", "Bo"}


def test_a_users_outcomes_win_for_every_forecaster():
    known = choose_history(simulated=True).election(2000)
    polled = known.results[known.results["race_id"].isin(known.polls["race_id"]) & (known.results["winner"] == "REP")]
    races = list(polled["race_id"][polled["race_id"].str.contains("senate")][:2])
    forecasts = table(race_id=races, p_dem=0.75)
    for record in (
        backtests.score(forecasts, results=table(race_id=races[:1], margin=4.0), simulated=True),
        backtests.score(forecasts.assign(actual_margin=[4.0, None]), simulated=True),
    ):
        assert overall(record)["brier"] == pytest.approx((0.25**2 + 0.75**2) / 2)
        assert f"differ in 1 race: {races[0]}" in said(record)
        assert record.rows["average"].set_index("race_id")["dem_won"][races].tolist() == [1, 0]


def test_a_forecast_from_before_the_previous_election_has_no_rival():
    race = choose_history(simulated=True).election(2000).races["race_id"][0]
    assert not backtests.score(table(race_id=[race], p_dem=0.5, days_out=900), simulated=True).rivals


def test_a_run_is_scored_at_its_horizon_with_its_seat_ranges(tmp_path, monkeypatch):
    def forecast(line):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    monkeypatch.chdir(tmp_path)
    ours = backtests.backtest(cycles=2000, horizons=12, simulated=True, draws=2000, jobs=1)
    run = backtests.run(cycle=2000, as_of="2000-10-26", simulated=True, draws=2000)
    run.races.to_csv("races.csv", index=False)
    run.chambers.to_csv("chambers.csv", index=False)
    shown = forecast("score races.csv --simulated --out . --figures svg")
    assert "12 days out" in shown.stderr and "Biggest misses" in shown.stdout and len(shown.stdout.splitlines()) < 30
    assert pd.read_csv("scores.csv")["brier"][0] == pytest.approx(overall(ours)["brier"], abs=1e-6)
    same = ["seats", "dem_seats_p10", "p_dem_control", "actual_dem_seats", "dem_control", "control_brier"]
    seats, expected = (
        rows.set_index("office")[same].astype(float) for rows in (pd.read_csv("seats.csv"), ours.chambers)
    )
    pd.testing.assert_frame_equal(seats, expected, check_like=True, atol=1e-6)
    assert "seats_crps" not in pd.read_csv("chambers.csv") and "12 days out" in (tmp_path / "pit.svg").read_text()

    run.chambers.assign(dem_seats_mean=lambda rows: rows["dem_seats_mean"] + 5).to_csv("chambers.csv", index=False)
    assert backtests.score("races.csv", simulated=True).chambers["dem_seats_p10"].isna().all()


@pytest.mark.archive
def test_presidential_rivals_are_read_by_forecaster():
    path = beside_mirror("reference/president_rivals.csv")
    record = backtests.backtest(cycles=2020, horizons=0, offices="president", against=path, draws=1000)
    theirs = record.comparisons.query("metric == 'brier' and cycle == 'all' and office == 'all' and days_out == '0'")
    assert theirs.set_index("baseline")["n_forecasts"][["fivethirtyeight", "economist"]].tolist() == [56, 51]
    assert record.chambers[["actual_dem_seats", "dem_control"]].to_numpy().tolist() == [[306, 1]]
    assert "2020-president-US" in set(record.national["race_id"]) - set(record.final["race_id"])
