"""Files as people save them."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecast import ForecastError, check_polls, shipped_fit
from forecast.elections.names import same_person
from forecast.readers.cells import date_text, files, values
from forecast.readers.cells import grid as table
from forecast.readers.polls import read_polls
from forecast.readers.polls.firms import ALIASES, match_pollsters
from tests.support import beside_mirror, poll_rows, run

CLEAN = """office,state,pollster,start_date,end_date,sample_size,population,dem,rep
senate,PA,Peña Research,2028-10-02,2028-10-04,1200,lv,48.5,45
senate,OH,Acme,2028-10-13,2028-10-16,600,rv,44,47.5
"""
VARIANTS = {
    "semicolons": CLEAN.replace(",", ";").replace(".5", ",5").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "upper case": CLEAN.upper().replace("PEÑA RESEARCH", "Peña Research").replace("ACME", "Acme").encode(),
    "title and gaps": ("My polls\n\n" + CLEAN.replace("\ns", "\n,,,,,,,,\n\ns")).encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "percent signs": CLEAN.replace("48.5,45", "48.5%,45%").replace("1200", '"1,200"').encode(),
    "fractions": CLEAN.replace("48.5,45", "0.485,0.45").replace("44,47.5", ".44,.475").encode(),
    "scientific": CLEAN.replace("1200", "1.200E+03").encode(),
    "newspaper states": CLEAN.replace("PA", "Pa.").replace("OH", "Ohio").encode(),
    "one race column": CLEAN.replace("office,state", "race").replace("senate,", "Senate ").encode(),
    "state names": CLEAN.replace("PA", "pennsylvania").replace("OH", "Ohio").replace("senate", "U.S. Senate").encode(),
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="polls.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def polls_of(source, **options):
    return run(source, **options).snapshot.polls


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_saved_variant_gives_the_same_polls(save, variant):
    clean = polls_of(save(CLEAN))
    assert list(clean["margin"]) == [-3.5, 3.5] and "Peña Research" in set(clean["pollster"])
    pd.testing.assert_frame_equal(polls_of(save(VARIANTS[variant])), clean)


@pytest.mark.parametrize(
    "form", ["%m/%d/%Y", "%d/%m/%y", "%d.%m.%Y", "%b %d, %Y", "%d %B %Y", "%d-%b-%y", "%Y%m%d", "%a, %Y-%m-%d %H:%M"]
)
def test_other_date_spellings_give_the_same_polls(save, form):
    frame = pd.read_csv(save(CLEAN), parse_dates=["start_date", "end_date"])
    pd.testing.assert_frame_equal(polls_of(save(frame.to_csv(date_format=form), "b.csv")), polls_of(save(CLEAN)))


def test_workbooks_records_and_frames_give_the_same_polls(save, tmp_path):
    frame = pd.read_csv(save(CLEAN), parse_dates=["start_date", "end_date"])
    frame.to_excel(tmp_path / "polls.xlsx", index=False, startrow=2)
    records = save(json.dumps(pd.read_csv(save(CLEAN)).to_dict("records")), "polls.json")
    for source in (frame, tmp_path / "polls.xlsx", records):
        pd.testing.assert_frame_equal(polls_of(source), polls_of(save(CLEAN)))


@given(st.text("−–’ñéłš€†0123456789 ", min_size=1, max_size=8))
def test_utf_8_is_never_taken_for_windows_text(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("text") / "names.csv"
    path.write_text(f"name,n\nx{text}x,1\n", encoding="utf-8")
    assert table.read_tables(path, {"name": ("name",)})[0].text("name").item() == " ".join(f"x{text}x".split())


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("GA Senate", {"office": "senate", "state": "GA"}),
        ("U.S. Senate, S.C.", {"office": "senate", "state": "SC"}),
        ("Fla. Senate (special)", {"office": "senate", "state": "FL", "special": 1}),
        ("2026-governor-AL", {"office": "governor", "state": "AL", "special": 0, "cycle": 2026}),
        ("Gov. West Virginia", {"office": "governor", "state": "WV"}),
        ("NY-17", {"office": "house", "state": "NY", "district": 17}),
        ("Maine 2nd District", {"office": "house", "state": "ME", "district": 2}),
        ("AK-AL", {"office": "house", "state": "AK", "district": 1}),
    ],
)
def test_a_race_in_one_cell(cell, read):
    assert pd.Series(values.race(cell)._asdict()).dropna().to_dict() == read


@pytest.mark.parametrize("cell", ["Ohio", "Ohio State Senate", "PA Senate 12", "GA Lt. Governor", "Texas mayor"])
def test_a_race_that_is_not_clearly_ours_is_refused(cell):
    with pytest.raises(ValueError, match="is not an office"):
        values.race(cell)


def test_a_race_in_another_state_than_its_row_is_refused():
    with pytest.raises(ForecastError, match="row 2, column 'office': 'GA Senate' is not in the row's state"):
        read_polls(poll_rows({"office": "GA Senate"}))


def test_an_ambiguous_date_names_the_option_that_settles_it():
    rows = poll_rows({"start_date": "", "end_date": "03/04/2028"})
    with pytest.raises(ForecastError, match="--date-order"):
        read_polls(rows)
    assert read_polls(rows, date_order="dmy").questions["end_date"][0] == pd.Timestamp("2028-04-03")


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("10/22 - 10/27", "2016-10-22", "2016-10-27"),
        ("12/29 - 1/3", "2015-12-29", "2016-01-03"),
        ("December 22–23, 2015", "2015-12-22", "2015-12-23"),
        ("Nov. 29 – Dec. 2, 2015", "2015-11-29", "2015-12-02"),
        ("22-23 March 2015", "2015-03-22", "2015-03-23"),
        ("Sept 3-5", "2016-09-03", "2016-09-05"),
        ("10/22-27", "2016-10-22", "2016-10-27"),
        ("2015-10-01 to 2015-10-03", "2015-10-01", "2015-10-03"),
    ],
)
def test_date_ranges(text, first, last):
    assert tuple(map(str, date_text.days(date_text.span(text), "mdy", 2016))) == (first, last)


@given(st.text("0123456789/-–., :abceMmryDTLV%()<", min_size=1, max_size=16))
def test_a_cell_is_read_or_refused_and_never_crashes(cell):
    for parser in (
        date_text.span,
        values.sample,
        values.share,
        values.seat,
        values.race,
        values.amount,
        values.state,
        values.margin,
    ):
        try:
            parser(cell)
        except ValueError as problem:
            assert str(problem).startswith(("is ", "has "))


def test_an_aggregator_table_with_a_numeric_id(save):
    source = save(
        "Ref no,Poll,Date,Sample,MoE,Lee (D),Cole (R),Spread\n"
        "7,RCP Average,10/1 - 10/27,--,--,47.1,44.0,Lee +3.1\n"
        "12,Quinnipiac[a]*,10/22 - 10/27,973 LV,3.3,45,42,Lee +3\n"
        "31,PPP (D),10/11 - 10/12,RV,4,49,44,Lee +5\n"
    )
    forecast = run(source, offices="senate", state="Pennsylvania")
    polls = forecast.snapshot.polls[["pollster", "sample_size", "population", "partisan", "margin"]]
    assert polls.to_numpy().tolist() == [
        ["Public Policy Polling", 600, "rv", "DEM", 5],
        ["Quinnipiac University", 973, "lv", "", 3],
    ]
    assert list(forecast.polls["fate"]) == ["left out", "used", "used"]
    assert "taken as 600" in forecast.polls["reason"][2]


@pytest.mark.parametrize(
    ("header", "ids"), [("id", [41, 7, 23]), ("wave", [1, 2, 3]), ("k", [1, 2, 3]), ("serial", [901, 77, 4000])]
)
def test_a_numeric_id_column_is_no_candidate(header, ids):
    rows = pd.DataFrame(
        {header: ids, "firm": list("abc"), "date": "2028-05-01", "Reds": [48, 47, 49], "Greens": [44, 46, 45]}
    )
    assert set(read_polls(rows).answers["option"]) == {"Reds", "Greens"}


def test_a_column_mapping_names_what_the_file_does_not():
    rows = pd.DataFrame({"Who": ["Acme"], "When": "2028-10-01", "Lee": 48, "Cole": 45})
    columns = {"pollster": "Who", "end_date": "when"}
    with pytest.raises(ForecastError, match="--column dem=HEADER"):
        run(rows, columns=columns, offices="senate", state="PA")
    assert list(
        polls_of(rows, columns=columns | {"dem": "Lee", "rep": "Cole"}, offices="senate", state="PA")["margin"]
    ) == [3]


def test_every_bad_cell_is_named_at_once(save):
    bad = [
        {"dem": 480},
        {"sample_size": -5},
        {"end_date": "20220-10-16"},
        {"end_date": "2028-10-01"},
        {"state": "Narnia"},
    ]
    with pytest.raises(ForecastError) as caught:
        read_polls(save(poll_rows({}, *bad).to_csv(index=False)))
    for row, change in enumerate(bad, start=3):
        ((column, value),) = change.items()
        assert f"polls.csv, row {row}, column '{column}': '{value}'" in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"PK\x03\x04xx", "not a workbook"),
        (b'[{"a"', "JSON"),
        (b"pollster,end_date\n", "no rows"),
    ],
)
def test_a_file_that_is_no_table_gets_one_sentence(save, content, message):
    with pytest.raises(ForecastError, match=message):
        read_polls(save(content))


def test_limits_are_named(save, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MOST_BYTES + 1)
    for source, message in (
        (tmp_path / "big.csv", "100 MB"),
        (save("a,b\n" * 1_000_002), "1,000,000 rows"),
        (tmp_path / "none", "not exist"),
    ):
        with pytest.raises(ForecastError, match=message):
            read_polls(source)


def test_a_name_that_is_merely_similar_is_not_the_same_firm():
    rated = ["Emerson College", "Public Policy Polling", "SurveyUSA", "Harper Polling"]
    expected = {"emerson": rated[0], "The Hill/Emerson": rated[0], "PPP (D)": rated[1], "KSTP/SurveyUSA": rated[2]}
    expected |= dict.fromkeys(["Emerson Research", "Emmerson College", "Survey America", "Harper/Acme"], "")
    assert match_pollsters(expected, rated) == expected


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Bob Casey", "Robert P. Casey Jr.", True),
        ("Luján", "Ben Ray Lujan", True),
        ("LEE, ANN", "Ann Lee", True),
        ("Chris Sununu", "John E. Sununu", False),
        ("Scott", "Scott Brown", False),
    ],
)
def test_candidates_names(a, b, same):
    assert same_person(a, b) is same


@pytest.mark.archive
def test_every_sample_is_read_unedited():
    samples = [path for path in sorted(beside_mirror("samples").iterdir()) if not path.name.startswith("fec_")]
    assert samples
    for path in samples:
        assert (check_polls(path)["fate"] == "used").mean() > 0.6, path.name


def test_every_alias_names_a_rated_pollster():
    assert set(ALIASES) <= set(shipped_fit().pollsters.index)
