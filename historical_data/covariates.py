"""The archive's dated covariates."""

import datetime as dt

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.offices import generic_id
from forecast.readers.campaign.covariates import rating
from historical_data import sources

# The ratings are undated, so they count from election eve, unless their day is known.
RATED_ON = {2024: dt.date(2024, 10, 24)}
RELEASE_LAG = 3  # days from the end of an approval poll to its release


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


def read_approval(cycles: tuple[int, ...]) -> pd.DataFrame:
    """The president's net approval, weekly: the mean of the polls released in the 45 days before."""
    raw = sources.read("approval")
    released = (pd.to_datetime(raw["poll_end"]) + pd.Timedelta(days=RELEASE_LAG)).to_numpy()
    net = raw["approval"] - raw["disapproval"]
    rows = []
    for cycle in cycles:
        for day in pd.date_range(end=election_day(cycle), periods=80, freq="7D"):
            recent = (released <= day) & (released > day - pd.Timedelta(days=45))
            rows.append((cycle, generic_id(cycle), "approval", day, net[recent].mean()))
    return pd.DataFrame(rows, columns=["cycle", "race_id", "name", "date", "value"]).dropna()
