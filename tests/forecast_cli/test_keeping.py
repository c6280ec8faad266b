from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from forecast_cli.main import main
from tests.examples import run_command, work_offline

RUN = "forecast run polls.csv --cycle 2028 --office senate --draws 200"
RESULTS = "--results history/2028/results.csv"


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)


def refusal(line):
    result = CliRunner().invoke(main, line.split()[1:], catch_exceptions=False)
    assert result.exit_code
    return result.stderr


def test_a_what_if_says_so_in_its_tables_and_its_score_which_spares_its_page():
    run_command(f"{RUN} --as-of 2028-11-01 --shift-polls -2 --given 2028-senate-NC=DEM --out run")
    label, page = "polls shifted R+2; 2028-senate-NC=DEM", Path("run/report.html").read_bytes()
    for name in ("races", "chambers", "polls"):
        assert set(pd.read_csv(f"run/{name}.csv")["what_if"]) == {label}
    assert label in run_command(f"forecast score run/races.csv {RESULTS}")
    refused = refusal(f"forecast score run {RESULTS} --out run")
    assert label in refused and "--overwrite" in refused
    assert Path("run/report.html").read_bytes() == page and not Path("run/scores.csv").exists()
    assert "leave out --as-of" in refusal("forecast explain 2028-senate-NC run --as-of 2028-10-01")


def test_the_page_and_the_score_have_each_day_of_the_log():
    for day in ("2028-10-29", "2028-11-01"):
        run_command(f"{RUN} --as-of {day} --log log")
    page = Path("log/2028-11-01/report.html").read_text(encoding="utf-8")
    assert '"x":["2028-10-29","2028-11-01"]' in page
    scores = run_command(f"forecast score log {RESULTS} --format csv > scores.csv")
    assert {"6", "9"} <= set(pd.read_csv("scores.csv", dtype=str)["days_out"]), scores


def test_each_day_is_scored_as_one_though_its_races_are_held_on_different_days():
    states = pd.DataFrame({"office": "governor", "state": ["KY", "LA", "MS"], "cycle": 2027})
    days = pd.concat(states.assign(p_dem=0.2, forecast_date=day) for day in ("2027-09-03", "2027-10-01"))
    days.assign(days_out=[60, 36, 60, 32, 8, 32]).to_csv("days.csv", index=False)
    states.assign(margin=[-3, -20, -8]).to_csv("ended.csv", index=False)
    run_command("forecast score days.csv --results ended.csv --out scored")
    scores = pd.read_csv("scored/scores.csv", dtype=str).query("days_out != 'all'")
    assert set(scores["days_out"]) == {"60", "32"} and set(scores["n_races"]) == {"3"}


def test_a_historys_link_is_not_followed_outside_it():
    Path("history/2028/polls-more.csv").symlink_to(Path("polls.csv").resolve())
    assert "link to a place outside" in refusal("forecast races --cycle 2030 --history history")
