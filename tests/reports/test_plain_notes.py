"""The page speaks to a reader, who has no ids, options or files."""

import re
from dataclasses import replace

import pytest

import forecast
from forecast.elections.offices import Office
from reports import candidates
from reports.formats import race_name, seat_name
from reports.pages.plain_notes import plain_notes
from tests.forecast.readers.test_nominees import USUAL, surveys


@pytest.fixture(scope="module")
def georgia(tmp_path_factory):
    rival, typo = {"Ann Vale:DEM": 50, "Cy Dunn:REP": 44}, {"Ann Vale:DEM": 80, "Bo Ruskin:REP": 15}
    path = tmp_path_factory.mktemp("private") / "polls.csv"
    polls = surveys((9, USUAL), (8, rival), (7, USUAL), (6, rival), (2, typo), population="voting age")
    polls.to_csv(path, index=False)
    return forecast.run(path, cycle=2026, as_of="2026-10-27", draws=500)


def published(result):
    return {note.text: note.listed for note in plain_notes(result.notes, result.snapshot.offices)}


def test_notes_have_names_and_dates_in_words(georgia):
    notes = published(georgia)
    (matchup,) = notes["The matchups, by the weight of each race's recent polls:"]
    assert matchup.startswith("Georgia Senate: Ann Vale (D) against Bo Ruskin (R)")
    assert "Firm 2, Georgia Senate, ending 25 October 2026 (margin D+65, weight" in " ".join(notes)
    assert "private" in " ".join(georgia.notes) and not re.search(r"2026-|--|private", " ".join(notes))


def test_a_note_keeps_its_fact_and_loses_its_remedy():
    notes = published(forecast.run(cycle=2030, offices="senate", as_of="2030-01-01", draws=100))
    assert "The president's party is unknown, so the national mood is less sure." in notes


def test_a_what_if_is_in_words(georgia):
    notes = published(replace(georgia, winners={"2026-senate-GA": "REP"}))
    assert any(note.startswith("What if: the Republican wins Georgia Senate.") for note in notes)


def test_a_users_own_sentence_is_published_as_it_was_written(georgia):
    own = "What if your vote_share is in polls.csv? See 2026-10-01 {here}."
    mine = replace(georgia, snapshot=replace(georgia.snapshot, notes=(own,)))
    assert ("text", own, []) in plain_notes(mine.notes)


def test_an_open_nominations_chance_is_the_partys(georgia):
    (race,) = candidates.races_with_candidates(georgia).query("state == 'GA'").itertuples()
    assert [candidates.winner(race, caucus) for caucus in ("DEM", "REP")] == ["Ann Vale (D)", "the Republican"]


def test_a_district_with_no_state_is_named_after_its_chamber():
    offices = {"assembly": Office("State Assembly")}
    assert race_name("2026-assembly-37", offices) == "State Assembly 37"
    assert seat_name("2026-assembly-37", offices) == "District 37"
