"""On each main route every note has a kind, and the page has no word that only the author could follow."""

import html
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import backtests
import forecast
import reports
from forecast import Audience, Note
from reports.pages.plain_notes import plain_notes

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
# An option, a column, a file, a race's id or a date in digits.
AUTHORS = re.compile(
    r"--[a-z]|`|\w_\w|\.(csv|toml)\b|private|\b20\d\d-([a-z]|\d\d-)|\b(your|races file)\b", re.IGNORECASE
)


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """The examples, with a wild poll, a population that nobody knows and a column that nothing reads."""
    folder = shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("private") / "examples")
    for name, wild in (("polls.csv", {"dem": 80, "rep": 15}), ("parties.csv", {"Red": 10, "Green": 40})):
        polls = pd.read_csv(folder / name).assign(remarks="none", population="neighbours")
        pd.concat([polls, polls.tail(1).assign(pollster="Wild", **wild)]).to_csv(folder / name, index=False)
    return folder


def campaign(folder):
    files = {"races": folder / "nominees.csv", "fundraising": folder / "fec.csv", "approval": folder / "approval.csv"}
    named = {"office": "senate", "state": "IA", "date": "2028-10-20", "Ann Vale (D)": 45, "Bo Ruskin (R)": 49}
    polls = [folder / "polls.csv", pd.DataFrame({"pollster": ["Acme", "Zenith"], **named})]
    result = forecast.run(polls, cycle=2028, as_of="2028-11-01", offices="senate", draws=500, **files)
    result = result.given({"2028-senate-PA": "DEM"})
    return result, result.snapshot.offices, reports.forecast_report


def after_a_history(folder):
    history = forecast.read_history(folder / "history")
    result = forecast.run(cycle=2030, as_of="2029-06-01", offices="senate", history=history, draws=200)
    return result, result.snapshot.offices, None


def post_mortem(folder):
    races = ["2028-senate-PA", "2028-senate-NC", "2028-senate-GA", "2028-senate-Atlantis"]
    pd.DataFrame({"race_id": races, "p_dem": [0.6, 0.4, None, 0.5], "margin_mean": 1.0}).to_csv(folder / "my_odds.csv")
    record = backtests.score(folder / "my_odds.csv", results=folder / "history" / "2028" / "results.csv")
    return record, record.offices, reports.calibration_report


def trend(folder):
    return forecast.trend(folder / "parties.csv", model="walk"), {}, reports.trend_report


@pytest.mark.parametrize("route", [campaign, after_a_history, post_mortem, trend])
def test_every_note_is_typed_and_a_page_has_only_the_readers(private, route):
    result, offices, report = route(private)
    notes = result.notes
    assert [note for note in notes if not isinstance(note, Note) or note.kind == "text"] == []
    assert [Note.from_dict(json.loads(json.dumps(note.to_dict()))) for note in notes] == list(notes)
    for_author = [note for note in notes if note.audience == Audience.AUTHOR]
    assert any(map(AUTHORS.search, for_author))
    assert [
        line for _, text, listed in plain_notes(notes, offices) for line in (text, *listed) if AUTHORS.search(line)
    ] == []
    if report:
        page = html.unescape(report(result))
        assert "private" not in page and not [note for note in for_author if note in page]
