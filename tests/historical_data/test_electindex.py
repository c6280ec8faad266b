"""The adapters, on invented rows in ElectIndex's layouts."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from forecast.elections import tables
from forecast.readers.fundraising.totals import side_totals
from forecast.readers.polls import read_polls, screen
from historical_data import attached, electindex, sources

RACES = pd.DataFrame(
    [
        ("2026-senate-OH-special", "senate", "OH", 0, True, "Ann Vale", "Bo Ruskin", False, ""),
        ("2026-senate-MT", "senate", "MT", 0, False, "Cy Dunn", "Di Marsh", True, ""),
        ("2026-house-WY-1", "house", "WY", 1, False, "Ed Pike", "Flo Reed", False, ""),
        ("2026-house-VT-1", "house", "VT", 1, False, "Gil Stone", "Hal Tate", False, ""),
        ("2026-house-DE-1", "house", "DE", 1, False, "Ida West", "", False, "DEM"),
        ("2026-governor-OH", "governor", "OH", 0, False, "Jo York", "Kit Zane", False, ""),
    ],
    columns="race_id office state district special dem_candidate rep_candidate dem_independent certain".split(),  # noqa: SIM905
)
RACES = tables.conform(RACES.assign(lean=0.0), tables.RACES)
CODES = ["OH-SEN", "MT-SEN", "WY-01", "VT-01", "DE-01", "OH-GOV"]


@pytest.fixture
def files(monkeypatch):
    found = {}
    monkeypatch.setattr(sources, "read", lambda name: pd.DataFrame(found[name]))
    return found


def test_money_is_from_individuals_and_known_only_for_novembers_nominees(files):
    files["nominees_2026"] = {
        "race_code": CODES,
        "race_type": ["senate", "senate", "house", "house", "house", "governor"],
        "dem_name": ["Margaret Vale", "Lou Ames", "Max Bell", "Gil Stone", "Ida West", "Jo York"],
        "rep_name": ["Bo Ruskin", "Di Marsh", "Flo Reed", "Hal Tate", "Republican candidate", "Kit Zane"],
        "ind_name": [None, "Cy Dunn", None, None, None, None],
    }
    files["money_2026"] = {"race_code": CODES, "dem_funds": 900, "rep_funds": [500, 500, 500, 0, 500, 500]}
    files["money_2026"] |= {"ind_funds": 70, "dem_pac": 100, "dem_self": 50, "rep_pac": 0, "rep_self": 600}
    files["money_2026"] |= {"ind_pac": 10, "ind_self": 0}
    totals = side_totals(electindex.money("money_2026", RACES))
    assert totals.set_index(["race_id", "name"])["value"].to_dict() == {
        ("2026-senate-OH-special", "dem_raised"): 750,
        ("2026-senate-OH-special", "rep_raised"): 0,
        ("2026-senate-MT", "dem_raised"): 60,
        ("2026-senate-MT", "rep_raised"): 0,
    }
    assert set(totals["date"].dt.date) == {dt.date(2026, 8, 21)}


def test_polls_count_two_days_late_and_only_for_the_real_matchup(files):
    common = {"pollster": "Acme", "end_date": "2026-08-03", "n": 500, "lean": "R", "rating": 2.5, "dem": 47, "rep": 44}
    names = {"dem_name": ["Generic Democrat", "Lou Ames", "Ann Vale"], "rep_name": "Bo Ruskin"}
    files["race_polls_2026"] = common | names | {"race_code": "OH-SEN", "oth": 0.0, "oth_name": None}
    files["generic_polls_2026"] = [common]
    polls, ledger = screen(read_polls(attached.polls(2026), cycle=2026), RACES, cycle=2026)
    assert polls[["race_id", "margin", "partisan"]].to_numpy().tolist() == [
        ["2026-generic", 3, "REP"],
        ["2026-senate-OH-special", 3, "REP"],
    ]
    assert set(polls["published"].dt.date) == {dt.date(2026, 8, 5)} and "rating" not in polls
    own = ledger[ledger["file"] == "race_polls.csv"]
    assert own[["row", "fate"]].to_numpy().tolist() == [[2, "left out"], [3, "left out"], [4, "used"]]
    assert attached.polls(2024) == []


def test_a_forecast_of_the_wrong_candidate_is_left_out_and_a_sure_seat_has_no_margin(files):
    files["forecasts_2026"] = {"race_code": CODES, "dem_prob": 25.0, "margin": -4.0, "dem_pct": 48.0}
    table = electindex.forecast("forecasts_2026", RACES).set_index("race_id")
    assert "2026-senate-MT" not in table.index and np.isnan(table.loc["2026-house-DE-1", "margin_mean"])
    assert table.loc["2026-senate-OH-special"].tolist() == [73, 0.25, -4.0]
