import datetime as dt

import numpy as np
import pandas as pd
import pytest

from forecast.elections.electors import places_after, shipped_places
from historical_data import archive, sources
from historical_data.president import races as past_races
from historical_data.president.returns import read_returns
from historical_data.record.leans import read_leans

pytestmark = pytest.mark.archive

# The Democrats' pledged electors, and their lead in the popular vote, as the official counts have them.
KNOWN = {
    2000: (267, 0.5),
    2004: (252, -2.5),
    2008: (365, 7.3),
    2012: (332, 3.9),
    2016: (232, 2.1),
    2020: (306, 4.5),
    2024: (226, -1.5),
}
ROWS = {
    "campaign_2008": 1323,
    "campaign_2012": 1175,
    "campaign_2016": 12624,
    "campaign_2020": 7786,
    "campaign_2024": 17765,
    "last_days_2024": 1651,
}


def presidential(table):
    return table[table["race_id"].str.contains("-president-")]


def decided(cycle):
    election = archive.load(cycle)
    return presidential(election.races).merge(election.results).set_index("race_id")


def seen(cycle, month, day):
    snapshot = archive.load(cycle).as_of(dt.date(cycle, month, day))
    return presidential(snapshot.races).query("district == 0").set_index("state"), presidential(snapshot.polls)


@pytest.mark.parametrize("cycle", KNOWN)
def test_electors_and_the_popular_vote(cycle):
    races = decided(cycle)
    assert len(races) == 57 and races["seats"].sum() == 538
    assert races["seats"][races["winner"] == "DEM"].sum() == KNOWN[cycle][0]
    assert races["margin"][f"{cycle}-president-US"] == pytest.approx(KNOWN[cycle][1], abs=0.06)


@pytest.mark.parametrize("cycle", KNOWN)
def test_the_last_elections_turnout_nearly_gives_each_sum(cycle):
    races = decided(cycle)
    for whole in races[races["summed"]].itertuples():
        parts = races[~races["summed"] & ((races["state"] == whole.state) | (whole.state == "US"))]
        assert parts["turnout"].sum() == pytest.approx(whole.turnout)
        margin = np.average(parts["margin"], weights=parts["turnout"])
        assert margin == pytest.approx(whole.margin, abs=0.35 if whole.state == "US" else 1.25)


def test_a_lean_worked_on_paper():
    # In 2016 Pennsylvania voted -0.72 and the nation 2.10.
    race = decided(2020).loc["2020-president-PA"]
    assert race["lean"] == pytest.approx(-2.82, abs=0.03)
    assert decided(2012).loc["2012-president-AK", "last_running_mate_state"] == -1


def test_a_states_lean_is_against_the_two_party_popular_vote():
    # The official counts of 2020, in Pennsylvania and in the nation.
    state, nation = (100 * (dem - rep) / (dem + rep) for dem, rep in ((3_458_229, 3_377_674), (81_283_501, 74_223_975)))
    assert read_leans().get("PA", 0, 2022, 2020) == pytest.approx(state - nation, abs=0.03)


def test_no_race_knows_its_own_result(monkeypatch):
    returns = read_returns()
    own = returns.index.str.startswith("2016")
    scrambled = returns.copy()
    scrambled[own] = returns[own][::-1].to_numpy()
    elections = {2012: past_races.presidential(2012)}
    monkeypatch.setattr(past_races, "read_returns", lambda: scrambled)
    for cycle in (2016, 2020):
        elections[cycle] = past_races.following(cycle, elections[cycle - 4])
    assert elections[2016].races["lean"].tolist() == decided(2016)["lean"].tolist()
    assert elections[2016].races["turnout"].tolist() == decided(2016)["turnout"].tolist()
    assert elections[2020].races["lean"].tolist() != decided(2020)["lean"].tolist()


def test_who_held_the_white_house_and_ran():
    races = pd.concat(decided(cycle).query("state == 'US'") for cycle in KNOWN)
    assert races["holder"].tolist() == ["DEM", "REP", "REP", "DEM", "DEM", "REP", "DEM"]
    assert races["incumbent"].tolist() == ["", "REP", "", "DEM", "", "REP", ""]


@pytest.mark.parametrize("cycle", KNOWN)
def test_each_races_polls_point_the_way_it_voted(cycle):
    election = archive.load(cycle)
    polls = presidential(election.as_of(election.date).polls)
    late = polls[polls["end_date"] > pd.Timestamp(cycle, 9, 1)]
    races = decided(cycle).join(late.groupby("race_id")["margin"].mean().rename("polled"), how="inner")
    clear = races[races["margin"].abs() > 11]
    assert len(races) >= 45 and (clear["polled"] * clear["margin"] > 0).all()
    assert races["polled"].corr(races["margin"]) > 0.97


def test_every_row_is_in_the_ledger_once():
    rows = archive.ledger().groupby("file")["row"].agg(list)
    for name, count in ROWS.items():
        assert rows[sources.file_name(name)] == list(range(2, count + 2))


def test_no_survey_comes_from_two_files():
    for cycle in (2008, 2012):
        election = archive.load(cycle)
        files = election.ledger.query("fate == 'used'").set_index("poll_id")["file"]
        polls = presidential(election.polls).join(files, on="poll_id")
        pairs = polls.merge(polls, on=["race_id", "pollster", "sample_size", "margin"])
        pairs = pairs[(pairs["end_date_x"] - pairs["end_date_y"]).dt.days.abs() < 5]
        assert not (pairs["file_x"].str.startswith("all_polls") & ~pairs["file_y"].str.startswith("all_polls")).any()


def test_the_matchup_of_2024_is_the_one_that_stood():
    (biden, before), (harris, after) = seen(2024, 7, 20), seen(2024, 7, 21)
    assert set(biden["dem_candidate"]) == {"Joe Biden"} and set(biden["incumbent"]) == {"DEM"}
    assert set(harris["dem_candidate"]) == {"Kamala Harris"} and set(harris["incumbent"]) == {""}
    assert biden["home_state"][["DE", "CA"]].tolist() == [1, 0]
    assert harris["home_state"][["DE", "CA"]].tolist() == [0, 1]
    assert len(before) > 1000 and len(after) > 50 and not set(before["poll_id"]) & set(after["poll_id"])


def test_a_running_mate_counts_from_the_day_of_the_choice():
    assert [seen(2008, 8, day)[0]["running_mate_state"]["AK"] for day in (28, 29)] == [0, -1]


def test_growth_is_as_it_was_known():
    election = archive.load(2008)
    growth = election.as_of(election.date).covariates.query("name == 'growth'")
    # That August the economy was thought to have grown 1.8% in a year.
    assert growth["date"].max() == pd.Timestamp(2008, 8, 15) and len(growth) == 8
    assert growth["value"].iloc[-1] == pytest.approx(1.8, abs=0.05)


def test_the_shipped_tables_are_current():
    pd.testing.assert_frame_equal(places_after(archive.load(2024)), shipped_places(), check_dtype=False, atol=1e-3)
