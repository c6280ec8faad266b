"""The day on which each race is held. A race has the election's day, unless its `date` gives it another."""

import datetime as dt

import pandas as pd


def race_days(races: pd.DataFrame, election_day: dt.date) -> pd.Series:
    return races["date"].fillna(pd.Timestamp(election_day))


def days_of(race_ids: pd.Series, races: pd.DataFrame, election_day: dt.date) -> pd.Series:
    """The day of the race that each id names. A national vote has that of most races."""
    days = race_days(races, election_day).set_axis(races["race_id"])
    return days.reindex(race_ids).fillna(pd.Timestamp(main_day(races, election_day))).set_axis(race_ids.index)


def main_day(races: pd.DataFrame, election_day: dt.date, since: dt.date = dt.date.min) -> dt.date:
    """The day with the most races, of those from `since` on. Of equal days it is the last."""
    if races["date"].isna().all():
        return election_day
    days = race_days(races, election_day).dt.date
    return max(days[days >= since].mode(), default=election_day)
