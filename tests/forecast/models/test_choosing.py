"""The rule for choosing a fit, through both front doors and with no archive to be had."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import backtests
import forecast
from forecast import load_model, shipped_fit
from forecast.elections.vintages import vintages
from forecast.models import pollster_records
from forecast.models.choosing import fit_for
from forecast.models.estimation import fits
from tests.examples import work_offline
from tests.support import small_history


def both(polls=None, **options):
    """The forecast, once it is seen to be the same by either call."""
    one, other = (door.run(polls, draws=200, **options) for door in (forecast, backtests))
    pd.testing.assert_frame_equal(one.races, other.races)
    pd.testing.assert_frame_equal(one.chambers, other.chambers)
    return one


def kinds(result):
    return {getattr(note, "kind", "") for note in result.notes}


def test_each_year_takes_the_latest_shipped_fit_before_it():
    for year in vintages():
        assert fit_for(year + 1, load_model("standard"), None)[0].values == shipped_fit(before=year + 1).values
        assert shipped_fit(before=year + 1).through <= year
    with pytest.raises(forecast.ForecastError, match="ships no fit"):
        fit_for(vintages()[0], load_model("standard"), None)


def test_a_later_election_is_learnt_by_both_calls(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    result = both(cycle=2030, as_of="2029-06-01", history="history", offices="senate")
    assert result.fit.through == 2028 and result.fit.simulated and "fit_continued" in kinds(result)
    assert {"Invented Alder", *shipped_fit().pollsters.index} <= set(result.fit.pollsters.index)


def test_a_polled_version_of_a_shipped_year_is_learnt_in_its_place(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch, "tests/released")
    fit = both("polls.csv", cycle=2028, as_of="2028-10-31", history="history").fit
    assert fit.through == 2026
    assert set(fit.pollsters.query("last_cycle == 2026").index) == set(
        pd.read_csv("history/2026/polls.csv")["pollster"]
    )


def test_going_on_from_a_fit_comes_near_the_full_fit():
    model = load_model("textbook")
    *_, before, full = fits(model, small_history()[:4])
    (continued,) = fits(model, small_history()[3:4], start=before)

    def distance(fit):
        return (((fit.parameters["value"] - full.parameters["value"]) / full.parameters["se"]) ** 2).mean() ** 0.5

    assert continued.through == full.through and distance(continued) < distance(before) / 2


def test_the_readings_behind_a_record_give_it_back():
    fit = shipped_fit()
    again = pollster_records.record([pollster_records.readings_behind(fit.pollsters, fit.through)])
    pd.testing.assert_frame_equal(again, fit.pollsters, check_like=True, check_dtype=False)


def test_a_history_that_is_not_the_archive_is_fitted_on(tmp_path):
    folder = forecast.write_history([replace(small_history()[-1], simulated=True)], Path(tmp_path, "history"))
    fit, _ = fit_for(2028, load_model("textbook"), forecast.read_history(folder, alone=True))
    assert set(fit.pollsters.index) <= set(small_history()[-1].polls["pollster"])


def test_with_no_files_2028_has_every_chamber_and_the_holders_of_2026(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    result = both(cycle=2028, as_of="2027-01-04")
    assert result.chambers.dropna()["seats"].tolist() == [538, 100, 435] and result.fit.through == 2026
    holders = result.snapshot.races.query("office == 'house'")["holder"].value_counts()
    assert holders.to_dict() == {"DEM": 259, "REP": 173, "": 3}
    assert both(cycle=2027, as_of="2027-01-04").races["state"].tolist() == ["KY", "LA", "MS"]


def test_a_forecast_dated_before_a_shipped_election_knows_nothing_of_it(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    result = both(cycle=2028, as_of="2026-06-01", offices="house")
    assert result.fit.through == 2024 and result.snapshot.races.query("office == 'house'")["unknown_holder"].all()


def test_certified_results_settle_a_seat_in_both_calls(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    Path("certified/2026").mkdir(parents=True)
    Path("certified/2026/results.csv").write_text("race_id,margin\n2026-house-MN-1,0.1\n")
    result = both(cycle=2028, as_of="2027-01-04", offices="house", history="certified")
    holders = result.snapshot.races.query("office == 'house'")["holder"].value_counts()
    assert holders.to_dict() == {"DEM": 260, "REP": 173, "": 2} and result.fit.values == shipped_fit().values


def test_one_uncalled_senate_race_leaves_the_odds_of_control(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    Path("recount/2026").mkdir(parents=True)
    Path("recount/2026/results.csv").write_text("race_id,margin,winner\n2026-senate-GA,3,undecided\n")
    result = forecast.run(cycle=2028, as_of="2027-01-04", offices="senate", history="recount", draws=200)
    assert result.snapshot.undecided_holdovers == (("senate", "GA", 1, pytest.approx(0.8413, abs=1e-4)),)
    assert result.chambers["dem_holdovers"].item() == 39 and 0 < result.chambers["p_dem_control"].item() < 1
    assert "undecided_results" not in kinds(result)
