"""Invented filers in the FEC's layouts, with matches and dates worked by hand."""

import datetime as dt
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecast import run
from forecast.elections import tables
from forecast.errors import ForecastError
from forecast.readers.fundraising import totals
from forecast.readers.fundraising.filings import due_dates, read_filers
from tests.forecast.readers.invented import read_fundraising
from tests.support import beside_mirror

HOUSE, SENATE = "2026-house-OH-9", "2026-senate-OH"


def filer(name, party="DEM", raised=100_000, seat="H09", status="C", through="06/30/2026", state="OH", cash=0):
    return {**locals()}


RIVAL = filer("ROE, RICHARD", "REP", 70_000)
# A state far from the races, whose reports set the file's usual date.
CROWD = [filer(f"CROWD, N{k}", party, state="WY") for k, party in enumerate(["DEM", "REP"] * 3)]


def weball(filers):
    lines = []
    for k, f in enumerate([*filers, *CROWD]):
        cells = [""] * 30
        cells[:5] = f"{f['seat'][0]}6{f['state']}{k:05}", f["name"], f["status"], "1", f["party"]
        cells[10], cells[17:20], cells[27] = f["cash"], (f["raised"], f["state"], f["seat"][1:]), f["through"]
        lines.append("|".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def races(*changes):
    base = {"race_id": HOUSE, "office": "house", "state": "OH", "district": 9, "lean": 0.0, "incumbent": ""}
    base |= {"dem_candidate": "Jane Doe", "rep_candidate": "Richard Roe", "member": ""}
    return tables.conform(pd.DataFrame([base | change for change in changes or [{}]]), tables.RACES)


def senate(**change):
    return {"race_id": SENATE, "office": "senate", "district": 0} | change


@pytest.fixture
def read(tmp_path):
    def read(filers, *changes, **options):
        (tmp_path / "weball26.txt").write_text(weball(filers))
        return read_fundraising(tmp_path / "weball26.txt", races(*changes), **{"cycle": 2026} | options)

    return read


def raised(money, race=HOUSE):
    return money.covariates.query("race_id == @race").sort_values("name")["value"].tolist()


@pytest.mark.parametrize(
    ("nominee", "filed"),
    [
        ("Jane Doe", filer("DOE, JANE Q MRS.")),
        ("Doe", filer("DOE, JANE")),
        ("Bob Núñez Jr.", filer("NUNEZ, ROBERT")),
        ("Buddy Doe", filer("DOE, EARL LEROY")),
        ("Ted Doe", filer('DOE, RAFAEL "TED"', seat="H04")),
        ("J. Randy O'Doe", filer("ODOE, J RANDY", seat="H04")),
        ("Jo Van Doe", filer("VANDOE, JO")),
        ("Jane Doe", filer("ARENS, JANE DOE")),
        ("Jane Doe-Powell", filer("DOE, JANE")),
        ("Rosa Delauro", filer("DELARUO, ROSA")),
        ("Nicholas Lalo", filer("NICK, LALO")),
        ("Jane Doe", filer("DOE, JANE", "IND")),
    ],
)
def test_a_nominee_is_found_however_they_filed(read, nominee, filed):
    loser = filer("LOSER, LEE", raised=900_000)
    assert raised(read([loser, filed, RIVAL], {"dem_candidate": nominee})) == [100_000, 70_000]


@pytest.mark.parametrize(
    "namesake",
    [filer("DOE, JANE", state="PA"), filer("DOE, JANE", "REP", seat="H02"), filer("GIPSON, PAT DOE", raised=900)],
)
def test_a_namesake_is_not_the_nominee_and_absence_is_no_money(read, namesake):
    money = read([namesake, RIVAL])
    assert raised(money) == [0, 70_000] and f"nothing: Jane Doe ({HOUSE})" in money.notes[1]


@pytest.mark.parametrize(
    ("filers", "change", "reason"),
    [
        ([filer("MARRIED, JANE"), RIVAL], {}, "could be MARRIED, JANE"),
        ([RIVAL], {"incumbent": "DEM"}, "must have filed"),
        ([filer("DOE, JANE", raised=0), RIVAL], {"incumbent": "DEM"}, "must have raised"),
        ([filer("DOE, JANE", seat="S00"), RIVAL], {}, "another office"),
        ([filer("DOE, JANE", raised=0, cash=9e6, through="03/31/2026"), RIVAL], {}, "latest report"),
        ([], {}, "nobody in this race"),
    ],
)
def test_an_uncertain_match_is_unknown_and_never_zero(read, filers, change, reason):
    money = read(filers, change)
    assert money.covariates.empty and reason in money.nominees["reason"][0] and "Jane Doe" in money.notes[-1]


def test_one_persons_ids_count_once_and_a_sides_candidates_are_summed(read):
    twice = [filer("DOE, JANE", seat=seat) for seat in ("H09", "H04")]
    money = read([*twice, filer("POE, ED", raised=5_000), RIVAL], {"dem_candidate": "Jane Doe; Ed Poe; Al Nobody"})
    assert raised(money) == [105_000, 70_000] and list(money.nominees["fate"]).count("absent") == 1


def test_a_member_who_runs_for_the_senate_leaves_the_house_seat_to_others(read):
    member = [filer("DOE, JANE", raised=4e5, status="I"), filer("DOE, JANE", raised=2e6, seat="S00")]
    others = [filer("NEW, NAN", raised=2e5), RIVAL, filer("SMITH, SAM", "REP", 3e6, "S00")]
    unnamed = {"dem_candidate": "", "incumbent": "DEM", "member": "Jane Doe"}
    money = read([*member, *others], unnamed, senate(rep_candidate="Sam Smith"))
    assert raised(money, SENATE) == [2e6, 3e6] and raised(money) == [2e5, 70_000]


def test_namesakes_in_two_districts_do_not_share_one_filer(read):
    far = {"race_id": "2026-house-OH-1", "district": 1, "rep_candidate": "Al Far"}
    money = read([filer("DOE, JANE"), RIVAL, filer("FAR, AL", "REP", 8, "H01")], {}, far)
    assert raised(money) == [100_000, 70_000] and raised(money, far["race_id"]) == [0, 8]


@pytest.mark.parametrize(("challenger", "expected"), [(250_000, 100_000), (350_000, 350_000)])
def test_an_unnamed_side_is_the_member_unless_far_outraised(read, challenger, expected):
    filers = [filer("DOE, JANE", status="I"), filer("NEW, NAN", raised=challenger), RIVAL, filer("LESS, LU", "REP", 9)]
    money = read(filers, {"dem_candidate": "", "rep_candidate": "", "incumbent": "DEM"})
    assert raised(money) == [expected, 70_000] and "no named nominee: 2" in money.notes[1]


def test_the_states_other_senator_is_no_candidate(read):
    filers = [filer("SAFE, SUE", raised=9e6, seat="S00", status="I"), filer("NEW, NAN", seat="S00")]
    money = read([*filers, RIVAL | {"seat": "S00"}], senate(dem_candidate=""))
    assert raised(money, SENATE) == [100_000, 70_000]


def test_races_that_the_fec_does_not_cover_get_nothing(read):
    money = read([RIVAL], {"certain": "REP"}, senate(race_id="2026-governor-OH", office="governor"))
    assert money.covariates.empty and "not used" in money.notes[0]


def test_reports_are_due_as_the_law_says():
    ends = pd.to_datetime(pd.Series(["2025-12-31", "2026-03-31", "2026-09-30", "2026-10-14"]))
    assert list(due_dates(ends).astype(str)) == ["2026-01-31", "2026-04-15", "2026-10-15", "2026-10-22"]


def test_no_figure_shows_before_the_races_last_report_is_due(read):
    filers = [filer("DOE, JANE", through="07/15/2026"), RIVAL]
    assert set(read(filers, as_of=dt.date(2026, 7, 23)).covariates["date"]) == {pd.Timestamp("2026-07-23")}
    early = read(filers, as_of=dt.date(2026, 7, 22))
    assert early.covariates.empty and early.nominees[["raised", "through"]].isna().all(axis=None)
    assert set(early.nominees["fate"]) == {"too late"}


def test_a_report_past_the_election_hides_whose_it_was(read):
    doe, late = filer("DOE, JANE"), {"through": "11/23/2026"}
    one, other = read([doe | late, RIVAL]), read([doe, RIVAL | late])
    assert one.covariates.empty and one.nominees.equals(other.nominees) and one.notes == other.notes


def test_the_order_of_filers_does_not_matter(read):
    filers = [filer("DOE, JANE"), filer("DOE, JANE", raised=3, seat="H04"), filer("DOE, TOM", raised=8e5), RIVAL]
    for order in np.random.default_rng(1).permuted(np.tile(range(4), (5, 1)), axis=1):
        assert raised(read([filers[k] for k in order])) == [100_000, 70_000]


@pytest.mark.parametrize(
    "header",
    [
        "can_id,can_nam,can_off_sta,can_off_dis,can_par_aff,can_inc_cha_ope_sea,ind_con,cas_on_han_clo_of_per,cov_end_dat",
        "Cand_Id,Cand_Name,Cand_Office_St,Cand_Office_Dist,Cand_Party_Affiliation,"
        "Cand_Incumbent_Challenger_Open_Seat,Individual_Contribution,Cash_On_Hand_COP,Coverage_End_Date",
    ],
)
def test_candidate_summaries(tmp_path, header):
    rows = [
        'H6OH09001,"DOE, JANE",OH,09,DEM,OPEN,"$1,234,567.50",-$5.00,2026-06-30',
        'H6OH09002,"ROE, RICHARD",OH,09,REP,OPEN,,,',
        'P60000001,"DOE, JANE",US,00,DEM,OPEN,99,,2026-06-30',
    ]
    (tmp_path / "summary.csv").write_text("\n".join([header, *rows]))
    assert raised(read_fundraising(tmp_path / "summary.csv", races(), cycle=2026)) == [1_234_567.5, 0]


def test_the_zip_reads_as_its_file_does(tmp_path):
    with zipfile.ZipFile(tmp_path / "weball26.zip", "w") as packed:
        packed.writestr("weball26.txt", weball([filer("DOE, JANE"), RIVAL]))
    assert raised(read_fundraising(tmp_path / "weball26.zip", races(), cycle=2026)) == [100_000, 70_000]


def test_mistakes_are_named(read, tmp_path):
    with pytest.raises(ForecastError, match=r"reports for 2026\. Download the FEC's file for 2028"):
        read([RIVAL], cycle=2028)
    with pytest.raises(ForecastError, match="row 1, column '18': 'lots' is not a number"):
        read([filer("DOE, JANE", raised="lots")])
    for name, message in (("polls.csv", "as it was downloaded"), ("cut.zip", "damaged")):
        (tmp_path / name).write_text("pollster,dem\nA,50\n")
        with pytest.raises(ForecastError, match=message):
            read_filers(tmp_path / name)


@pytest.mark.archive
def test_the_fecs_own_download_is_read_whole():
    path = beside_mirror("samples/fec_weball26.txt")
    cells = [line.split("|") for line in path.read_text().splitlines() if line[0] != "P"]
    filers = read_filers(path)
    assert list(filers["fec_id"]) == [row[0] for row in cells]
    assert filers["raised"].sum() == pytest.approx(sum(max(float(row[17] or 0), 0) for row in cells))


def test_the_file_is_parsed_once_for_all_the_days_of_a_run(monkeypatch):
    parses, parse = [], totals.read_filers
    monkeypatch.setattr(totals, "read_filers", lambda *given: parses.append(given) or parse(*given))
    fec = Path(__file__).parents[3] / "docs" / "examples" / "fec.csv"
    result = run(cycle=2028, as_of="2028-11-07", offices="senate", fundraising=fec, draws=200)
    assert result.reread(dt.date(2028, 10, 31)).fundraising is not None and len(parses) == 1
