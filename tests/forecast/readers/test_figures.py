"""The rules by which cells become shares, sizes, dates and covariates."""

import pandas as pd
import pytest

from forecast import ForecastError, check_polls
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.polls import read_polls
from tests.forecast.readers.invented import election_of
from tests.support import poll_rows


def table(header, *rows):
    """Cells with `|` between, as text. A header may repeat."""
    return pd.DataFrame([row.split("|") for row in rows], columns=header.split("|"))


def shares(header, *rows):
    answers = read_polls(table(f"Pollster|Date|{header}", *(f"Acme|2028-10-20|{row}" for row in rows))).answers
    return list(zip(answers["option"], answers["percent"], strict=True))


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ("0.45|0.44|0.01", [45, 44, 1]),
        ("0.45|0.44|<1%", [45, 44, 0.5]),
        ("0.45|0.44|2%", [45, 44, 2]),
        ("45%|44%|0.1", [45, 44, 0.1]),
        ("45, 5|4 4.5 %|< 1", [45.5, 44.5, 0.5]),
    ],
)
def test_percents_and_fractions(cells, read):
    assert shares("Amber|Teal|Plum", cells) == list(zip(["Amber", "Teal", "Plum"], read, strict=True))


def test_many_small_parties_do_not_make_fractions():
    assert [share for _, share in shares("A|B|C|E|F", "52|46|0.9|0.4|0.3")] == [52, 46, 0.9, 0.4, 0.3]


def test_a_column_of_zeros_is_an_option_except_beside_the_two_parties():
    assert shares("Amber|Teal|Dun", "48|44|0")[2] == ("Dun", 0)
    found = shares("dem|rep|dem2|rep2|x2|dem_name|rep_name", "48|44|0|0|0|Vale|Rusk", "47|45|0|0|0|Vale|Rusk")
    assert found == [("Vale", 48), ("Rusk", 44), ("Vale", 47), ("Rusk", 45)]


@pytest.mark.parametrize("header", ["oth", "Oth.", "Others %", "Misc", "Other parties", "Sonstige", "Øvrige"])
def test_the_others_are_no_candidate(header):
    rows = poll_rows({"dem_name": "Vale", "rep_name": "Rusk", header: 6})
    assert list(read_polls(rows).answers["kind"]) == ["named", "named", "others"]


def test_a_party_called_d_hides_no_other_party():
    assert dict(shares("A|D|V|Other", "40|10|35|15")) == {"A": 40, "D": 10, "V": 35, "Other": 15}


def test_a_column_that_takes_the_total_past_100_is_refused():
    with pytest.raises(ForecastError, match="Amber, Teal, Turnout add up to more than 100"):
        shares("Amber|Teal|Turnout", "48|44|62")


@pytest.mark.parametrize("header", ["Amber|Teal|Amber|Teal", "dem|rep|dem|rep", "Amber|Teal|Amber.1|Teal.1"])
def test_repeated_headers_are_refused_unless_they_agree(header):
    with pytest.raises(ForecastError, match="repeats the headers " + ", ".join(header.split("|")[2:])):
        shares(header, "42|33|4|1")
    assert [share for _, share in shares(header, "42|33|42|33")] == [42, 33]


@pytest.mark.parametrize(
    ("cells", "sizes"),
    [
        (["0", "800"], [-1, 800]),
        (["1 200", "1\u202f200 LV", "1, 200", "1'200", "1.2k", "1,200.0"], [1200] * 6),
        (["1.204", "1.2", "1", "950"], [1204, 1200, 1000, 950]),
    ],
)
def test_sample_sizes(cells, sizes):
    rows = poll_rows(*({"pollster": f"Firm {k}", "sample_size": cell} for k, cell in enumerate(cells)))
    assert list(read_polls(rows).questions["sample_size"].fillna(-1)) == sizes


def test_a_blank_sample_size_is_not_taken_from_another_district():
    rows = poll_rows(*({"office": "house", "district": d, "sample_size": n} for d, n in ((1, 410), (1, ""), (2, ""))))
    assert list(read_polls(rows).questions["sample_size"].fillna(-1)) == [410, 410, -1]


def test_a_lone_tiny_sample_is_refused():
    with pytest.raises(ForecastError, match="is not a sample size"):
        read_polls(poll_rows({"sample_size": 2.5}))


@pytest.mark.parametrize(
    "cells", [{"population": "Électeurs inscrits"}, {"population": "", "sample_size": "600 Wähler"}]
)
def test_an_unknown_population_is_noted(cells):
    sheet = read_polls(poll_rows(cells))
    assert sheet.questions.loc[0, ["population", "sample_size", "reason"]].tolist() == ["", 600, ""]
    assert "is unknown" in sheet.notes[0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Fieldwork|Date", "Dec 27-30|2026-12-30"),
        ("Date|Poll date", "12/27 - 12/30|2026-12-30"),
        ("Dates|Published", "12/27 - 12/30|2027-01-02"),
        ("Start|End", "2026-12-27|30 Dec"),
        ("Start|End", "27 Dec|2026-12-30"),
    ],
)
@pytest.mark.parametrize("cycle", [None, 2028])
def test_a_full_date_gives_its_year_to_one_with_none(header, cells, cycle):
    poll = read_polls(table(f"Pollster|dem|rep|{header}", f"Acme|48|45|{cells}"), cycle=cycle).questions.loc[0]
    assert (poll["start_date"], poll["end_date"]) == (pd.Timestamp("2026-12-27"), pd.Timestamp("2026-12-30"))


@pytest.mark.parametrize(("size", "dem", "fate"), [(613, 48, "merged"), (600, 48, "used"), (613, 48.4, "used")])
def test_a_survey_entered_again_a_day_later_counts_once(size, dem, fate):
    again = {"start_date": "2028-10-15", "end_date": "2028-10-17", "sample_size": size, "dem": dem}
    assert sorted(check_polls(poll_rows({"sample_size": size}, again))["fate"]) == [fate, "used"]


def test_check_takes_a_date_as_text():
    assert [check_polls(poll_rows({}), as_of=day)["fate"][0] for day in ("2028-10-16", "2028-10-17")] == [
        "left out",
        "used",
    ]
    with pytest.raises(ForecastError, match="The date 'soon' cannot be read"):
        check_polls(poll_rows({}), as_of="soon")


def covariates(name, *cells):
    rows = table("race_id|date|name|value", *(f"2028-generic|2028-10-20|{name}|{cell}" for cell in cells))
    return list(read_covariates(rows, [election_of("2028-senate-PA")])["value"])


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (
            ["250,000", "$1,250,000", "-$1,250.50", "1 250 000", "2.125"],
            [250_000, 1_250_000, -1250.5, 1_250_000, 2.125],
        ),
        (["1.250.000,50", "€250.000", "0,125", "2,5"], [1_250_000.5, 250_000, 0.125, 2.5]),
    ],
)
def test_covariates_may_be_money(cells, read):
    assert covariates("spending", *cells) == read


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [("approval", ["-120"], "not from -100 to 100"), ("growth", ["1,5", "2,125"], "row 3.*is ambiguous")],
)
def test_a_covariate_that_cannot_be_meant_is_refused(name, cells, message):
    with pytest.raises(ForecastError, match=message):
        covariates(name, *cells)
