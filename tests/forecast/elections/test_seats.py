"""What is known of a coming election's seats, and what is not."""

import pandas as pd
import pytest

from forecast import Holdovers
from forecast.elections.names import misspelt, same_full_name, same_person
from forecast.elections.seats import seats_up, shipped_roster


def unknown(cycle, roster=None):
    races = seats_up(shipped_roster(2026) if roster is None else roster, cycle).races
    return races[races["unknown_holder"]]


def test_a_seat_filled_in_an_unseen_election_has_no_known_holder():
    races = unknown(2028)
    assert (races[["holder", "incumbent"]] == "").all(axis=None) and (races["office"] == "house").sum() == 435
    statewide = set(races["race_id"][races["office"] != "house"].str[5:])
    assert statewide == {"senate-FL", "senate-OH", "governor-NH", "governor-VT"}
    assert unknown(2027).empty and set(unknown(2029)["state"]) == {"NJ", "VA"}


def test_holdovers_are_counted_where_they_are_known():
    roster = shipped_roster(2026)
    assert seats_up(roster, 2026).holdovers == {"senate": Holdovers(34, 31)}
    later = seats_up(roster, 2028)
    assert later.holdovers == {"senate": Holdovers(19, 14)} and len(later.undecided_holdovers) == 33
    seen = roster.assign(known_through=2026)
    assert sum(seats_up(seen, 2028).holdovers["senate"]) == 66 and unknown(2028, seen.assign(redrawn=False)).empty


def test_a_census_unsettles_the_districts_of_all_but_the_smallest_states():
    races = seats_up(shipped_roster(2026).assign(known_through=2030, redrawn=False), 2032).races.query(
        "office == 'house'"
    )
    assert set(races["state"][~races["rough_lean"]]) == {"AK", "DE", "ND", "SD", "VT", "WY"}
    pd.testing.assert_series_equal(races["rough_lean"], races["unknown_holder"], check_names=False)


def test_term_limits():
    races = seats_up(shipped_roster(2026), 2026).races.query("office == 'governor'").set_index("state")
    assert races["incumbent"][["CA", "PA", "TX"]].to_dict() == {"CA": "", "PA": "DEM", "TX": "REP"}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Mike Vale", "VALE, Michael J.", (True, True, True)),
        ("J. French Hill", "French Hill", (True, True, True)),
        ("Sherri Vale", "Sam Vale", (True, False, False)),
        ("Vale", "Ann Vale Jr.", (True, False, True)),
        ("Ann Vale", "Ann Vael", (False, False, True)),
        ("Ann Vale", "Bo Vale", (False, False, False)),
        ("Vale", "Hale", (False, False, False)),
        ("", "", (False, False, False)),
    ],
)
def test_three_ways_to_compare_names(a, b, expected):
    for x, y in ((a, b), (b, a)):
        assert (same_person(x, y), same_full_name(x, y), misspelt(x, y)) == expected
