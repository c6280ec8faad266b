"""Invented forecasts for the reports' tests."""

import datetime as dt
from functools import cache

import pandas as pd

import reports
from forecast import Election, predict
from forecast.elections.election import Holdovers
from forecast.elections.offices import OFFICES, Office, race_id
from tests.support import DAY, run, small_fit

HOSTILE = "</script><img src=x onerror=alert(1)> $\\x$<!--draws-->"
SEATS = [
    ("senate", "PA", 0, "Robert P. Vale Jr.", "Ann Ruskin", {"incumbent": "DEM"}),
    ("senate", "OH", 0, "Pat Paxton", "Ed Lowe", {"inferred": True}),
    ("senate", "KS", 0, "Tom O'Hallow", "Virginia Reed", {"lean": -6.0}),
    ("senate", "AR", 0, "José Núñez", "Al Stone", {"lean": -9.0}),
    ("senate", "WV", 0, "Di Marsh", "Bo Cole; Cy Dunn", {"incumbent": "REP", "incumbent_name": "Cy Dunn"}),
    ("senate", "VA", 0, "Eve Finch", "Gus Hale", {"dem_caucus": "OTHER", "lean": 12.0}),
    ("governor", "PA", 0, "Ida Jones", "Kit Lamb", {"lean": 3.0}),
    *(("house", "NY", k, "", "", {"lean": 3.0 * (13 - k)}) for k in range(1, 26)),
    ("house", "NY", 26, "Mo Nash", "", {"certain": "DEM"}),
    ("house", "AK", 1, "", "", {"lean": -8.0}),
]


def _forecast(seats, polls, **extras):
    columns = ("office", "state", "district", "dem_candidate", "rep_candidate")
    usual = {"lean": 0.0, "incumbent": "", "incumbent_name": "", "inferred": False, "certain": "", "dem_caucus": "DEM"}
    races = [{**dict(zip(columns, s, strict=False)), "race_id": race_id(2028, *s[:3]), **usual, **s[5]} for s in seats]
    rows = [
        {"race_id": race, "pollster": firm, "sample_size": 600, "margin": margin}
        | dict.fromkeys(("start_date", "end_date", "published"), pd.Timestamp(DAY - dt.timedelta(days=days_out)))
        for race, firm, days_out, margin in polls
    ]
    election = Election(2028, DAY, "REP", pd.DataFrame(races), pd.DataFrame(rows), **extras)
    return predict(election.as_of(DAY), small_fit(), draws=6001)


@cache
def congress():
    """A Senate that hangs on six races, a governor and part of the House. Ohio has a poll in the last week."""
    polls = [
        ("2028-senate-PA", "Acme", 20, 2.0),
        ("2028-senate-OH", "Acme", 30, -1.0),
        ("2028-senate-OH", "Best", 2, 7.0),
    ]
    return _forecast(SEATS, [*polls, ("2028-senate-VA", "Best", 12, 9.0)], holdovers={"senate": Holdovers(48, 46)})


@cache
def presidential():
    polls = pd.DataFrame({"office": "president", "state": ["US", "PA"], "pollster": ["Acme", "Best"], "dem": 48})
    polls = polls.assign(rep=[46, 48], sample_size=900, start_date="2028-11-01", end_date="2028-11-03")
    return run(polls, offices=["president", "senate"], holdovers="35,31", draws=4000)


@cache
def assembly():
    """A user's own chamber of nine seats, in places that are not states."""
    seats = [
        ("assembly", place, k, "", "", {"lean": 4.0 * (k - 2)}) for place in ("North", "Öst", "Lake") for k in (1, 2, 3)
    ]
    offices = {**OFFICES, "assembly": Office("Assembly", size=9)}
    return _forecast(seats, [("2028-assembly-North-2", "Acme", 3, 4.0)], offices=offices)


@cache
def page_of(forecast):
    return reports.forecast_report(forecast)
