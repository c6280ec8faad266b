import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecast import Election
from forecast.elections.demographics import profiles
from forecast.elections.electors import assumptions, places_after, presidential_races, shipped_places
from forecast.elections.tickets import Ticket, home_of, nominate

# A country small enough to work on paper. Its leans, weighted by turnout, add up to zero.
PLACES = pd.DataFrame(
    [
        ("ME", 0, True, 2, 100, 6.0),
        ("ME", 1, False, 1, 50, 16.0),
        ("ME", 2, False, 1, 50, -4.0),
        ("PA", 0, False, 9, 300, -2.0),
        ("US", 0, True, 0, 400, 0.0),
    ],
    columns=["state", "district", "summed", "seats", "turnout", "lean"],
).assign(known_through=2024, holder="REP", member="Ann Lee", may_run=True)


def finished(results):
    races = nominate(presidential_races(2028, PLACES), Ticket("Bo Diaz", "PA"), Ticket("Ann Lee"))
    table = pd.DataFrame(results, columns=["race_id", "margin", "votes"])
    table = table.assign(
        race_id="2028-president-" + table["race_id"], winner=np.where(table["margin"] > 0, "DEM", "REP")
    )
    return Election(2028, dt.date(2028, 11, 7), "REP", races, None, table)


def test_the_coming_races_have_every_electoral_vote():
    races = presidential_races(2028, shipped_places()).set_index("race_id")
    assert len(races) == 57 and races["seats"].sum() == 538
    seats = races["seats"].rename(lambda race: race.removeprefix("2028-president-"))
    assert seats[["CA", "TX", "DC", "NE", "NE-2", "US"]].tolist() == [54, 40, 3, 2, 1, 0]
    assert set(races["state"][races["summed"]]) == {"ME", "NE", "US"}
    assert set(races["holder"]) == {"REP"} and set(races["incumbent"]) == {""}
    parts = races[~races["summed"]]
    assert parts["turnout"].sum() == pytest.approx(races["turnout"]["2028-president-US"])
    assert np.average(parts["lean"], weights=parts["turnout"]) == pytest.approx(0, abs=0.01)


def test_a_missed_election_leaves_the_white_house_unknown():
    assert presidential_races(2032, PLACES)["unknown_holder"].all()
    told = presidential_races(2032, PLACES, "REP")
    assert set(told["holder"]) == {"REP"} and set(told["incumbent"]) == {""} and not told["unknown_holder"].any()
    kinds = {cycle: {note.kind for note in assumptions(cycle, PLACES)} for cycle in (2028, 2032)}
    assert kinds[2032] - kinds[2028] == {"old_electoral_votes"}


def test_an_election_gives_the_next_its_leans_and_turnout():
    places = places_after(finished([("ME-1", 20, 120), ("ME-2", -10, 80), ("ME", 8, 100), ("PA", 3, 400)]))
    # The nation voted (100 * 8 + 400 * 3) / 500 = 4. Maine's districts are scaled to its 100 votes.
    assert places["lean"].tolist() == pytest.approx([4, 16, -14, -1, 0])
    assert places["turnout"].tolist() == pytest.approx([100, 60, 40, 400, 500])
    assert places["last_home_state"].tolist() == [0, 0, 0, 1, 0]
    races = presidential_races(2032, places)
    assert set(races["incumbent"]) == set(races["holder"]) == {"DEM"}
    assert set(nominate(races, Ticket("Diaz"), Ticket())["incumbent"]) == {"DEM"}
    assert set(nominate(races, Ticket("Cy Roth"), Ticket())["incumbent"]) == {""}


def test_a_president_elected_twice_does_not_run_again():
    places = places_after(finished([("PA", -3, np.nan)]))
    races = presidential_races(2032, places)
    assert set(races["holder"]) == {"REP"} and set(races["incumbent"]) == {""}


def test_places_without_a_result_keep_what_was_known():
    places = places_after(finished([("ME-1", 21, np.nan)]))
    assert places["lean"].tolist() == pytest.approx(PLACES["lean"].tolist())
    assert places["turnout"].tolist() == PLACES["turnout"].tolist()
    assert presidential_races(2032, places)["unknown_holder"].all()


@settings(max_examples=10)
@given(st.lists(st.floats(-60, 60), min_size=3, max_size=3), st.lists(st.integers(1, 999), min_size=3, max_size=3))
def test_leans_weighted_by_turnout_add_up_to_zero(margins, votes):
    places = places_after(finished(list(zip(["ME-1", "ME-2", "PA"], margins, votes, strict=True))))
    parts = places[~places["summed"]]
    assert np.average(parts["lean"], weights=parts["turnout"]) == pytest.approx(0, abs=1e-9)
    assert parts["turnout"].sum() == pytest.approx(sum(votes))


def test_home_states():
    assert [home_of(name) for name in ("J.D. Vance", "Newsom", "Pat Vance", "")] == ["OH", "CA", "", ""]
    races = presidential_races(2028, PLACES)
    named = nominate(races, Ticket("Josh Shapiro"), Ticket("Ann Lee", "ME", "Cy Roth", "PA"))
    assert named["home_state"].tolist() == [-1, -1, -1, 1, 0]
    assert named["running_mate_state"].tolist() == [0, 0, 0, -1, 0]
    assert not nominate(races, Ticket("Josh Shapiro"), Ticket("Ann Lee", "PA"))["home_state"].any()


def test_profiles_never_correlate_negatively():
    races = presidential_races(2028, shipped_places())
    assert set(profiles().index) == set(races["race_id"].str.removeprefix("2028-president-"))
    assert (profiles() >= 0).all(axis=None)
    alike = profiles().drop("US") @ profiles().drop("US").T
    assert np.diag(alike) == pytest.approx(1, abs=1e-3)
    assert alike.loc["WI", "MI"] > alike.loc["WI", "NM"] and alike.loc["AL", "MS"] > alike.loc["AL", "VT"]
