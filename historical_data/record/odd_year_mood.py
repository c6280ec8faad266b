"""The national mood of the odd years, which have no House vote to measure it."""

import pandas as pd

from forecast.elections.calendar import election_day
from historical_data import sources
from historical_data.parts import part

LAST_WEEKS = pd.Timedelta(days=60)
# Each source by its first odd year: its name, and the columns of its day and of its two shares.
_SOURCES = {
    2025: ("generic_polls_2026", "end_date", "dem", "rep"),
    2017: ("generic_polls", "end_date", "dem", "rep"),
    0: ("generic_average", "modeldate", "dem_estimate", "rep_estimate"),
}


def read_mood(cycle: int) -> float:
    """The median generic-ballot margin of the weeks before that year's November election.

    It is only a rough stand-in for a national vote, but owes nothing to the few races that it is a yardstick for.
    """
    day = pd.Timestamp(election_day(cycle))
    margins = _margins(*_SOURCES[max(first for first in _SOURCES if first <= cycle)])
    return float(margins[day - LAST_WEEKS : day].median())


@part
def _margins(name: str, day: str, dem: str, rep: str) -> pd.Series:
    rows = sources.read(name, usecols=[day, dem, rep])
    return (rows[dem] - rows[rep]).set_axis(pd.to_datetime(rows[day], format="mixed")).sort_index()
