"""Results files of every layout, against figures worked on paper."""

import io

import numpy as np
import pandas as pd
import pytest

from forecast import ForecastError
from forecast.readers.results.reading import read_results
from historical_data import archive, sources

RACES = pd.DataFrame(
    [
        ("2030-senate-PA", "senate", "PA", 0, False, 1.0, False),
        ("2030-senate-GA", "senate", "GA", 0, False, -1.0, True),
        ("2030-senate-GA-special", "senate", "GA", 0, True, -1.0, True),
        ("2030-house-WY-1", "house", "WY", 1, False, -40.0, False),
    ],
    columns=["race_id", "office", "state", "district", "special", "lean", "runoff"],
)
MIT = "year,state,state_po,office,district,stage,special,candidate,party,writein,candidatevotes\n"


def read(text):
    results = read_results(pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False), RACES, cycle=2030)
    return results.table.set_index("race_id"), results


@pytest.mark.parametrize(
    "text",
    [
        "race_id,margin\n2030-senate-PA,10\n2030-house-WY-1,-50",
        "Race,Margin,Winner\nPA Senate,D+10,Democrat\nWY-AL,R+50,R",
        'office,state,district,special,dem_votes,rep_votes,other_votes\nSenate,Pennsylvania,,no,"5,000","4,000",1000\n'
        "House,WY,1,no,25,75,",
        MIT + "2030,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,ANN LEE,DEMOCRAT,FALSE,45\n"
        "2030,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,ANN LEE,WORKING FAMILIES,FALSE,5\n"
        "2030,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,BO DAY,REPUBLICAN,FALSE,40\n"
        "2030,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,CY FOX,REPUBLICAN,TRUE,10\n"
        "2030,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,BLANK VOTE,,FALSE,30\n"
        "2024,PENNSYLVANIA,PA,US SENATE,statewide,gen,FALSE,BO DAY,REPUBLICAN,FALSE,99\n"
        "2030,WYOMING,WY,US HOUSE,0,GEN,FALSE,DI ORR,DEMOCRAT,FALSE,25\n"
        "2030,WYOMING,WY,US HOUSE,0,GEN,FALSE,ED POE,REPUBLICAN,FALSE,75\n"
        "2030,WYOMING,WY,US HOUSE,0,PRI,FALSE,ED POE,REPUBLICAN,FALSE,75",
    ],
)
def test_every_layout_gives_the_same_results_and_accounts_for_every_row(text):
    table, results = read(text)
    # The nation is the mean of 10 - 1 and -50 + 40.
    assert table["margin"].to_dict() == {"2030-senate-PA": 10, "2030-house-WY-1": -50, "2030-generic": -0.5}
    assert list(table["winner"]) == ["DEM", "REP", ""]
    assert list(results.ledger["row"]) == list(range(2, text.count("\n") + 2))
    assert (results.ledger.query("fate == 'left out'")["reason"] != "").all()
    assert any("Undecided" in note and "2030-senate-GA" in note for note in results.notes)


def test_a_blank_a_tie_and_a_pending_runoff_are_undecided():
    table, results = read(
        "race_id,dem_votes,rep_votes,other_votes\n2030-senate-PA,,,\n2030-house-WY-1,7,7,\n2030-senate-GA,49,48,3\n"
        "2030-senate-GA-special,51,49,\n2030-senate-OH,1,2,"
    )
    assert table["winner"].drop("2030-generic").to_dict() == {
        "2030-house-WY-1": "",
        "2030-senate-GA": "",
        "2030-senate-GA-special": "DEM",
    }
    assert list(results.ledger["fate"]) == ["left out", "used", "used", "used", "left out"]


def test_a_runoff_decides_the_winner_and_november_the_margin():
    table, _ = read(
        MIT + "2030,GEORGIA,GA,US SENATE,statewide,gen,FALSE,ANN LEE,DEMOCRAT,FALSE,47\n"
        "2030,GEORGIA,GA,US SENATE,statewide,gen,FALSE,BO DAY,REPUBLICAN,FALSE,49\n"
        "2030,GEORGIA,GA,US SENATE,statewide,gen,FALSE,CY FOX,LIBERTARIAN,FALSE,4\n"
        "2031,GEORGIA,GA,US SENATE,statewide,runoff,FALSE,ANN LEE,DEMOCRAT,FALSE,51\n"
        "2031,GEORGIA,GA,US SENATE,statewide,runoff,FALSE,BO DAY,REPUBLICAN,FALSE,49"
    )
    found = table.loc["2030-senate-GA", ["margin", "runoff_margin", "winner", "elected"]]
    assert list(found) == [-2, 2, "DEM", "Ann Lee"]


def test_an_unopposed_race_has_no_margin_and_a_third_candidate_may_win():
    table, _ = read(
        "race_id,dem_votes,rep_votes,other_votes,margin\n2030-house-WY-1,0,90,10,\n2030-senate-PA,20,30,50,\n"
        "generic,,,,3.5"
    )
    assert np.isnan(table["margin"]["2030-house-WY-1"]) and table["certain"]["2030-house-WY-1"] == "REP"
    assert list(table["winner"][:2]) == ["REP", "OTHER"] and table["margin"]["2030-generic"] == 3.5


def test_a_race_may_have_only_a_winner_a_partial_count_or_an_unofficial_margin():
    table, _ = read(
        "race_id,winner,dem_votes,rep_votes,reported,margin,margin_sd,official\n2030-house-WY-1,REP,,,,,,yes\n"
        "2030-senate-PA,,60,40,35%,,,\n2030-senate-GA,,,,,D+2,3,\n2030-senate-GA-special,,,,,4,,no"
    )
    races = table.drop("2030-generic")
    assert list(races["winner"]) == ["REP", "", "", "DEM"] and list(races["reported"]) == [100, 35, 100, 100]
    assert races["margin"]["2030-senate-PA"] == 20 and races["margin_sd"]["2030-senate-GA"] == 3
    assert list(table["provisional"]) == [False, False, False, True, True]


def test_brackets_give_a_candidates_party():
    table, _ = read(
        "race_id,dem_candidate,rep_candidate,other_candidate,margin,winner,uncontested\n"
        "2030-senate-PA,Cy Fox (I),Bo Day,Ann Lee (D),3,,\n2030-house-WY-1,,Ed Poe,Al Orr (R),,REP,REP"
    )
    found = table[["winner", "elected", "certain"]].to_numpy().tolist()
    assert found[:2] == [["OTHER", "Cy Fox", ""], ["REP", "Ed Poe", "REP"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("race_id,margin\n2030-senate-PA,lots", "row 2, column 'margin'"),
        ("race_id,margin\n2030-senate-PA,2\n2030-senate-PA,3", "row 3.*another result"),
        ("race_id,margin,winner\n2030-senate-PA,2,REP", "row 2.*has lost by its margin"),
        ("race_id,margin,winner\n2030-senate-PA,,Somebody", "none of the race's candidates"),
        ("race_id,dem_votes,rep_votes\n2030-senate-PA,-5,3", "not a number of votes"),
        ("race_id,dem_votes\n2030-senate-PA,5", "no column for rep_votes"),
        ("race_id,margin,reported\n2030-senate-PA,2,140", "row 2.*not a percentage"),
        ("race_id,colour\n2030-senate-PA,blue", "no column of results"),
        ("race_id,margin\n2026-senate-PA,2", "no race of 2030"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(ForecastError, match=message):
        read(text)


@pytest.mark.archive
def test_mits_own_file_differs_from_the_archive_only_where_that_is_corrected():
    past = archive.load(2024)
    ours = read_results(sources.fetch("mit_house"), past.races.query("office == 'house'"), cycle=2024).table
    both = ours.merge(past.results, on="race_id")
    assert len(both) == 436 and both["winner_x"].equals(both["winner_y"])
    differing = both["race_id"][(both["margin_x"] - both["margin_y"]).abs() > 1e-9]
    assert set(differing) == {"2024-house-CT-1", "2024-house-CT-3", "2024-house-CT-5", "2024-generic"}


@pytest.mark.parametrize(
    "text",
    [
        "race_id,dem_pct,rep_pct\n2030-senate-PA,45.2,35",
        "race_id,Dem %,GOP %\n2030-senate-PA,45.2,35",
        "race_id,dem_share,rep_share\n2030-senate-PA,0.452,0.35",
        "race_id,dem_votes,rep_votes\n2030-senate-PA,0.452,0.35",
        "race_id,dem_votes,rep_votes\n2030-senate-PA,45.325,35.125\n2030-house-WY-1,30.5,69.5",
        "race_id,dem_votes,rep_votes\n2030-senate-PA,45.2%,35%",
        "race_id,candidate,party,pct\n2030-senate-PA,Ann Lee,DEM,45.325\n2030-senate-PA,Bo Day,REP,35.125",
        "race_id,candidate,party,share\n2030-senate-PA,Ann Lee,DEM,0.452\n2030-senate-PA,Bo Day,REP,0.35",
    ],
)
def test_shares_are_of_all_votes_on_either_scale(text):
    result = read(text)[0].loc["2030-senate-PA"]
    assert result["margin"] == pytest.approx(10.2)
    assert np.isnan(result["votes"])


@pytest.mark.parametrize(
    ("columns", "margin"), [("dem,rep\n{},45,35", 10), ("dem,rep,dem_pct,rep_pct\n{},4500,3500,56,44", 12.5)]
)
def test_a_partys_bare_name_heads_shares_or_votes(columns, margin):
    table, _ = read("race_id," + columns.format("2030-senate-PA"))
    assert table.loc["2030-senate-PA", "margin"] == pytest.approx(margin)


def test_rep_won_calls_a_race_as_dem_won_does():
    table, _ = read("race_id,rep_won,margin\n2030-senate-PA,0,\n2030-senate-GA,1,0.4\n2030-house-WY-1,1,-40")
    assert list(table.loc[["2030-senate-PA", "2030-senate-GA"], "winner"]) == ["DEM", "REP"]


def test_a_race_that_neither_side_has_won_is_undecided():
    table, _ = read("race_id,dem_won,rep_won,margin\n2030-senate-PA,0,0,-3\n2030-house-WY-1,0,1,-40")
    assert list(table.loc[["2030-senate-PA", "2030-house-WY-1"], "winner"]) == ["", "REP"]


@pytest.mark.parametrize("text", ["dem_won,rep_won\n{},1,1", "winner,rep_won\n{},DEM,1", "winner,rep_won\n{},REP,0"])
def test_two_winners_of_one_race_are_refused(text):
    with pytest.raises(ForecastError, match="column 'rep_won'"):
        read("race_id," + text.format("2030-senate-PA"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("race_id,poll margin\n2030-senate-PA,4", "taken_for_margin"),
        ("race_id,margin\n2030-senate-PA,0.04\n2030-senate-GA,-0.02", "small_margins"),
    ],
)
def test_a_doubtful_column_of_margins_is_named(text, kind):
    assert kind in [note.kind for note in read(text)[1].notes]


@pytest.mark.parametrize(
    "leaders",
    ["leader\n{},DEM\n{},R", "Leading\n{},Ann Lee (D)\n{},Bo Day (R)", "leader,party\n{},Ann Lee,D\n{},Bo Day,R"],
)
def test_a_lead_has_its_leaders_sign(leaders):
    table, _ = read("race_id,margin," + leaders.format("2030-senate-PA,4", "2030-house-WY-1,30"))
    assert list(table.loc[["2030-senate-PA", "2030-house-WY-1"], "margin"]) == [4, -30]


@pytest.mark.parametrize(
    ("leaders", "cause"),
    [("party\n{},DEM\n{},REP", "whose lead"), ("leader\n{},Ann Lee\n{},Bo Day", "which side leads")],
)
def test_a_lead_that_may_be_either_sides_is_refused(leaders, cause):
    with pytest.raises(ForecastError, match=cause):
        read("race_id,margin," + leaders.format("2030-senate-PA,4", "2030-house-WY-1,30"))


@pytest.mark.parametrize("header", ["% complete", "Percent tallied", "In", "Votes in"])
def test_a_count_under_way_is_not_final_under_another_header(header):
    result = read(f"race_id,margin,{header}\n2030-senate-PA,4,30%")[0].loc["2030-senate-PA"]
    assert (result["reported"], result["winner"]) == (30, "")


@pytest.mark.parametrize(
    ("row", "kind"),
    [("2030-house-WY-1,,-30,", "taken_as_final"), ("2030-house-WY-1,REP,30,50", "called_while_trailing")],
)
def test_a_likely_slip_among_counts_under_way_is_named(row, kind):
    _, results = read("race_id,winner,margin,reported\n2030-senate-PA,,4,30\n" + row)
    assert ["2030-house-WY-1" in note for note in results.notes if note.kind == kind] == [True]


def test_an_estimate_with_its_own_spread_is_not_said_to_be_final():
    _, results = read("race_id,margin,reported,margin_sd\n2030-senate-PA,4,30,\n2030-house-WY-1,-30,,2")
    assert "taken_as_final" not in [note.kind for note in results.notes]
