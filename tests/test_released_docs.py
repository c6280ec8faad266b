"""What the released manuals showed still works. forecast/models/test_parameter_files.py has their stored fits."""

import importlib

import pandas as pd
import pytest

import backtests
import forecast
from tests.examples import run_command, work_offline

NAMES = {
    "forecast": """Coefficient Component Effect Explanation Fit Forecast ForecastError Noise Scale Shift Slope Snapshot
        Trend check_polls explain fit_model load_fit load_model or_zero over_time predict side tipping_points trend
        what_moved""",
    "backtests": "Evaluation backtest compare fit pollsters races run score",
    "historical_data": "history ledger simulated_history status",
    "reports": """forecast_report calibration_report trend_report seat_histogram odds_over_time tipping_chart tile_map
        house_seats race_polls margin_distribution contributions reliability pit_histogram coverage differences
        seats_against_truth ladder errors_by_pollster errors_by_days_left bias_by_year tails trend_ribbons
        house_effects""",
}
MEMBERS = {
    forecast.Forecast: "races chambers polls notes national draws given shifted",
    forecast.Explanation: """parts polls adjustments fundamentals borrowed uncertainty contributions flip
        flip_everywhere""",
    backtests.Evaluation: "predictions chambers scores comparisons coverage verdict rows",
    forecast.Fit: "parameters pollsters kurtosis save",
    forecast.Trend: "table house_effects standings draws vote chance_of_lead chance_above diagnostic ledger",
}
RACES = """race_id cycle office state district p_dem p_rep p_other margin_mean margin_sd margin_p2.5 margin_p10
    margin_p90 margin_p97.5 n_polls pseudo_poll_weight prior_share prior_mean p_third kurtosis holder"""
CHAMBERS = """cycle office days_out p_dem_control p_rep_control dem_seats_mean dem_seats_sd dem_seats_p10 dem_seats_p90
    seats dem_holdovers"""


@pytest.mark.parametrize("package", NAMES)
def test_its_names_import(package):
    module = importlib.import_module(package)
    assert [name for name in NAMES[package].split() if not hasattr(module, name)] == []


@pytest.mark.parametrize("result", MEMBERS)
def test_its_results_have_their_members(result):
    assert set(MEMBERS[result].split()) <= {*dir(result), *result.__dataclass_fields__}


def test_its_tutorial_still_gives_the_odds_of_senate_control(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)
    run_command("forecast races --cycle 2028 --office senate > races.csv")
    run_command("forecast explain 2028-senate-PA polls.csv --as-of 2028-10-31 --office senate --since 2028-10-15")
    result = backtests.run("polls.csv", cycle=2028, as_of="2028-10-31", races="races.csv", holdovers="DEM=33,REP=33")
    assert set(RACES.split()) <= set(result.races) and set(CHAMBERS.split()) <= set(result.chambers)
    assert 0 < result.chambers["p_dem_control"].item() < 1
    assert len(result.draws.winner_table()) == len(result.draws.margin_table()) == len(result.draws.seats("senate"))


def test_the_tutorial_of_2026_runs_with_no_archive_and_by_a_fit_that_has_not_seen_it(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch, "tests/released")
    campaign = "history/2026/polls.csv --as-of 2026-11-03"
    run_command("forecast races --cycle 2026 --office senate > races.csv")
    assert pd.read_csv("races.csv").set_index("state").loc["NC", "holder"] == "REP"
    printed = run_command(
        f"forecast run {campaign} --cycle 2026 --races nominees.csv --fundraising fec.csv --approval approval.csv "
        "--holdovers DEM=34,REP=31 --draws 200"
    )
    assert "fitted through 2024" in printed
    run_command(f"forecast explain 2026-senate-NC {campaign}")
    run_command("forecast pollsters --cycle 2026 --history history")
    run_command("forecast data check history")
    run_command("forecast run polls.csv president.csv --cycle 2028 --as-of 2028-10-31 --history history --draws 200")
