"""The traps in the files of 2026."""

import pandas as pd
import pytest

from forecast.readers.history.folder import read_history
from historical_data import archive, rival_forecasts, years

pytestmark = pytest.mark.archive


@pytest.fixture(scope="module")
def election():
    return archive.load(2026)


def test_the_ballot_has_its_independents_and_tells_nothing_of_the_result(election):
    races = election.races.set_index("race_id").rename(index=lambda race: race.removeprefix("2026-"))
    independents = races.index[races["dem_independent"] | races["rep_independent"]]
    assert set(independents) == {"senate-ID", "senate-MT", "senate-NE", "senate-SD", "house-AK-1", "house-CA-6"}
    assert races["certain"].value_counts().to_dict() == {"": 488, "DEM": 17, "REP": 1}
    for side in pd.concat([races["dem_candidate"], races["rep_candidate"]]).str.split("; "):
        assert side == sorted(side)
    assert races.loc[["governor-SD", "house-AZ-7", "house-CA-41"], "incumbent"].tolist() == ["REP", "DEM", "DEM"]


def test_every_poll_row_is_accounted_for_and_none_counts_before_it_could_be_public(election):
    rows = election.ledger.groupby("file").size().to_dict()
    assert sorted(rows.values()) == [582, 1138, 1151]
    polls, day = election.polls, pd.Timestamp(election.date)
    assert (polls["published"] == (polls["end_date"] + pd.Timedelta(days=2)).clip(upper=day)).all()
    assert polls["other"][polls["race_id"] == "2026-governor-MI"].isna().all()


def test_money_counts_from_august_and_only_for_the_nominees_whose_it_is(election):
    money = election.covariates[election.covariates["name"].str.endswith("raised")]
    assert set(money["date"]) == {pd.Timestamp("2026-08-21")} and not money["race_id"].str.contains("governor").any()
    assert "2026-senate-NE" in set(money["race_id"])
    assert not {"2026-senate-SC", "2026-senate-ME", "2026-house-MI-13"} & set(money["race_id"])


def test_the_rivals_are_of_known_races_and_days(election):
    rivals = rival_forecasts()
    own = rivals[rivals["race_id"].str.startswith("2026")]
    assert set(own["race_id"]) == set(election.races["race_id"]) and own["p_dem"].between(0, 1).all()
    assert set(own["days_out"][own["forecaster"] == "ElectIndex"]) == {1, 73}
    assert not rivals.duplicated(["forecaster", "race_id", "days_out"]).any()


def test_certified_results_lift_the_mark_and_move_the_seat_that_a_special_election_filled(election, tmp_path):
    assert (~election.results["provisional"]).sum() == 58 and archive.roster(2028)["provisional"].any()
    results = pd.read_csv(years.folders()[2026] / "results.csv", index_col="race_id").assign(official=1)
    results.loc["2026-senate-OH-special", ["margin", "winner"]] = -1.0, "REP"
    (tmp_path / "2026").mkdir()
    results.to_csv(tmp_path / "2026" / "results.csv")
    certified = read_history(tmp_path, archive.archived_history())
    seats = certified.roster(2028)
    assert not certified.election(2026).results["provisional"].any() and not seats["provisional"].any()
    assert seats.query("office == 'senate' and state == 'OH'")["member"].tolist() == ["Bernie Moreno", "Jon Husted"]
