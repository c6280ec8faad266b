import datetime as dt

import numpy as np
import pandas as pd
import pytest

from forecast.errors import ForecastError
from forecast.readers.approval import approval_covariates, read_approval_polls, weekly_approval


def polls(*rows, **columns):
    table = pd.DataFrame(rows, columns=["pollster", "end_date", "created_at", "yes", "no"])
    return table.assign(**{"politician": "A. President"} | columns)


def readings(source, as_of, cycle=2030):
    found = approval_covariates(source, cycle=cycle, as_of=dt.date.fromisoformat(as_of)).covariates
    return dict(zip(found["date"].astype(str), found["value"], strict=True))


def test_each_pollster_counts_once_from_its_release_for_45_days():
    table = polls(
        ("Old", "1/20/30", "1/21/30 09:15", 60, 30),
        ("Daily", "3/1/30", "3/2/30 09:15", 40, 50),
        ("Daily", "3/2/30", "3/3/30 09:15", 40, 60),
        ("Slow", "3/1/30", "3/13/30 09:15", 45, 50),
    )
    found = readings(table, "2030-04-01")
    assert [found[f"2030-03-{day}"] for day in ("05", "12", "13")] == [(30 - 15) / 2, -15, (-15 - 5) / 2]
    assert max(found) == "2030-03-13"


def test_a_later_poll_never_changes_an_earlier_forecast():
    rng = np.random.default_rng(3)
    end = pd.Timestamp("2030-01-01") + pd.to_timedelta(rng.integers(0, 200, 60), "D")
    released = end + pd.to_timedelta(rng.integers(0, 60, 60), "D")
    table = polls(*zip(rng.choice(list("ABC"), 60), end, released, rng.integers(30, 50, 60), [50] * 60, strict=True))
    for day in ("2030-03-07", "2030-06-18"):
        assert readings(table, day) == readings(table[released <= day], day) != {}


def test_two_presidents_are_never_mixed():
    table = polls(("A", "2029-01-15", "", 30, 60), ("A", "2029-01-26", "", 55, 35), politician=["Last", "Next"])
    weekly = weekly_approval(read_approval_polls(table))
    assert weekly[["president", "value"]].to_numpy().tolist() == [["Next", 20]]
    assert readings(table, "2029-01-25") == {} and readings(table, "2029-02-01") == {"2029-01-29": 20}


def test_a_coming_election_has_the_latest_shipped_reading_of_its_own_president():
    assert max(readings(None, "2026-05-18", 2026)) == "2026-05-12"
    assert list(readings(None, "2027-01-04", 2028)) == ["2026-11-05"]
    assert readings(None, "2027-01-04", 2030) == readings(None, "2024-12-01", 2026) == {}


def test_a_file_accounts_for_its_rows():
    rows = [("A", f"2026-05-{day}", "", 0.4, no) for day, no in (("01", 0.55), ("02", 0.5), ("03", ""), ("30", 0.5))]
    table = polls(*rows, state=["US", "Ohio", "", ""], politician="")
    found = approval_covariates(table, cycle=2026, as_of=dt.date(2026, 5, 18))
    assert found.notes[0].count(": 1") == 4 and "one state" in found.notes[0] and "lacking a share" in found.notes[0]


def test_mistakes_are_named():
    rows = [("A", f"2030-01-0{day}", "", 40, 50) for day in (1, 2, 3)]
    with pytest.raises(ForecastError, match="several people at once: President, Deputy"):
        read_approval_polls(polls(*rows, politician=["President", "Deputy", "President"]))
    with pytest.raises(ForecastError, match="row 2, column 'yes': 'most' is not a number"):
        read_approval_polls(polls(("A", "2030-01-01", "", "most", 50)))
    with pytest.raises(ForecastError, match="no column for approve"):
        read_approval_polls(polls(*rows).drop(columns="yes"))
