"""The national mood of the odd years, which have no House vote to measure it."""

from collections.abc import Iterable

import pandas as pd

from forecast.elections.calendar import election_day
from historical_data import sources

LAST_WEEKS = pd.Timedelta(days=60)


def read_moods(cycles: Iterable[int]) -> dict[int, float]:
    """By year, the median generic-ballot margin of the weeks before its November election.

    It is only a rough stand-in for a national vote, but owes nothing to the few races that it is a yardstick for.
    """
    average, polls = sources.read("generic_average"), sources.read("generic_polls")
    latest = sources.read("generic_polls_2026")
    margins = pd.concat(
        [
            (average["dem_estimate"] - average["rep_estimate"]).set_axis(pd.to_datetime(average["modeldate"])),
            (polls["dem"] - polls["rep"]).set_axis(pd.to_datetime(polls["end_date"], format="%m/%d/%y")),
            (latest["dem"] - latest["rep"]).set_axis(pd.to_datetime(latest["end_date"])),
        ]
    ).sort_index()
    days = {cycle: pd.Timestamp(election_day(cycle)) for cycle in cycles}
    return {cycle: float(margins[day - LAST_WEEKS : day].median()) for cycle, day in days.items()}
