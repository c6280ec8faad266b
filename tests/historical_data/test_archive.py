import pandas as pd
import pytest

import backtests
from forecast.elections.seats import shipped_roster
from historical_data import archive, sources
from historical_data.covariates import read_approval
from tests.support import beside_mirror, poll_rows

pytestmark = pytest.mark.archive

# Landslides whose few polls fell on both sides, and on average on the loser's. Any other would be a reversed sign.
TURNED = {2008: {"2008-house-FL-16", "2008-house-PA-12"}, 2014: {"2014-house-NY-24"}}


@pytest.fixture(scope="module")
def races():
    return pd.concat(e.races.merge(e.results).assign(cycle=e.cycle) for e in archive.history()).set_index("race_id")


def test_seat_counts(races):
    won = (races["winner"] == "DEM").groupby([races["office"], races["cycle"]])
    assert set(won.size()["house"]) == {435}
    assert list(won.sum()["house"])[4:] == [233, 257, 193, 201, 188, 194, 235, 222, 213, 215]
    held = pd.DataFrame([e.holdovers["senate"] for e in archive.history()], archive.CYCLES)
    assert set(held.sum(axis=1) + won.size()["senate"]) == {100}
    assert list(held["dem"] + won.sum()["senate"]) == [45, 50, 49, 45, 51, 59, 53, 55, 46, 48, 47, 50, 51, 47]


def test_results_agree_with_the_reference(races):
    both = pd.read_csv(beside_mirror("reference/fivethirtyeight_final.csv"), index_col="race_id").join(
        races[["winner", "margin"]]
    )
    assert len(both) == 1597 and ((both["winner"] == "DEM") == both["dem_won"]).all()
    assert ((both["margin"] - both["actual_margin"]).abs() < 1).mean() >= 0.99


def test_every_race_is_whole(races):
    contested = races["certain"] == ""
    assert races.index.is_unique and races["lean"].notna().all() and races["margin"][contested].notna().all()
    assert (races["certain"] == races["winner"])[~contested].all()
    assert races.groupby("cycle")["rough_lean"].sum().loc[lambda n: n > 0].to_dict() == {2004: 32, 2012: 51}
    assert races.loc["2010-governor-CT", "margin"] == pytest.approx(0.6, abs=0.1)


def test_every_poll_row_is_accounted_for_once():
    ledger = archive.ledger()
    names = [name for name in sources.SOURCES if "polls" in name or name == "generic_average"]
    assert ledger.groupby("file")["row"].agg(list).to_dict() == {
        sources.file_name(name): list(range(2, len(sources.read(name)) + 2)) for name in names
    }
    assert set(ledger["fate"]) == {"used", "merged", "left out"} and (ledger["reason"] != "").all()


@pytest.mark.parametrize("cycle", archive.CYCLES)
def test_polls_are_dated_and_oriented(cycle):
    election = archive.load(cycle)
    polls, used = election.polls, election.ledger[election.ledger["fate"] == "used"]
    assert set(polls["poll_id"]) == set(used["poll_id"]) and polls["poll_id"].is_unique
    assert (polls["published"] >= polls["end_date"]).all() and polls["published"].max() <= pd.Timestamp(election.date)
    both = election.results.set_index("race_id").join(
        polls.groupby("race_id")["margin"].agg(["mean", "size"]), how="inner"
    )
    polled = both[both["size"] > 2]
    assert polled["mean"].corr(polled["margin"]) > 0.85
    clear = polled[polled["margin"].abs() > 15]
    assert set(clear.index[clear["mean"] * clear["margin"] < 0]) == TURNED.get(cycle, set())


def test_approval_rests_only_on_polls_that_had_ended(monkeypatch):
    raw, day = sources.read("approval"), pd.Timestamp("2022-10-04")
    honest = read_approval((2022,)).set_index("date")["value"]
    later = pd.to_datetime(raw["poll_end"]) >= day
    monkeypatch.setattr(sources, "read", lambda name: raw.assign(approval=raw["approval"].mask(later, 0)))
    scrambled = read_approval((2022,)).set_index("date")["value"]
    assert scrambled[:day].equals(honest[:day]) and scrambled.iloc[-1] < honest.iloc[-1] - 10


def test_older_polls_count_only_some_days_after_their_middle():
    election = archive.load(2010)
    polls = election.polls.query("race_id != '2010-generic'")
    early = polls[polls["published"] < pd.Timestamp(election.date)]
    assert (early["published"] - early["start_date"]).min() >= pd.Timedelta(days=4)


def test_main_independents_count_for_neither_party(races):
    assert set(races.loc[["2014-senate-KS", "2022-senate-UT", "2024-senate-NE"], "dem_caucus"]) == {"OTHER"}


def test_your_own_polls_of_an_archive_year_keep_its_approval():
    polls = poll_rows({"start_date": "2022-10-14", "end_date": "2022-10-16"})
    notes = [backtests.run(given, cycle=2022).notes for given in (polls, None)]
    ours, theirs = ([line for line in lines if "approval" in line] for lines in notes)
    assert ours == theirs and "is -" in ours[0]


def test_the_archived_forecasts_agree_with_the_reference():
    ours = archive.fivethirtyeight().query("days_out == 0 and model in ('classic', 'only')")
    both = ours.merge(pd.read_csv(beside_mirror("reference/fivethirtyeight_final.csv")), on="race_id")
    assert len(both) > 680 and (both["p_dem_x"] - both["p_dem_y"]).abs().max() < 0.011


def test_the_shipped_seats_are_current():
    current = archive.roster(2026).query("office != 'house'").reset_index(drop=True)
    pd.testing.assert_frame_equal(shipped_roster(), current, check_dtype=False, atol=1e-3)
