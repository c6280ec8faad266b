"""The archive's dated covariates."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.readers.approval import read_approval_polls, weekly_approval
from forecast.readers.covariates.reading import rating
from historical_data import attached, sources

# The ratings are undated, so they count from election eve, unless their day is known.
RATED_ON = {2024: dt.date(2024, 10, 24)}


def read_ratings(races: pd.DataFrame) -> pd.DataFrame:
    """Sabato's Crystal Ball's final ratings, with each one's `cycle`. Its House list has only competitive seats."""
    raw = sources.read("ratings").rename(columns={"year": "cycle", "State": "state", "District": "district"})
    rows = raw.assign(office=raw["race"].str.lower())
    seat = ["cycle", "office", "state", "district"]
    pairs = rows.merge(races[[*seat, "special", "race_id"]], on=seat, suffixes=("", "_race"))
    # The flag is unreliable, so it counts only where a state has two races.
    alone = pairs.groupby(seat)["race_id"].transform("nunique") == 1
    pairs = pairs[(pairs["special"] == pairs["special_race"]) | alone]
    pairs = pairs[pairs.groupby("race_id")["final_rating"].transform("nunique") == 1].drop_duplicates("race_id")
    day = pairs["cycle"].map(lambda cycle: RATED_ON.get(cycle, election_day(cycle) - dt.timedelta(1)))
    return pairs[["cycle", "race_id"]].assign(
        name="rating", date=pd.to_datetime(day), value=pairs["final_rating"].map(rating)
    )


def approval_readings() -> pd.DataFrame:
    """The president's weekly net approval since 1974, which the package also ships."""
    pinned = map(sources.fetch, ("approval", "approval_since_2025"))
    polls = pd.concat(map(read_approval_polls, (*pinned, *attached.beside_results("approval.csv").values())))
    return weekly_approval(polls).query("date >= '1974'").reset_index(drop=True)
