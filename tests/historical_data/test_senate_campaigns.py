import pandas as pd
import pytest

from historical_data import archive
from historical_data.polls.senate_campaigns import CYCLES, FIRST_ID

pytestmark = pytest.mark.archive


def senate_polls(cycle):
    """Those from Whitcomb's list, and the others."""
    polls = archive.load(cycle).polls.query("race_id.str.contains('senate')")
    return polls[polls["poll_id"] >= FIRST_ID], polls[polls["poll_id"] < FIRST_ID]


@pytest.mark.parametrize("cycle", CYCLES)
def test_the_campaign_is_whole_and_no_survey_counts_twice(cycle):
    listed, known = senate_polls(cycle)
    days_out = (pd.Timestamp(archive.load(cycle).date) - listed["published"]).dt.days
    assert (days_out > 180).sum() > 50 and (days_out < 55).mean() < 0.05
    assert set((listed["published"] - listed["end_date"]).dt.days[days_out > 0]) == {2}
    pairs = listed.merge(known, on=["race_id", "pollster"])
    assert not pairs["end_date_y"].between(pairs["start_date_x"], pairs["end_date_x"]).any()


def test_rows_without_names_are_placed_only_where_their_race_is_plain():
    listed, _ = senate_polls(2014)
    assert not listed["race_id"].str.contains("-OK|-SC|-LA").any()
    # Hawaii's only race was a special, and an independent carried the Democrats' side in Kansas.
    assert {"2014-senate-HI-special", "2014-senate-KS"} <= set(listed["race_id"])
