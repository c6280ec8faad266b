"""A races file edits the races that it lists, and leaves the rest."""

import pandas as pd
import pytest

import forecast
from forecast import ForecastError

KANSAS = pd.DataFrame([{"office": "senate", "state": "KS", "dem_candidate": "Ann Lee", "lean": "D+1"}])


def run(races=None, **options):
    return forecast.run(cycle=2028, as_of="2028-10-01", races=races, draws=200, **options)


@pytest.fixture(scope="module")
def edited():
    return run(KANSAS)


def test_one_row_edits_its_race_and_shows_its_whole_office(edited):
    before, after = (result.snapshot.races.set_index("race_id") for result in (run(offices="senate"), edited))
    assert after.loc["2028-senate-KS", ["dem_candidate", "lean"]].tolist() == ["Ann Lee", 1]
    pd.testing.assert_frame_equal(after[before.columns].drop("2028-senate-KS"), before.drop("2028-senate-KS"))
    assert list(edited.races["office"]) == ["senate"] * 34


def test_new_leans_for_one_state_leave_the_whole_house():
    virginia = pd.DataFrame({"office": "house", "state": "VA", "district": range(1, 12), "lean": 7})
    races = run(virginia).snapshot.races.query("office == 'house'")
    assert len(races) == 435 and list(races["lean"][races["state"] == "VA"]) == [7] * 11


def test_only_listed_drops_the_rest_and_so_does_its_forecasts_own_table():
    cut = run(KANSAS, only_listed=True)
    assert list(cut.races["race_id"]) == ["2028-senate-KS"]
    pd.testing.assert_frame_equal(run(cut.races).races, cut.races)
    with pytest.raises(ForecastError, match="Give --races"):
        run(only_listed=True)


def test_a_forecasts_own_table_changes_nothing_in_any_order_or_in_part(edited):
    for rows in (edited.races[::-1], edited.races.query("state == 'KS'")):
        pd.testing.assert_frame_equal(run(rows).races, edited.races)


def test_a_file_that_fills_its_chamber_takes_the_place_of_the_old_seats():
    seats = forecast.races(2028, offices="house")
    seats.loc[(seats["state"] == "CA") & (seats["district"] == 52), ["state", "district"]] = "TX", 39
    ids = set(run(seats).races["race_id"])
    assert len(ids) == 435 and "2028-house-TX-39" in ids and "2028-house-CA-52" not in ids


@pytest.mark.parametrize("district", ["", 0])
def test_only_an_at_large_seat_needs_no_district(district):
    rows = pd.DataFrame({"office": "house", "state": ["WY", "VA"], "district": district, "lean": 1})
    with pytest.raises(ForecastError, match=r"row 3.*needs a district") as raised:
        run(rows)
    assert "row 2" not in str(raised.value)


def test_a_history_folders_file_lists_all_the_races_of_its_offices(tmp_path):
    (year := tmp_path / "2028").mkdir()
    KANSAS.to_csv(year / "races.csv", index=False)
    (year / "results.csv").write_text("race_id,margin\n2028-senate-KS,-4\n2028-generic,2\n")
    races = forecast.read_history(tmp_path).election(2028).races
    assert list(races["race_id"][races["office"] == "senate"]) == ["2028-senate-KS"]


@pytest.mark.parametrize(("column", "named"), [("dem_candidate", [True]), ("rep_candidate", [])])
def test_a_member_in_the_other_partys_column_is_named(column, named):
    notes = run(pd.DataFrame([{"office": "senate", "state": "NC", column: "Ted Budd"}])).notes
    assert ["2028-senate-NC" in note for note in notes if note.kind == "changed_party"] == named
