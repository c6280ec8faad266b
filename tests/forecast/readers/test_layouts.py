"""Spreadsheets as people lay them out: stacked tables, a tab for each race, and names beside their shares."""

import pandas as pd
import pytest

from forecast.readers.polls import read_polls
from tests.support import poll_rows, race, run


@pytest.fixture
def save(tmp_path):
    def write(*lines):
        (tmp_path / "polls.csv").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "polls.csv"

    return write


def margins(forecast):
    return dict(zip(forecast.snapshot.polls["race_id"].str[5:], forecast.snapshot.polls["margin"], strict=True))


def test_a_stacked_table_is_read_by_its_own_header(save):
    path = save(
        "Race,Pollster,End date,Ash (D),Birch (R)",
        "GA Senate,Acme,2028-10-20,50,44",
        "",
        "Race,Pollster,End date,Cole (R),Dale (D)",
        "NC Senate,Acme,2028-10-20,52,41",
    )
    forecast = run(path)
    assert (
        margins(forecast) == {"senate-GA": 6, "senate-NC": -11}
        and race(forecast, "senate-NC")["dem_candidate"] == "Dale"
    )
    assert list(forecast.polls["row"]) == [2, 4, 5] and forecast.polls["file"].nunique() == 1


def test_a_tab_names_its_race(tmp_path):
    with pd.ExcelWriter(tmp_path / "polls.xlsx") as book:
        for tab, dem in (("GA Senate", 50), ("Pennsylvania", 47), ("Sheet3", 41)):
            poll_rows({"dem": dem}).drop(columns=["office", "state"]).to_excel(book, sheet_name=tab, index=False)
    forecast = run(tmp_path / "polls.xlsx", offices="senate", state="WI")
    assert margins(forecast) == {"senate-GA": 5, "senate-PA": 2, "senate-WI": -4}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("Democrat,Dem %,Republican,Rep %", "Ash,44,Birch,50"), ("Leader,%,Trailer,%", "Birch (R),50,Ash (D),44")],
)
def test_names_beside_their_shares(save, header, cells):
    forecast = run(save(f"Race,Pollster,Date,{header}", f"PA Senate,Acme,2028-10-20,{cells}"))
    assert margins(forecast) == {"senate-PA": -6} and race(forecast)["rep_candidate"] == "Birch"


def test_dates_with_no_year_step_back_within_each_race(save):
    days = ["GA Senate,A,10/25", "GA Senate,B,2/14", "NC Senate,A,10/20", "NC Senate,B,1/15", "NC Senate,C,12/15"]
    sheet = read_polls(save("Race,Pollster,Date,Dem,Rep", *(f"{day},48,45" for day in days)), cycle=2028)
    assert list(sheet.questions["end_date"].dt.year) == [2028, 2028, 2028, 2028, 2027]
    assert "puts 1 of them before 2028" in sheet.notes[0]


def test_the_year_in_a_race_cell_counts():
    assert margins(run(poll_rows({"office": "2030-senate-PA"}, {"office": "2028-senate-NC", "state": ""}))) == {
        "senate-NC": 3
    }


@pytest.mark.parametrize(
    ("header", "rows", "options"),
    [
        ("Yes,No", ["45,47", "44,48"], ["Yes", "No"]),
        ("Lab,Con,Ref", ["19,18,27", "20,18,29", "19,17,26", "21,18,28"], ["Lab", "Con", "Ref"]),
        ("Lab,Con,Ref", ["39,38,2", "40,38,5", "39,37,6", "41,38,9"], ["Lab", "Con"]),
        ("Lab,Con,Ref", ["35,30,20", "34,30,22", "33,29,24", "32,29,25"], ["Lab", "Con", "Ref"]),
        ("Yes,No", ["45,40", "44,42", "43,44", "42,46"], ["Yes", "No"]),
        ("No,Ash (D),Birch (R)", ["7,45,41", "3,44,42"], ["Ash", "Birch"]),
        ("Befragte,Amber,Beige", ["2.502,45,41", "950,44,42"], ["Amber", "Beige"]),
    ],
)
def test_which_columns_are_options(save, header, rows, options):
    sheet = read_polls(save(f"Pollster,Date,{header}", *(f"Acme,2028-10-20,{row}" for row in rows)))
    assert list(sheet.answers["option"].unique()) == options


@pytest.mark.parametrize("cells", [("2028-senate-PA", "2028-senate-PA-special"), ("PA Senate", "PA Senate special")])
def test_the_regular_race_beside_a_special(cells):
    polls = poll_rows({"office": cells[0]}, {"office": cells[1], "dem": 40})
    forecast = run(polls, races=pd.DataFrame({"race": ["PA Senate (regular)", "PA Senate (special)"]}))
    assert margins(forecast) == {"senate-PA": 3, "senate-PA-special": -5}


@pytest.mark.parametrize("dem", ["none", ""])
def test_an_independent_takes_an_empty_side(save, dem):
    races = pd.DataFrame(
        [{"race": "PA Senate", "dem_candidate": dem, "rep_candidate": "Birch", "other_candidate": "Fox (I)"}]
    )
    forecast = run(save("Race,Pollster,Date,Fox (I),Birch (R)", "PA Senate,Acme,2028-10-20,48,45"), races=races)
    assert margins(forecast) == {"senate-PA": 3} and race(forecast)["p_dem"] == 0 < race(forecast)["p_other"]


def test_a_token_nominee_does_not_displace_the_real_challenger(save):
    rows = ["PA Senate,Acme,2028-10-10,47,45,", "PA Senate,Zenith,2028-10-20,45,44,3"]
    forecast = run(save("Race,Pollster,Date,Fox (I),Birch (R),Ash (D)", *rows))
    assert list(forecast.snapshot.polls["margin"]) == [2, 1]


def test_a_race_is_named_alike_everywhere():
    ratings = pd.DataFrame([{"race": "Pa. Senate", "date": "2028-10-01", "rating": "Safe R"}])
    unused, used = (run(poll_rows({}), covariates=ratings, model=model) for model in ("standard", "ratings"))
    assert "does not use your 'rating' values" in "".join(unused.notes) and "does not use" not in "".join(used.notes)
    assert race(used)["p_dem"] < race(run(poll_rows({}), model="ratings"))["p_dem"] - 0.1
    assert race(unused.given({"PA Senate": "REP"}))["p_dem"] == 0
