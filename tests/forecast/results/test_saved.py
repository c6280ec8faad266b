import json
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import forecast
from forecast import ForecastError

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
