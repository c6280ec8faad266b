"""No cache returns a stale result, and none is needed."""

import pandas as pd
import pytest

import backtests
from backtests import refitting, trials
from backtests.keys import Keys
from forecast import load_model
from historical_data import choose_history

COMPONENT = """
from pathlib import Path
from forecast import Coefficient, Component, Shift

class Boost(Component):
    def races(self, races):
        yield Shift(Coefficient("boost", "Boost"), races.state == Path({path!r}).read_text())
"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "state.txt").write_text("PA")
    (tmp_path / "boost.py").write_text(COMPONENT.format(path=str(tmp_path / "state.txt")))
    (tmp_path / "model.toml").write_text('extends = "textbook"\n[components]\n"boost.py:Boost" = {}')
    return tmp_path / "model.toml"


def test_a_components_data_file_is_part_of_the_key(model, tmp_path, monkeypatch):
    def record():
        return backtests.compare(model, cycles=2000, horizons=0, simulated=True, trust=True).predictions

    first, value = record(), backtests.fit(model, through=1998, simulated=True, trust=True).values["boost"]
    with monkeypatch.context() as patch:
        patch.setattr(refitting, "chain", None)
        pd.testing.assert_frame_equal(record(), first, check_exact=True)
    (tmp_path / "state.txt").write_text("OH")
    assert backtests.fit(model, through=1998, simulated=True, trust=True).values["boost"] != value
    assert not record()["margin_mean"].equals(first["margin_mean"])


def test_what_a_component_reads_only_while_it_is_fitted_is_part_of_the_key(model, tmp_path):
    only_fitted = COMPONENT.replace("races.state == Path", "races.finished & (races.state == Path")
    only_fitted = only_fitted.replace("read_text())", "read_text()))").replace("races", "polls")
    (tmp_path / "boost.py").write_text(only_fitted.format(path=str(tmp_path / "state.txt")))

    def key(state):
        (tmp_path / "state.txt").write_text(state)
        return Keys(choose_history(simulated=True)).fit(load_model(model, trust=True), 1998)

    assert key("PA") == key("PA") != key("OH")


def test_many_horizons_shared_among_the_cores_give_the_same_backtest(monkeypatch, tmp_path):
    def record(jobs):
        monkeypatch.setenv("FORECAST_CACHE", str(tmp_path / str(jobs)))
        return backtests.backtest("average", cycles=2000, horizons=range(3), simulated=True, draws=100, jobs=jobs)

    monkeypatch.setattr(trials, "HORIZONS_PER_JOB", 2)
    alone, shared = record(1), record(2)
    pd.testing.assert_frame_equal(alone.predictions, shared.predictions, check_exact=True)
    pd.testing.assert_frame_equal(alone.chambers, shared.chambers, check_exact=True)


def test_a_built_in_models_key_reads_no_election():
    history = choose_history()
    unread = Keys(type(history)(history.cycles, None, None, history.digest))
    assert unread.fit(load_model("standard"), 2020) != unread.fit(load_model("standard"), 2022)


def test_a_cache_that_cannot_be_written_and_any_number_of_cores_give_the_same_backtest(monkeypatch, tmp_path):
    options = {"cycles": 2000, "horizons": 0, "simulated": True, "draws": 500}
    (tmp_path / "file").touch()
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path / "file" / "cache"))
    alone, together = (backtests.backtest("textbook", **options, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(alone.scores, together.scores, check_exact=True)
    pd.testing.assert_frame_equal(alone.predictions, together.predictions, check_exact=True)
