"""Results that are not certified are marked wherever they show, and certified ones lift the mark."""

from dataclasses import replace

import pandas as pd
import pytest

import backtests
from forecast.notes import Audience
from historical_data import choose_history
from reports import calibration_report


@pytest.fixture(scope="module")
def history():
    """An invented history in which only the Senate's results and the national vote of 2000 are provisional."""
    base = choose_history(simulated=True).through(2000)
    last = base.election(2000)
    open_counts = last.results["race_id"].str.contains("senate|generic")
    last = replace(last, results=last.results.assign(provisional=open_counts))
    return replace(base, load=lambda cycle: last if cycle == 2000 else base.load(cycle), digest=f"{base.digest}-open")


@pytest.fixture(scope="module")
def record(history):
    return backtests.backtest("textbook", history=history, cycles=2000, horizons=0, draws=500, jobs=1)


def marks(evaluation):
    return [note for note in evaluation.notes if getattr(note, "kind", "") == "provisional_results"]


def test_a_backtest_marks_its_tables_its_notes_and_its_page(record):
    for table in (record.predictions, record.chambers, record.misses):
        assert table["provisional"].equals(table["office"] == "senate")
    assert record.national.set_index("race_id")["provisional"]["2000-generic"]
    (note,) = marks(record)
    assert note.audience == Audience.READER
    assert note.values["uncertified"] == (record.predictions["office"] == "senate").sum()
    assert "The results of 2000 are PROVISIONAL" in calibration_report(record)


def test_a_copy_of_the_outcomes_keeps_the_mark_and_certified_results_lift_it(record, history):
    senate = record.predictions.query("office == 'senate'")
    assert marks(backtests.score(senate, history=history))[0].values["uncertified"] == len(senate)
    certified = pd.DataFrame({"race_id": senate["race_id"], "margin": senate["actual_margin"]})
    certified["winner"] = senate["winner"]
    assert not marks(backtests.score(senate, results=certified, history=history))


def test_pollsters_judged_on_provisional_results_are_marked(history):
    table = backtests.pollsters(cycle=2000, history=history)
    assert table["provisional"].any() and [note.kind for note in table.attrs["notes"]] == ["provisional_basis"]
    assert backtests.pollsters(cycle=1998, history=history).attrs["notes"] == []
