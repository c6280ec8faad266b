"""Each respondent counts once, in the right race."""

import datetime as dt

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtests
from forecast import ForecastError
from tests.support import DAY, poll_rows, race, run


def long_rows(*questions, **common):
    """Each question is a dictionary of `Name:PARTY` to percent, with any other columns in lower case."""
    rows = []
    for k, question in enumerate(questions):
        about = {"poll_id": 1, "question_id": k, "pollster": "Acme", "office_type": "U.S. Senate", "state": "PA"}
        about |= {"end_date": "2028-10-16", **common, **{key: v for key, v in question.items() if ":" not in key}}
        shares = {key: share for key, share in question.items() if ":" in key}
        rows += [
            {**about, "candidate_name": key.split(":")[0], "party": key.split(":")[1], "pct": x}
            for key, x in shares.items()
        ]
    return pd.DataFrame(rows)


def margins(forecast):
    return list(forecast.snapshot.polls["margin"])


def races(*changes):
    return pd.DataFrame([{"office": "senate", "state": "PA", **change} for change in changes])


def test_likely_voters_stand_for_the_survey():
    forecast = run(
        poll_rows({"population": "rv", "dem": 52, "sample_size": 900}, {"population": "LV "}, {"population": "a"})
    )
    assert margins(forecast) == [3] and list(forecast.polls["fate"]) == ["merged", "used", "merged"]


def test_the_fullest_ballot_stands_for_the_survey():
    forecast = run(
        long_rows({"Lee:DEM": 50, "Cole:REP": 44}, {"Lee:DEM": 45, "Cole:REP": 43, "Fox:LIB": 4, "Ash:GRE": 2})
    )
    assert margins(forecast) == [2]


def test_a_later_version_counts_only_from_its_own_day():
    rows = poll_rows({"population": "rv", "dem": 52, "published": "2028-10-17"}, {"published": "2028-10-20"})
    latest = run(rows)
    assert margins(latest) == [3] and list(latest.polls["fate"]) == ["merged", "used"]
    assert (
        list(latest.snapshot.earlier(dt.date(2028, 10, 18)).polls["margin"])
        == [7]
        == margins(run(rows, as_of="2028-10-18"))
    )


def test_a_trackers_respondents_count_once():
    releases = [{"start_date": f"2028-10-{day:02}", "end_date": f"2028-10-{day + 2:02}"} for day in range(1, 11)]
    polls = run(poll_rows(*releases)).snapshot.polls
    assert (polls["sample_size"] * polls["fresh"]).sum() == pytest.approx(12 * 200)


@pytest.mark.parametrize(
    "twin",
    [
        {},
        {"pollster": "ACME "},
        {"pollster": "Acme Polling", "dem": 48.2, "sample_size": 601},
        {"end_date": "2028-10-17"},
    ],
)
def test_a_survey_in_two_files_counts_once(twin):
    forecast = run([poll_rows({}), poll_rows(twin)])
    assert race(forecast)["n_polls"] == 1 and sorted(forecast.polls["fate"]) == ["merged", "used"]


def test_two_firms_that_agree_are_two_polls():
    assert race(run([poll_rows({}), poll_rows({"pollster": "Zenith"})]))["n_polls"] == 2


def test_the_order_of_rows_changes_nothing():
    rows = poll_rows(
        {}, {"dem": 50}, {"population": "rv"}, {"pollster": "Zenith"}, {"end_date": "2028-10-17", "dem": 41}
    )
    expected = race(run(rows))["p_dem"]

    @given(st.permutations(range(5)))
    def check(order):
        assert race(run(rows.iloc[list(order)]))["p_dem"] == expected

    check()


def test_only_the_nominees_polls_count():
    rows = long_rows(
        {"Ann Ash:DEM": 60, "Cy Cole:REP": 30, "end_date": "2028-03-01"},
        {"Ann Ash:DEM": 58, "Cy Cole:REP": 31, "end_date": "2028-04-01"},
        {"Bo Birch:DEM": 46, "Cy Cole:REP": 45},
        {"Ann Ash:DEM": 40, "Bo Birch:DEM": 50, "stage": "primary", "end_date": "2028-10-20"},
        {"Bo Birch:DEM": 90, "Cy Cole:REP": 5, "subpopulation": "d", "end_date": "2028-10-21"},
    )
    inferred = run(rows)
    assert margins(inferred) == [1] and "Bo Birch (D) against Cy Cole (R)" in "".join(inferred.notes)
    assert margins(run(rows, races=races({"dem_candidate": "Ash"}))) == [30, 27]
    assert margins(run(rows, as_of="2028-05-01")) == [30, 27]


def test_primary_polls_choose_between_matchups_only_once_they_are_public():
    rows = long_rows(
        {"Ann Ash:DEM": 50, "Cy Cole:REP": 40, "end_date": "2028-02-01"},
        {"Ann Ash:DEM": 50, "Cy Cole:REP": 41, "end_date": "2028-03-01"},
        {"Bo Birch:DEM": 46, "Cy Cole:REP": 45, "end_date": "2028-03-01"},
        {"Ann Ash:DEM": 30, "Bo Birch:DEM": 55, "stage": "primary", "end_date": "2028-04-01"},
    )
    assert margins(run(rows, as_of="2028-03-15")) == [10, 9]
    assert margins(run(rows, as_of="2028-04-15")) == [1]


@pytest.mark.parametrize("rounds", [({}, {}), ({"ranked_choice_round": 1}, {"ranked_choice_round": 2})])
@pytest.mark.parametrize(("state", "expected"), [("AK", 4), ("PA", 3)])
def test_one_ranked_choice_round_is_used(rounds, state, expected):
    first, last = {"Lee:DEM": 44, "Cole:REP": 41, "Fox:IND": 15}, {"Lee:DEM": 52, "Cole:REP": 48}
    assert margins(run(long_rows(first | rounds[0], last | rounds[1], question_id=7, state=state))) == [expected]


def test_polls_after_the_date_are_reported_and_left_out():
    forecast = run(poll_rows({}, {"end_date": "2028-10-25"}, {"end_date": "2028-11-09"}), as_of="2028-10-20")
    assert list(forecast.polls["fate"]) == ["used", "left out", "left out"]
    assert "after the as-of date" in forecast.polls["reason"][1] and "after the election" in forecast.polls["reason"][2]
    assert "ended on 2028-10-16 and is 4 days old" in "".join(forecast.notes)


def test_a_sponsored_flood_moves_the_forecast_little():
    neutral = [{"pollster": f"Firm {k}", "dem": 46, "rep": 46} for k in range(5)]
    days = [f"2028-10-{day:02}" for day in range(1, 21)]
    flood = [{"pollster": "Flood", "partisan": "R", "start_date": d, "end_date": d, "dem": 44, "rep": 49} for d in days]
    before, after = (race(run(poll_rows(*rows)))["margin_mean"] for rows in (neutral, neutral + flood))
    assert abs(before - after) < 1


def test_an_independent_takes_the_empty_side():
    row = race(run(long_rows({"Ida Fox:IND": 49, "Cy Cole:REP": 44})))
    assert row["p_dem"] == 0 and row["p_other"] > 0.4 and row["margin_mean"] > 0


def test_a_strong_third_candidate_gets_a_chance():
    row = race(run(long_rows({"Lee:DEM": 30, "Cole:REP": 31, "Ida Fox:IND": 34})))
    assert row["other_candidate"] == "Ida Fox" and 0.1 < row["p_other"] < 0.7


def test_same_party_and_uncontested_seats_have_no_margin():
    listed = races(
        {"rep_candidate": "none"}, {"state": "OH", "dem_candidate": "Al Ash (R)", "rep_candidate": "Cy Cole"}
    )
    table = run(poll_rows({}), races=listed, only_listed=True).races
    assert list(table["p_dem"]) == [1, 0] and table["margin_mean"].isna().all()
    assert race(run(long_rows({"Ann Ash:DEM": 40, "Bo Birch:DEM": 38}, state="CA")), "senate-CA")["p_dem"] < 1


def test_two_senate_races_in_one_state():
    listed = races(
        {"dem_candidate": "Lee", "rep_candidate": "Cole"},
        {"special": True, "dem_candidate": "Ash", "rep_candidate": "Fox"},
    )
    named = run(long_rows({"Lee:DEM": 50, "Cole:REP": 40}, {"Ash:DEM": 40, "Fox:REP": 50}), races=listed).snapshot.polls
    assert dict(zip(named["race_id"], named["margin"], strict=True)) == {
        "2028-senate-PA": 10,
        "2028-senate-PA-special": -10,
    }
    marked = run(poll_rows({"special": "yes"}, {"special": "no"}), races=listed).races
    assert list(marked["n_polls"][marked["state"] == "PA"]) == [1, 1]
    assert (
        race(
            run(
                poll_rows({"state": "OH", "start_date": "2026-10-01", "end_date": "2026-10-02"}),
                cycle=2026,
                as_of="2026-11-03",
            ),
            "senate-OH-special",
        )["n_polls"]
        == 1
    )


def test_the_seats_that_are_up():
    counts = {
        cycle: backtests.races(cycle, offices=("senate", "governor"))["office"].value_counts().to_dict()
        for cycle in (2025, 2026, 2027, 2028)
    }
    assert counts == {
        2025: {"governor": 2},
        2026: {"senate": 35, "governor": 36},
        2027: {"governor": 3},
        2028: {"senate": 34, "governor": 11},
    }


def test_the_races_file_reads_back_unchanged():
    listed = backtests.races(2028, offices=("senate",))
    pd.testing.assert_frame_equal(run(poll_rows({}), races=listed, only_listed=True).races, run(poll_rows({})).races)


def test_a_users_lean_and_incumbent_take_effect():
    def centre(**race_row):
        newcomer = {"incumbent": "", "last_known_member": "Ann Vale"}  # who has no record to add
        return race(run(None, races=races(newcomer | race_row)), "senate-PA")["prior_mean"]

    assert centre(lean=10) - centre(lean="R+10") > 12
    assert centre(lean=0, incumbent="DEM") - centre(lean=0) == pytest.approx(
        centre(lean=0) - centre(lean=0, incumbent="REP")
    )


def test_senate_control_in_2028_takes_the_shipped_holdovers_or_the_given_ones():
    assert run(poll_rows({})).chambers["dem_holdovers"][0] == 40
    assert 0 < run(poll_rows({}), holdovers="DEM=35,REP=31").chambers["p_dem_control"][0] < 1
    with pytest.raises(ForecastError, match="DEM=32,REP=34"):
        run(poll_rows({}), holdovers="many")


def test_mistakes_in_a_races_file_are_named():
    with pytest.raises(ForecastError, match=r"(?s)row 2, column 'lean'.*row 3, column 'incumbent'"):
        run(poll_rows({}), races=races({"lean": 400}, {"state": "OH", "incumbent": "Smith"}))
    with pytest.raises(ForecastError, match="an earlier row has"):
        run(poll_rows({}), races=races({}, {}))


def test_a_users_rating_counts_from_its_date():
    ratings = pd.DataFrame({"race_id": ["2028-senate-pa"], "date": "2028-10-30", "rating": "Likely D"})
    chances = {
        (day, given is not None): race(run(poll_rows({}), model="ratings", covariates=given, as_of=day))["p_dem"]
        for day in (dt.date(2028, 10, 29), DAY)
        for given in (None, ratings)
    }
    assert chances[dt.date(2028, 10, 29), True] == chances[dt.date(2028, 10, 29), False]
    assert chances[DAY, True] > chances[DAY, False]


@pytest.mark.parametrize("spelling", ["Sen. Ossett", "Jon Osett", "OSSETT, Jon"])
def test_a_title_or_a_slip_makes_no_new_nominee(spelling):
    rows = poll_rows(
        {"dem_candidate": "Jon Ossett"}, {"dem_candidate": spelling, "pollster": "Zenith", "end_date": "2028-10-20"}
    )
    assert race(run(rows.assign(rep_candidate="Cole")))["n_polls"] == 2


def test_a_third_candidate_beside_unnamed_sides():
    assert race(run(poll_rows({"dem": 28, "rep": 27, "Fox (I)": 42})))["p_other"] > 0.5


def test_slips_are_caught():
    assert margins(run(poll_rows({}, {"pollster": "Zenith", "rep": 4}))) == [3]
    notes = "".join(run(poll_rows({"Fox": 4, "state": "TX"}), races=races({"state": "TX", "PVI": "R+5"})).notes)
    assert "not used: Fox" in notes and "not used: PVI" in notes and "Not on the schedule" in notes
    with pytest.raises(ForecastError, match="other way round"):
        run(long_rows({"Lee:DEM": 55, "Cole:REP": 40}), races=races({"dem_candidate": "Cole", "rep_candidate": "Lee"}))
    with pytest.raises(ForecastError, match="sponsor's side"):
        run(poll_rows({"partisan": "yes"}))
