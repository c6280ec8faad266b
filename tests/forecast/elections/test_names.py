"""One matcher serves polls, counts and the FEC's filings."""

import pytest

from forecast.elections.names import parse_name, same_full_name, same_person


@pytest.mark.parametrize(
    ("name", "given", "family"),
    [
        ("Sen. Ann Lee, Jr.", "ann", "lee"),
        ('VAN VALE, ANN MARIE "ANNIE" MS.', "ann marie annie", "van vale"),
        ("Inés O'Hara-Vale", "ines", "ohara vale"),
        ("Dr.", "", ""),
    ],
)
def test_a_name_is_given_names_and_a_family_name(name, given, family):
    assert parse_name(name) == (tuple(given.split()), tuple(family.split()))


@pytest.mark.parametrize(
    ("a", "b", "person", "in_full"),
    [
        ("Jeff Van Vale", "VANVALE, JEFFERSON MR.", True, True),
        ("Bill Vale", "VALE, CHARLES WILLIAM", True, True),
        ("J.D. Vale", "JD Vale", True, True),
        ("Cathy Moss", "Cathy Moss Vale", True, True),
        ("Moss", "Cathy Moss Vale", True, False),
        ("Moss Vale", "Cathy Moss-Vale", True, True),
        ("Carl Moss", "Cathy Moss Vale", False, False),
        ("Jamesia James", "Russ James Vale", False, False),
        ("Lee Vale", "VALE, VIDAR", False, False),
    ],
)
def test_double_surnames_and_middle_names(a, b, person, in_full):
    for x, y in ((a, b), (b, a)):
        assert (same_person(x, y), same_full_name(x, y)) == (person, in_full)
