import pandas as pd
import pytest

from backtests.plans import plan
from backtests.walk_forward import walk_forward
from forecast import fit_model, load_model
from forecast.models.estimation import fits
from historical_data import archive, choose_history

pytestmark = pytest.mark.archive


def planned(cycles, horizons=0):
    return plan(cycles, horizons, (), 100, 0, choose_history())


def test_odd_years_are_backtested_only_on_request():
    assert planned("odd").cycles == tuple(range(1999, 2027, 2))
    assert planned("2017-2022,2009").cycles == (2009, 2018, 2020, 2022)
    assert planned("all").cycles[:3] == (2006, 2008, 2010)
    assert not any(election.cycle % 2 for election in archive.history())


def test_the_odd_years_have_their_governors_and_no_measured_national_vote():
    elections = [archive.load(year) for year in range(1999, 2027, 2)]
    races = pd.concat(election.races.merge(election.results) for election in elections).set_index("race_id")
    assert races["state"].value_counts().to_dict() == dict.fromkeys(("KY", "LA", "MS", "NJ", "VA"), 7) | {"WV": 1}
    assert "".join(races.query("state == 'KY'")["winner"].str[0]) == "DRDDRDD"
    assert "".join(races.query("state == 'LA'")["winner"].str[0]) == "RDRRDDR"
    assert set(races["state"][races["date"].notna()]) == {"LA", "WV"}
    for election in elections:
        assert list(election.results["race_id"][election.results["rough"]]) == [f"{election.cycle}-generic"]
        days = election.races.set_index("race_id")["date"].fillna(pd.Timestamp(election.date))
        assert (election.polls["published"] <= election.polls["race_id"].map(days)).all()


def test_a_horizon_counts_back_from_each_races_own_day():
    walk = walk_forward(
        [archive.load(2019)], [fit_model(load_model("average"), [archive.load(2017)])], planned(2019, 7)
    )
    assert set(walk.predictions["days_out"]) == {7}
    made = walk.predictions.set_index("state")["forecast_date"].to_dict()
    assert made == {"KY": "2019-10-29", "LA": "2019-10-05", "MS": "2019-10-29"}


def test_an_off_year_is_learnt_with_the_next_election():
    model, (first, off, last) = load_model("textbook"), map(archive.load, (2000, 2001, 2002))
    chain = list(fits(model, [first, off, last], off_years=[2001]))
    *_, without = fits(model, [first, last])
    assert [fit.through for fit in chain] == [2000, 2002]
    assert chain[-1].pollsters["n_polls"].sum() - without.pollsters["n_polls"].sum() == len(off.polls)
    assert chain[-1].values != pytest.approx(without.values, abs=1e-3)
    assert choose_history().last_before(2026) == 2024 and choose_history().through(2025).last_before(2026) == 2025
