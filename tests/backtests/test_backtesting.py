import datetime as dt
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import backtests
import historical_data
from backtests.keys import Keys
from benchmarks import accuracy
from forecast import ForecastError, fit_model, load_model, predict, shipped_fit
from forecast.elections.vintages import vintages
from forecast.models.model_files import MODELS
from historical_data import archive, choose_history
from tests.examples import ROOT
from tests.support import beside_mirror, small_history

EARLY = {"cycles": "2002-2004", "horizons": "0", "simulated": True}


def scrambled(election, day):
    """The election with everything that was not yet public on `day` replaced by noise."""
    random, now = np.random.default_rng(0), pd.Timestamp(day)
    polls, covariates, results = election.polls.copy(), election.covariates.copy(), election.results.copy()
    later = polls["published"] > now
    for column in ("margin", "dem", "rep", "other", "sample_size"):
        polls.loc[later, column] = random.uniform(10, 60, later.sum())
    unseen = covariates["date"] > now
    if election.date >= day:
        unseen |= covariates["name"].str.endswith("_final")  # whatever date they carry
    covariates.loc[unseen, "value"] = random.uniform(1, 3, unseen.sum())
    if election.date >= day:
        results = results.assign(margin=random.normal(0, 30, len(results)), winner="OTHER", other_margin=9.0)
        results = results.assign(runoff_margin=-9.0, votes=random.uniform(1e3, 1e7, len(results)))
    return replace(election, polls=polls.drop(index=polls.index[later][::2]), covariates=covariates, results=results)


def test_scrambling_the_future_changes_nothing():
    def forecast(history):
        return predict(history[3].as_of(day), fit_model(load_model("standard"), history[:3]))

    day = small_history()[3].date - dt.timedelta(30)
    honest, blind = forecast(small_history()), forecast([scrambled(e, day) for e in small_history()])
    pd.testing.assert_frame_equal(honest.races, blind.races, check_exact=True)
    pd.testing.assert_frame_equal(honest.chambers, blind.chambers, check_exact=True)


@pytest.fixture(scope="module")
def fitted():
    """Caches every year's fit in one pass. Asked for a year at a time, the chain would start afresh for each."""
    backtests.fit()


@pytest.mark.archive
@pytest.mark.usefixtures("fitted")
@pytest.mark.parametrize(
    ("first", "cycle", "days_out", "model"), [(1998, 2010, 30, "standard"), (2014, 2018, 7, "ratings")]
)
def test_scrambling_the_archives_future_changes_no_backtest(first, cycle, days_out, model):
    real = archive.archived_history()
    if first > real.cycles[0]:  # the other case covers the early years, and they are slow to fit twice
        real = replace(real, cycles=real.cycles[real.cycles.index(first) :], early=(), digest=f"{real.digest}-{first}")
    honest = backtests.backtest(model, cycles=cycle, horizons=days_out, draws=500, history=real).predictions
    day = archive.load(cycle).date - dt.timedelta(days_out)
    blind = {election.cycle: scrambled(election, day) for election in archive.history()}
    history = replace(real, load=lambda year: blind.get(year) or real.load(year), digest=f"{real.digest}-{day}")
    after = backtests.backtest(model, cycles=cycle, horizons=days_out, draws=500, history=history).predictions
    assert not honest["actual_margin"].equals(after["actual_margin"])
    outcome = ["actual_margin", "dem_won", "winner"]
    pd.testing.assert_frame_equal(honest.drop(columns=outcome), after.drop(columns=outcome), check_exact=True)


@pytest.mark.archive
@pytest.mark.usefixtures("fitted")
@pytest.mark.parametrize(("cycle", "days_out"), [(2008, 0), (2020, 0), (2020, 90)])
def test_no_final_total_and_no_presidential_result_reaches_its_own_forecast(cycle, days_out):
    election, fit = archive.load(cycle), backtests.fit(through=cycle - 2)
    assert election.covariates["name"].str.endswith("_final").any() and election.races["summed"].any()
    day = election.date - dt.timedelta(days_out)
    honest, blind = (predict(e.as_of(day), fit, draws=500) for e in (election, scrambled(election, day)))
    assert f"{cycle}-president-US" in set(honest.races["race_id"])
    pd.testing.assert_frame_equal(honest.races, blind.races, check_exact=True)
    pd.testing.assert_frame_equal(honest.chambers, blind.chambers, check_exact=True)


@pytest.fixture(scope="module")
def real(fitted):
    return backtests.backtest(against=beside_mirror("reference/fivethirtyeight_final.csv"), draws=4000)


def ratio(both, metric):
    """Our score as a share of a rival's, on the races in which both have one."""
    ours, theirs = both[[f"{metric}_x", f"{metric}_y"]].dropna().mean()
    return ours / theirs


@pytest.mark.archive
def test_accuracy_and_calibration_on_the_archive(real):
    theirs = real.comparisons.query("baseline == 'fivethirtyeight_final'").iloc[0]
    assert theirs["n_forecasts"] == 1597 and theirs["score"] <= 0.87 * theirs["baseline_score"]
    both = real.rows["standard"].merge(real.rows["fivethirtyeight_final"], on=["race_id", "days_out"])
    assert ratio(both[both["cycle_x"] % 4 == 2], "brier") <= 0.95
    assert ratio(both[both["office_x"] == "governor"], "brier") <= 1.08
    pooled = real.scores.query("cycle == 'all' and days_out == 'all'").set_index("office")
    assert 0.77 <= pooled["coverage_80"]["all"] <= 0.86 and 0.93 <= pooled["coverage_95"]["all"] <= 0.98
    assert pooled["coverage_80"].between(0.72, 0.88).all() and pooled["coverage_95"].between(0.9, 0.99).all()
    assert pooled["seats_coverage_80"].min() >= 0.7


@pytest.mark.archive
@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="A missed target: the ratio is 0.824. Districts' demographics cost 0.01, and are kept for the joint score.",
)
def test_margins_miss_by_at_most_82_percent_of_fivethirtyeights(real):
    both = real.rows["standard"].merge(real.rows["fivethirtyeight_final"], on=["race_id", "days_out"])
    assert ratio(both, "abs_error") <= 0.82


@pytest.mark.archive
def test_the_margins_miss_by_what_the_manual_says(real):
    both = real.rows["standard"].merge(real.rows["fivethirtyeight_final"], on=["race_id", "days_out"])
    ours, theirs = both[["abs_error_x", "abs_error_y"]].dropna().mean()
    manual = " ".join((ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8").split())
    assert f"miss by {ours:.2f} points and theirs by {theirs:.2f}" in manual


@pytest.mark.archive
def test_the_ratios_against_fivethirtyeight_are_those_of_the_readme_and_the_manual(real):
    readme, manual = (
        " ".join((ROOT / p).read_text(encoding="utf-8").split()) for p in ("README.md", "docs/accuracy.md")
    )
    ratios = real.versus.query("baseline == 'FiveThirtyEight'").set_index(["days_out", "office"])["ratio"]
    final, early = ([f"{ratios[days_out, office]:.2f}" for office in accuracy.CONGRESS] for days_out in (0, 30))
    assert all("| {}, {} and {} |".format(*row) in readme for row in (final, early))
    assert re.search(r"\| {} \| \| · House [^·]* {} \| \| · Governors [^·]*? {} \|".format(*final), manual)
    assert "{} for the Senate, {} for the House, which has most of those races, and {} for".format(*early) in manual

    classic, deluxe = (
        accuracy.same_races(real, model).set_index(["days_out", "office"]) for model in ("classic", "deluxe")
    )
    assert [f"{classic['ratio'][30, office]:.2f}" for office in accuracy.CONGRESS] == early
    assert deluxe["brier"].equals(classic["brier"])
    assert f"{deluxe['ratio'][0, 'all']:.2f} on election day and {deluxe['ratio'][30, 'all']:.2f} a month out" in manual


@pytest.mark.archive
def test_presidential_accuracy_and_calibration_on_the_archive(real):
    rivals = pd.read_csv(beside_mirror("reference/president_rivals.csv"))
    rival = backtests.score(rivals.query("forecaster == 'fivethirtyeight' and days_out == 0"))
    ours = real.rows["standard"].query("office == 'president' and district.isna()")
    both = ours.merge(rival.rows["fivethirtyeight"], on=["race_id", "days_out"])
    assert len(both) == 153 and ratio(both, "brier") <= 0.85 and ratio(both, "abs_error") <= 0.75
    assert 0.73 <= ours["coverage_80"].mean() <= 0.88


@pytest.mark.archive
def test_a_run_gives_the_backtests_figures(real):
    forecast = backtests.run(cycle=2018)
    assert forecast.fit.through == 2016
    assert list(forecast.races["p_dem"]) == list(real.predictions.query("cycle == 2018 and days_out == 0")["p_dem"])


@pytest.mark.archive
def test_an_upset_never_helps_the_other_party_by_more_than_noise():
    forecast = backtests.run(cycle=2022)
    before = forecast.races.set_index("race_id")["p_dem"]
    for race in before[before.between(0.15, 0.3)].index[::4]:
        assert (forecast.given({race: "DEM"}).races["p_dem"].to_numpy() - before).min() > -0.015


@pytest.mark.archive
@pytest.mark.parametrize("model", MODELS)
def test_the_shipped_parameters_are_current(model):
    assert vintages()[-1] == historical_data.choose_history().cycles[-1], "run `make parameters`"
    for year in reversed(vintages()):
        refitted = backtests.fit(model, through=shipped_fit(model, before=year + 1).through).values
        assert shipped_fit(model, before=year + 1).values == pytest.approx(refitted, abs=0.02), "run `make parameters`"


def test_anyones_forecasts_are_scored_like_our_own(tmp_path):
    ours = backtests.backtest(**EARLY, draws=500, jobs=1)
    ours.predictions.to_csv(tmp_path / "mine.csv", index=False)
    theirs = backtests.score(tmp_path / "mine.csv", simulated=True)
    metrics = ["n_races", "brier", "log_score", "crps", "coverage_80"]
    pd.testing.assert_frame_equal(theirs.scores[metrics], ours.scores[metrics])
    with pytest.raises(ForecastError, match="--simulated"):
        backtests.score(tmp_path / "mine.csv")


def test_a_later_election_is_scored_on_the_files_own_outcomes():
    rows = pd.DataFrame(
        {
            "race_id": ["2028-senate-NC", "2028-senate-GA", "nowhere"],
            "p_dem": ["80%", "0.4", "1"],
            "dem_won": [1, 0, None],
        }
    )
    evaluation = backtests.score(rows)
    assert (
        evaluation.scores["brier"][0] == pytest.approx((0.04 + 0.16) / 2) and "nowhere (row 4)" in evaluation.notes[0]
    )
    with pytest.raises(ForecastError, match="row 2, column 'p_dem'"):
        backtests.score(rows.assign(p_dem=80))


SWEEP = {"without": ["general_bias"], "grid": {"pseudo_poll_weight": [3]}, **EARLY}


def test_an_interrupted_sweep_resumes(monkeypatch, tmp_path):
    def interrupt(name):
        raise KeyboardInterrupt

    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        backtests.compare(**SWEEP, jobs=1, on_done=interrupt)
    done = []
    result = backtests.compare(**SWEEP, jobs=1, on_done=done.append)
    assert done == ["standard without general_bias", "standard with pseudo_poll_weight=3"]
    crps = result.scores.query("cycle == 'all' and office == 'all' and days_out == 'all'").set_index("model")["crps"]
    assert crps.idxmin() == "standard"


def test_processes_and_dask_workers_give_the_local_results(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(Keys, "fit", lambda *_: None)
    small = {election.cycle: election for election in small_history()[:3]}
    history = replace(choose_history(simulated=True), cycles=tuple(small), load=small.get, early=(), digest="small")
    sweep = SWEEP | {"history": history, "simulated": False, "cycles": "2014-2016"}
    local = backtests.compare(**sweep, jobs=1).scores
    pd.testing.assert_frame_equal(backtests.compare(**sweep, jobs=2).scores, local, check_exact=True)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        remote = backtests.compare(**sweep, scheduler=cluster.scheduler_address).scores
        assert (
            sum(
                cluster.scheduler.task_prefixes[name].state_counts["memory"]
                for name in cluster.scheduler.task_prefixes
                if "walk" in name
            )
            == 3
        )
    pd.testing.assert_frame_equal(remote, local, check_exact=True)


def test_two_commands_share_one_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path))
    command = [
        sys.executable,
        "-m",
        "forecast_cli",
        "backtest",
        "--simulated",
        "--cycles=2002",
        "--horizons=0",
        "--format=csv",
    ]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in running)
    assert first == second and first.startswith(b"race_id,") and [process.returncode for process in running] == [0, 0]
