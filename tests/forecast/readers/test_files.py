"""Workbooks, JSON and large tables."""

import json

import openpyxl
import pytest

from forecast import ForecastError
from forecast.readers.cells import grid
from forecast.readers.polls import read_polls

HEADER = ["state", "pollster", "end_date", "dem", "rep"]
POLL = {"pollster": "Alder", "end_date": "2026-10-04"}
ANSWERS = [{"choice": "Vale", "pct": 47.0}, {"choice": "Rusk", "pct": 44}]


@pytest.fixture
def book():
    made = openpyxl.Workbook()
    for row in (HEADER, ["GA", "Alder", "2026-10-04", 47, 44], [None, "Birch", "2026-10-05", 46, 45]):
        made.active.append(row)
    return made


def read_book(book, folder):
    book.save(folder / "polls.xlsx")
    return read_polls(folder / "polls.xlsx")


def read_text(text, folder):
    (folder / "polls").write_text(text, encoding="utf-8")
    return read_polls(folder / "polls")


def test_a_merged_cell_holds_for_all_its_rows(book, tmp_path):
    assert list(read_book(book, tmp_path).questions["state"]) == ["GA", ""]
    book.active.merge_cells("A2:A3")
    assert list(read_book(book, tmp_path).questions["state"]) == ["GA", "GA"]


def test_a_hidden_sheet_is_skipped_with_a_note(book, tmp_path):
    book.copy_worksheet(book.active).sheet_state = "hidden"
    sheet = read_book(book, tmp_path)
    assert len(sheet.questions) == 2 and "hidden sheet 'Sheet Copy'" in sheet.notes[0]


def test_a_far_cell_is_refused_before_its_sheet_is_loaded(book, tmp_path):
    book.active["CV900000"].number_format = "0%"
    assert len(read_book(book, tmp_path).questions) == 2
    book.active["CV900000"] = 1
    with pytest.raises(ForecastError, match=r"CV900000.*20,000,000 cells"):
        read_book(book, tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        {"count": 1, "polls": [POLL | {"Vale": 47, "Rusk": 44}]},
        {"meta": {"page": 1}, "data": {"polls": [POLL | {"answers": ANSWERS}]}, "links": [{"rel": "next"}]},
        [POLL | {"sponsors": [{"name": "Gazette"}], "answers": ANSWERS}],
        [POLL | {"questions": [{"sample_size": 600, "responses": ANSWERS}]}],
        [POLL | {"pollster": {"id": 7, "name": "Alder"}, "results": {"Vale": 47, "Rusk": 44}}],
        POLL | {"answers": ANSWERS},
    ],
)
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_may_be_wrapped_and_nested(content, indent, tmp_path):
    sheet = read_text(json.dumps(content, indent=indent), tmp_path)
    assert sheet.answers[["option", "percent"]].to_numpy().tolist() == [["Vale", 47], ["Rusk", 44]]
    assert list(sheet.questions["pollster"]) == ["Alder"]


def test_json_lines_name_their_race_by_type_and_subject(tmp_path):
    record = POLL | {"poll_type": "us-senator", "subject": "2026 Georgia", "answers": ANSWERS}
    questions = read_text("\n".join([json.dumps(record)] * 2), tmp_path).questions
    assert questions[["office", "state", "cycle"]].to_numpy().tolist() == [["senate", "GA", 2026]] * 2


def test_each_list_of_an_object_is_read_as_a_sheet_is(tmp_path):
    polls = [POLL | {"dem": 47, "rep": 44}]
    assert list(read_text(json.dumps({"Ohio": polls, "Maine": polls}), tmp_path).questions["state"]) == ["OH", "ME"]


def test_a_cell_beyond_the_header_is_named(tmp_path):
    with pytest.raises(ForecastError, match="row 3, has more cells than the header"):
        read_text(",".join(HEADER) + "\nGA,Alder,2026-10-04,47,44\n,,,,,see note", tmp_path)


def test_a_ragged_table_is_limited_by_its_cells(tmp_path, monkeypatch):
    text = ",".join([*HEADER, *(f"c{k}" for k in range(495))]) + "\nGA,Alder,2026-10-04,47,44" * 3
    assert list(read_text(text, tmp_path).answers["percent"]) == [47, 44] * 3
    monkeypatch.setattr(grid, "MOST_CELLS", 1499)
    with pytest.raises(ForecastError, match="limit of 1,499 cells"):
        read_text(text, tmp_path)
