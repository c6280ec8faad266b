import json
from pathlib import Path

import pytest

from forecast import ForecastError, fit_model, load_fit, load_model, predict, shipped_fit
from tests.support import DAY, election, poll_rows, race, run, small_history

RELEASED = Path(__file__).parent / "format_1_standard.json"
COMPONENT = """
from pathlib import Path
from forecast import Component
Path(__file__).with_suffix(".ran").touch()
class Mine(Component):
    pass
"""


def test_the_standard_parameters_of_format_1_open_whole_and_survive_saving(tmp_path):
    fit, stored = load_fit(RELEASED), json.loads(RELEASED.read_text())
    assert fit.values == {name: row["value"] for name, row in stored["parameters"].items()}
    assert "attention" in fit.model.components and len(fit.pollsters) == len(stored["pollsters"])
    assert (fit.kurtosis, fit.runoffs.sd) == (stored["kurtosis"], stored["runoff_sd"])
    snapshot = election([{"margin": 6}] * 3).as_of(DAY)
    assert 0.6 < race(predict(snapshot, fit))["p_dem"] < 0.95
    fit.save(tmp_path / "again.json")
    assert race(predict(snapshot, load_fit(tmp_path / "again.json")))["p_dem"] == race(predict(snapshot, fit))["p_dem"]


def test_a_model_file_may_still_leave_out_attention(tmp_path):
    (tmp_path / "old.toml").write_text('extends = "standard"\nwithout = ["attention", "attention.sd"]')
    assert load_model(tmp_path / "old.toml").parameters() == load_model("standard").parameters()


def test_a_parameter_file_runs_no_python_without_trust(tmp_path):
    (tmp_path / "mine.py").write_text(COMPONENT)
    (tmp_path / "mine.toml").write_text('extends = "average"\n[components]\n"mine.py:Mine" = {}')
    with pytest.raises(ForecastError, match=r"mine\.py.*--trust"):
        load_model(tmp_path / "mine.toml")
    assert not (tmp_path / "mine.ran").exists()
    model = load_model(tmp_path / "mine.toml", trust=True)
    assert str(tmp_path / "mine.py") in model.notes[0]
    fit_model(model, small_history()[:1]).save(tmp_path / "fit.json")
    (tmp_path / "mine.ran").unlink()
    with pytest.raises(ForecastError, match=r"mine\.py.*--trust"):
        load_fit(tmp_path / "fit.json")
    assert not (tmp_path / "mine.ran").exists()
    assert [note.kind for note in load_fit(tmp_path / "fit.json", trust=True).notes] == ["ran_python"]
    assert (tmp_path / "mine.ran").exists()
    (tmp_path / "mine.py").write_text(COMPONENT + "\nEDITED = True\n")
    load_fit(tmp_path / "fit.json", trust=True).save(tmp_path / "again.json")
    assert load_fit(tmp_path / "again.json", trust=True).notes[-1].kind == "code_changed"


@pytest.mark.parametrize(("code", "message"), [("class Mine(:", "syntax error in line 1"), ("1 / 0", "ZeroDivision")])
def test_a_broken_component_gets_a_message(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "mine.toml").write_text('[components]\n"mine.py:Mine" = {}')
    with pytest.raises(ForecastError, match=message):
        load_model(tmp_path / "mine.toml", trust=True)


@pytest.mark.parametrize("value", [float("nan"), 0, -1.5, float("inf"), "2"])
@pytest.mark.parametrize(("table", "name"), [("parameters", "general_bias.state"), ("third_parameters", "third.bias")])
def test_an_impossible_scale_is_named(tmp_path, table, name, value):
    stored = json.loads(shipped_fit().to_json())
    stored[table][name]["value"] = value
    (tmp_path / "fit.json").write_text(json.dumps(stored))
    with pytest.raises(ForecastError, match=name):
        load_fit(tmp_path / "fit.json")


def test_the_standard_parameters_of_format_2_open_whole_and_keep_their_popular_vote(tmp_path):
    path = RELEASED.with_name("format_2_standard.json")
    fit, stored = (
        load_fit(path),
        {name: row["value"] for name, row in json.loads(path.read_text())["parameters"].items()},
    )
    assert {name: fit.values[name] for name in stored} == stored
    fit.save(tmp_path / "again.json")
    assert load_fit(tmp_path / "again.json").values == fit.values

    then, now = (run(poll_rows({}), model=one, offices=["president", "senate"]) for one in (fit, shipped_fit()))
    vote = then.posterior.known.ids.get_loc("2028-president")
    assert then.posterior.prior.mood[vote] == stored["fundamentals.popular_vote.house"]
    assert (then.races["p_dem"] - now.races["p_dem"]).abs().max() < 0.15
