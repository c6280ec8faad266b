"""Invented results as a newsroom keeps them, with its own words for calls and for the share counted."""

import pytest

from forecast import ForecastError
from tests.forecast.readers.results.test_published_layouts import NC, RACES, lines, read


@pytest.mark.parametrize(
    ("header", "row", "winner"),
    [
        ("margin,status", "2.5,Too close to call", ""),
        ("margin,status", "2.5,Called", "DEM"),
        ("margin,status", "2.5,Not certified", "DEM"),
        ("margin,called", "2.5,no", ""),
        ("margin,winner", "2.5,Not yet called", ""),
        ("margin,winner", "2.5,Lee leads", ""),
        ("winner,notes", "GOP hold,", "REP"),
        ("winner,party", "Bo Diaz,R", "REP"),
        ("dem_votes,rep_votes,% of votes in", "810000,800000,35%", ""),
        ("dem_votes,rep_votes,pct_expected_vote", "810000,800000,35", ""),
        ("dem_votes,rep_votes,precincts reporting", "810000,800000,900 of 2700", ""),
        ("dem_votes,rep_votes,precincts reporting", "810000,800000,2700/2700", "DEM"),
        ("dem_votes,rep_votes,reported", "2100000,2000000,1", "DEM"),
        ("dem_votes,rep_votes,reported", "21000,20000,1", ""),
    ],
)
def test_a_race_is_decided_as_its_row_says(header, row, winner):
    assert read(lines(header, row))[0].loc[NC, "winner"] == winner


def test_undervotes_are_not_a_candidates_votes():
    table, _ = read(lines("choice name,party name,total votes,under votes", "Ann Lee,D,600,7", "Bo Diaz,R,400,7"))
    assert table.loc[NC, "margin"] == pytest.approx(20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("GOP margin", "2.5"), "no column of results"),
        (lines("winner,party,margin", "Bo Diaz,R,2.5"), "row 2"),
        (lines("candidate,party,votes", "Ann Lee,D,600") + "\n,Senate,Bo Diaz,R,400", "does not say which state"),
        (lines("margin,winner", ","), "it has no result"),
        ("race_id,margin,reported\n2030-senate-NC,2,1\n2030-house-NC-1,3,1", "may be fractions"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(ForecastError, match=cause):
        read(text)


def test_a_repeated_result_is_named():
    assert read(lines("margin", "2.5", "2.5"))[1]["repeated_results"].values["rows"] == [3]


def test_a_winner_who_trails_is_named_where_a_runoff_could_explain_it():
    _, notes = read(lines("winner,margin", "REP,2.5"), RACES.assign(runoff=True))
    assert notes["lost_later_round"].values["races"] == [NC]
