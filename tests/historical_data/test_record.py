"""The traps of the results files, on invented rows."""

import numpy as np
import pandas as pd
import pytest

from historical_data.record.leans import Leans, lines
from historical_data.record.races import build
from historical_data.record.results_files import contests
from historical_data.record.sides import sides


def ballot_lines(*rows, **common):
    """Each row is a person's number, a ballot party, votes, and any other columns."""
    plain = {
        "race_id": 1,
        "cycle": 2010,
        "date": "11/2/10",
        "office": "house",
        "state_abbrev": "NY",
        "stage": "general",
    }
    plain |= {"office_seat_name": "District 3", "special": False, "incumbent_party": "DEM", "winner": False}
    plain |= {"alt_result_text": "", "ranked_choice_round": np.nan, **common}
    return pd.DataFrame(
        {
            **plain,
            "politician_id": person,
            "candidate_name": f"Person {person}",
            "ballot_party": party,
            "votes": votes,
            **extra,
        }
        for person, party, votes, extra in rows
    )


def test_ballot_lines_are_summed_and_blanks_are_no_votes():
    blank = (np.nan, "", 500, {"alt_result_text": "Blank"})
    (contest,) = contests(ballot_lines((1, "DEM", 45, {"winner": True}), (1, "WFP", 6, {}), (2, "REP", 49, {}), blank))
    assert sides(contest).margin == pytest.approx(2)


def test_ranked_choice_takes_the_last_round():
    rounds = [(1, "DEM", 44, 1), (2, "REP", 46, 1), (3, "IND", 10, 1), (1, "DEM", 51, 2), (2, "REP", 49, 2)]
    (contest,) = contests(ballot_lines(*((*row[:3], {"ranked_choice_round": row[3]}) for row in rounds)))
    assert (sides(contest).margin, sides(contest).other_margin) == pytest.approx((2, -36))


def test_a_jungle_primary_has_party_sums_and_the_runoff_decides():
    first = [(1, "DEM", 40, {}), (2, "REP", 35, {}), (3, "REP", 25, {})]
    runoff = {"race_id": 2, "stage": "runoff"}
    (contest,) = contests(
        ballot_lines(*first, (1, "DEM", 52, runoff | {"winner": True}), (2, "REP", 48, runoff), stage="jungle primary")
    )
    race = sides(contest)
    assert (race.margin, race.margin_in(contest.runoff), race.caucus(race.winner)) == (-20, 4, "DEM")


def test_a_race_knows_only_of_earlier_ones():
    def record(later_votes):
        earlier = ballot_lines((1, "DEM", 60, {"winner": True}), (2, "REP", 40, {}))
        later = ballot_lines(
            (1, "DEM", later_votes, {"winner": True}), (3, "REP", 45, {}), race_id=2, cycle=2012, date="11/6/12"
        )
        leans = Leans({("NY", 3, 2002, 2008): 5.0, ("NY", 3, 2012, 2008): 7.0, ("NY", 3, 2012, 2012): 99.0})
        return build(contests(pd.concat([earlier, later])), leans, [2010, 2012], {}).races

    races = record(55)
    assert list(races["incumbent"]) == ["", "DEM"] and list(races["lean"]) == [5, 7]
    # The only seat is also the whole national vote, so its excess is minus its lean.
    assert races["incumbent_excess"][1] == pytest.approx(-5)
    pd.testing.assert_frame_equal(races, record(90))


def test_district_lines():
    assert [lines("PA", cycle) for cycle in (2010, 2012, 2016, 2018, 2020, 2022)] == [
        2002,
        2012,
        2012,
        2018,
        2018,
        2022,
    ]
