"""History folders: their settings, and the seats that their winners take."""

import datetime as dt
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from forecast import ForecastError
from forecast.elections.electors import shipped_places
from forecast.elections.seats import shipped_roster
from forecast.readers.campaign.standing import seats_for
from forecast.readers.history.folder import read_history
from historical_data import choose_history, simulated_legislature, write_history

EXAMPLE = Path(__file__).parents[4] / "tests" / "released" / "history"
WARDS = "office,district,lean\nCity Council,1,10\nCity Council,2,-10"
WON = "district,dem_votes,rep_votes\n1,60,40\n2,45,55"
INVENTED = {"election": "simulated = true"}  # so it takes nothing from the real election of its year


def folder(root, **years):
    """Each keyword is a year after an underscore, with its files' texts by name."""
    for year, files in years.items():
        (root / year[1:]).mkdir(exist_ok=True)
        for name, text in files.items():
            (root / year[1:] / (name + (".toml" if name == "election" else ".csv"))).write_text(text)
    return root


def test_an_own_office_has_its_date_its_size_and_its_vote(tmp_path):
    files = {"races": WARDS, "results": WON, "election": "date = 2021-04-06\nsize = 2", "notes": "to do"}
    history = read_history(folder(tmp_path, _2021=files, _2023={"races": WARDS}), alone=True)
    election = history.election(2021)
    assert history.cycles == (2021,) and election.date == dt.date(2021, 4, 6)
    assert (history.offices["city_council"].label, history.offices["city_council"].size) == ("City Council", 2)
    margins = election.results.set_index("race_id")["margin"].to_dict()
    assert margins == {"2021-city_council-1": 20, "2021-city_council-2": -10, "2021-generic": 5}
    assert "2023 has no results.csv" in history.notes[1] and "notes.csv" in history.notes[2]


def test_a_chamber_with_no_size_is_whole_only_if_no_district_is_missing(tmp_path):
    gaps = {"races": WARDS.replace(",2,", ",3,"), "results": "state,district,margin\nWI,1,5\nWI,3,6"}
    history = read_history(folder(tmp_path, _2019={"races": WARDS, "results": WON}, _2021=gaps), alone=True)
    assert [history.election(year).offices["city_council"].size for year in history.cycles] == [2, None]
    assert "4 of 4 races are decided" in history.notes[0]


def chamber(office, state):
    races = "office,state,district,lean\n" + "\n".join(f"{office},{state},{k},{k - 15}" for k in range(1, 31))
    results = "office,district,margin\n" + "\n".join(f"{office},{k},{k - 12.5}" for k in range(1, 31))
    polls = f"pollster,office,district,end_date,sample_size,dem,rep\nAcme,{office},7,2021-10-20,500,45,50"
    return {"races": races, "results": results, "polls": polls, "election": f"[offices.{office}]\nsize = 30"}


@pytest.mark.parametrize(("office", "state", "race"), [("House", "VA", "house-VA-7"), ("senate", "", "senate-7")])
def test_a_legislatures_house_or_senate_is_not_taken_for_congress(tmp_path, office, state, race):
    history = read_history(folder(tmp_path, _2021=chamber(office, state)), alone=True)
    assert list(history.election(2021).polls["race_id"]) == [f"2021-state_{race}"]
    assert history.offices[f"state_{office.lower()}"].size == 30 and "30 of 30 races" in history.notes[0]
    with pytest.raises(ForecastError, match="add --no-archive, or call the office state_"):
        read_history(tmp_path)


def test_a_legislatures_swing_counts_neither_its_leans_nor_its_unopposed_seats(tmp_path):
    files = {"races": WARDS + "\nCity Council,3,25", "results": WON + "\n3,40,0", "election": "size = 3"}
    history = read_history(folder(tmp_path, _2019=files, _2021=files), alone=True)
    # The others ran 10 and 0 ahead of their leans.
    assert history.election(2021).results["margin"].iloc[-1] == 5
    assert sum("-generic" in note for note in history.notes) == 1


def test_the_senate_alone_gives_a_rough_national_vote_that_is_not_written_out(tmp_path):
    races = seats_for(2026).races.query("office == 'senate'")
    side = races["incumbent"].map({"DEM": 1, "REP": -1}).fillna(0)
    margin = 3 + 0.8 * races["lean"] + 8 * side + 0.3 * races["incumbent_excess"].fillna(0) * side.abs()
    results = races[["race_id"]].assign(margin=margin).to_csv(index=False)
    election = read_history(folder(tmp_path, _2026={"results": results})).election(2026)
    nation = election.results.set_index("race_id").loc["2026-generic"]
    assert nation["margin"] == pytest.approx(3) and nation["rough"]
    assert "generic" not in (write_history([election], tmp_path / "out") / "2026" / "results.csv").read_text()


def test_a_special_election_that_only_the_results_tell_of_is_a_race(tmp_path):
    results = "race_id,margin\n2026-senate-PA-special,-3\n2026-senate-TX-special,4\n2026-senate-NC,1"
    election = choose_history(folder(tmp_path, _2026={"results": results, **INVENTED})).election(2026)
    assert list(election.results["race_id"][:3].sort_values()) == [
        f"2026-senate-{seat}" for seat in ("NC", "PA-special", "TX-special")
    ]


def test_a_staggered_chambers_holdovers_are_the_earlier_winners(tmp_path):
    later = {"races": WARDS.replace(",1,", ",3,").replace(",2,", ",4,"), "results": "district,margin\n3,5\n4,6"}
    first = {"races": WARDS, "results": WON, "election": "size = 4"}
    history = read_history(folder(tmp_path, _2019=first, _2021=later, _2023=first), alone=True)
    held = [history.election(year).holdovers.get("city_council") for year in history.cycles]
    assert held == [None, (1, 1, 0), (2, 0, 0)]
    assert list(history.election(2023).races["holder"]) == ["DEM", "REP"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"election": "date = 2020-04-06"}, "election.toml: the date 2020-04-06 is no day of 2021"),
        ({"election": "president = 'Whig'"}, "Write the party"),
        ({"election": "president = DEM"}, "election.toml: Invalid value"),
        ({"election": "sise = 2"}, "'sise' is no setting"),
        ({"election": "size = 1"}, "has 2 city_council seats, but the chamber's size is 1"),
        ({"election": "[offices.senate]\nsize = 33"}, "such as state_senate"),
        ({"races": "office,district\nCity Council,1"}, "row 2.*Give its lean"),
    ],
)
def test_a_mistake_is_named(tmp_path, changes, message):
    with pytest.raises(ForecastError, match=message):
        read_history(folder(tmp_path, _2021={"races": WARDS, "results": WON, **changes}), alone=True)


def test_a_folder_that_is_no_history_is_named(tmp_path):
    for path, message in ((tmp_path / "nowhere", "does not exist"), (EXAMPLE / "2026", "subfolder for each year")):
        with pytest.raises(ForecastError, match=message):
            choose_history(path)


def test_winners_become_holders_and_an_undecided_seat_is_unknown(tmp_path):
    results = (
        "race_id,margin,dem_candidate,rep_candidate\n2026-generic,4,,\n2026-house-PA-1,7,Ann Vale,Brian Fitzpatrick\n"
        "2026-house-PA-2,50,Brendan Boyle,Bo Day\n2026-house-PA-3,,,\n2026-senate-OH-special,2,Cy Fox,Jon Husted"
    )
    seats = seats_for(2028, choose_history(folder(tmp_path, _2026={"results": results, **INVENTED})))
    races = seats.races.set_index("race_id")
    lean = shipped_roster().query("office == 'house' and state == 'PA' and district == 1")["lean"].item()
    columns = ["member", "holder", "incumbent", "first_term", "unknown_holder"]
    assert list(races.loc["2028-house-PA-1", columns]) == ["Ann Vale", "DEM", "DEM", True, False]
    assert races["incumbent_excess"]["2028-house-PA-1"] == pytest.approx(7 - lean - 4)
    assert races["incumbent_was"]["2028-house-PA-1"] == -1
    assert list(races.loc["2028-house-PA-2", columns]) == ["Brendan Boyle", "DEM", "DEM", False, False]
    assert list(races.loc["2028-house-PA-3", columns[1:]]) == ["", "", False, True]
    assert list(races.loc["2028-senate-OH", columns[:2]]) == ["Cy Fox", "DEM"]
    assert sum(seats.holdovers["senate"]) + len(seats.undecided_holdovers) == 66 and seats.undecided_holdovers


def test_one_certified_result_amends_the_shipped_seats_and_leaves_the_rest(tmp_path):
    history = read_history(folder(tmp_path, _2026={"results": "race_id,margin\n2026-house-MN-1,0.1"}))
    held = history.roster(2028).query("office == 'house'")["holder"].value_counts()
    assert held.to_dict() == {"DEM": 260, "REP": 173, "": 2}
    assert [note.kind for note in history.notes] == ["amended_years"]


def test_a_year_before_the_shipped_seats_amends_them_and_adds_none(tmp_path):
    races = "office,state,district,special,lean\nsenate,OK,,no,-30\nsenate,OK,,yes,-30\nsenate,PA,,no,-2"
    results = "race_id,margin\n2022-senate-OK,3\n2022-senate-OK-special,-26\n2022-senate-PA,5"
    abolished = {
        "races": "office,state,district,lean\nhouse,CA,53,30\nhouse,WV,3,-50",
        "results": "race_id,margin\n2020-house-CA-53,19\n2020-house-WV-3,-43",
    }
    history = read_history(folder(tmp_path, _2020=abolished, _2022={"races": races, "results": results}))
    seats, shipped = (
        roster.set_index(["office", "state", "district", "senate_class"])["holder"]
        for roster in (history.roster(2028), shipped_roster(2028))
    )
    assert seats.index.equals(shipped.index)
    assert seats[seats != shipped].to_dict() == {("senate", "OK", 0, 3): "DEM"}


def test_the_examples_senators_hold_over():
    results = pd.read_csv(EXAMPLE / "2026" / "results.csv")
    regular = results[results["race_id"].str.fullmatch(r"2026-senate-\w\w")]
    earlier = shipped_roster().query("senate_class == 1")["holder"]
    dem = (regular["margin"] > 0).sum() + (earlier == "DEM").sum()
    assert seats_for(2028, choose_history(EXAMPLE)).holdovers["senate"] == (dem, 66 - dem, 0)


def test_a_presidential_election_gives_the_next_president_and_new_leans(tmp_path):
    places = shipped_places().query("state != 'US'")
    margins = places["lean"] + 6 + 10 * (places["state"] == "TX")
    rows = places[["state", "district"]].assign(office="president", margin=margins).to_csv(index=False)
    seats = seats_for(2030, choose_history(folder(tmp_path, _2028={"results": rows})))
    nation = margins[places["district"] == 0].dot(turnout := places.query("district == 0")["turnout"]) / turnout.sum()
    texas = seats.races.set_index("race_id")["lean"]["2030-governor-TX"]
    assert seats.president == "DEM"
    assert texas == pytest.approx(margins[places["state"] == "TX"].item() - nation, abs=0.01)


def test_what_is_written_is_read_back_and_never_overwritten(tmp_path):
    written = simulated_legislature([2021, 2023], seats=12)
    read = read_history(write_history(written, tmp_path), alone=True).election(2023)
    columns = ["race_id", "lean", "holder", "incumbent"]
    pd.testing.assert_frame_equal(read.races[columns], written[1].races[columns])
    pd.testing.assert_frame_equal(read.results[list(written[1].results)], written[1].results)
    assert sorted(read.polls["margin"]) == pytest.approx(sorted(written[1].polls["margin"]))
    assert (read.date, read.simulated, read.offices["assembly"].size) == (written[1].date, True, 12)
    with pytest.raises(ForecastError, match="would be overwritten"):
        write_history(written, tmp_path)


def test_an_edited_folder_is_read_again(tmp_path):
    for votes, margin in (("60,40", 20), ("40,60", -20)):
        folder(tmp_path, _2021={"races": WARDS, "results": WON.replace("60,40", votes)})
        assert choose_history(tmp_path, archive=False).election(2021).results["margin"][0] == margin


def test_results_may_be_an_open_document_spreadsheet(tmp_path):
    folder(tmp_path, _2021={"races": WARDS})
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in row.split(",")
        )
        + "</table:table-row>"
        for row in WON.splitlines()
    )
    with zipfile.ZipFile(tmp_path / "2021" / "results.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Results">{rows}</table:table>')
    results = read_history(tmp_path, alone=True).election(2021).results.set_index("race_id")
    assert results.loc["2021-city_council-1", "margin"] == 20
