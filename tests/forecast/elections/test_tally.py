"""Counts, ballots and tallies, against figures worked on paper."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecast.elections.ballot_lines import counts_of
from forecast.elections.counts import Candidate, Count, Round, summed
from forecast.elections.tally import ballot, tally

ANN, BO, CY = Candidate("Ann Lee", "DEM", 45), Candidate("Bo Day", "REP", 40), Candidate("Cy Fox", "OTHER", 15)
UNNAMED = Round((Candidate("", "DEM"), Candidate("", "REP")))


def counted(*lines):
    """Each line is a name, a party, votes and any other columns."""
    rows = [
        {"race": 1, "name": name, "party": party, "votes": votes, **dict(*more)} for name, party, votes, *more in lines
    ]
    return counts_of(pd.DataFrame(rows), ["race"])[1,]


def test_a_persons_lines_are_added_and_only_valid_votes_count():
    count = counted(
        ("ANN MCLEE", "OTHER", 6),
        ("ANN MCLEE", "DEM", 44),
        ("ANN MCLEE", "REP", 1),
        ("Bo Day", "REP", 40),
        ("Cy Fox", "REP", 4, {"write_in": True}),
        ("Scattering", "OTHER", 5),
        ("Blank/Void", "OTHER", 500),
    )
    result = tally(count, {})
    assert [result[name] for name in ("margin", "other_margin", "votes", "elected")] == [11, -47, 100, "Ann McLee"]
    assert ballot(count, {})["other_candidate"] == "Cy Fox"


def test_ranked_choice_takes_the_last_round_only_if_both_sides_reached_it():
    first = [("Ann Lee", "DEM", 30), ("Bo Day", "REP", 42), ("Cy Fox", "OTHER", 28)]
    last = {"round": 2}
    both = tally(counted(*first, ("Ann Lee", "DEM", 51, last), ("Bo Day", "REP", 49, last)), {})
    assert (both["margin"], both["other_margin"], both["winner"]) == (2, -14, "DEM")
    one = tally(counted(*first, ("Cy Fox", "OTHER", 51, last), ("Bo Day", "REP", 49, last)), {})
    assert (one["margin"], one["winner"], one["elected"]) == (-12, "OTHER", "Cy Fox")


def test_an_open_ballot_has_party_sums_and_waits_for_its_runoff():
    first = [("Ann Lee", "DEM", 40), ("Bo Day", "REP", 35), ("Al Orr", "REP", 25)]
    later = [("Ann Lee", "DEM", 52, {"runoff": True}), ("Bo Day", "REP", 48, {"runoff": True})]
    assert ballot(counted(*first), {})["rep_candidate"] == "Al Orr; Bo Day"
    assert tally(counted(*first), {"runoff": True})["winner"] == ""
    result = tally(counted(*first, *later), {"runoff": True})
    assert (result["margin"], result["runoff_margin"], result["elected"]) == (-20, 4, "Ann Lee")


def test_an_independent_who_carries_a_side_displaces_its_party_and_wins_for_neither():
    count = Count(Round((ANN._replace(votes=5), BO, CY._replace(votes=55, side="DEM"))))
    stood, result = ballot(count, {}), tally(count, {})
    assert [stood[f"dem_{part}"] for part in ("candidate", "caucus", "independent")] == ["Cy Fox", "OTHER", True]
    assert (stood["other_candidate"], stood["other_caucus"]) == ("Ann Lee", "DEM")
    assert (result["margin"], result["winner"]) == (15, "OTHER")
    assert tally(summed([count]), {})["margin"] == -35


def test_a_race_with_one_party_has_a_winner_and_no_margin():
    count = Count(Round((BO, Candidate("Al Orr", "REP", 60))))
    result = tally(count, {})
    assert ballot(count, {})["certain"] == "REP" and math.isnan(result["margin"]) and result["elected"] == "Al Orr"


@pytest.mark.parametrize("unfinished", [{"reported": 50}, {"margin_sd": 2.0}])
def test_an_unfinished_count_elects_nobody_until_it_is_called(unfinished):
    count = Count(Round((ANN._replace(votes=0), BO)), **unfinished)
    assert (tally(count, {})["margin"], tally(count, {})["winner"], ballot(count, {})["certain"]) == (-100, "", "")
    assert tally(replace(count, winner="DEM"), {})["elected"] == "Ann Lee"


def test_a_winner_alone_is_the_races_nominee():
    result = tally(Count(UNNAMED, winner="OTHER"), {"rep_candidate": "Cy Fox", "rep_caucus": "OTHER"})
    assert (result["winner"], result["elected"]) == ("OTHER", "Cy Fox") and math.isnan(result["margin"])


@pytest.mark.parametrize("seed", range(5))
def test_splitting_and_shuffling_lines_changes_nothing_and_the_nation_is_their_sum(seed):
    random = np.random.default_rng(seed)
    votes = random.integers(1, 1000, size=(4, 3, 5))  # races, candidates, counties
    rows = [(race, *(ANN, BO, CY)[k][:2], own) for (race, k, _), own in np.ndenumerate(votes)]
    lines = pd.DataFrame(rows, columns=["race", "name", "party", "votes"]).sample(frac=1, random_state=seed)
    counts = counts_of(lines, ["race"])
    for race, (dem, rep, other) in enumerate(votes.sum(axis=2)):
        result = tally(counts[race,], {})
        assert result["margin"] == pytest.approx(100 * (dem - rep) / (dem + rep + other))
        assert result["winner"] == ("DEM", "REP", "OTHER")[np.argmax([dem, rep, other])]
    dem, rep, _ = votes.sum(axis=(0, 2))
    assert tally(summed(counts.values()), {})["margin"] == pytest.approx(100 * (dem - rep) / votes.sum())
