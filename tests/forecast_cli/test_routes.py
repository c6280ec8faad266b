"""Whole routes through the command line: races, edit, run, report, explain and score."""

import io
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import forecast
import historical_data
from forecast_cli.main import main
from tests.support import beside_mirror, poll_rows


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("FORECAST_MIRROR", str(tmp_path / "nowhere"))
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path / "cache"))


def command(line):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(line):
    return pd.read_csv(io.StringIO(command(f"{line} --format csv")), index_col="race_id")


@pytest.mark.archive
def test_the_new_york_times_files_from_the_races_file_to_a_score():
    samples = beside_mirror("samples")
    polls = f"{samples}/nyt_2026_senate.csv {samples}/nyt_2026_house_and_generic.csv --as-of 2026-05-20"
    run = f"run {polls} --cycle 2026 --office senate,house,governor --draws 500"
    command(f"{run} --fundraising {samples}/fec_weball26.txt --out first")
    assert "2026-house-NY-17" in Path("first/report.html").read_text() and Path("first/fundraising.csv").exists()
    run += f" --fundraising {samples}/fec_weball26.txt"
    Path("races.csv").write_text(command("races --cycle 2026"))
    for written in ("races.csv", "first/races.csv"):
        assert command(f"{run} --races {written} --format csv") == Path("first/races.csv").read_text()

    races = pd.read_csv("races.csv", dtype=str)
    races.loc[(races["office"] == "senate") & (races["state"] == "TX"), "rep_candidate"] = "John Cornyn"
    races.to_csv("races.csv", index=False)
    parts = pd.read_csv(io.StringIO(command(f"explain 2026-senate-TX {polls} --races races.csv --format csv")))
    first = pd.read_csv("first/races.csv", index_col="race_id")
    assert parts["contribution"].sum() < first.loc["2026-senate-TX", "margin_mean"]  # he is the incumbent
    assert first.loc["2026-senate-AK", "rep_candidate"] == "Dan Sullivan"

    first.assign(dem_won=first["p_dem"] > 0.5).to_csv("invented.csv")
    scores = pd.read_csv(io.StringIO(command("score invented.csv --format csv")))
    assert set(scores["days_out"].astype(str)) - {"all"} == {"167"}


@pytest.mark.archive
@pytest.mark.parametrize(("cycle", "as_of"), [(2018, "2018-11-06"), (2024, "2024-07-01")])
def test_a_past_years_races_file_changes_nothing(cycle, as_of):
    run = f"run --cycle {cycle} --as-of {as_of} --draws 200 --format csv"
    Path("first.csv").write_text(command(run))
    Path("races.csv").write_text(command(f"races --cycle {cycle}"))
    assert command(f"{run} --races races.csv") == Path("first.csv").read_text() == command(f"{run} --races first.csv")


@pytest.mark.archive
@pytest.mark.parametrize(
    "name", ["huffpost_2016_national.csv", "realclearpolitics_2016_national.csv", "wikipedia_2016_national.xlsx"]
)
def test_the_national_polls_of_2016(name):
    races = table(f"run {beside_mirror('samples') / name} --cycle 2016 --office president --draws 200")
    nation = races.loc["2016-president-US"]
    assert len(races) == 57 and nation["n_polls"] > 50 and "Clinton" in nation["dem_candidate"]


@pytest.mark.usefixtures("offline")
def test_all_four_offices_offline():
    run = "run --cycle 2028 --as-of 2027-01-04 --draws 200"
    command(f"{run} --out first")
    first = pd.read_csv("first/races.csv")
    assert first["office"].value_counts().to_dict() == {"house": 435, "president": 57, "senate": 34, "governor": 11}
    Path("races.csv").write_text(command("races --cycle 2028"))
    for written in ("races.csv", "first/races.csv"):
        assert command(f"{run} --races {written} --format csv") == Path("first/races.csv").read_text()


@pytest.mark.usefixtures("offline")
def test_a_file_of_some_house_seats():
    Path("races.csv").write_text("office,state,district\nhouse,AK,1\nhouse,NY,17\nsenate,NC,\n")
    races = table("run --cycle 2028 --races races.csv --only-listed --draws 200")
    assert set(races.index) == {"2028-house-AK-1", "2028-house-NY-17", "2028-senate-NC"}


def test_one_offices_races_file_keeps_the_other_offices_polls():
    polls = poll_rows({}, {"office": "house", "district": 7, "dem": 55, "rep": 40})
    options = {"cycle": 2028, "as_of": "2028-11-01", "offices": "senate", "draws": 200}
    listed = forecast.run(polls, races=forecast.races(2028, offices="senate"), **options)
    pd.testing.assert_frame_equal(listed.races, forecast.run(polls, **options).races)


def test_an_unknown_president_widens_the_forecast():
    def nation(**options):
        return forecast.run(cycle=2030, as_of="2030-10-01", offices="governor", draws=200, **options).national

    (unknown, wide), (dem, narrow), (rep, _) = nation(), nation(president="DEM"), nation(president="rep")
    assert dem < unknown < rep and wide > narrow
    with pytest.raises(forecast.ForecastError, match="known to be REP"):
        forecast.run(cycle=2028, president="DEM")


@pytest.mark.parametrize("given", [{"DEM": 35, "REP": 31}, {"senate": {"D": 35, "R": 31}}, (35, 31), "35,31"])
def test_holdovers_in_any_form(given):
    result = forecast.run(cycle=2026, offices="Senate", holdovers=given, draws=200)
    assert result.snapshot.holdovers == {"senate": (35, 31, 0)}


@pytest.mark.archive
def test_the_archive_has_no_polls_of_the_special_elections_of_2018():
    polls = historical_data.load(2018).polls.groupby("race_id")["end_date"].min().astype(str)
    assert polls["2018-house-OH-12"] > "2018-08-07" and polls.get("2018-house-AZ-8", "none") > "2018-04-24"


def test_a_races_file_of_another_year_is_refused():
    with pytest.raises(forecast.ForecastError, match=r"row 2.*of 2026, and not of 2028"):
        forecast.run(cycle=2028, races=pd.DataFrame({"race_id": ["2026-senate-GA"]}))


@pytest.mark.usefixtures("offline")
def test_an_added_election_gives_the_next_ones_holders():
    folder = Path(__file__).parents[2] / "tests/released/history"
    result = forecast.run(cycle=2028, as_of="2028-01-04", history=str(folder), offices="senate,house", draws=200)
    assert not result.snapshot.races["unknown_holder"].any() and result.chambers["p_dem_control"].notna().all()


def test_an_own_office_runs_from_its_last_seats_or_from_a_races_file():
    folder = forecast.write_history(historical_data.simulated_legislature([2021, 2023]), "history")
    history = forecast.read_history(folder, alone=True)
    poll = pd.DataFrame([{"district": 12, "pollster": "Acme", "end_date": "2025-04-20", "dem": 48, "rep": 45}])
    options = {"cycle": 2025, "history": history, "offices": "assembly", "draws": 200}
    whole = forecast.run(poll, **options)
    assert len(whole.races) == 99 and list(whole.races.query("n_polls > 0")["race_id"]) == ["2025-assembly-12"]

    listed = forecast.races(2025, history=history).tail(90).assign(scandal=1, election_date="2025-06-03")
    some = forecast.run(poll, races=listed, model=whole.fit, **options).snapshot
    assert (len(some.polls), some.races["scandal"].sum(), str(some.date)) == (1, 90, "2025-06-03")
