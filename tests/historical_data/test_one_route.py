"""The archive is a history like any user's."""

import shutil

import pandas as pd
import pytest

from forecast.readers.campaign.standing import seats_for
from forecast.readers.history.folder import read_history
from historical_data import archive, write_history, years

pytestmark = pytest.mark.archive

SEAT = ["office", "state", "district", "senate_class"]


def revised(folder, cycle=2026, **files):
    (folder / str(cycle)).mkdir()
    for name, text in files.items():
        (folder / str(cycle) / f"{name}.csv").write_text(text)
    return read_history(folder, archive.archived_history())


def test_a_year_replayed_as_a_users_folder_leaves_the_same_seats(tmp_path):
    (write_history(archive.load(2018), tmp_path) / "2018" / "polls.csv").unlink()
    replayed = read_history(tmp_path, archive.archived_history().through(2017)).roster(2019).set_index(SEAT)
    own = archive.roster(2019).set_index(SEAT)
    assert replayed.index.equals(own.index)
    # No year's folder has the special elections that Doug Jones and Conor Lamb won, or North Carolina's next map.
    same = own.index.drop([("senate", "AL", 0, 2), ("house", "PA", 17, 0)])
    assert replayed["member"]["house", "PA", 17, 0] == "Conor Lamb"
    pd.testing.assert_frame_equal(*(seats.loc[same].drop(columns=["lean", "redrawn"]) for seats in (replayed, own)))
    assert set(own[(replayed["lean"] - own["lean"]).abs() > 1e-6].index.get_level_values("state")) == {"NC"}


def test_the_midterms_of_2026_leave_the_whole_of_congress():
    roster = archive.roster(2028)
    held = roster.groupby(["office", "holder"]).size()
    assert held["house"].to_dict() == {"DEM": 259, "REP": 173, "": 3}
    assert held["senate"].to_dict() == {"DEM": 56, "REP": 44}
    assert set(roster["undecided"]) == {"", "2026-house-LA-5", "2026-house-LA-6", "2026-house-MN-1"}


def test_a_new_finished_election_is_only_data(tmp_path, monkeypatch):
    places = seats_for(2028, archive.archived_history()).races.query("state != 'US'")
    shutil.copytree(years.ELECTIONS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "2028").mkdir()
    (tmp_path / "2028" / "election.toml").write_text("simulated = true")
    places[["race_id"]].assign(margin=places["lean"] + 9).to_csv(tmp_path / "2028" / "results.csv", index=False)
    monkeypatch.setattr(years, "ELECTIONS", tmp_path)

    history = archive.archived_history()
    assert history.cycles[-2:] == (2026, 2028) and len(archive.load(2028).races) == len(places) + 1
    seats = seats_for(2030, history)
    won = (places["lean"] + 9 > 0)[places["office"] == "house"].sum()
    assert seats.president == "DEM" and (seats.races.query("office == 'house'")["holder"] == "DEM").sum() == won


def test_certified_results_replace_only_their_own_rows_and_the_seats_follow(tmp_path):
    results = "race_id,margin,winner\n2026-house-MN-1,-0.1,REP\n2026-senate-AK,-0.5,REP\n2026-house-PA-1,,undecided"
    history = revised(tmp_path, results=results)
    election, earlier = history.election(2026), archive.load(2026)
    for name in ("races", "polls", "covariates", "ledger"):
        pd.testing.assert_frame_equal(getattr(election, name), getattr(earlier, name))
    now, then = (one.results.set_index("race_id") for one in (election, earlier))
    given = ["2026-house-MN-1", "2026-senate-AK"]
    assert now["margin"][given].tolist() == [-0.1, -0.5] and not now["provisional"][given].any()
    pd.testing.assert_frame_equal(now.drop(given), then.drop([*given, "2026-house-PA-1"]))

    seats, before = (one.roster(2028).set_index(SEAT) for one in (history, archive.archived_history()))
    changed = seats["member"][seats["member"] != before["member"]]
    assert changed.tolist() == ["Dan S. Sullivan", "Brad Finstad", ""]
    assert not seats.loc[("house", "MN", 1, 0), ["undecided", "unknown_holder", "first_term"]].any()


def test_results_alone_keep_the_former_nominees_and_the_winners_name(tmp_path):
    results = "race_id,margin,winner\n2024-house-LA-1,-52,REP"
    election = revised(tmp_path, 2024, results=results).election(2024)
    assert len(election.former_races)
    assert election.results.set_index("race_id")["elected"]["2024-house-LA-1"] == "Steve Scalise"
    pd.testing.assert_frame_equal(election.former_races, archive.load(2024).former_races)


def test_a_revised_special_election_fills_its_own_seat(tmp_path):
    history = revised(tmp_path, 2022, results="race_id,margin\n2022-senate-OK-special,3")
    assert history.roster(2024).query("office == 'senate' and state == 'OK'")["holder"].tolist() == ["DEM", "REP"]


def test_polls_alone_keep_the_results(tmp_path):
    polls = "pollster,office,state,end_date,sample_size,dem,rep\nAcme,senate,NC,2026-10-20,800,50,44"
    election = revised(tmp_path, polls=polls).election(2026)
    assert election.polls["margin"].tolist() == [pytest.approx(6)] and len(election.races) == 506
    pd.testing.assert_frame_equal(election.results, archive.load(2026).results)
