"""Matchups are stable, and nominees bring their own careers. Every name here that is no politician's is invented."""

import datetime as dt

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecast import ForecastError
from forecast.readers.campaign.building import build_election
from forecast.readers.campaign.races_file import read_races
from forecast.readers.campaign.standing import seats_for
from forecast.readers.polls import read_polls

DAY = dt.date(2026, 10, 27)
SEATS = {cycle: seats_for(cycle) for cycle in (2026, 2027, 2028)}
USUAL = {"Ann Vale:DEM": 50, "Bo Ruskin:REP": 44}


def surveys(*questions, day=DAY, **common):
    """Each question is how many days old it is, a dictionary of `Name:PARTY` to percent, and any other columns."""
    rows = []
    for k, (age, shares, *other) in enumerate(questions):
        about = {"question_id": k, "pollster": f"Firm {age}", "office": "senate", "state": "GA", **common}
        about |= {"end_date": str(day - dt.timedelta(age)), **dict(*other)}
        rows += [
            {**about, "candidate_name": key.split(":")[0], "party": key.split(":")[1], "pct": share}
            for key, share in shares.items()
        ]
    return pd.DataFrame(rows)


def built(polls=None, races=None, day=DAY, **options):
    sheet = None if polls is None else read_polls(polls, cycle=day.year)
    listed = None if races is None else read_races(pd.DataFrame(races))
    return build_election(sheet, SEATS[day.year], as_of=day, races=listed, **options)


def row(election, name="senate-GA"):
    return election.races.set_index("race_id").loc[f"{election.cycle}-{name}"]


def margins(election):
    return list(election.polls["margin"])


@pytest.mark.parametrize("slip", ["Bo Rusikn", "Bo Raskin", "Bo Rusin", "Rusikn", "B. Ruskin"])
def test_a_misspelling_in_the_newest_poll_is_the_same_nominee(slip):
    election = built(surveys((9, USUAL), (7, USUAL), (2, {"Ann Vale:DEM": 45, f"{slip}:REP": 47})))
    assert row(election)["rep_candidate"] == "Bo Ruskin" and margins(election) == [6, 6, -2]


@settings(max_examples=10)
@given(ages=st.sets(st.integers(2, 100), min_size=2, max_size=6))
def test_one_newest_poll_replaces_no_nominee_and_discards_no_poll(ages):
    election = built(surveys(*((age, USUAL) for age in {*ages, 30}), (1, {"Ann Vale:DEM": 45, "Cy Dunn:REP": 47})))
    assert row(election)["rep_candidate"] == "Bo Ruskin" and margins(election).count(6) == len({*ages, 30})


def test_a_replacement_takes_over_once_polls_keep_asking():
    old = [(age, USUAL) for age in range(30, 40)]
    new = [(age, {"Ann Vale:DEM": 45, "Cy Dunn:REP": 47}) for age in (3, 8, 12)]
    election = built(surveys(*old, *new))
    assert margins(election) == [-2] * 3 and not row(election)["open_nomination"]


def test_an_open_nomination_uses_each_survey_once():
    other = {"Ann Vale:DEM": 48, "Cy Dunn:REP": 46}
    polls = surveys((20, other), (10, USUAL), (10, other), (5, USUAL))
    election = built(polls)
    assert margins(election) == [2, 6, 6] and row(election)[["inferred", "open_nomination"]].all()
    assert "still open, so polls of Cy Dunn count too" in "".join(election.notes)
    assert margins(built(polls, [{"office": "senate", "state": "GA", "rep_candidate": "Ruskin"}])) == [6, 6]


def test_an_old_hypothetical_gives_the_seat_back_to_its_member():
    def standing(age):
        return list(row(built(surveys((age, USUAL))))[["incumbent", "incumbent_runs", "open_nomination"]])

    assert standing(300) == ["DEM", 0.5, True] and standing(450) == ["DEM", 1, True]
    assert row(built(surveys((20, USUAL))))["incumbent"] == ""


def test_polls_of_two_of_one_party_make_no_seat_certain():
    both = {"Ann Vale:DEM": 40, "Di Ash:DEM": 38}
    election = built(surveys((370, USUAL), (9, both), (4, both), office="governor", state="CA"))
    assert row(election, "governor-CA")["certain"] == ""


@pytest.mark.parametrize(
    ("race", "side", "margin"),
    [({"state": "AK"}, "Bo Ruskin", 6), ({"office": "house", "state": "LA", "district": 1}, "Bo Ruskin; Cy Dunn", 1)],
)
def test_a_ranked_ballot_has_one_nominee_a_side_and_a_jungle_primary_sums_them(race, side, margin):
    election = built(surveys((5, USUAL | {"Cy Dunn:REP": 5}), **race))
    assert margins(election) == [margin] and side in set(election.races["rep_candidate"])


def test_a_third_candidate_is_carried_however_small():
    election = built(surveys((90, USUAL | {"Al Fox:LIB": 3}), (5, USUAL | {"Cy Dunn:IND": 2}), (3, USUAL)))
    assert row(election)["other_candidate"] == "Cy Dunn"
    assert list(election.polls["other"].fillna(0)) == [0, 2, 0]


def test_polls_of_an_earlier_special_election_name_nobody():
    special = (330, USUAL, {"election_date": "2025-12-02"})
    election = built(surveys(special, office="house", state="TN", district=7), day=dt.date(2026, 1, 15))
    assert election.polls.empty and row(election, "house-TN-7")["dem_candidate"] == ""
    assert set(election.ledger["reason"]) == {"it polls an earlier election for the seat, such as a special one"}


def test_louisiana_votes_twice_on_saturdays():
    def on(day):
        runoff = (16, USUAL, {"stage": "runoff"})
        polls = surveys((50, USUAL), runoff, (1, USUAL), day=dt.date(2027, 11, 10), office="governor", state="LA")
        return built(polls, day=day)

    before, between = on(dt.date(2027, 10, 1)), on(dt.date(2027, 11, 10))
    assert before.date == between.date == dt.date(2027, 11, 20)
    assert (row(before, "governor-LA")["date"].date(), row(before, "governor-LA")["runoff"]) == (
        dt.date(2027, 10, 9),
        True,
    )
    assert len(between.polls) == 3 and not row(between, "governor-LA")["runoff"]
    assert row(between, "governor-KY")["date"].date() == dt.date(2027, 11, 2)
    louisiana = SEATS[2026].races.query("state == 'LA'")
    assert list(louisiana["runoff"]) == list(louisiana["office"] == "house")


@pytest.mark.parametrize(
    ("state", "name", "level"),
    [("NC", "Roy Cooper", 2), ("NC", "Cooper", 2), ("NC", "Rita Cooper", 0), ("AK", "Mary Peltola", 1)],
)
def test_a_nominee_who_has_won_office_has_experience(state, name, level):
    election = built(surveys((5, {f"{name}:DEM": 50, "Bo Ruskin:REP": 44}), state=state))
    assert list(row(election, f"senate-{state}")[["dem_experience", "rep_experience"]]) == [level, 0]


def test_on_new_lines_a_member_is_found_by_name_and_not_by_number():
    seats = SEATS[2026].races.set_index("race_id")
    assert list(seats.loc["2026-house-TX-35", ["holder", "incumbent", "unknown_holder"]]) == ["", "", True]
    moved = built(races=[{"office": "house", "state": "TX", "district": 37, "dem_candidate": "Greg Casar"}])
    assert list(row(moved, "house-TX-37")[["incumbent", "incumbent_name"]]) == ["DEM", "Greg Casar"]


def test_a_member_who_runs_for_the_senate_leaves_an_open_seat():
    election = built(surveys((5, {"Ann Vale:DEM": 44, "Ashley Hinson:REP": 48}), state="IA"), offices=["house"])
    assert [row(election, f"house-IA-{district}")["incumbent"] for district in (1, 2)] == ["REP", ""]


@pytest.mark.parametrize(
    ("cells", "incumbent"),
    [({"last_known_member": "Jon Ossoff"}, ""), ({"last_known_member": "Ann Vale"}, "DEM"), ({}, "DEM")],
)
def test_a_new_nominee_is_the_incumbent_only_if_the_file_says_so(cells, incumbent):
    listed = {"office": "senate", "state": "GA", "dem_candidate": "Ann Vale", "incumbent": "DEM", **cells}
    assert row(built(races=[listed]))["incumbent"] == incumbent


def test_one_matchup_holds_for_the_whole_electoral_college():
    likely, other = {"Gavin Newsom:DEM": 47, "JD Vance:REP": 44}, {"Di Ash:DEM": 40, "JD Vance:REP": 48}
    questions = [(300, other), (9, likely), (8, likely | {"Cy Dunn:IND": 6}), (7, likely, {"state": "Maine CD-2"})]
    day = dt.date(2028, 10, 1)
    election = built(surveys(*questions, day=day, office="president", state=""), day=day)
    races = election.races.query("office == 'president'").set_index("race_id")
    assert len(races) == 57 and set(races["dem_candidate"]) == {"Gavin Newsom"}
    assert races["home_state"].loc[lambda home: home != 0].to_dict() == {
        "2028-president-CA": 1,
        "2028-president-OH": -1,
    }
    assert list(election.polls["race_id"].str[15:]) == ["ME-2", "US", "US"]


def test_a_races_file_edits_the_electoral_college_and_keeps_it_whole():
    day, pennsylvania = dt.date(2028, 10, 1), {"office": "president", "state": "PA", "dem_candidate": "Josh Shapiro"}
    election = built(races=[pennsylvania | {"lean": 5}], day=day)
    races = election.races.query("office == 'president'")
    assert races["seats"].sum() == 538 and set(races["dem_candidate"]) == {"Josh Shapiro"}
    assert list(row(election, "president-PA")[["lean", "home_state"]]) == [5, 1]
    with pytest.raises(ForecastError, match=r"row 3.*another dem_candidate"):
        built(races=[pennsylvania, pennsylvania | {"state": "OH", "dem_candidate": "Di Ash"}], day=day)


def test_further_columns_reach_the_races_and_the_polls():
    listed = [{"office": "senate", "state": "GA", "Scandal": 1, "Region": "South"}]
    election = built(surveys((5, USUAL), methodology="Phone"), listed)
    assert list(row(election)[["scandal", "region"]]) == [1, "South"]
    assert list(election.polls["methodology"]) == ["Phone"]


def test_a_users_lean_keeps_the_incumbents_record():
    ours, theirs = row(built()), row(built(races=[{"office": "senate", "state": "GA", "lean": 3}]))
    assert theirs["lean"] == 3 and theirs["incumbent_excess"] == ours["incumbent_excess"]


def test_none_rules_out_a_third_candidate_who_withdrew():
    polls = surveys((90, {"Ann Vale:DEM": 36, "Bo Ruskin:REP": 35, "Cy Dunn:IND": 22}), (5, USUAL))
    race = {"office": ["senate"], "state": "GA", "dem_candidate": "Ann Vale", "rep_candidate": "Bo Ruskin"}
    silent, told = (built(polls, race | {"other_candidate": cell}) for cell in ("", "none"))
    assert (row(silent)["other_candidate"], margins(silent)) == ("Cy Dunn", [1, 6])
    assert (row(told)["other_candidate"], margins(told)) == ("", [6])
