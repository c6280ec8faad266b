"""Files as people type them, which disagree with themselves or say less than they seem to."""

import datetime as dt

import pandas as pd
import pytest

from forecast import ForecastError, check_polls
from forecast.elections.offices import OFFICES
from forecast.readers.approval import approval_covariates
from forecast.readers.campaign.races_file import race_cells, read_races
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.polls import read_polls
from tests.forecast.readers.invented import election_of
from tests.support import poll_rows


def said(notes, kind="lead_disagrees"):
    return "".join(note for note in notes if note.kind == kind)


def notes_on(margins):
    shares = {"Ann Lee (D)": [48, 44, 50], "Bo Fox (R)": [45, 48, 42]}
    polls = pd.DataFrame({"pollster": ["A", "B", "C"], "date": "2028-10-20", **shares, "margin": margins.split(",")})
    return read_polls(polls).notes


@pytest.mark.parametrize(
    "margins",
    ["3,-4,8", "3,4,8", "4,-3,7", ".03,-.04,.08", "D+3,R+4,", "Lee +3,Fox +4,Annie +8", "3.1,3.5,4", "+/-3,±9,n/a"],
)
def test_a_margin_may_be_the_leaders_or_rounded_or_one_of_error(margins):
    assert not said(notes_on(margins))


@pytest.mark.parametrize(
    ("margins", "row"),
    [("3,-4,18", 4), ("3,-4,-8", 4), ("D+3,D+4,D+8", 3), ("Fox +3,Fox +4,Lee +8", 2), ("3,4,Tie", 4)],
)
def test_a_margin_that_is_not_that_of_the_shares_is_named(margins, row):
    assert f"1 row: row {row} " in said(notes_on(margins))


def test_a_margin_serves_a_file_with_a_row_for_each_answer():
    polls = pd.DataFrame({"pollster": "A", "date": "2028-10-20", "party": ["R", "D"], "pct": [48, 45]})
    for margin in (3, -3, [3, -3], "R+3"):
        assert not said(read_polls(polls.assign(margin=margin)).notes)
    assert said(read_polls(polls.assign(margin="D+3")).notes)


def approval_notes(**cells):
    polls = pd.DataFrame({"pollster": ["A", "B"], "date": "2026-12-01", "approve": 40, "disapprove": 56} | cells)
    return approval_covariates(polls, cycle=2028, as_of=dt.date(2027, 1, 1)).notes


def test_net_approval_is_held_against_its_shares():
    assert not said(approval_notes(net=[-16, -15]))
    assert "1 row: row 3 (16)" in said(approval_notes(net=[-16, 16]))


def test_an_average_among_approval_polls_is_left_out():
    assert "an average of polls: 1" in approval_notes(pollster=["RCP Average", "B"])[0]
    assert "left out" not in approval_notes(pollster=["RCP Average"] * 2)[0]


def test_check_leaves_out_a_poll_that_needs_a_state_and_has_none():
    polls = poll_rows({"state": ""}, {"state": "", "office": "president"}).drop(columns="state")
    assert check_polls(polls)["kind"][0] == "no_state"
    assert check_polls(polls)["fate"].tolist() == ["left out", "used"]
    assert check_polls(polls, state="GA")["fate"][0] == "used"


@pytest.mark.parametrize("header", ["Type", "LV/RV"])
def test_a_population_is_read_under_a_typed_header(header):
    polls = pd.DataFrame({"pollster": ["A", "B"], "date": "2028-10-20", "dem": 48, "rep": 45, header: ["RV", "Adults"]})
    assert check_polls(polls)["population"].tolist() == ["rv", "a"]


def test_the_unread_sheets_of_a_races_workbook_are_named(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "races.xlsx") as book:
        for tab in ("GA", "NC"):
            pd.DataFrame({"race": [f"{tab} Senate"], "lean": -2}).to_excel(book, sheet_name=tab, index=False)
    assert "not read: NC" in said(read_races(path).notes, "unread_sheets")


@pytest.mark.parametrize("cell", ["TBD", "TBA", "Undecided"])
def test_a_nominee_who_is_yet_to_be_chosen_has_no_name(cell):
    table = read_races(pd.DataFrame({"race": ["GA Senate"], "Democrat": cell}))
    assert race_cells(table, OFFICES)["dem_candidate"].isna().all()


def test_two_ratings_of_one_race_on_one_day_are_named():
    for second, named in (("Lean D", False), ("Safe R", True)):
        rows = pd.DataFrame({"race": "GA Senate", "date": "2028-10-01", "rating": ["Lean D", second]})
        notes = read_covariates(rows, [election_of("2028-senate-GA")]).attrs["notes"]
        assert bool(said(notes, "two_values")) == named


@pytest.mark.parametrize("mark", ['"', "Ditto", "〃"])
def test_a_ditto_mark_is_no_pollster(mark):
    with pytest.raises(ForecastError, match="stands for another row"):
        read_polls(poll_rows({"pollster": "Acme"}, {"pollster": mark}))
