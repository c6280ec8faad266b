"""One rule finds a row's race, and says what a row lacks when several fit."""

import pytest

from forecast.elections.offices import OFFICES, Office
from forecast.readers.cells.race_names import match_race
from tests.forecast.readers.invented import index_of

SEATS = "house-WY-1 house-ME-1 house-ME-2 senate-OH-special senate-OK senate-OK-special governor-WY"
ELECTORS = "president-US president-ME president-ME-2"
OWN = "assembly-WI-1 assembly-WI-2 assembly-MN-2 council-7"
INDEX = index_of(
    *(f"2028-{race}" for race in f"{SEATS} {ELECTORS} {OWN}".split()),
    offices={**OFFICES, "assembly": Office("Assembly"), "council": Office("Council")},
)


@pytest.mark.parametrize(
    ("said", "race"),
    [
        (("house", "wy"), "house-WY-1"),
        (("house", "ME", 2.0, True), "house-ME-2"),
        (("senate", "OH"), "senate-OH-special"),
        (("senate", "OK"), "senate-OK"),
        (("senate", "OK", float("nan"), 1.0), "senate-OK-special"),
        (("president", "ME"), "president-ME"),
        (("president",), "president-US"),
        (("generic", "US"), "generic"),
        (("assembly", "", 1), "assembly-WI-1"),
        (("council", "TX", 7), "council-7"),
    ],
)
def test_a_row_may_leave_out_what_only_one_race_fits(said, race):
    assert INDEX.find(*said).race_id == f"2028-{race}"


@pytest.mark.parametrize(
    ("said", "lacks"),
    [
        (("", "WY"), "office"),
        (("governor",), "state"),
        (("assembly", "", 2), "state"),
        (("house", "ME"), "district"),
        (("senate", "OK", 0, None), "special"),
        (("house", "ME", 3), ""),
        (("governor", "WY", 0, True), ""),
        (("president", "ME", 1), ""),
        (("generic", "ME"), ""),
        (("assembly", "TX", 1), ""),
    ],
)
def test_too_little_is_told_from_no_such_race(said, lacks):
    match = INDEX.find(*said)
    assert (match.race, match.lacks) == (None, lacks)


def test_every_id_finds_itself_and_no_other_year():
    for race_id, race in INDEX.races.items():
        assert INDEX.find(race["office"], race["state"], race["district"], race["special"]).race_id == race_id
        assert match_race(race_id.upper(), INDEX).race_id == race_id
        assert match_race(race_id.replace("2028", "2024"), INDEX).race is None


def test_a_typed_name_follows_the_same_rule():
    assert match_race("Wyoming House", INDEX).race_id == "2028-house-WY-1"
    assert match_race("Maine House", INDEX).lacks == "district"
    assert match_race("Oklahoma", INDEX).lacks == "office"
