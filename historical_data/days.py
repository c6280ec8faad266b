"""The sources' dates, against the days of their elections."""

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day

RELEASE_LAG = pd.Timedelta(days=2)  # from a poll's last day to its release, where a source does not say


def election_days(cycles: pd.Series) -> pd.Series:
    """Each year's election day, or a blank for a blank."""
    return pd.to_datetime(cycles.map({cycle: election_day(int(cycle)) for cycle in cycles.dropna().unique()}))


def days_before(days: pd.Series, cycle: int) -> pd.Series:
    return (pd.Timestamp(election_day(cycle)) - days).dt.days


def cycle_after(days: pd.Series) -> pd.Series:
    """The year of the next even year's election, counting the day itself."""
    even = days.dt.year + days.dt.year % 2
    return even + 2 * (days > election_days(even))


def out_by_the_vote(released: pd.Series, ended: pd.Series, cycles: pd.Series) -> pd.Series:
    """The days of release, given that a poll which ended before its election came out by that morning."""
    day = election_days(cycles)
    return released.mask(ended < day, np.minimum(released, day))
