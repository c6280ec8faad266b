"""Invented results in the layouts of officials and the wires, whole and damaged."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from forecast import ForecastError
from forecast.readers.cells.hints import Hints
from forecast.readers.results.reading import read_results
from tests import damage

NC, HOUSE = "2030-senate-NC", "2030-house-NC-1"
RACES = pd.DataFrame(
    [(NC, "senate", "NC", 0, False, -3.0), (HOUSE, "house", "NC", 1, False, 2.0)],
    columns=["race_id", "office", "state", "district", "special", "lean"],
)


def read(text, races=RACES, **hints):
    rows = list(csv.reader(io.StringIO(text.strip())))
    results = read_results(pd.DataFrame(rows[1:], columns=rows[0]), races, cycle=2030, hints=Hints(**hints))
    assert list(results.ledger["row"]) == list(range(2, len(rows) + 1))
    return results.table.set_index("race_id"), {note.kind: note for note in results.notes}


def lines(header, *rows):
    """A row for each candidate in North Carolina's race for the Senate."""
    return "\n".join([f"state,office,{header}", *(f"NC,Senate,{row}" for row in rows)])


def places(header, *units):
    """Each unit is its labels, and the Democrat's and the Republican's votes."""
    rows = [row for unit, dem, rep in units for row in (f"{unit},Ann Lee,D,{dem}", f"{unit},Bo Diaz,R,{rep}")]
    return lines(f"{header},candidate,party,votes", *rows)


BALLOT = "candidate,party,votes", "Ann Lee,D,600", "Bo Diaz,R,400"
COUNTIES = ("Elm", 450, 150), ("Oak", 150, 250)
# Each has 600 votes to 400.
LAYOUTS = {
    "a total under any name": lines(*BALLOT, "Gesamt,,1000"),
    "a total with the blank ballots": lines(*BALLOT, "Under Votes,,30", "All,,1030", "Registered Voters,,5000"),
    "a county that is the state": places("county", *COUNTIES, ("Summary", 600, 400)),
    "a total of one county": places("county", ("Elm", 600, 400), ("Totals", 600, 400)),
    "two equal counties": places("county", ("Elm", 300, 200), ("Oak", 300, 200)),
    "subtotals": places(
        "county,precinct",
        *(("Elm,1", 400, 100), ("Elm,2", 50, 50), ("Elm,Elm County", 450, 150)),
        *(("Oak,1", 150, 250), ("Oak,", 150, 250), (",", 600, 400)),
    ),
    "modes in one county only": places(
        "county_name,county_fips,mode",
        *(("Elm,1,EARLY", 400, 100), ("Elm,1,MAIL", 50, 50), ("Elm,1,TOTAL", 450, 150), ("Oak,3,TOTAL", 150, 250)),
    ),
    "a wire's levels": places(
        "level,reportingunitname", ("state,", 600, 400), ("county,Elm", 450, 150), ("township,Ash", 450, 150)
    ),
    "unnamed places": places("percent", ("", 450, 150), ("", 150, 250)),
    "a total of a candidate's lines": lines(
        BALLOT[0], "Ann Lee,D,500", "Ann Lee,WF,100", "Ann Lee,Total,600", BALLOT[2]
    ),
    "a party's total": lines(*BALLOT, "Total Democratic,D,600"),
    "a total marked OTHER": lines(*BALLOT, "Sum of votes,OTHER,1000"),
    "a total of the write-ins": lines(BALLOT[0], "Ann Lee,D,550", "Bo Diaz,R,350", "Write-In Totals,,100"),
    "several spellings": lines(
        "county,candidate,party,votes",
        *("Elm,Ann Lee,D,300", "Elm,Bo Diaz,R,200", 'Oak,"LEE, ANN M.",D,300', "Oak,Bo Diaz,R,200"),
    ),
    "votes on election day": lines(BALLOT[0] + ",election_day", "Ann Lee,D,600,2020", "Bo Diaz,R,400,100"),
    "a senate with districts": lines("district," + BALLOT[0], ",Ann Lee,D,600", ",Bo Diaz,R,400", "7,Cy Poe,R,900"),
    "a last row of totals": "year,state,office,dem_votes,rep_votes\n2030,NC,Senate,600,400\nTotal,,,600,400",
    "fusion": lines(BALLOT[0], "Ann Lee,D,300", "Ann Lee,WF,300", "Bo Diaz,R,400"),
    "a misspelt party": lines(BALLOT[0], "Ann Lee,Demcrat,600", "Bo Diaz,Prefers Republican Party,400"),
    "parties in brackets": lines("candidate,votes,winner", "Ann Lee (D),600,✓", "Bo Diaz (R),400,"),
    "a row for each county": "state,office,county,votes_dem,votes_gop,total_votes\nNC,Senate,Elm,450,150,600\n"
    "NC,Senate,Oak,150,250,400\nNC,Senate,Total,600,400,1000",
    "a column for each candidate": "State,Office,County,Ann Lee (D),Bo Diaz (R),Cy Poe (L)\nNC,Senate,Elm,450,100,50\n"
    "NC,Senate,Oak,100,250,50",
    "a state's canvass": "State,County,Election Date,Precinct,Contest Name,Choice,Choice Party,"
    "Election Day,Total Votes\n"
    "NC,ELM,11/05/2030,1,US SENATE,Ann Lee,DEM,100,600\nNC,ELM,11/05/2030,1,US SENATE,Bo Diaz,REP,100,400\n"
    "NC,ELM,11/05/2030,1,NC STATE SENATE DISTRICT 01,Cy Poe,REP,9,900\n"
    "NC,ELM,11/05/2030,1,NC HOUSE OF REPRESENTATIVES DISTRICT 001,Di Orr,REP,9,900",
    "a legislature's senate": "state,office,district,candidate,party,votes\nNC,United States Senator,,Ann Lee,D,600\n"
    "NC,United States Senator,,Bo Diaz,R,400\nNC,Senate,7,Cy Poe,R,900",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_vote_is_lost_or_counted_twice(layout):
    table, _ = read(LAYOUTS[layout])
    assert table.loc[NC, ["margin", "votes", "winner"]].tolist() == [20, 1000, "DEM"]
    assert HOUSE not in table.index


@pytest.mark.parametrize(
    "title",
    ["US HOUSE OF REPRESENTATIVES DISTRICT 01", "Representative in Congress, 1st District", "U.S. Rep. Dist. 1"],
)
def test_an_office_is_known_by_its_title_on_the_ballot(title):
    table, _ = read(f'contest,candidate,party,votes\n"{title}",Ann Lee,D,600\n"{title}",Bo Diaz,R,400', state="NC")
    assert table["margin"][HOUSE] == 20


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (places("county", *COUNTIES, ("Total", 500, 400)), "row 6.*less than the sum of its parts"),
        (places("county", *COUNTIES, COUNTIES[0]), "row 6.*row 2"),
        (places("snapshot", ("9 pm", 450, 150), ("midnight", 600, 400)), "'snapshot'.*--column"),
        (places("update", ("1", 450, 150), ("2", 600, 400)), "'update'.*--column"),
        (places("election_date", ("2030-11-05", 450, 150), ("2030-12-03", 600, 400)), "'election_date'"),
        (places("date", ("2030-03-05", 450, 150)), "every row is left out.*primary"),
        (places("county", *COUNTIES).replace("Oak,Ann Lee", "Oak,Cy Poe"), "row 4.*never on the same ballot"),
        (lines(*BALLOT, "Bo Diaz,R,410"), "row 4.*row 3"),
        (lines(*BALLOT, "Total Votes,,900"), "row 4.*less than the sum"),
        (lines(*BALLOT, "Total Votes,,2000"), "missing candidate"),
        (lines(*BALLOT, ",R,250"), "row 4.*no candidate"),
        (lines(BALLOT[0], "Ann Lee,DEN,600", "Bo Diaz,R,400"), "row 2.*DEM misspelt"),
        (lines("candidate,party,votes,winner", "Ann Lee,D,600,", "Bo Diaz,R,400,X"), "row 3.*marks a winner"),
        (lines("dem_votes,rep_votes,total_votes", "600,400,900"), "less than the sum"),
        (lines("dem_votes,rep_votes,margin", "600,400,-20"), "disagrees with the row's votes"),
        (lines("margin,dem_won", "5,0"), "has lost by its margin"),
        (lines("winner,dem_won", "DEM,0"), "contradicts"),
        (lines("margin,winner", "5,Bo Diaz (R)"), "has lost by its margin"),
        (lines("margin,reported", "5,0.35"), "fractions"),
        ("office,county,candidate,party,votes\nSenate,Elm,Ann Lee,D,5", "--state"),
    ],
)
def test_figures_that_contradict_each_other_are_refused(text, message):
    with pytest.raises(ForecastError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text", [lines("Dem %,Rep %", "58,38"), lines("candidate,party,percent", "Ann Lee,D,58", "Bo Diaz,R,38")]
)
def test_percentages_are_of_all_votes(text):
    assert read(text)[0]["margin"][NC] == 20


def test_an_unusual_column_of_places_can_be_named():
    assert read(places("canton", *COUNTIES), columns={"place": "canton"})[0]["votes"][NC] == 1000


@pytest.mark.parametrize("header", ["date", "election_date"])
@pytest.mark.parametrize("days", [("2030-03-05", "2030-11-05"), ("3/19/2030", "11/5/2030"), ("5/3/2030", "11/5/2030")])
def test_a_primary_is_told_from_the_general_election_by_its_date(header, days):
    primary = [f"{days[0]},{row}" for row in ("Cy Poe,D,900", "Di Fox,R,100")]
    general = [f"{days[1]},{row}" for row in BALLOT[1:]]
    table, notes = read(lines(f"{header},{BALLOT[0]}", *primary, *general))
    assert table["margin"][NC] == 20 and "unread_columns" not in notes
    assert notes["results_left_out"].values["rows"] == [2, 3]


def test_a_race_that_is_held_early_keeps_its_results():
    text = lines("date,margin", "2030-03-05,7")
    assert read(text, RACES.assign(date=pd.Timestamp("2030-03-05")))[0]["margin"][NC] == 7
    assert read(lines("date,special,margin", "2030-03-05,yes,7"), RACES.assign(special=True))[0]["margin"][NC] == 7


def test_a_line_with_no_candidate_counts_for_nobody():
    table, notes = read(lines(BALLOT[0], "Ann Lee,D,550", "Bo Diaz,R,350", ",R,100"))
    assert table["margin"][NC] == 20 and notes["no_candidate"].values["rows"] == [4]


def test_an_independent_with_half_of_the_votes_is_no_total():
    assert read(lines(*BALLOT, "Cy Poe,IND,1000"))[0]["elected"][NC] == "Cy Poe"
    assert read(lines(BALLOT[0], "Ann Lee,D,50000", "Bo Diaz,R,45000", "Cy Poe,L,5000"))[0]["margin"][NC] == 5


def test_a_lost_digit_shows_against_the_percentages():
    assert "against_percent" in read(lines("candidate,party,votes,pct", "Ann Lee,D,60,60%", "Bo Diaz,R,400,40%"))[1]


@pytest.mark.parametrize(("reported", "winner"), [(83, ""), (84, "DEM")])
def test_a_partial_count_decides_once_its_lead_is_more_than_the_votes_still_out(reported, winner):
    # A lead of 200 in 1,000 votes, with 205 or 190 to come.
    for text in (lines("dem_votes,rep_votes,% In", f"600,400,{reported}"), lines("margin,reported", f"20,{reported}")):
        assert read(text)[0].loc[NC, ["margin", "reported", "winner"]].tolist() == [20, reported, winner]


def test_the_share_reported_of_counties_is_that_of_their_expected_votes():
    table, _ = read(places("county,reported", ("Elm,100", 450, 150), ("Oak,40", 150, 250)))
    assert table["reported"][NC] == pytest.approx(100 * 1000 / 1600)


def test_a_total_row_may_give_the_call_and_the_share_reported():
    rows = "Elm,450,150,,", "Oak,150,250,,", "Total,600,400,50,REP"
    table, _ = read(lines("county,dem_votes,rep_votes,reported,winner", *rows))
    assert table.loc[NC, ["votes", "reported", "winner"]].tolist() == [1000, 50, "REP"]


def test_a_total_stands_for_parts_that_fall_short_of_it():
    table, notes = read(places("county", COUNTIES[0], ("Total", 600, 400)))
    assert table["margin"][NC] == 20 and notes["above_its_parts"].values["rows"] == [4, 5]


def test_a_named_winner_takes_the_side_that_leads():
    table, _ = read(lines("margin,winner", "-2.5,Cy Poe"))
    assert table.loc[NC, ["winner", "elected"]].tolist() == ["REP", "Cy Poe"]


def test_a_named_candidate_with_blank_votes_leaves_the_race_undecided():
    table, notes = read(lines(BALLOT[0], "Ann Lee,D,", "Bo Diaz,R,400") + "\nNC,House,Di Orr,R,500")
    assert NC not in table.index and "left_undecided" in notes and table["certain"][HOUSE] == "REP"


def test_a_blank_place_leaves_a_race_undecided_only_if_it_could_turn_it():
    house = "\nNC,House,Elm,Di Orr,R,500"
    assert NC not in read(places("county", ("Elm", "", 150), COUNTIES[1]) + house)[0].index
    table, notes = read(places("county", *COUNTIES, ("Ash", "", 2)))
    assert table["winner"][NC] == "DEM" and notes["blank_votes"].values["rows"] == [6]


def test_a_house_race_needs_its_district_where_the_state_has_several():
    with pytest.raises(ForecastError, match="which district"):
        read("state,office,margin\nCA,House,5", chamber(np.random.default_rng(0))[0])


def chamber(rng):
    leans = rng.normal(0, 25, 40).clip(-60, 60)
    races = pd.DataFrame({"office": "house", "state": "CA", "district": range(1, 41), "special": False, "lean": leans})
    races["race_id"] = "2030-house-CA-" + races["district"].astype(str)
    return races, leans + rng.uniform(-15, 15) + rng.normal(0, 6, 40)


@pytest.mark.parametrize("seed", range(3))
def test_margins_are_held_against_the_leans(seed):
    races, margins = chamber(np.random.default_rng(seed))

    def given(**columns):
        return read(races[["race_id"]].assign(**columns).to_csv(index=False), races)[1]

    assert "far_results" not in given(margin=margins)
    far = np.where(races["district"] == 7, -95 * np.sign(margins), margins)
    assert "2030-house-CA-7 is" in given(margin=far)["far_results"]
    with pytest.raises(ForecastError, match="reversed"):
        given(dem_votes=(5000 - 50 * margins).round(), rep_votes=(5000 + 50 * margins).round())
    with pytest.raises(ForecastError, match="minus signs"):
        given(margin=abs(margins), winner=np.where(margins > 0, "DEM", "REP"))


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_totals_and_subtotals_leaves_the_sum(seed):
    rng = random.Random(seed)
    units = [(c, str(p), m) for c in ("Elm", "Oak", "Ash") for p in range(3) for m in ("early", "mail")]
    votes = pd.DataFrame([(*unit, rng.randint(100, 900), rng.randint(100, 900)) for unit in units])
    word, parts = rng.choice(["Total", "", "Summe"]), [votes]
    for kept in rng.sample([[0, 1], [0], [0, 2], [2], []], rng.randint(1, 3)):
        labels = votes.assign(all=0).groupby([*kept, "all"])[[3, 4]].sum().reset_index()
        parts.append(labels.reindex(columns=range(5), fill_value=word))
    rows = [(",".join(row[:3]), *row[3:]) for row in pd.concat(parts).sample(frac=1, random_state=seed).to_numpy()]
    table, _ = read(places("county,precinct,mode", *rows))
    assert table["votes"][NC] == votes[3].sum() + votes[4].sum()
    assert table["margin"][NC] == pytest.approx(100 * (votes[3].sum() - votes[4].sum()) / table["votes"][NC])


def in_a_cell(header, change, names):
    def harm(table, rng):
        row, k = rng.randrange(1, len(table.rows)), table.rows[0].index(header)
        table.rows[row][k] = change(table.rows[row][k])
        table.names += names

    return harm


BY_CANDIDATE = """year,state,office,district,county,candidate,party,votes,totalvotes
2030,NC,US SENATE,,Elm,Ann Lee,DEMOCRAT,45000,60000
2030,NC,US SENATE,,Elm,Bo Diaz,REPUBLICAN,15000,60000
2030,NC,US SENATE,,Oak,Ann Lee,DEMOCRAT,15000,40000
2030,NC,US SENATE,,Oak,Bo Diaz,REPUBLICAN,25000,40000
2030,NC,US HOUSE,1,Elm,Cy Poe,DEMOCRAT,28000,59000
2030,NC,US HOUSE,1,Elm,Di Orr,REPUBLICAN,31000,59000"""
BY_RACE = f"""race_id,dem_votes,rep_votes,total_votes,margin,winner
{NC},60000,40000,100000,20,DEM
{HOUSE},28000,32000,60000,-6.67,REP"""
SLIPS = {
    BY_CANDIDATE: [
        in_a_cell("votes", lambda cell: cell[:-1], ["totals"]),
        in_a_cell("votes", lambda cell: cell + "0", ["totals"]),
        in_a_cell("votes", lambda cell: "", ["totals", "blank"]),
        in_a_cell("party", lambda cell: cell[:3] + cell[4:], ["party"]),
        in_a_cell("candidate", lambda cell: "", ["no candidate"]),
    ],
    BY_RACE: [
        in_a_cell("dem_votes", lambda cell: cell[:-1], ["votes"]),
        in_a_cell("margin", lambda cell: str(-float(cell)), ["margin"]),
        in_a_cell("winner", {"DEM": "REP", "REP": "DEM"}.get, ["winner"]),
    ],
}


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("text", SLIPS, ids=["by_candidate", "by_race"])
def test_a_damaged_file_gives_the_right_result_a_note_or_a_refusal(text, seed, tmp_path):
    def outcomes(path):
        results = read_results(path, RACES, cycle=2030)
        return results.table[["race_id", "margin", "winner"]].round(1).to_numpy().tolist(), results.notes

    damage.check(outcomes, text, seed, tmp_path, harmful=[*damage.HARMFUL, *SLIPS[text]])
