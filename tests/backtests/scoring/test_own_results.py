"""A user's outcomes on their way to a score."""

from pathlib import Path

import pandas as pd
import pytest

from backtests.scoring.outside import read_outside
from forecast import ForecastError
from forecast.readers.cells.hints import Hints
from historical_data import archive

pytestmark = pytest.mark.archive
CASES = Path(__file__).parent / "cases"


def scored(forecasts, results=None, **hints):
    found = read_outside(forecasts, archive.archived_history(), results=results, hints=Hints(**hints))
    rows = next(iter(found.predictions.values())).astype({"dem_won": float})
    outcomes = rows.set_index("state")[["actual_margin", "dem_won"]].round(1).astype(object)
    return outcomes.where(outcomes.notna(), None).T.to_dict("list"), found.notes


@pytest.mark.parametrize(
    ("name", "carolina", "georgia", "note"),
    [
        ("with_total_rows", [20, 1], [None, None], "it is a total"),
        ("with_other_offices", [20, 1], [None, None], "Sheriff"),
        ("from_a_wire_service", [20, 1], [None, None], "few votes"),
        ("with_one_side_blank", [None, None], [4.8, 1], "one side's votes are blank"),
        ("with_dem_won", [None, 1], [-2.5, 0], ""),
        ("with_named_winners", [12.5, 1], [-2.5, 0], ""),
        ("with_an_uncalled_race", [12.5, 1], [0.1, None], "within a point"),
        ("partly_counted", [None, None], [4.8, 1], "still out"),
    ],
)
def test_each_case_gives_its_right_result(name, carolina, georgia, note):
    outcomes, notes = scored(CASES / "forecast.csv", CASES / f"results_{name}.csv")
    assert outcomes == {"NC": carolina, "GA": georgia}
    assert sum(note in said for said in notes) == 1 if note else not notes


def test_a_row_twice_is_refused_with_both_rows():
    with pytest.raises(ForecastError, match=r"row 4.*row 3"):
        scored(CASES / "forecast.csv", CASES / "results_with_a_row_twice.csv")


def test_one_states_counties_are_not_the_nation():
    files = CASES / "forecast_of_the_president.csv", CASES / "results_without_a_state.csv"
    with pytest.raises(ForecastError, match="--state"):
        scored(*files)
    outcomes, _ = scored(*files, state="MS")
    assert outcomes["MS"] == [-20, 0] and outcomes["US"][0] == 4.5


@pytest.mark.parametrize("own_column", [False, True])
@pytest.mark.parametrize(
    ("spoil", "cause"), [(abs, "minus signs"), (lambda m: -m, "reversed"), (lambda m: m / 100, "fractions")]
)
def test_a_landslide_passes_and_its_miswritten_margins_do_not(spoil, cause, own_column):
    real = archive.load(2026).results.query("race_id.str.contains('senate')")[["race_id", "margin"]]
    forecasts = real[["race_id"]].assign(p_dem=0.5)

    def read(margins):
        if own_column:
            return scored(forecasts.assign(actual_margin=margins))
        return scored(forecasts, real.assign(margin=margins))

    assert read(real["margin"])[0]["AK"] == [2.2, 1]
    with pytest.raises(ForecastError, match=cause):
        read(spoil(real["margin"]))


def test_own_columns_leave_a_close_uncalled_race_undecided():
    columns = {"p_dem": 0.5, "dem_won": [1, None, None], "actual_margin": [3, 0.4, -2]}
    outcomes, notes = scored(pd.DataFrame({"race_id": [f"2028-senate-{s}" for s in ("NC", "PA", "WI")], **columns}))
    assert outcomes == {"NC": [3, 1], "PA": [0.4, None], "WI": [-2, 0]}
    assert "left_undecided" in [note.kind for note in notes]
