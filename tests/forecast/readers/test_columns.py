"""Every column is read, named or refused, and the options that describe files serve all of them."""

import io

import pandas as pd
import pytest

import backtests
from forecast import ForecastError, check_polls, run
from forecast.readers.cells.hints import Hints
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.history.folder import read_history
from forecast.readers.polls import read_polls
from tests.forecast.readers.invented import election_of


def table(text):
    return pd.read_csv(io.StringIO(text.replace(" / ", "\n")), dtype=str)


def refusal(call, *args, **kwargs):
    with pytest.raises(ForecastError) as caught:
        call(*args, **kwargs)
    return caught.value.note


def test_a_header_with_a_word_more_is_its_field():
    headers = "Polling Firm Name,Survey End,Dem Support,Rep Support,Total Sample,US State,Office Sought"
    sheet = read_polls(table(f"{headers} / Acme,2028-10-04,48,45,800,NC,Senate"))
    read = sheet.questions.loc[0, ["pollster", "end_date", "sample_size", "state", "office"]].tolist()
    assert read == ["Acme", pd.Timestamp("2028-10-04"), 800, "NC", "senate"]
    assert sheet.answers[["party", "percent", "kind"]].to_numpy().tolist() == [["DEM", 48, "side"], ["REP", 45, "side"]]
    assert not sheet.notes


def test_a_word_that_makes_another_thing_is_not_passed_over():
    sheet = read_polls(table("pollster,date,dem_votes,Dem lead,Ann Day,Bo State / Acme,2028-10-04,480,3,48,45"))
    assert sheet.answers["option"].tolist() == ["Ann Day", "Bo State"]
    assert [note.values["names"] for note in sheet.notes] == [["dem_votes", "Dem lead"]]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("pollster,Entry date,Survey date,dem,rep / Acme,2028-10-04,2028-10-01,48,45", "'dates=Entry date'"),
        ("pollster,date,sttate,dem,rep / Acme,2028-10-04,NC,48,45", "state=sttate"),
        ("pollster,date,Region,dem,rep / Acme,2028-10-04,PA,48,45", "state=Region"),
        ("pollster,date,Ballot,dem,rep / Acme,2028-10-04,Governor,48,45", "office=Ballot"),
    ],
)
def test_a_column_like_a_missing_field_is_refused(text, offered):
    note = refusal(read_polls, table(text), office="president")
    assert note.kind == "like_a_field"
    assert f"--column {offered}" in note


@pytest.mark.parametrize(
    "text",
    [
        "pollster,date,group,dem,rep / A,2028-10-04,All,48,45 / A,2028-10-04,Men,46,47",
        "pollster,date,group,party,pct / A,2028-10-04,All,D,48 / A,2028-10-04,Men,D,41 / A,2028-10-04,All,R,45 / "
        "A,2028-10-04,Men,R,51",
        "pollster,date,question,dem,rep / A,2028-10-04,Vote,48,45 / A,2028-10-04,Trust on crime,35,55",
    ],
)
def test_a_column_that_tells_versions_apart_is_refused_until_it_is_ignored(text):
    assert refusal(read_polls, table(text)).kind == "tells_rows_apart"
    assert not read_polls(table(text), columns={"ignore": table(text).columns[2]}).notes


def test_wordings_that_agree_are_versions_of_one_poll():
    rows = check_polls(table("pollster,date,notes,dem,rep / A,2028-10-04,,48,45 / A,2028-10-04,with leaners,50,46"))
    assert rows["fate"].tolist() == ["merged", "used"]


def test_a_subgroup_column_keeps_the_whole_sample():
    rows = check_polls(table("pollster,date,subgroup,dem,rep / A,2028-10-04,All,48,45 / A,2028-10-04,18-29,60,35"))
    assert rows["fate"].tolist() == ["used", "left out"]


def test_seat_zero_leaves_the_district_in_the_states_cell():
    polls = table("pollster,date,state,seat_number,dem,rep / A,2028-10-04,Nebraska CD-2,0,53,42")
    assert check_polls(polls, office="president").loc[0, ["state", "district"]].tolist() == ["NE", 2]


def test_a_refusal_gives_each_cause_once():
    polls = pd.DataFrame({"pollster": "A", "date": "2028-10-04", "dem": 48, "rep": 45, "state": ["Oz"] * 400})
    note = refusal(read_polls, polls)
    assert (note.kind, note.values["row"], note.values["n"]) == ("not_a_state", 2, 399)
    assert len(note) < 200


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        ("State,When,Cook Rating / NC,3 Oct 2028,Lean D", Hints({"date": "When"}, office="senate")),
        ("race,date,rating / Senate,03/10/2028,Lean D", Hints(state="NC", date_order="dmy")),
        ("race,date,rating / North Carolina,2028-10-03,1", Hints(office="senate")),
        ("office,state,date,rating / Senate,NC,2028-10-03,1", Hints()),
    ],
)
def test_the_options_serve_covariates(text, hints):
    rows = read_covariates(table(text), [election_of("2028-senate-NC", "2028-governor-NC")], hints=hints)
    assert rows.to_numpy().tolist() == [["2028-senate-NC", "rating", pd.Timestamp("2028-10-03"), 1.0]]
    hints.check_used()


def test_two_raters_are_not_taken_for_one():
    rows = table("race,date,rating,rater / NC Senate,2028-10-03,Lean D,Ash / NC Senate,2028-10-03,Lean R,Elm")
    assert refusal(read_covariates, rows, [election_of("2028-senate-NC")]).kind == "tells_rows_apart"


def test_an_option_is_an_error_only_if_it_fits_no_file():
    files = {
        "polls": table("Who,date,dem,rep / Acme,2028-10-04,48,45"),
        "covariates": table("race_id,date,View / 2028-governor-NC,2028-10-03,Lean D"),
    }
    settings = {"cycle": 2028, "as_of": "2028-10-31", "offices": "governor", "state": "NC", "draws": 100, **files}
    columns = {"pollster": "Who", "rating": "View"}
    assert run(**settings, columns=columns).races.query("n_polls > 0")["race_id"].tolist() == ["2028-governor-NC"]
    assert refusal(run, **settings, columns={**columns, "published": "Out"}).kind == "missing_columns"


def test_the_options_serve_forecasts_and_results_together():
    forecasts, results = table("Odds / 0.8"), table("Outcome / 2.5")
    columns = {"p_dem": "Odds", "margin": "Outcome"}
    record = backtests.score(forecasts, results=results, cycle=2032, offices="senate", state="NC", columns=columns)
    assert record.scores["brier"][0] == pytest.approx(0.04)


def test_the_options_serve_a_historys_files(tmp_path):
    (year := tmp_path / "2027").mkdir()
    (year / "results.csv").write_text("office,Outcome\ngovernor,4\n")
    (year / "polls.csv").write_text("Who,date,dem,rep\nAcme,03/10/2027,48,45\n")
    (year / "election.toml").write_text('date = "9 Nov 2027"\n')
    past = read_history(tmp_path, hints=Hints({"pollster": "Who", "margin": "Outcome"}, "KY", date_order="dmy"))
    election = past.election(2027)
    assert election.races.set_index("race_id").loc["2027-governor-KY", "date"] == pd.Timestamp("2027-11-09")
    assert election.polls[["race_id", "end_date"]].to_numpy().tolist() == [
        ["2027-governor-KY", pd.Timestamp("2027-10-03")]
    ]
    assert election.results.set_index("race_id").loc["2027-governor-KY", "margin"] == 4


def test_the_day_of_the_election_is_not_the_day_of_a_row():
    rows = table("race_id,Election Date,rating / 2028-senate-NC,2028-11-07,1")
    assert refusal(read_covariates, rows, [election_of("2028-senate-NC")]).kind == "missing_columns"
