"""Wild pollsters, mislabelled nominees, old matchups and strong third candidates, from the file to the odds."""

import datetime as dt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecast import run
from forecast.notes import Audience

CASES = Path(__file__).parents[2] / "cases"


def forecast(polls, as_of="2028-10-31", draws=100, **options):
    return run(polls, cycle=2028, as_of=as_of, draws=draws, **options)


def row(result, race):
    return result.all_races.set_index("race_id").loc[f"2028-{race}"]


def note(result, kind):
    return next((note for note in result.notes if note.kind == kind), None)


def test_one_wild_firm_hardly_moves_a_close_race_and_is_named():
    before, after = (
        forecast(CASES / "close_race.csv"),
        forecast([CASES / "close_race.csv", CASES / "one_firm_is_wild.csv"]),
    )
    assert abs(row(after, "senate-NC")["margin_mean"] - row(before, "senate-NC")["margin_mean"]) < 1.5
    assert {poll.values["pollster"] for poll in note(after, "downweighted_polls").values["polls"]} == {"Wild"}


@pytest.mark.parametrize("as_of", ["2028-02-01", "2028-10-31"])
def test_a_races_file_wins_over_a_polls_label(as_of):
    result = forecast(CASES / "nominee_once_polled_as_independent.csv", as_of, races=CASES / "races_with_one_row.csv")
    kansas = row(result, "senate-KS")
    assert kansas["p_dem"] > 0.01 and kansas["p_other"] == 0 and kansas["n_polls"] > 0


def test_an_old_matchup_fades_with_no_cliff():
    def alaska(age):
        result = forecast(
            CASES / "last_named_polls_age.csv", dt.date(2027, 12, 3) + dt.timedelta(age), offices="senate"
        )
        return row(result, "senate-AK")["p_dem"]

    onset, halfway = ([alaska(age), alaska(age + 1)] for age in (180, 300))
    assert np.abs(np.diff([onset, halfway])).max() < 0.005 and halfway[0] < onset[0] - 0.03


def test_a_faded_matchup_goes_back_in_as_a_races_file_and_changes_nothing(tmp_path):
    first = forecast(CASES / "last_named_polls_age.csv")
    first.races.to_csv(tmp_path / "races.csv", index=False)
    again = forecast(CASES / "last_named_polls_age.csv", races=tmp_path / "races.csv")
    assert row(again, "senate-AK")["p_dem"] == pytest.approx(row(first, "senate-AK")["p_dem"])
    assert "not polled for 333 days" in note(first, "matchups")


def test_two_of_one_party_in_a_poll_do_not_make_a_seat_certain():
    poll = {"office": "house", "state": "CA", "district": 22, "pollster": "Alder", "end_date": "2028-10-01"}
    result = forecast(pd.DataFrame({**poll, "candidate_name": ["Ann Lee", "Cy Poe"], "party": "DEM", "pct": [45, 40]}))
    assert 0.01 < row(result, "house-CA-22")["p_dem"] < 0.99 and note(result, "one_party_polled")


def test_an_independent_who_leads_the_nation_leads_in_states_and_no_odds_are_stated():
    result = forecast(CASES / "independent_leads_the_nation.csv")
    swing, safe = (row(result, f"president-{state}")["p_other"] for state in ("PA", "WY"))
    assert swing > 0.6 > 0.3 > safe and note(result, "three_cornered").audience == Audience.READER
    assert result.chambers[["p_dem_control", "p_rep_control"]].isna().all(axis=None)
    assert "president" not in result.control and result.popular_vote is None
    assert row(result, "president-PA")["other_candidate"] == "Cy Third"


def test_an_ordinary_third_candidate_leaves_the_odds_much_as_they_were():
    def p_dem(share):
        polls = pd.read_csv(CASES / "independent_leads_the_nation.csv")
        result = forecast(polls.assign(other=share, dem=49 - share / 2, rep=47 - share / 2), draws=2000)
        return result.chambers.set_index("office").loc["president", "p_dem_control"]

    assert abs(p_dem(16) - p_dem(4)) < 0.03
