import numpy as np
import pandas as pd
import pytest

from forecast import ForecastError, trend
from tests.forecast.trends.invented import last, steady

DEMOCRATS, REPUBLICANS = {"Ann Lee": 37, "Cy Poe": 23, "Di Fox": 15}, {"Bo Ruskin": 45, "Al Vale": 30}


def long(shares, party, stage="primary", n=8):
    wide = steady(n, **shares)
    rows = wide.melt(["pollster", "date", "n"], var_name="candidate", value_name="pct").dropna()
    return rows.assign(party=party, stage=stage).sort_values("date", kind="stable", ignore_index=True)


def test_one_primary_is_smoothed_as_it_is():
    result = trend(long(DEMOCRATS, "DEM"))
    assert last(result).to_dict() == pytest.approx(DEMOCRATS | {"Other": 25}, abs=0.3)
    assert (result.ledger["fate"] == "used").all()
    assert result.polling_error > 2 * trend(steady(2, **DEMOCRATS), model="walk").polling_error


@pytest.mark.parametrize(
    ("name", "contest"),
    [
        ("2028 Democratic primary", {"cycle": 2028, "primary": "DEM"}),
        ("Iowa GOP caucuses", {"state": "IA", "primary": "REP"}),
        ("Texas Senate primary (D)", {"office": "senate", "state": "TX", "primary": "DEM"}),
    ],
)
def test_the_name_of_a_race_may_say_that_it_is_a_primary(name, contest):
    assert trend(steady(2, **DEMOCRATS).assign(race=name), model="walk").field.contest.items() >= contest.items()


def test_of_several_contests_the_user_is_told_how_to_choose():
    both = pd.concat([long(DEMOCRATS, "DEM"), long(REPUBLICANS, "REP")])
    with pytest.raises(ForecastError, match=r"DEM, REP.*--primary DEM"):
        trend(both)
    with pytest.raises(ForecastError, match='--matchup "Ann Lee,Cy Poe"'):
        trend(both.drop(columns="party").assign(question_id=np.repeat([1, 2], [24, 16])))
    general = long({"Ann Lee": 48, "Bo Ruskin": 44}, ["DEM"] * 8 + ["REP"] * 8, "general")
    everything = pd.concat([both, general])
    assert trend(everything, primary="Republican", model="walk").options == [*REPUBLICANS, "Other"]
    assert "--primary" in "".join(trend(everything, model="walk").notes)


def test_a_primary_goes_on_when_its_leader_leaves():
    shares = {"Ann Lee": [40] * 15 + [None] * 9, "Cy Poe": [20] * 15 + [45] * 9, "Di Fox": [15] * 15 + [30] * 9}
    result = trend(long(shares, "DEM", n=24))
    assert last(result)[list(shares)].tolist() == pytest.approx([0, 45, 30], abs=1.5)


@pytest.mark.parametrize("slip", ["Anne Lee", "Ann Le", "ANN LEE", "Lee", "Ann Lee (D)", "Ann Eel"])
def test_a_misspelling_is_no_candidate_who_left(slip):
    polls = long(DEMOCRATS, "DEM")
    plain = trend(polls, model="walk")
    polls.loc[3, "candidate"] = slip
    pd.testing.assert_frame_equal(trend(polls, model="walk").table, plain.table)


@pytest.mark.parametrize(("first", "second"), [("party_e", "party_g"), ("Joe Lee", "Jill Lee"), ("List 1", "List 2")])
def test_options_that_are_only_alike_stay_apart(first, second):
    polls = steady(8, Amber=45, Beige=40, **{first: [5] * 4 + [None] * 4, second: [None] * 4 + [5] * 4})
    assert {first, second} < set(trend(polls, model="walk").options)


def test_pollsters_keep_the_files_names():
    polls = steady(4, Amber=45, Beige=40).assign(pollster=["Fox News", "PPP[12]", "FOX News", "Fox News"])
    assert set(trend(polls).house_effects["pollster"]) == {"Fox News", "PPP"}


def test_other_follows_its_polls_where_pollsters_differ_widely_on_it():
    rest = np.tile([0, 0.1, 1, 2, 3], 8)
    result = trend(steady(40, Amber=55 - rest / 2, Beige=45 - rest / 2))
    assert last(result)["Other"] == pytest.approx(rest.mean(), rel=0.2)


@pytest.mark.parametrize(
    "answers",
    [
        {"Approve": 41, "Disapprove": 55},
        {"Approve": 41, "Disapprove": 55, "Net approval": 2},
        {"yes": 41, "no": 55, "alternate_answers": 4, "politician": "Ann Lee"},
        {"Strongly approve": 20, "Somewhat approve": 21, "Somewhat disapprove": 10, "Strongly disapprove": 45},
    ],
)
def test_approval_has_a_net_and_no_winner(answers):
    result = trend(steady(8, **answers))
    net, draws = result.standings().iloc[0], result.draws()
    assert net["option"] == "Net approval" and "p_lead" not in net and "vote" not in "".join(result.notes)
    assert net["mean"] == pytest.approx(-14, abs=0.2) == result.table["net"].iloc[-1]
    assert net["p97.5"] == pytest.approx((draws["Approve"] - draws["Disapprove"]).quantile(0.975), abs=0.02)


def test_a_referendum_is_a_vote_and_two_peoples_approval_is_refused():
    assert trend(steady(4, Yes=52, No=44), model="walk").net is None
    for column in ("politician", "subject"):
        with pytest.raises(ForecastError, match="several people"):
            trend(steady(4, approve=41, disapprove=55, **{column: ["Ann Lee", "Cy Poe"] * 2}))


def test_one_subgroup_is_followed_but_two_are_not_averaged():
    polls = steady(4, Lee=41, Poe=30, subpopulation="d")
    assert "one_subgroup" in [note.kind for note in trend(polls, model="walk").notes]
    with pytest.raises(ForecastError, match="subgroup"):
        trend(pd.concat([polls, polls.assign(subpopulation="r", Lee=20)]))
