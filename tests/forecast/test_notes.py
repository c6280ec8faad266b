import ast
import datetime as dt
import json
import pickle
from pathlib import Path
from string import Formatter

import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.elections import tables
from forecast.errors import ForecastError
from forecast.notes import Audience, Caucus, Margin, Note, RaceId
from forecast.reasons import PRIMARY, RUNOFF, because, first_cause

PACKAGES = ("forecast", "historical_data", "backtests", "reports", "forecast_cli")


def test_a_note_survives_the_cache_and_a_users_braces():
    note = Note("odd_name", "{name} is odd.", audience=Audience.READER, remedy="Check {name}.", name="{x}")
    again = pickle.loads(pickle.dumps(ForecastError(note))).note
    assert again == "{x} is odd. Check {x}."
    assert (again.kind, again.audience, again.values) == ("odd_name", Audience.READER, {"name": "{x}"})
    assert again.fact(str.upper) == "{X} is odd."


@pytest.mark.parametrize(
    ("field", "value", "text"),
    [
        ("{x}", list("abc"), "a, b, c"),
        ("{x:and}", list("abc"), "a, b and c"),
        ("{x:or}", ["a"], "a"),
        ("{x:;}", list("ab"), "a; b"),
        ("{x:2}", list("abcde"), "a, b and 3 more"),
        ("{x:lines}", list("ab"), "\n  a\n  b"),
        ("{x:#poll}", 1, "1 poll"),
        ("{x:#poll}", 1200, "1,200 polls"),
        ("{x}", Margin(-4.6), "-5"),
    ],
)
def test_formats(field, value, text):
    assert Note("example", field, x=value) == text


def test_a_fact_has_neither_its_list_nor_any_remedy():
    inner = Note("inner", "in {place}", remedy="Use --state.", place="ga")
    note = Note("outer", "Polls {where}:{firms:lines}", remedy="See --help.", where=inner, firms=["Acme"])
    assert note == "Polls in ga Use --state.:\n  Acme\nSee --help."
    assert (note.fact(str.upper), note.listed) == ("Polls in GA:", ["Acme"])


def test_a_note_comes_back_from_json_with_its_types():
    win = Note("win", "{side} wins {race} by {lead}", side=Caucus("DEM"), race=RaceId("2028-senate-NC"), lead=Margin(2))
    values = {"wins": [win], "day": dt.date(2028, 11, 7), "n": np.int64(3), "file": Path("a.csv")}
    note = Note("wins", "On {day}, {wins} in {n:#draw}.", audience=Audience.READER, remedy="See {file}.", **values)
    again = Note.from_dict(json.loads(json.dumps(note.to_dict())))
    assert again == "On 2028-11-07, DEM wins 2028-senate-NC by +2 in 3 draws. See a.csv."
    assert (again.kind, again.audience, again.values["day"]) == ("wins", Audience.READER, values["day"])
    assert [type(value) for value in again.values["wins"][0].values.values()] == [Caucus, RaceId, Margin]


def test_a_stored_template_reaches_nothing_but_its_values():
    with pytest.raises(KeyError):
        Note.from_dict(Note("a", "{x}", x=1).to_dict() | {"template": "{x.real}"})


def test_a_row_keeps_its_first_reason_and_the_ledger_its_kind():
    reason = because(first_cause(pd.RangeIndex(3), {PRIMARY: [True, False, False]}), {RUNOFF: [True, True, False]})
    rows = pd.DataFrame({"file": "a.csv", "row": [2, 3, 4], "fate": "left out", "reason": reason})
    ledger = tables.conform(rows, tables.LEDGER)
    assert list(ledger["kind"]) == ["primary", "runoff", ""]
    assert list(ledger["reason"]) == ["it polls a primary", "it polls a runoff", ""]


def test_a_bad_cell_is_known_by_its_kind_and_its_place():
    polls = pd.DataFrame({"pollster": "Acme", "date": ["2028-10-20", "soon"], "dem": 48, "rep": 45})
    with pytest.raises(ForecastError) as refusal:
        forecast.check_polls(polls)
    note = refusal.value.note
    assert (note.kind, note.values["row"], note.values["problem"].values["cell"]) == ("not_a_date", 3, "soon")


def test_every_error_in_the_source_has_a_kind_and_every_field_a_value():
    """Most errors are rare, so a slip in one would otherwise wait for a user to find it."""
    root, faults, seen = Path(forecast.__file__).parent.parent, [], 0
    for path in (path for package in PACKAGES for path in (root / package).rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(call, ast.Call) or getattr(call.func, "id", "") not in ("Note", "ForecastError"):
                continue
            seen += 1
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            texts = [text.value for text in (*call.args[1:], given.get("remedy")) if isinstance(text, ast.Constant)]
            fields = {field for text in texts for _, field, _, _ in Formatter().parse(text) if field}
            untyped = len(call.args) == 1 and isinstance(call.args[0], ast.Constant | ast.JoinedStr)
            if untyped or (None not in given and fields - set(given)):
                faults.append(f"{path.relative_to(root)}:{call.lineno}")
    assert seen > 100 and not faults
