import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import forecast
from forecast import ForecastError
from forecast.elections import tables
from forecast.results import saved
from forecast.results.log import figures

POLLS = pd.DataFrame(
    {"office": "senate", "state": ["PA", "NC", "NC"], "pollster": ["Acme", "Acme", "Bolt"], "end_date": "2028-10-16"}
).assign(dem=[48, 44, 47], rep=45)
FORMAT_1 = Path(__file__).parents[2] / "saved_format_1"


@pytest.fixture(scope="module")
def plain():
    return forecast.run(POLLS, cycle=2028, as_of="2028-11-07", draws=500, seed=3, prior_weight=2)


def test_a_loaded_forecast_has_the_same_tables_notes_and_what_ifs(plain, tmp_path):
    count = pd.DataFrame({"race_id": ["2028-senate-GA"], "margin": [2.5], "reported": [60]})
    kept = plain.shifted(1.5).given({"2028-senate-NC": "DEM", "2028-senate-PA": "D+5"}).with_returns(count)
    kept.save(tmp_path)
    loaded = forecast.load(tmp_path)
    for name in ("races", "chambers", "polls", "nations", "night"):
        assert_frame_equal(getattr(loaded, name), getattr(kept, name), check_exact=True)
    assert [(note, note.kind) for note in loaded.notes] == [(note, note.kind) for note in kept.notes]
    assert_frame_equal(*(forecast.explain(one.eve, "2028-senate-NC").contributions for one in (loaded, kept)))


@pytest.mark.parametrize(
    ("name", "damage", "kind"),
    [
        ("forecast", lambda text: json.dumps(json.loads(text) | {"format": 99}), "newer_format"),
        ("forecast", lambda text: text[:200], "damaged_forecast"),
        ("forecast", lambda text: json.dumps(json.loads(text) | {"as_of": "2028-01-01"}), "damaged_forecast"),
        ("inputs", lambda text: text.replace("48.0", "84.0"), "damaged_forecast"),
        ("fit", lambda text: "", "damaged_forecast"),
    ],
)
def test_a_newer_or_damaged_forecast_is_refused(plain, tmp_path, name, damage, kind):
    plain.save(tmp_path)
    file = tmp_path / "saved" / f"{name}.json"
    file.write_text(damage(file.read_text()))
    with pytest.raises(ForecastError) as refusal:
        forecast.load(tmp_path)
    assert refusal.value.note.kind == kind


def test_format_1_opens_even_once_its_tables_have_gained_a_column(monkeypatch):
    """The stored folder is never written again: it stands for what users have kept."""
    monkeypatch.setitem(tables.RACES, "added_later", ("float64", 1.5))
    loaded = forecast.load(FORMAT_1)
    published = figures([FORMAT_1], saved.RACES)
    assert loaded.races["p_dem"].tolist() == pytest.approx(published["p_dem"].tolist(), abs=0.02)
    assert (loaded.seed, loaded.simulated, loaded.snapshot.notes[0].values) == (7, True, {"n": 2})
    assert loaded.snapshot.races["added_later"].tolist() == [1.5, 1.5]


def test_each_earlier_day_is_a_run_as_of_then_or_is_left_out(tmp_path):
    polls = pd.DataFrame(
        {"end_date": ["2028-03-01", "2028-03-05", "2028-09-01", "2028-09-20"], "dem": [55, 56, 42, 41], "rep": 43}
    ).assign(office="senate", state="NC", pollster=["Acme", "Bolt"] * 2, rep_candidate="Ray Roe")
    polls["dem_candidate"] = ["Ann Early"] * 2 + ["Bea Late"] * 2
    now, then = (
        forecast.run(polls, cycle=2028, as_of=day, draws=200).shifted(1) for day in ("2028-10-01", "2028-04-01")
    )
    assert "Ann Early" in then.races["dem_candidate"].tolist()
    days = forecast.over_time(now, [183], draws=200)
    assert_frame_equal(days.races.drop(columns="date"), then.races)
    assert_frame_equal(days.chambers.drop(columns="date"), then.chambers)
    now.save(tmp_path)
    with pytest.warns(UserWarning, match="original files"):
        days = forecast.over_time(forecast.load(tmp_path), [0, 183])
    assert set(days.races["date"]) == {pd.Timestamp("2028-10-01")}


def test_loading_runs_no_python_without_trust(plain, tmp_path):
    ran = tmp_path / "ran"
    code = f"from forecast import Component\nopen({str(ran)!r}, 'w').close()\nclass Idle(Component): pass"
    (tmp_path / "idle.py").write_text(code)
    (tmp_path / "idle.toml").write_text('extends = "standard"\n[components]\n"idle.py:Idle" = {}')
    replace(plain, fit=replace(plain.fit, model=forecast.load_model(tmp_path / "idle.toml", trust=True))).save(tmp_path)
    ran.unlink()
    with pytest.raises(ForecastError, match="--trust"):
        forecast.load(tmp_path)
    assert not ran.exists()
    assert len(forecast.load(tmp_path, trust=True).races) == 34 and ran.exists()


def test_a_component_of_ones_own_is_kept_as_it_ran_whatever_becomes_of_its_file(plain, tmp_path):
    own, kept = tmp_path / "idle.py", tmp_path / "kept"
    own.write_text("from forecast import Component\nclass Idle(Component): pass")
    (tmp_path / "idle.toml").write_text('extends = "standard"\n[components]\n"idle.py:Idle" = {}')
    made = replace(plain, fit=replace(plain.fit, model=forecast.load_model(tmp_path / "idle.toml", trust=True)))
    made.save(kept)
    for change in (lambda: own.write_text("raise SystemError"), own.unlink):
        change()
        with pytest.raises(ForecastError, match=r"component_1\.py"):
            forecast.load(kept)
        assert_frame_equal(forecast.load(kept, trust=True).races, made.races)
