"""Weekly readings of approval: made from polls, pooled, and chosen for an election."""

import datetime as dt
from collections.abc import Iterable

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.offices import generic_id
from forecast.elections.vintages import DATA

SHIPPED = DATA / "approval.csv"
WINDOW = pd.Timedelta(days=45)


def shipped_approval() -> pd.DataFrame:
    return pd.read_csv(SHIPPED, parse_dates=["date"])


def weekly_approval(polls: pd.DataFrame, also: Iterable[pd.Timestamp] = ()) -> pd.DataFrame:
    """The `date, president, value, pollsters` of a reading on each Tuesday, on the last release's day, and `also`.

    A reading is the mean over pollsters of each one's mean net approval, in the polls of the sitting president
    that were public and had ended in the 45 days before. So a daily tracker counts once.
    """
    polls = polls[polls["reason"] == ""].sort_values("end_date", ignore_index=True)
    if polls.empty:
        return polls[["president"]].assign(date=polls["end_date"], value=polls["net"], pollsters=0)
    last = polls["published"].max()
    days = (
        pd.date_range(polls["published"].min(), last, freq="W-TUE")
        .union(pd.DatetimeIndex([last, *also]).unique())
        .sort_values()
    )
    first, stop = days.searchsorted(polls["published"]), days.searchsorted(polls["end_date"] + WINDOW, "right")
    pairs = polls.loc[polls.index.repeat(np.maximum(stop - first, 0))]
    pairs = pairs.assign(date=days[first[pairs.index] + pairs.groupby(level=0).cumcount().to_numpy()])
    newest = pairs.groupby("date")[["president", "end_date"]].transform("last")
    pairs = pairs[(pairs["president"] == newest["president"]) & (term(pairs["date"]) == term(newest["end_date"]))]
    by_pollster = pairs.groupby(["date", "president", "pollster"])["net"].mean()
    return by_pollster.groupby(["date", "president"]).agg(value="mean", pollsters="size").round(2).reset_index()


def pooled(shipped: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """The readings of both, where each counts for the number of its pollsters.

    The latest shipped reading loses them evenly over 45 days, as its polls would leave the window. A poll that is
    in both counts as two of the pollsters, and a file of all the same polls changes nothing.
    """
    earlier = latest(shipped, own["date"], own["president"])
    weight = (earlier["pollsters"] * (1 - earlier["age"] / WINDOW).clip(lower=0)).fillna(0)
    value = (weight * earlier["value"].fillna(0) + own["pollsters"] * own["value"]) / (weight + own["pollsters"])
    both = pd.concat([shipped[~shipped["date"].isin(own["date"])], own.assign(value=value.round(2))])
    return both.sort_values("date", ignore_index=True)


def latest(readings: pd.DataFrame, days: pd.Series, presidents: pd.Series) -> pd.DataFrame:
    """The last reading by each day and its `age`, or blanks where that is of another president or term."""
    found = readings.set_index("date", drop=False).reindex(days, method="ffill").set_axis(days.index)
    found = found.where((found["president"] == presidents) & (term(found["date"]) == term(days)))
    return found.assign(age=days - found["date"])


def for_election(readings: pd.DataFrame, cycle: int, as_of: dt.date) -> pd.DataFrame:
    """As covariates, the readings of the president who sits on election day: two years', or else the latest.

    There are none until that president's term has begun, since a predecessor's approval says nothing.
    """
    day = pd.Timestamp(election_day(cycle))
    public = readings[readings["date"] <= min(day, pd.Timestamp(as_of))]
    last = public[term(public["date"]) == term(pd.Series([day]))[0]].tail(1)
    recent = (public["date"] > pd.Timestamp(election_day(cycle - 2))) | public["date"].isin(last["date"])
    own = public.loc[recent & public["president"].isin(last["president"]), ["date", "value"]]
    return tables.conform(own.assign(race_id=generic_id(cycle), name="approval"), tables.COVARIATES)


def term(days: pd.Series) -> pd.Series:
    """A number for each presidential term, whose last day is 20 January after a year that divides by four."""
    return ((days - pd.Timedelta(days=20)).dt.year - 1) // 4
