"""Which contest a row polls: the president's, and a user's own offices."""

import pandas as pd
import pytest

from forecast import ForecastError, check_polls
from forecast.elections.offices import OFFICES, Office
from forecast.readers.cells.race_names import match_race
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.polls import read_polls
from tests.forecast.readers.invented import election_of, index_of
from tests.support import beside_mirror, poll_rows

OWN = {
    **OFFICES,
    "assembly": Office("Assembly"),
    "state senate": Office("State Senate"),
    "député": Office("", districts=False),
}


def contest(cells, **options):
    row = read_polls(poll_rows({"state": "", **cells}), offices=OWN, **options).questions.fillna({"district": 0})
    return tuple(row.loc[0, ["office", "state", "district"]])


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ({"office": "U.S. President"}, ("president", "US", 0)),
        ({"office": "2028-president-US"}, ("president", "US", 0)),
        ({"office": "PA President"}, ("president", "PA", 0)),
        ({"office": "2028-president-ME-2"}, ("president", "ME", 2)),
        ({"office": "president", "state": "Maine CD-2"}, ("president", "ME", 2)),
        ({"office": "president", "state": "NE-2"}, ("president", "NE", 2)),
        ({"office": "president", "state": "District of Columbia"}, ("president", "DC", 0)),
        ({"office": "president", "state": "Maine (at-large)"}, ("president", "ME", 0)),
        ({"office": "president", "state": "NE", "district": "AL"}, ("president", "NE", 0)),
        ({"office": "President ME-AL"}, ("president", "ME", 0)),
        ({"office": "2028-generic"}, ("generic", "", 0)),
        ({"office": "house", "state": "NY", "district": "17,0"}, ("house", "NY", 17)),
        ({"office": "ME-2"}, ("house", "ME", 2)),
        ({"office": "2028-assembly-WI-12"}, ("assembly", "WI", 12)),
        ({"office": "2028-assembly-112"}, ("assembly", "", 112)),
        ({"office": "Ohio State Senate District 7"}, ("state senate", "OH", 7)),
        ({"office": "2028-député-Paris-3"}, ("député", "Paris", 3)),
        ({"office": "Député", "state": "Paris 3"}, ("député", "Paris", 3)),
        ({"office": "Ohio Senate"}, ("senate", "OH", 0)),
        ({"office": "2028-assembly-Saint-Denis"}, ("assembly", "Saint-Denis", 0)),
        ({"office": "Assembly", "state": "Ontario", "district": "104"}, ("assembly", "Ontario", 104)),
        ({"office": "assembly", "state": "Minnesota", "district": "12A"}, ("assembly", "MN 12A", 0)),
        ({"office": "assembly", "district": "Kent North"}, ("assembly", "Kent North", 0)),
    ],
)
def test_a_row_names_its_contest(cells, read):
    assert contest(cells) == read


@pytest.mark.parametrize("office", ["president", "assembly"])
def test_a_bare_district_is_of_the_office_given(office):
    assert contest({"office": "ME-2"}, office=office) == (office, "ME", 2)


@pytest.mark.parametrize(
    ("name", "race"),
    [
        ("ME-2", "2028-president-ME-2"),
        ("president", "2028-president-US"),
        ("2024 PA President", "2024-president-PA"),
        ("Wisconsin state senate 7", "2028-state senate-WI-7"),
        ("assembly 12", "2028-assembly-12"),
    ],
)
def test_a_name_finds_its_race(name, race):
    assert match_race(name, index_of(race, offices=OWN)).race_id == race
    assert match_race(name, index_of("2028-senate-PA", offices=OWN)).race is None


def test_a_title_names_an_office_or_a_state_or_says_nothing(tmp_path):
    with pd.ExcelWriter(tmp_path / "polls.xlsx") as book:
        for tab in ("National", "Sheet1", "NE-2"):
            poll_rows({}).drop(columns=["office", "state"]).to_excel(book, sheet_name=tab, index=False)
    for office, states in (("president", ["US", "US", "NE"]), ("assembly", ["", "", "NE"])):
        assert list(read_polls(tmp_path / "polls.xlsx", office=office, offices=OWN).questions["state"]) == states


def test_check_takes_an_own_office_and_keeps_the_notes():
    ledger = check_polls(poll_rows({"office": "Assembly 12", "state": "", "mode": "web"}), office="assembly")
    assert ledger.loc[0, ["office", "district"]].tolist() == ["assembly", 12] and "mode" in ledger.attrs["notes"][0]


def test_covariates_may_be_of_any_year():
    ids = ["2018-senate-TX", "2020-generic", "2022-assembly-12"]
    rows = pd.DataFrame({"race": [*ids[:2], "Assembly 12"], "cycle": ["", "", 2022], "date": "2018-01-15", "rating": 1})
    elections = [election_of(race, offices=OWN) for race in (ids[0], "2020-senate-TX", ids[2])]
    assert list(read_covariates(rows, elections)["race_id"]) == ids
    with pytest.raises(ForecastError, match="row 4, column 'race'"):
        read_covariates(rows.drop(columns="cycle"), elections)


def test_the_stage_the_election_day_and_other_columns_are_kept():
    rows = poll_rows({"stage": "Runoff", "election_date": "2028-12-09"}, {"stage": "primary runoff"}, {})
    sheet = read_polls(rows.assign(Methodology=["Online", "", "Phone"], **{"Numeric grade": [2.5, 1, ""]}))
    assert list(sheet.questions["stage"]) == ["runoff", "primary", "general"]
    assert sheet.questions["election_date"].dropna().tolist() == [pd.Timestamp("2028-12-09")]
    assert sheet.extras.loc[0].to_dict() == {"methodology": "Online", "numeric_grade": 2.5}


@pytest.mark.archive
@pytest.mark.parametrize(
    ("name", "parties"),
    [
        ("realclearpolitics_2016_national.csv", {"DEM", "REP"}),
        ("wikipedia_2016_national.xlsx", {"DEM", "REP"}),
        ("huffpost_2016_national.csv", {""}),
    ],
)
def test_the_samples_of_2016_are_national_presidential_polls(name, parties):
    sheet = read_polls(beside_mirror("samples") / name, office="president")
    assert set(sheet.questions["state"]) == {"US"}
    assert set(sheet.answers["party"][sheet.answers["kind"] == "named"]) >= parties
