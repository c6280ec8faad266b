"""Leans, money and approval, held against what is known. Every name and figure here is invented."""

import datetime as dt
from pathlib import Path

import pandas as pd
import pytest

import forecast
from forecast import ForecastError
from forecast.readers.approval import SHIPPED, approval_covariates
from forecast.readers.campaign.race_edits import edited_races
from forecast.readers.campaign.races_file import races_table, read_races
from forecast.readers.campaign.standing import seats_for
from tests import damage
from tests.forecast.readers.invented import read_fundraising

CASES = Path(__file__).parents[2] / "cases"
SEATS = seats_for(2028)
RACES = races_table(SEATS.races)
SENATE = RACES[RACES["office"] == "senate"]
NEW_MAP = [9, 3, 33, 17, 10, 5, 9, 19, -48, 14, 15]
VIRGINIA = pd.DataFrame({"office": "house", "state": "VA", "district": range(1, 12), "lean": NEW_MAP})
LAST_READING = pd.read_csv(SHIPPED, parse_dates=["date"]).iloc[-1]


def run(polls=None, **options):
    return forecast.run(polls, **{"cycle": 2028, "as_of": "2028-10-31", "draws": 100} | options)


def kinds(notes):
    return [note.kind for note in notes]


def known(result, name):
    return result.snapshot.covariates.query("name == @name")["value"].tolist()


def leans(source):
    table = read_races(source)
    races = edited_races(table, SEATS, {})
    table.account()
    return {race["race_id"]: (race["lean"], race["holder"]) for race in races}, table.notes


def approval(source, cycle=2028, as_of=dt.date(2028, 10, 31)):
    found = approval_covariates(source, cycle=cycle, as_of=as_of)
    return found.covariates["value"].tolist(), found.notes


def approval_polls(nets, day="2028-10-01", **columns):
    shares = {"approve": [48 + net / 2 for net in nets], "disapprove": [48 - net / 2 for net in nets]}
    return pd.DataFrame({"pollster": list("ABCDEFGH"[: len(nets)]), "end_date": day, **shares, **columns})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lean: -lean, "reversed"),
        (abs, "minus signs"),
        (lambda lean: lean / 100, "fractions"),
        (lambda lean: 50 + lean / 2, "share"),
        (lambda lean: lean / 2, "Cook"),
        (lambda lean: lean + 8, "as margins would be"),
    ],
)
def test_miswritten_leans_are_refused_with_the_cause(change, cause):
    with pytest.raises(ForecastError, match=cause):
        leans(SENATE.assign(lean=change(SENATE["lean"])))


def test_one_offices_reversed_leans_are_found_among_the_rest():
    with pytest.raises(ForecastError, match="11 governor leans seem to have their sides reversed"):
        run(races=RACES.assign(lean=RACES["lean"].mask(RACES["office"] == "governor", -RACES["lean"])))


def test_a_new_map_passes_unless_it_misses_its_states_average():
    assert leans(VIRGINIA)[1] == []
    assert kinds(leans(VIRGINIA.assign(lean=VIRGINIA["lean"].abs()))[1]) == ["leans_off_average"]
    with pytest.raises(ForecastError, match="reversed: 11 in VA average -8"):
        leans(VIRGINIA.assign(lean=-VIRGINIA["lean"]))


def test_renumbered_districts_everywhere_are_no_mistake():
    house = RACES[RACES["office"] == "house"]
    assert leans(house.assign(lean=house.groupby("state")["lean"].transform(lambda own: own.to_numpy()[::-1])))[1] == []


def test_one_far_lean_is_used_and_named_even_in_a_forecasts_own_table():
    table = run(offices="senate").races
    result = run(races=table.assign(lean=table["state"].map({"ID": 36})))
    (note,) = (note for note in result.notes if note.kind == "far_leans")
    assert (
        "2028-senate-ID is +36" in note and result.snapshot.races.set_index("race_id")["lean"]["2028-senate-ID"] == 36
    )


def test_a_history_holds_its_leans_too(tmp_path):
    (year := tmp_path / "2028").mkdir()
    SENATE[["office", "state"]].assign(margin=SENATE["lean"] + 1).to_csv(year / "results.csv", index=False)
    SENATE.assign(lean=SENATE["lean"].mask(SENATE["state"] == "ID", 36)).to_csv(year / "races.csv", index=False)
    assert "far_leans" in kinds(forecast.read_history(tmp_path).notes)
    SENATE.assign(lean=SENATE["lean"] / 100).to_csv(year / "races.csv", index=False)
    for alone in (False, True):
        with pytest.raises(ForecastError, match="leans seem to be fractions"):
            forecast.read_history(tmp_path, alone=alone)


@pytest.mark.parametrize("day", ["7 Nov 2028", "11/7/2028", "7.11.2028"])
def test_a_races_file_takes_the_shared_options_and_dates(day):
    table = pd.DataFrame({"Seat": [2], "Tilt": "D+4", "election_date": day, "holder": "Democart"})
    result = run(races=table, offices="house", state="VA", columns={"district": "Seat", "lean": "Tilt"})
    race = result.snapshot.races.set_index("race_id").loc["2028-house-VA-2"]
    assert race[["lean", "holder"]].tolist() == [4, "DEM"] and result.snapshot.date == dt.date(2028, 11, 7)


def test_polls_with_their_sides_swapped_are_refused_and_a_landslide_is_not():
    shares = {"dem": 47 + (SENATE["lean"] + 15) / 2, "rep": 47 - (SENATE["lean"] + 15) / 2}
    polls = SENATE[["office", "state"]].assign(pollster="Alder", end_date="2028-10-20", **shares)
    assert run(polls).races["n_polls"].sum() == len(SENATE)
    with pytest.raises(ForecastError, match="polls seem to have their sides reversed"):
        run(polls.rename(columns={"dem": "rep", "rep": "dem"}))


def test_a_member_with_no_stated_party_keeps_their_money():
    files = {"races": CASES / "races_for_the_fec_cases.csv", "fundraising": CASES / "fec_with_an_unknown_party.csv"}
    result = run(as_of="2028-03-01", **files)
    assert known(result, "rep_raised") == [1_000_000] and known(result, "dem_raised") == [3_000]


def test_a_blank_total_is_unknown():
    result = run(races=CASES / "races_for_the_fec_cases.csv", fundraising=CASES / "fec_with_a_blank_total.csv")
    assert known(result, "rep_raised") == known(result, "dem_raised") == []
    assert "MADEUP, BEN (the campaign's total is blank)" in " ".join(result.notes)


def test_a_filing_saved_by_a_european_spreadsheet():
    assert money(GOOD_FEC.assign(Individual_Contribution=["24.000.000", "2.000"], Cand_Office_St="nc"))[0] == [
        24e6,
        2e3,
    ]


def test_sums_in_thousands_are_refused():
    filers = pd.read_csv(CASES / "fec_with_an_unknown_party.csv").iloc[[0] * 25].assign(Individual_Contribution=950)
    with pytest.raises(ForecastError, match="in thousands or millions"):
        read_fundraising(filers, SEATS.races, cycle=2028)


def test_known_covariates_are_held_too():
    rows = {
        "race_id": "2028-senate-NC",
        "date": "2028-10-01",
        "name": ["dem_raised", "rep_raised"],
        "value": [24e9, 9e6],
    }
    share = {"race_id": ["2028-generic"], "date": "2028-10-01", "name": "approval", "value": 42}
    result = run(offices="senate", covariates=pd.concat(map(pd.DataFrame, (rows, share))))
    assert known(result, "dem_raised") == [] and {"money_implausible", "approval_moved"} <= set(kinds(result.notes))
    ratings = SENATE[["office", "state"]].assign(date="2028-10-01", rating=(-SENATE["lean"] / 6).clip(-3, 3).round())
    with pytest.raises(ForecastError, match="ratings seem to have their sides reversed"):
        run(offices="senate", covariates=ratings)


def test_approval_on_the_issues_is_left_out():
    assert approval(CASES / "approval_by_issue.csv")[0][-1] == -10


def test_a_lost_digit_is_left_out_and_named():
    readings, notes = approval(CASES / "approval_with_a_lost_digit.csv")
    assert readings[-1] == -9 and "row 4 (Invented Cedar, 42 to 5)" in notes[1]


def test_one_wild_approval_poll_is_downweighted_and_several_that_agree_are_believed():
    readings, notes = approval(approval_polls([-20, -22, -18, 20]))
    assert readings[-1] == (-20 - 22 - 18 - 19) / 4 and "row 5 (D" in notes[1]
    readings, notes = approval(approval_polls([22, 24, 26]))
    assert readings[-1] == 24 and kinds(notes) == ["approval_rows", "approval_moved"]


def test_approval_that_is_reversed_or_of_someone_else_is_refused():
    with pytest.raises(ForecastError, match="sides reversed"):
        approval(approval_polls([22, 24, 26, 25], "2026-10-20"))
    with pytest.raises(ForecastError, match="polls Ann Lee, but the president was Donald Trump"):
        approval(approval_polls([-10, -12], politician="Ann Lee"))
    names = ["Trump", "President Trump", "Donald J. Trump", "Ann Lee"]
    assert approval(approval_polls([-10, -12, -14, 5], politician=names))[0] == [LAST_READING["value"], -12]


def test_a_users_polls_add_to_the_shipped_readings():
    eve = {"cycle": 2026, "as_of": dt.date(2026, 11, 1)}
    shipped, added = approval(None, **eve)[0], approval(approval_polls([-20], "2025-05-03"), **eve)[0]
    assert added[-60:] == shipped[-60:] and 0 < max(abs(a - b) for a, b in zip(added, shipped, strict=True)) < 1
    # Nine days on, the last shipped reading keeps four fifths of its pollsters.
    day, weight = LAST_READING["date"] + pd.Timedelta(days=9), 0.8 * LAST_READING["pollsters"]
    pooled = (weight * LAST_READING["value"] - 15) / (weight + 1)
    assert approval(approval_polls([-15], day, published=day))[0][-1] == pytest.approx(pooled, abs=0.005)


# Good files, spoilt at random.


def spoil(header, name, *changes, every=False):
    """Damage to one cell of a column, which a note should name by that row's `name`; or to every cell."""

    def harm(table, rng):
        k, change = table.rows[0].index(header), rng.choice(changes)
        for row in table.rows[1:] if every else [rng.choice(table.rows[1:])]:
            row[k] = str(change(row[k]))
        table.names.append(header if every else row[table.rows[0].index(name)])

    return harm


def times(factor):
    return lambda cell: round(float(cell) * factor, 4)


def slip(cell):
    return {"DEM": "Democart", "REP": "Repubican"}[cell]


GOOD_RACES = SENATE[SENATE["lean"].abs() > 12].head(8)[["office", "state", "holder", "lean"]].round(1)
GOOD_RACES = GOOD_RACES.assign(race_id="2028-senate-" + GOOD_RACES["state"], lean=GOOD_RACES["lean"] + 1)
GOOD_APPROVAL = approval_polls([-24, -20, -28, -22, -26], "2026-11-20", politician="Donald Trump")
GOOD_APPROVAL["pollster"] = ["Alder", "Birch", "Cedar", "Dogwood", "Elm Group"]
GOOD_FEC = pd.read_csv(CASES / "fec_with_a_blank_total.csv").fillna(18e6).assign(Coverage_End_Date="2028-09-30")


def money(source):
    found = read_fundraising(source, SEATS.races.query("race_id == '2028-senate-NC'").assign(incumbent=""), cycle=2028)
    return found.covariates["value"].tolist(), found.notes


KINDS = {
    "races": (
        leans,
        GOOD_RACES.round(1),
        spoil("lean", "race_id", times(-1), times(0.01), times(10)),
        spoil("lean", "", times(-1), times(0.01), lambda cell: cell.lstrip("-"), every=True),
        spoil("holder", "race_id", slip),
    ),
    "approval": (
        approval,
        GOOD_APPROVAL,
        spoil("approve", "pollster", lambda cell: cell[0], lambda cell: cell[1:], times(0.01), times(10)),
        spoil("disapprove", "pollster", lambda cell: cell[0], lambda cell: cell[1:]),
        spoil("politician", "politician", lambda cell: "Ann Lee"),
    ),
    "money": (
        money,
        GOOD_FEC,
        spoil("Individual_Contribution", "Cand_Name", lambda cell: "", lambda cell: "N/A", times(100), times(-1)),
        spoil("Cand_Party_Affiliation", "Cand_Name", slip),
    ),
}


@pytest.mark.parametrize("seed", [0, 2, *range(1, 24, 2)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_is_read_rightly_or_named_or_refused(kind, seed, tmp_path):
    read, good, *harms = KINDS[kind]
    damage.check(read, good.to_csv(index=False), seed, tmp_path, harmful=[*harms, *harms, *damage.HARMFUL])
