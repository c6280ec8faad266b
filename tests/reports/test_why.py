"""The sentences on why, against values worked on paper and against the explanation's own arithmetic."""

import math

import pytest

from forecast import explain
from forecast.results.breakdown import explain_all
from reports.why import BORROWING, why
from tests.reports.elections import congress, presidential

TERMS = {"Partisan lean": -5.0, "Incumbency: the constant part": 3.0, "Incumbent's first defence": -1.0, "Ads": -1.0}
RACE = {
    **{"n_polls": 12, "polls_margin": 2.0, "polls_points": 1.5, "prior_mean": -4.0, "fundamentals_points": -1.0},
    **{"borrowed_alike": 1.0, "borrowed_contrary": -3.0, "borrowed_national": -0.5, "borrowed_points": -2.5},
    "mean": -2.0,
}


def test_it_names_the_polls_the_fundamentals_and_the_largest_pull():
    assert why(RACE, TERMS) == [
        "Its 12 polls average D+2.0, once adjusted for known biases.",
        "The fundamentals say R+4.0, chiefly from how the place usually votes (R+5.0) and incumbency (D+2.0); "
        "with the polls, that makes D+0.5.",
        "Other evidence moves the forecast to R+2.0, mainly because polls elsewhere look better for the Democrats than "
        "the fundamentals and the national picture suggest, a sign that polls overstate them.",
    ]


def test_the_cause_that_is_named_pulls_the_way_that_the_forecast_moved():
    race = RACE | {"borrowed_alike": 2.5, "borrowed_national": 1.5, "borrowed_points": 1.0, "mean": 1.5}
    assert "I+1.5, mainly because polls of related races are better for the Democrats" in why(race, {}, ("I", "R"))[2]


def test_it_speaks_only_of_what_the_race_has():
    alone = RACE | {"n_polls": 1, "prior_mean": math.nan, "borrowed_points": 0.0, "mean": 2.0}
    assert why(alone, {}) == [
        "Its one poll says D+2.0, once adjusted for known biases.",
        "Other races make little difference, so the forecast is D+2.0.",
    ]
    assert why(RACE | {"n_polls": 0}, {})[:2] == ["It has no polls of its own.", "The fundamentals say R+4.0."]


def test_the_kinds_of_borrowing_add_up():
    races = explain_all(presidential()).summary
    assert list(races[list(BORROWING)].sum(axis=1)) == pytest.approx(list(races["borrowed_points"]))
    vote = explain(congress(), "generic").summary
    assert vote[list(BORROWING)].sum() == pytest.approx(vote["borrowed_points"]) != 0
