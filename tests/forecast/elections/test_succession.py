"""Who holds a seat next, on invented races small enough to follow on paper."""

import math

import pandas as pd
import pytest

from forecast.elections.incumbency import incumbency
from forecast.elections.seats import BLANK_RACE, seats_up
from forecast.elections.succession import Succession, corrected


def race(cycle, district, dem, rep, **others):
    seat = {"race_id": f"{cycle}-house-PA-{district}", "office": "house", "state": "PA", "district": district}
    return BLANK_RACE | seat | {"dem_candidate": dem, "rep_candidate": rep, "lean": 2.0} | others


def hold(succession, cycle, *contests, given=None):
    """Each contest is a race and its margin, in a year whose national margin is 3. A small lead is undecided."""
    asked = [succession.ask(cycle, row, given or {}) for row, _ in contests]
    results = {
        row["race_id"]: {"margin": margin, "winner": "" if abs(margin) < 1 else "DEM" if margin > 0 else "REP"}
        for row, margin in contests
    }
    succession.tell(cycle, asked, results, 3.0)
    return asked


@pytest.fixture
def succession():
    succession = Succession()
    hold(succession, 2020, (race(2020, 1, "Ann Lee", "Bo Day"), 10), (race(2020, 2, "Cy Fox", "Michael Vale"), -20))
    return succession


def test_a_member_who_moves_district_takes_their_record_along(succession):
    asked = succession.ask(2022, race(2022, 1, "Di Orr", "Mike Vale"), {})
    assert (asked["holder"], asked["incumbent"], asked["incumbent_district"]) == ("DEM", "REP", 2)
    assert (asked["first_term"], asked["incumbent_excess"]) == (True, -20 - 2 - 3)
    assert (asked["dem_experience"], asked["rep_experience"]) == (0, 1)


def test_of_two_members_neither_is_the_incumbent_and_the_winner_is_no_newcomer(succession):
    (asked,) = hold(succession, 2022, (race(2022, 1, "Ann Lee", "Mike Vale"), -5))
    seat = succession.roster().iloc[0]
    assert (asked["incumbent"], seat["member"], seat["first_term"]) == ("", "Mike Vale", False)


def test_an_unopposed_member_keeps_the_record_of_their_last_contest(succession):
    hold(succession, 2022, (race(2022, 1, "Ann Lee", "", certain="DEM"), 100))
    assert succession.roster().iloc[0][["first_term", "incumbent_excess"]].tolist() == [False, 5]


def test_a_member_may_change_party_but_a_namesake_is_no_member(succession):
    assert succession.ask(2022, race(2022, 1, "Di Orr", "Ann Lee"), {})["incumbent"] == "REP"
    assert succession.ask(2022, race(2022, 1, "Ann Lee", "Ann B. Lee"), {})["incumbent"] == "DEM"
    heir = race(2022, 1, "Ann Lee", "Bo Day")
    succession.forget("Ann Lee", heir)
    assert [succession.ask(2022, heir, {})[name] for name in ("incumbent", "dem_experience")] == ["", 0]


def test_an_appointee_who_wins_is_in_a_first_term(succession):
    hold(succession, 2022, (race(2022, 1, "Di Orr", "Bo Day"), 9), given={"incumbent": "DEM", "appointed": True})
    assert succession.roster().iloc[0][["member", "first_term", "incumbent_was"]].tolist() == ["Di Orr", True, 1]


def test_an_undecided_seat_keeps_its_race_and_its_count_until_it_is_filled(succession):
    hold(succession, 2022, (race(2022, 1, "Ann Lee", "Bo Day"), 0.2))
    up = seats_up(succession.roster(), 2024).races.iloc[0]
    assert up[["holder", "unknown_holder", "undecided", "count_margin"]].tolist() == ["", True, "2022-house-PA-1", 0.2]
    hold(succession, 2024, (race(2024, 1, "Ann Lee", "Bo Day"), 4))
    seat = succession.roster().iloc[0]
    assert not (seat["undecided"] or seat["unknown_holder"] or seat["first_term"]) and math.isnan(seat["count_margin"])


def test_a_correction_reaches_only_the_seats_that_have_not_been_filled_since():
    def after_2020(first, second):
        succession = Succession()
        hold(succession, 2020, (race(2020, 1, "Ann Lee", "Bo Day"), first), (race(2020, 2, "Cy Fox", "Ed Roe"), second))
        return succession

    was, now, later = after_2020(5, 5), after_2020(-5, -5), after_2020(5, 5)
    hold(later, 2022, (race(2022, 2, "Cy Fox", "Ed Roe"), 8))
    roster = corrected(later.roster().assign(lean=7.0), 2020, now.roster(), was.roster())
    expected = pd.DataFrame({"member": ["Bo Day", "Cy Fox"], "lean": 7.0, "incumbent_excess": [-10.0, 3.0]})
    pd.testing.assert_frame_equal(roster[expected.columns], expected)


@pytest.mark.parametrize(("certain", "unknown"), [("DEM", False), ("", True)])
def test_a_whole_ballot_of_one_party_shows_that_a_redrawn_seat_is_open(certain, unknown):
    race = BLANK_RACE | {"redrawn": True, "unknown_holder": True, "given": set(), "certain": certain}
    race |= {"dem_candidate": "Ann Lee; Bo Diaz"}
    assert (race | incumbency(race, {}))["unknown_holder"] is unknown
