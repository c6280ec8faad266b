import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from backtests.plans import DEFAULT_CYCLES, DEFAULT_HORIZONS
from backtests.scoring.pollster_accuracy import FINAL_DAYS
from forecast.results.prediction import DRAWS
from forecast_cli.main import main
from tests.support import poll_rows

RUN = "run polls.csv --cycle 2028 --as-of 2028-11-01"


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """An empty folder with one poll file, and no archive to be had."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORECAST_MIRROR", str(tmp_path / "nowhere"))
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path.parent / "offline-cache"))
    poll_rows({}, {"pollster": "Zenith", "dem": 44}).to_csv("polls.csv", index=False)


def forecast(line, *, code=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_a_run_needs_no_archive_and_writes_only_where_told(tmp_path):
    printed = forecast(f"{RUN} --format csv")
    assert [path.name for path in tmp_path.iterdir()] == ["polls.csv"]
    assert "as of 2028-11-01" in printed.stderr and "2 poll rows: 2 used" in printed.stderr
    forecast(f"{RUN} --out out --draws 200 --export-draws")
    assert (tmp_path / "out/races.csv").read_text() == printed.stdout
    assert {"report.html", "chambers.csv", "polls.csv"} < {path.name for path in (tmp_path / "out").iterdir()}
    assert pd.read_csv("out/draws_margins.csv").shape == (200, 35)
    records = json.loads(forecast(f"{RUN} --format json").stdout)
    assert [r["p_dem"] for r in records] == pytest.approx(list(pd.read_csv(io.StringIO(printed.stdout))["p_dem"]))


def test_generic_ballot_and_district_polls_need_no_archive():
    poll_rows({}, {"office": "generic", "state": ""}).to_csv("polls.csv", index=False)
    assert "2 used" in forecast(RUN).stderr
    poll_rows({"office": "house", "district": 7}).to_csv("polls.csv", index=False)
    assert "1 used" in (printed := forecast(f"{RUN} --format csv")).stderr and "2028-house-PA-7" in printed.stdout
    pd.DataFrame({"office": ["house"], "state": "PA", "district": 7, "lean": -1}).to_csv("races.csv", index=False)
    assert "2028-house-PA-7" in forecast(f"{RUN} --races races.csv --format csv").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --cycle 2018", "FORECAST_MIRROR"),
        ("backtest --no-archive", "Give your own with --history"),
        ("backtest --history polls.csv", "is a file"),
        ("run missing.csv --cycle 2028", "does not exist"),
        (f"{RUN} --model best", "no model 'best'"),
        (f"{RUN} --model polls.csv", "polls.csv"),
        (f"{RUN} --as-of 2029-01-01", "after the election"),
        (f"{RUN} --as-of 2024-01-01", "fitted on the election"),
        (f"{RUN} --given senate-XX=DEM", "no race"),
        (f"{RUN} --prior-weight 0", "above zero"),
        (f"{RUN} --out .", "would be overwritten"),
        (f"{RUN} --out polls.csv/x", "Not a directory"),
        ("backtest --cycles 1991", "1991"),
        ("backtest --horizons soon", "whole days"),
        ("compare --without nothing --simulated", "no 'nothing'"),
        ("score polls.csv", "no column for p_dem"),
        ("fit --through 1990", "1998"),
    ],
)
def test_a_mistake_gets_a_short_message(line, message):
    result = forecast(line, code=1)
    assert message in result.stderr and not result.stdout


def test_a_failed_run_leaves_earlier_outputs_whole(tmp_path, monkeypatch):
    forecast(f"{RUN} --out out")
    before = {path: path.is_dir() or path.read_bytes() for path in (tmp_path / "out").rglob("*")}
    write = Path.write_bytes

    def full_disk(path, content):
        if content.startswith(b"<!doctype"):
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert "No space left" in forecast(f"{RUN} --out out --seed 1", code=1).stderr
    assert {path: path.is_dir() or path.read_bytes() for path in (tmp_path / "out").rglob("*")} == before


def test_names_stay_text_in_spreadsheets_and_terminals():
    poll_rows({"pollster": "=1+1"}, {"pollster": "\x1b[2J[bold]x"}).to_csv("polls.csv", index=False)
    assert pd.read_csv(io.StringIO(forecast("check polls.csv --format csv").stdout))["pollster"][0] == "'=1+1"
    shown = CliRunner().invoke(main, ["check", "polls.csv"], color=True).stdout
    assert "\\x1b[2J[bold]x" in shown and "\x1b[2J" not in shown


def test_explain_adds_up_and_traces_the_change():
    line = "explain 2028-senate-PA polls.csv --as-of 2028-11-01"
    parts = pd.read_csv(io.StringIO(forecast(f"{line} --format csv").stdout))
    races = pd.read_csv(io.StringIO(forecast(f"{RUN} --format csv").stdout), index_col="race_id")
    assert parts["contribution"].sum() == pytest.approx(races.loc["2028-senate-PA", "margin_mean"], abs=1e-4)
    assert "new poll" in forecast(f"{line} --since 2028-10-01").stdout


def test_a_fitted_file_is_a_model_for_later_cycles_only():
    printed = forecast("fit --through 2000 --simulated --out fitted --format markdown").stdout
    assert re.search(r"house_effect.past_lean +\| +-?\d\.\d{3} \|", printed)
    given, named = (
        forecast(f"run --cycle 2002 --simulated --format csv --model {m}")
        for m in ("fitted/parameters.json", "standard")
    )
    assert given.stdout == named.stdout and "SIMULATED" in given.stderr and "simulated" in given.stdout
    assert "have seen 2000" in forecast("run --cycle 2000 --simulated --model fitted/parameters.json", code=1).stderr
    assert "simulated data" in forecast(f"{RUN} --model fitted/parameters.json", code=1).stderr


@pytest.mark.parametrize(
    ("line", "files"),
    [
        (
            "backtest --simulated --cycles 2002 --horizons 0",
            "chambers.csv comparisons.csv national.csv predictions.csv report.html scores.csv",
        ),
        (
            "compare standard average --simulated --cycles 2002 --horizons 0 --jobs 1",
            "comparisons.csv national.csv report.html scores.csv",
        ),
        ("pollsters", "pollsters.csv"),
        ("races --cycle 2028", "races.csv"),
        ("check polls.csv", "polls.csv"),
        ("trend polls.csv --threshold 50", "house_effects.csv polls.csv report.html trend.csv"),
        ("data status", "sources.csv"),
    ],
)
def test_each_command_writes_its_files(tmp_path, line, files):
    forecast(f"{line} --out out")
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == files.split()
    assert json.loads(forecast(f"{line} --format json").stdout) and forecast(f"{line} --format table").stdout


def test_an_exported_history_is_checked_row_by_row():
    forecast("data export --legislature --out invented")
    checked = forecast("data check invented --no-archive --format csv")
    rows = pd.read_csv(io.StringIO(checked.stdout))
    assert (rows["file"].str.endswith("results.csv") & (rows["fate"] == "used")).sum() == 6 * 100
    assert "594 of 594 races are decided" in checked.stderr


def test_a_parameter_file_runs_its_python_only_when_trusted(tmp_path):
    code = "from forecast import Component\nopen('ran', 'w').close()\nclass Idle(Component): pass"
    (tmp_path / "idle.py").write_text(code)
    (tmp_path / "idle.toml").write_text('extends = "textbook"\n[components]\n"idle.py:Idle" = {}')
    assert "--trust" in forecast(f"{RUN} --model idle.toml", code=1).stderr and not (tmp_path / "ran").exists()
    forecast("fit --model idle.toml --through 1998 --simulated --out fitted --trust")
    (tmp_path / "ran").unlink()
    for command in ("fit --through 1998 --model", "backtest --cycles 2000 --model", "compare --cycles 2000"):
        assert "--trust" in forecast(f"{command} fitted/parameters.json --simulated", code=1).stderr
    assert not (tmp_path / "ran").exists()
    forecast("fit --through 1998 --model fitted/parameters.json --simulated --trust")
    assert (tmp_path / "ran").exists()


def test_help_loads_no_heavy_library():
    code = "import sys, forecast_cli.main; sys.exit(bool({'numpy', 'pandas', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("command", "option", "default"),
    [
        ("run", "draws", DRAWS),
        ("pollsters", "days", FINAL_DAYS),
        ("backtest", "cycles", DEFAULT_CYCLES),
        ("backtest", "horizons", ",".join(map(str, DEFAULT_HORIZONS))),
    ],
)
def test_the_defaults_that_help_repeats_are_the_librarys(command, option, default):
    assert {param.name: param.default for param in main.commands[command].params}[option] == default
