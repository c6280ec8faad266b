import pandas as pd
import pytest

import backtests
from forecast.elections import tables
from forecast.elections.seats import shipped_roster
from forecast.elections.vintages import vintages
from forecast.elections.winners import shipped_winners
from forecast.readers.approval import SHIPPED, for_election
from historical_data import archive, sources
from historical_data.covariates import approval_readings
from historical_data.polls.generic_average import POLLSTER
from historical_data.polls.upshot import FIRST_ID
from historical_data.polls.upshot_files import ledger_name
from tests.support import beside_mirror, poll_rows

pytestmark = pytest.mark.archive

# Landslides whose few polls fell on both sides, and on average on the loser's. Any other would be a reversed sign.
TURNED = {2008: {"2008-house-FL-16", "2008-house-PA-12"}, 2014: {"2014-house-NY-24"}, 2026: {"2026-house-TX-9"}}


@pytest.fixture(scope="module")
def races():
    every = pd.concat(e.races.merge(e.results).assign(cycle=e.cycle) for e in archive.history())
    return every.set_index("race_id").query("office != 'president'")


def test_a_write_in_is_on_no_side(races):
    assert races.loc["2020-house-CO-7", "dem_candidate"] == "Ed Perlmutter"


def test_seat_counts(races):
    won = (races["winner"] == "DEM").groupby([races["office"], races["cycle"]])
    assert set(won.size()["house"]) == {435}
    assert list(won.sum()["house"])[4:] == [233, 257, 193, 201, 188, 194, 235, 222, 213, 215, 259]
    held = pd.DataFrame([e.holdovers["senate"] for e in archive.history()], archive.CYCLES)
    assert set(held.sum(axis=1) + won.size()["senate"]) == {100}
    assert list(held["dem"] + won.sum()["senate"]) == [45, 50, 49, 45, 51, 59, 53, 55, 46, 48, 47, 50, 51, 47, 56]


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


def test_a_year_needs_no_later_campaign_and_is_the_same_whatever_came_first(tmp_path, monkeypatch):
    usual, fetch, fetched = archive.load(2006), sources.fetch, set()
    monkeypatch.setenv("FORECAST_CACHE", str(tmp_path))
    monkeypatch.setattr(sources, "fetch", lambda name: fetched.add(name) or fetch(name))
    alone = archive.load(2006)
    assert not fetched & {"senate_polls", "generic_polls", "campaign_2008", "fec_2008_final", "daily_kos"}
    assert "fec_2006_final" in fetched and not archive.is_parsed()
    for table in ("races", "polls", "results", "covariates", "ledger"):
        pd.testing.assert_frame_equal(getattr(alone, table), getattr(usual, table))


def test_every_poll_row_is_accounted_for_once():
    ledger = archive.ledger()
    names = [name for name in sources.SOURCES if "polls" in name or "answers" in name or name == "generic_average"]
    files = {(ledger_name if "upshot" in name else sources.file_name)(name): name for name in names}
    ledger = ledger[ledger["file"].isin(list(files))]
    assert len(files) == len(names)
    assert ledger.groupby("file")["row"].agg(list).to_dict() == {
        file: list(range(2, len(sources.read(name)) + 2)) for file, name in files.items()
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
    raw, day, fetch = sources.read("approval"), pd.Timestamp("2022-10-04"), sources.fetch
    honest = archive.load(2022).covariates.query("name == 'approval'").set_index("date")["value"]
    later = pd.to_datetime(raw["poll_end"]) >= day
    changed = raw.assign(approval=raw["approval"].mask(later, 0)).query("poll_end > '2020'")
    monkeypatch.setattr(sources, "fetch", lambda name: changed if name == "approval" else fetch(name))
    scrambled = for_election(approval_readings(), 2022, archive.load(2022).date).set_index("date")["value"]
    assert scrambled[:day].equals(honest[:day]) and scrambled.iloc[-1] < honest.iloc[-1] - 10


def test_approval_covers_each_campaign_from_its_presidents_first_weeks():
    approval = {y: e.covariates.query("name == 'approval'") for y in (2006, 2010) for e in [archive.load(y)]}
    assert approval[2006]["date"].min() == pd.Timestamp("2004-11-09") and len(approval[2006]) == 104
    # Bush left at about -35, and Obama began at over +45.
    assert approval[2010]["date"].min() > pd.Timestamp("2009-01-20") and approval[2010]["value"].iloc[0] > 45


def test_the_shipped_approval_is_current():
    shipped = pd.read_csv(SHIPPED, parse_dates=["date"])
    pd.testing.assert_frame_equal(shipped, approval_readings(), check_dtype=False)


def test_early_elections_have_the_known_house_vote_and_president():
    # The usual published totals (model-labelled), which count unopposed seats and ballot lines a little differently.
    margins = [13.6, 8.9, 2.6, 11.8, 5.1, 9.9, 7.7, 7.8, 5.0, -6.8, 0.1]
    early = [archive.archived_history().election(cycle) for cycle in archive.EARLY]
    ours = [e.results.set_index("race_id")["margin"][f"{e.cycle}-generic"] for e in early]
    assert ours == pytest.approx(margins, abs=0.6)
    assert "".join(e.president[0] for e in early) == "RDDRRRRRRDD"
    assert all((e.polls["published"] <= pd.Timestamp(e.date)).all() for e in early)


@pytest.mark.parametrize("cycle", range(1998, 2014, 2))
def test_whole_campaigns_reach_far_back_and_repeat_no_poll(cycle):
    election = archive.load(cycle)
    polls = election.polls.query("pollster != @POLLSTER and race_id.str.contains('senate|generic')")
    far = polls["race_id"][polls["published"] < pd.Timestamp(election.date) - pd.Timedelta(days=180)]
    assert far.str.contains("senate").sum() > 30 and far.str.contains("generic").sum() > 20
    upshot = polls["poll_id"] >= FIRST_ID
    pairs = polls[upshot].merge(polls[~upshot], on=["race_id", "pollster"])
    assert not pairs["end_date_y"].between(pairs["start_date_x"], pairs["end_date_x"]).any()
    merged = election.ledger.query("reason.str.startswith('FiveThirtyEight')")
    assert len(merged) and merged["poll_id"].isin(polls["poll_id"][~upshot]).all()


def test_matchups_that_never_happened_are_left_out():
    answers, ledger = sources.read("upshot_senate_answers_2010"), archive.load(2010).ledger
    fates = ledger[ledger["file"] == ledger_name("upshot_senate_answers_2010")].set_index("row")["fate"]
    never = answers.index[answers["last_name"].isin(["Specter", "Akers", "Lowden", "Castle"])]
    assert len(never) > 50 and set(fates[never + 2]) == {"left out"}


def test_the_average_stands_in_only_where_there_are_no_polls():
    def generic(cycle, day):
        return archive.load(cycle).as_of(pd.Timestamp(day).date()).polls.query("race_id.str.endswith('generic')")

    assert list(generic(2016, "2015-01-01")["pollster"]) == [POLLSTER]
    assert generic(2014, "2014-09-01").sort_values("published")["pollster"].iloc[-1] == POLLSTER
    assert POLLSTER not in set(generic(2010, "2010-05-01").query("end_date > '2009-02'")["pollster"])


def test_polls_keep_their_methodology_and_no_grade():
    for election in archive.history(through=2024):  # the later sources give none
        assert set(election.polls) - set(tables.POLLS) == {"methodology"}
        assert "Live Phone" in set(election.polls["methodology"])


def test_older_polls_count_only_some_days_after_their_middle():
    election = archive.load(2010)
    polls = election.polls.query("race_id != '2010-generic' and poll_id < @FIRST_ID")
    early = polls[polls["published"] < pd.Timestamp(election.date)]
    assert (early["published"] - early["start_date"]).min() >= pd.Timedelta(days=4)
    dated = election.polls.query("poll_id >= @FIRST_ID and published < @election.date")
    assert (dated["published"] - dated["end_date"]).min() == pd.Timedelta(days=2)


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


def test_the_daily_forecasts_agree_with_the_reference_and_begin_when_they_were_published():
    ours = archive.fivethirtyeight()
    president = pd.read_csv(beside_mirror("reference/president_rivals.csv")).query("forecaster == 'fivethirtyeight'")
    for theirs in (president.assign(model="only"), pd.read_csv(beside_mirror("reference/fivethirtyeight_other.csv"))):
        both = ours.merge(theirs, on=["race_id", "model", "days_out"])
        assert len(both) > 400 and (both["p_dem_x"] - both["p_dem_y"]).abs().max() < 0.011
        assert (both["margin_mean_x"] - both["margin_mean_y"]).abs().quantile(0.99) < 0.11
    first = ours.groupby(ours["race_id"].str.extract(r"(\d+-\w+)")[0])["days_out"].max()
    assert first[["2020-president", "2024-president"]].tolist() == [83, 74]
    assert ours["race_id"].str.contains("president").groupby(ours["days_out"]).sum()[0] == 57 + 56 + 56


@pytest.mark.parametrize("year", vintages())
def test_the_shipped_seats_are_current(year):
    pd.testing.assert_frame_equal(shipped_roster(year + 1), archive.roster(year + 1), check_dtype=False, atol=1e-3)
    pd.testing.assert_frame_equal(shipped_winners(year + 1), archive.winners(year + 1), check_dtype=False)
