"""The record's own inputs to the succession, on invented contests."""

import pandas as pd
import pytest

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.seats import BLANK_RACE
from historical_data.record.leans import Leans, lines
from historical_data.record.races import as_races, build

RESULT = {name: default for name, (_, default) in tables.RESULTS.items()}


def contest(cycle, margin, rep):
    seat = {"race_id": f"{cycle}-house-NY-3", "office": "house", "state": "NY", "district": 3, "source_id": -1}
    ballot = {"cycle": cycle, "date": election_day(cycle), "general": True, "dem_candidate": "Ann Lee"}
    winner = "DEM" if margin > 0 else "REP"
    return BLANK_RACE | RESULT | seat | ballot | {"rep_candidate": rep, "margin": margin, "winner": winner}


def record(later_margin):
    leans = Leans({("NY", 3, 2002, 2008): 5.0, ("NY", 3, 2012, 2008): 7.0, ("NY", 3, 2012, 2012): 9.0})
    contests = pd.DataFrame([contest(2010, 20.0, "Bo Day"), contest(2012, later_margin, "Cy Fox")])
    before = build(2010, as_races(contests[:1]), {2010: -6.0}, leans, None)
    return before, build(2012, as_races(contests[1:]), {2012: 1.0}, leans, before)


def races_of(records):
    return pd.concat([one.races for one in records], ignore_index=True)


def test_a_race_knows_only_of_earlier_ones():
    races = races_of(record(10.0))
    assert list(races["incumbent"]) == ["", "DEM"] and list(races["lean"]) == [5, 7]
    assert races["incumbent_excess"][1] == pytest.approx(20 - 5 + 6)
    pd.testing.assert_frame_equal(races, races_of(record(-30.0)))


def test_the_roster_has_the_next_lines_and_a_record_by_that_years_presidential_vote():
    before, after = (one.roster.iloc[0] for one in record(10.0))
    assert (before["lean"], before["redrawn"], after["lean"], after["redrawn"]) == (7, True, 9, False)
    assert after["incumbent_excess"] == pytest.approx(10 - 9 - 1)


def test_district_lines():
    first_used = {2010: 2002, 2012: 2012, 2016: 2012, 2018: 2018, 2020: 2018, 2022: 2022}
    assert {cycle: lines("PA", cycle) for cycle in first_used} == first_used
