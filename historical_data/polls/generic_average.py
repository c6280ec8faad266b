"""The daily generic-ballot average, which stands in before 2018 where the archive has no generic-ballot polls.

It was computed in 2020. Each day's figure supersedes the last, so a forecast reads it once, as one noisy poll.
"""

import numpy as np
import pandas as pd

from forecast.elections.offices import generic_id
from forecast.notes import Note
from forecast.reasons import because, first_cause
from historical_data import sources
from historical_data.days import cycle_after, election_days

POLLSTER = "Generic-ballot average"
SAMPLE_SIZE = 2_000
# An average trails its polls, so it is dated this many days before it is read.
AGE = 14
FIRST_DAY_OUT = 700
# Pollsters seldom paused for this long, so a longer gap is taken for one in the archive.
LONGEST_PAUSE = pd.Timedelta(days=60)


def read_average(polls: pd.DataFrame) -> pd.DataFrame:
    """One row for each day of the file, with the columns of a poll and of the ledger, and its `cycle`."""
    raw = sources.read("generic_average")
    day = pd.to_datetime(raw["modeldate"]) + pd.Timedelta(days=1)
    cycle = cycle_after(day)
    race_id = cycle.map(generic_id)
    days = pd.DataFrame({"race_id": race_id, "day": day}).reset_index()
    earlier = days.merge(polls[["race_id", "published"]].drop_duplicates()).query("published <= day")
    last_poll = earlier.groupby("index")["published"].max().reindex(raw.index)
    days_out = (election_days(cycle) - day).dt.days
    causes = {
        Note("outside_campaigns", "it is outside the campaigns"): ~race_id.isin(polls["race_id"])
        | (days_out > FIRST_DAY_OUT),
        Note("recent_polls", "there were recent generic-ballot polls"): day - last_poll <= LONGEST_PAUSE,
        Note("entered_twice", "the same day is entered twice"): day.duplicated(),
    }
    reason = first_cause(raw.index, causes)
    used = day[reason == ""].sort_values()
    return pd.DataFrame(
        {
            "file": sources.file_name("generic_average"),
            "row": raw.index + 2,
            "cycle": cycle.where(reason == ""),
            "race_id": race_id,
            "pollster": POLLSTER,
            **dict.fromkeys(("start_date", "end_date"), day - pd.Timedelta(days=AGE)),
            "published": day,
            "superseded": used.groupby(cycle).shift(-1),
            "sample_size": SAMPLE_SIZE,
            "dem": raw["dem_estimate"],
            "rep": raw["rep_estimate"],
            "margin": raw["dem_estimate"] - raw["rep_estimate"],
            "poll_id": np.where(reason == "", 10**6 + raw.index, -1),
            "fate": np.where(reason == "", "used", "left out"),
            "reason": because(reason, {Note("daily_average", "it is the day's average"): True}),
        }
    )
