"""Whole routes on a user's own files, none of which may need the archive."""

from dataclasses import replace

import pandas as pd
import pytest

import backtests
import forecast
from forecast.elections.election import Election
from forecast.elections.race_days import race_days
from forecast.readers.campaign.race_edits import edited_races
from forecast.readers.campaign.races_file import read_races
from forecast.readers.campaign.standing import seats_for
from forecast.readers.cells.hints import NO_HINTS
from forecast.readers.covariates.past import add_covariates
from forecast.readers.history.folder import read_history
from historical_data import choose_history


def no_download(cycle):
    raise LookupError(cycle)


def test_full_results_are_scored_without_the_archive_and_partial_ones_need_it():
    history = replace(choose_history(), load=no_download, roster=no_download)
    seats = forecast.races(2026, offices="senate")
    races = seats[["office", "state", "special"]].assign(cycle=2026)
    forecasts, results = races.assign(p_dem=0.5), races.assign(margin=seats["lean"] + 2)
    record = backtests.score(forecasts, results=results, history=history)
    assert len(record.predictions) == len(seats)
    assert not record.predictions["provisional"].any()
    with pytest.raises(LookupError):
        backtests.score(forecasts, results=results[1:], history=history)


def test_one_days_forecast_has_one_horizon_though_its_races_are_on_several_days():
    races = pd.DataFrame({"race_id": [f"2027-governor-{state}" for state in ("KY", "LA", "MS")]})
    forecasts = races.assign(p_dem=0.3, days_out=[0, 18, 0], forecast_date="2027-11-02")
    record = backtests.score(forecasts, results=races.assign(margin=-9.0))
    assert list(record.predictions["days_out"]) == [0, 0, 0]


def test_the_seats_from_before_a_finished_election_edit_nothing_of_it():
    before = seats_for(2026)
    retired = before.races.assign(incumbent="", member="", incumbent_name="")
    past = Election(2026, before.date, before.president, retired, None)
    history = replace(choose_history(), cycles=(2026,), load=lambda cycle: past)
    file = forecast.races(2026, offices="senate")
    file.loc[0, "last_known_member"] = "Ann Lee"
    races = edited_races(read_races(file, NO_HINTS), seats_for(2026, history), {})
    assert [race["member"] for race in races if race["given"]] == ["Ann Lee"]


def test_a_state_names_the_race_that_is_shown():
    poll = {"office": "senate", "state": "KS", "pollster": "Acme", "end_date": "2028-10-16", "dem": 44, "rep": 50}
    result = forecast.run(pd.DataFrame([poll]), cycle=2028, as_of="2028-10-31", draws=200)
    assert forecast.explain(result, "Kansas").race_id == "2028-senate-KS"
    assert result.given({"KS": "DEM"}).winners == {"2028-senate-KS": "DEM"}


def test_a_date_without_a_year_is_offered_no_option_that_would_not_help():
    approval = pd.DataFrame([{"pollster": "Acme", "end_date": "10/14", "approve": 41, "disapprove": 55}])
    with pytest.raises(forecast.ForecastError, match="Write the date in full"):
        forecast.run(cycle=2028, as_of="2028-10-31", approval=approval)


def test_a_backtests_covariates_are_held_against_what_is_known():
    history = choose_history(simulated=True).through(2000)
    race = history.election(2000).races.query("office == 'senate'")["race_id"].iloc[0]
    rows = pd.DataFrame({"race_id": race, "date": "2000-10-01", "name": ["dem_raised", "rep_raised"]})
    added = add_covariates(history, rows.assign(value=[4e6, 9e12]), read=(), hints=NO_HINTS)
    assert "money_implausible" in [note.kind for note in added.notes]
    assert {4e6, 9e12} & set(added.election(2000).covariates["value"]) == {4e6}


def test_an_office_of_ones_own_leaves_an_odd_years_governors_in_place(tmp_path):
    seats = seats_for(2027)
    results = seats.races[["race_id"]].assign(margin=-9.0, winner="REP")
    governors = Election(2027, seats.date, seats.president, seats.races, None, results=results)
    simulated = choose_history(simulated=True).through(2000)
    base = replace(simulated, cycles=(2000, 2027), off_years=(2027,), load=lambda cycle: governors)
    districts = pd.DataFrame({"office": "assembly", "district": [1, 2, 3]})
    (year := tmp_path / "2027").mkdir()
    districts.assign(lean=[-9, 1, 8]).to_csv(year / "races.csv", index=False)
    districts.assign(margin=[-7, 2, 9]).to_csv(year / "results.csv", index=False)
    (year / "election.toml").write_text("date = 2027-05-04")
    election = read_history(tmp_path, base).election(2027)
    days = race_days(election.races, election.date).groupby(election.races["office"]).min()
    assert days.astype(str).to_dict() == {"assembly": "2027-05-04", "governor": "2027-11-02"}
    assert set(election.races["race_id"]) <= set(election.results["race_id"])
