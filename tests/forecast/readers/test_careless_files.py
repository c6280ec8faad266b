"""Inputs that once gave a wrong forecast in silence. Every name that is no politician's is invented."""

import datetime as dt

import pandas as pd
import pytest

import forecast
from forecast import ForecastError
from forecast.elections.seats import shipped_roster
from forecast.readers.approval import approval_covariates
from forecast.readers.campaign.building import build_election
from forecast.readers.cells import values
from forecast.readers.cells.race_names import match_race
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.polls import read_polls
from forecast.readers.polls.firms import match_pollsters
from tests.forecast.readers.invented import election_of, index_of
from tests.forecast.readers.test_nominees import SEATS, USUAL, built, row, surveys


def test_the_matchups_of_an_election_that_is_over_do_not_go_stale():
    sheet = read_polls(surveys((250, USUAL)), cycle=2026)
    for today in (dt.date(2026, 11, 3), dt.date(2028, 1, 1)):
        assert row(build_election(sheet, SEATS[2026], as_of=today))["rep_candidate"] == "Bo Ruskin"


def test_governors_in_their_second_terms_do_not_run_in_2027():
    assert forecast.races(2027).set_index("state")["incumbent"].to_dict() == {"KY": "", "LA": "REP", "MS": ""}


def test_no_shipped_governor_has_missed_an_election():
    governors = shipped_roster().query("office == 'governor'")
    assert (governors["up_in"] + governors["term"] > governors["known_through"]).all()


@pytest.mark.parametrize(
    ("marks", "party"),
    [
        *((mark, "") for mark in ("(i)", "(inc.)", "(Inc)", "(Incumbent)")),
        *((mark, "DEM") for mark in ("(D) (i)", "(i) (D)", "(D, incumbent)", "(D-inc.)", "(D, i)", "(D-IL)")),
        *((mark, "OTHER") for mark in ("(I)", "(Ind.)", "(I) (inc.)", "(I, incumbent)")),
    ],
)
def test_an_incumbents_mark_is_no_party(marks, party):
    assert values.candidate(f"Ann Vale {marks}") == ("Ann Vale", party)


def test_a_file_in_small_letters_keeps_its_independents():
    assert values.candidate("ann vale (i)") == ("ann vale", "OTHER")


def test_a_senator_who_is_marked_as_the_incumbent_keeps_his_party():
    race = row(built(races=[{"office": "senate", "state": "GA", "dem_candidate": "Jon Ossoff (i)"}]))
    assert (race["dem_caucus"], race["incumbent"]) == ("DEM", "DEM")


def test_a_further_column_of_a_races_file_may_have_thousands():
    assert row(built(races=[{"office": "senate", "state": "GA", "Ad spending": "250,000"}]))["ad_spending"] == 250_000


def test_approval_and_growth_are_the_nations():
    ids = ["2028-president-US", "2028-president-PA", "2028-generic"]
    given = pd.DataFrame({"race_id": ids[0], "date": "2028-09-01", "name": ["growth", "rating"], "value": 2})
    assert read_covariates(given, [election_of(*ids[:2])])["race_id"].tolist() == ["2028-generic", "2028-president-US"]
    with pytest.raises(ForecastError, match=r"row 2.*the nation's"):
        read_covariates(given.assign(race_id=ids[1]), [election_of(*ids[:2])])


def test_a_december_runoff_is_forecast_from_its_own_day():
    day = dt.date(2026, 11, 20)
    polls = surveys((30, USUAL), (25, USUAL, {"stage": "runoff"}), (2, USUAL, {"stage": "runoff"}), day=day)
    with pytest.raises(ForecastError, match="under election_date"):
        forecast.run(polls, cycle=2026, as_of=day)
    races = pd.DataFrame([{"office": "senate", "state": "GA", "election_date": "2026-12-01"}])
    result = forecast.run(polls, cycle=2026, as_of=day, races=races, only_listed=True, draws=100)
    assert result.races[["n_polls", "days_out"]].to_numpy().tolist() == [[2, 11]]
    assert not row(result.snapshot)["runoff"]


def test_races_that_have_voted_are_named():
    notes = built(day=dt.date(2027, 11, 10)).notes
    assert any(note.startswith("The vote is over in 2027-governor-KY, 2027-governor-MS,") for note in notes)


def test_a_forecasts_own_races_carry_the_edits_of_a_races_file():
    other = {"Ann Vale:DEM": 47, "Cy Dunn:REP": 45}
    polls = surveys((9, USUAL), (7, USUAL), (5, USUAL), (3, other))
    races = forecast.races(2026, offices="senate").astype(object).set_index("state", drop=False)
    races.loc["GA", ["lean", "rep_candidate"]] = "R+10", "Cy Dunn"
    races.loc["NH", "incumbent"] = ""
    races.loc["KS", "dem_candidate"] = "Di Marsh (I)"
    races.loc["WY", "uncontested"] = "REP"
    races.loc["TX", "dem_experience"] = 2
    settings = {"cycle": 2026, "as_of": "2026-10-27", "draws": 100}
    first = forecast.run(polls, races=races.reset_index(drop=True), **settings).races
    pd.testing.assert_frame_equal(forecast.run(polls, races=first, **settings).races, first)


def test_a_holder_that_was_worked_out_on_new_lines_is_no_edit():
    kim, calvert = ({"Ann Vale:DEM": 44, f"{name}:REP": 46} for name in ("Young Kim", "Ken Calvert"))
    polls = surveys((9, kim), (9, calvert), office="house", state="CA", district=40)
    settings = {"cycle": 2026, "as_of": "2026-10-27", "draws": 100}
    first = forecast.run(polls, **settings).races
    pd.testing.assert_frame_equal(forecast.run(polls, races=first, **settings).races, first)


@pytest.mark.parametrize("cell", ["lean -10", "[1]", '{"lean": 400}', '{"incumbent": "maybe"}'])
def test_garbled_edits_are_refused(cell):
    with pytest.raises(ForecastError, match="row 2, column 'edits'"):
        built(races=[{"race_id": "2026-senate-GA", "p_dem": 0.5, "edits": cell}])


def test_incumbency_fades_smoothly_as_a_rival_is_polled_more_lately():
    sitting, rival = {"Jon Ossoff:DEM": 50, "Bo Ruskin:REP": 44}, {"Ann Vale:DEM": 45, "Bo Ruskin:REP": 47}
    shares = []
    for age in range(210, 0, -15):
        polls = surveys(*((k, sitting) for k in range(200, 204)), (age, rival), (age, rival, {"pollster": "Other"}))
        race = row(built(polls))
        shares.append(race["incumbent_runs"] * (race["incumbent"] == "DEM"))
    steps = pd.Series(shares).diff()[1:]
    assert shares[0] > 0.9 and shares[-1] == 0 and steps.between(-0.3, 0).all()


def test_the_known_holdovers_are_counted_where_some_are_not():
    notes = forecast.run(cycle=2028, offices="senate", as_of="2026-01-01", draws=100).notes
    # Classes I and II are not up, and only the 33 seats of class I have been filled in an election that is known.
    assert "holder is unknown in 33" in " ".join(notes) and "DEM=19,REP=14" in " ".join(notes)


def test_cnns_pollster_is_not_a_firm_with_a_like_name():
    matches = match_pollsters(["CNN/Opinion Research"], ["CNN", "Opinion Research Associates"])
    assert matches == {"CNN/Opinion Research": "CNN"}


def test_one_approval_poll_in_fractions_counts_in_percent():
    polls = pd.DataFrame({"pollster": ["A", "B"], "end_date": "2028-10-15", "yes": [41, 0.42], "no": [55, 0.54]})
    readings = approval_covariates(polls, cycle=2028, as_of=dt.date(2028, 10, 31)).covariates
    assert readings["value"].iloc[-1] == pytest.approx(-13)


def test_a_state_alone_names_its_only_statewide_race():
    races = ["2028-president-PA", "2028-president-US", "2028-president-GA", "2028-senate-GA", "2028-house-PA-1"]
    index = index_of(*races)
    found = [match_race(name, index).race_id for name in ("PA", "Pennsylvania", "Popular vote", "Georgia", "PA-2", "")]
    assert found == ["2028-president-PA", "2028-president-PA", "2028-president-US", "", "", ""]
