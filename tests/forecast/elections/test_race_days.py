import datetime as dt

import pandas as pd
import pytest

import forecast
from forecast.components.inputs import inputs
from forecast.notes import Audience

POLL = {"office": "governor", "pollster": "Alder Research", "sample_size": 900, "dem": 46, "rep": 48}


def run(as_of):
    days = {"start_date": "2027-09-27", "end_date": "2027-09-29"}
    polls = pd.DataFrame([{**POLL, **days, "state": state} for state in ("KY", "LA")])
    return forecast.run(polls, cycle=2027, as_of=as_of, draws=200)


@pytest.mark.parametrize(
    ("as_of", "kentucky", "louisiana", "headline"),
    [("2027-10-01", 32, 8, 32), ("2027-11-02", 0, 18, 0), ("2027-11-10", 0, 10, 10)],
)
def test_each_race_counts_its_days_to_its_own_next_round(as_of, kentucky, louisiana, headline):
    result = run(as_of)
    days_out = result.races.set_index("state")["days_out"]
    assert (days_out["KY"], days_out["LA"], result.snapshot.days_out) == (kentucky, louisiana, headline)


def test_the_model_ages_each_poll_by_its_own_race():
    polls = inputs(run("2027-10-01").snapshot).polls
    assert dict(zip(polls.state, polls.days_out, strict=True)) == {"KY": 35, "LA": 11}


def test_a_reader_is_told_louisianas_day_and_that_it_is_unconfirmed():
    told = {note.kind: note for note in run("2027-10-01").notes if getattr(note, "audience", "") == Audience.READER}
    assert told["own_day"].values["day"] == dt.date(2027, 10, 9)
    assert "unconfirmed_dates" in told
