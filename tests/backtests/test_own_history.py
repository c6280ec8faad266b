"""Whole routes on a user's own elections and covariates."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import backtests
from forecast import ForecastError, predict
from forecast.readers.history.folder import read_history
from forecast_cli.main import main
from historical_data import choose_history, simulated_legislature, write_history


@pytest.fixture(scope="module")
def legislature(tmp_path_factory):
    return write_history(simulated_legislature(), tmp_path_factory.mktemp("legislature"))


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORECAST_MIRROR", str(tmp_path / "nowhere"))
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path.parent / "offline-cache"))


def test_a_legislature_is_backtested_from_files_alone_and_its_intervals_cover(legislature, offline):
    record = backtests.backtest(history=legislature, archive=False, horizons="0,30", draws=2000, jobs=1)
    pooled = record.scores.query("cycle == 'all' and office == 'all' and days_out == 'all'").iloc[0]
    assert list(record.fits) == [2017, 2019, 2021, 2023] and record.simulated
    assert 0.72 <= pooled["coverage_80"] <= 0.88 and 0.90 <= pooled["coverage_95"] <= 0.99
    assert record.chambers["p_dem_control"].notna().all()


@pytest.mark.parametrize(
    "line",
    [
        "run --cycle 2023 --draws 500 --office Assembly --out out",
        "run --cycle 2025 --as-of 2025-04-01 --draws 500",
        "explain 2023-assembly-7",
        "explain 2023-assembly --since 2023-03-01",
        "fit --through 2019 --out out",
        "compare standard --without general_bias --cycles 2015 --horizons 0 --out out",
        "pollsters",
    ],
)
def test_each_command_takes_own_elections(legislature, offline, line):
    result = CliRunner().invoke(
        main, [*line.split(), f"--history={legislature}", "--no-archive"], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    assert "simulated" in result.output.lower()


def test_too_little_history_is_said(legislature, offline, tmp_path):
    shutil.copytree(legislature / "2013", tmp_path / "one" / "2013")
    with pytest.raises(ForecastError, match="one election, 2013"):
        backtests.backtest(history="one", archive=False)
    with pytest.raises(ForecastError, match="Choose among the odd years from 2015 to 2023"):
        backtests.backtest(history=legislature, archive=False, cycles="midterms")


def test_scrambling_a_folders_future_changes_no_forecast(legislature, offline, tmp_path):
    shutil.copytree(legislature, "blind", ignore=shutil.ignore_patterns("2019", "202?"))
    random = np.random.default_rng(0)
    for year in ("2015", "2017"):
        polls, results = (pd.read_csv(f"blind/{year}/{name}.csv") for name in ("polls", "results"))
        polls.loc[polls["published"] > "2015-04-04", "dem"] = 30
        polls.to_csv(f"blind/{year}/polls.csv", index=False)
        results = results.assign(margin=random.normal(0, 30, len(results)))
        results[["race_id", "margin"]].to_csv(f"blind/{year}/results.csv", index=False)
    honest, blind = (
        backtests.backtest(history=path, archive=False, cycles=2015, horizons=30, draws=500).predictions
        for path in (legislature, "blind")
    )
    assert not honest["actual_margin"].equals(blind["actual_margin"])
    outcome = ["actual_margin", "dem_won", "winner"]
    pd.testing.assert_frame_equal(honest.drop(columns=outcome), blind.drop(columns=outcome), check_exact=True)


def test_a_covariate_helps_once_it_is_public_and_not_before(legislature, offline, tmp_path):
    (tmp_path / "tip.toml").write_text('extends = "standard"\n[components]\ncovariate = {names = ["tip"]}')
    tips = pd.concat(
        election.races.merge(election.results).assign(name="tip", date=f"{election.cycle}-04-20")
        for election in simulated_legislature()
    )
    noise = np.random.default_rng(0).normal(0, 2, len(tips))
    tips = tips.assign(value=tips["margin"] - tips["lean"] + noise)[["race_id", "name", "date", "value"]]
    coming = pd.DataFrame([("2025-assembly-1", "tip", "2025-01-01", 1.0)], columns=tips.columns)
    options = {"history": legislature, "archive": False, "cycles": 2017, "horizons": "0,30"}
    record = backtests.compare(["tip.toml", "standard"], covariates=pd.concat([tips, coming]), **options)
    crps = record.scores.query("cycle == 'all' and office == 'all'").set_index(["days_out", "model"])["crps"].unstack()
    early, late = (crps["tip"] / crps["standard"]).rename(str)[["30", "0"]]
    assert late < 0.8 < early and any("history lacks: 1 row" in note for note in record.notes)


@pytest.mark.archive
def test_the_archives_2024_written_out_and_added_gives_the_same_fit_and_forecasts(tmp_path):
    archive = choose_history().through(2024)
    added = read_history(
        write_history(archive.election(2024), tmp_path), replace(archive.through(2023), off_years=archive.off_years)
    )
    assert (added.early, added.cycles) == (archive.early, archive.cycles)
    # With few other elections the fits are quick, and a fault in 2024 moves them all the more.
    recent = (
        replace(h, cycles=h.main_years[-2:], off_years=(), early=(), digest=f"{h.digest}-recent")
        for h in (archive, added)
    )
    theirs, ours = (backtests.fit(history=history) for history in recent)
    assert ours.values == pytest.approx(theirs.values, abs=0.01)

    earlier, day = backtests.fit(through=2022), archive.election(2024).date
    theirs, ours = (predict(h.election(2024).as_of(day), earlier).races.set_index("race_id") for h in (archive, added))
    assert (ours["margin_mean"] - theirs["margin_mean"]).abs().max() < 0.01
    assert (ours["p_dem"] - theirs["p_dem"]).abs().max(skipna=False) < 0.001
    assert "replaced_years" in [note.kind for note in choose_history(tmp_path).notes]


def test_a_covariate_that_no_election_has_is_named_and_numbers_may_be_floats(legislature, offline, tmp_path):
    (tmp_path / "tip.toml").write_text('extends = "textbook"\n[components]\ncovariate = {name = "tipp"}')
    options = {"cycles": np.array([2015.0]), "horizons": np.float64(0), "offices": "Assembly", "draws": 200}
    record = backtests.backtest(tmp_path / "tip.toml", history=legislature, archive=False, **options)
    assert any("No election has any 'tipp' value" in note for note in record.notes)


def test_an_independents_upset_is_the_biggest_miss():
    ids = ["2030-senate-NE", "2030-senate-PA"]
    forecasts = pd.DataFrame({"race_id": ids, "p_dem": [0.1, 0.6], "p_rep": [0.85, 0.4]})
    record = backtests.score(forecasts, results=pd.DataFrame({"race_id": ids, "winner": ["OTHER", "DEM"], "margin": 1}))
    assert list(record.misses["p_result"]) == pytest.approx([0.05, 0.6])
    assert list(record.final.sort_values("race_id")["favourite_won"]) == [0, 1]


@pytest.mark.parametrize("office", ["House", "State House"])
def test_a_legislatures_house_is_scored_with_no_history(office):
    forecasts = pd.DataFrame({"race_id": ["2026-state_house-WI-7", "2026-state_house-WI-70"], "p_dem": [0.8, 0.4]})
    results = pd.DataFrame({"office": office, "state": "WI", "district": [7, 70], "margin": [3, -3]})
    record = backtests.score(forecasts, results=results)
    assert list(record.final["race_id"]) == list(forecasts["race_id"]) and list(record.final["dem_won"]) == [1, 0]
