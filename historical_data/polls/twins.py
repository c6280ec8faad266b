"""Counting once a survey that is in FiveThirtyEight's files of the last weeks and in another list too."""

import pandas as pd

from forecast.notes import Note
from forecast.readers.polls import Screened
from forecast.readers.polls.surveys import DEFAULT_SAMPLE
from forecast.reasons import settle

# Two lists may date one poll this many days apart.
SLACK = pd.Timedelta(days=2)


def without_twins(listed: Screened, known: pd.DataFrame, races: pd.DataFrame) -> Screened:
    """The list's polls that are not among the `known` ones, with its firms named as they are there."""
    polls, rows = listed.polls.copy(), listed.ledger.copy()
    of_races = polls["race_id"].isin(races["race_id"])
    polls.loc[of_races, "pollster"] = _rated_names(polls[of_races], known)
    rated = polls.set_index("poll_id")["pollster"].loc[lambda names: names.isin(known["pollster"])]
    rows["rated_as"] = rows["poll_id"].map(rated).fillna(rows["rated_as"])
    twins = _twins(polls, known)
    twice = rows["poll_id"].isin(twins.index)
    settle(rows, twice, "merged", Note("other_source", "FiveThirtyEight's files have the same survey"))
    rows.loc[twice, "poll_id"] = rows["poll_id"].map(twins)
    return Screened(polls[~polls["poll_id"].isin(twins.index)], rows)


def _pairs(polls: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Each poll beside the known ones of its race, which have only a middle day, that lie in its fieldwork."""
    pairs = polls.merge(
        known[["race_id", "poll_id", "pollster", "end_date", "sample_size", "margin"]],
        on="race_id",
        suffixes=("", "_known"),
    )
    pairs = pairs[pairs["end_date_known"].between(pairs["start_date"] - SLACK, pairs["end_date"] + SLACK)]
    middle = pairs["start_date"] + (pairs["end_date"] - pairs["start_date"]) / 2
    apart = (middle - pairs["end_date_known"]).abs()
    agree = ((pairs["margin"] - pairs["margin_known"]).abs() <= 0.5) & (apart < SLACK)
    same_size = pairs["sample_size"] == pairs["sample_size_known"]
    return pairs.assign(apart=apart, alike=agree & same_size, agree=agree)


def _rated_names(polls: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """The name that FiveThirtyEight most often gives a firm's very polls: in that cycle, or else in any."""
    alike = _pairs(polls, known).query("alike")
    # One agreement in a round sample size may be chance.
    often = alike.groupby(["pollster", "pollster_known"])["poll_id"].transform("size") > 1
    alike = alike[often | (alike["sample_size"] % 50 > 0)]
    names = polls["pollster"]
    for key in (["pollster"], ["pollster", "cycle"]):
        commonest = alike.groupby(key)["pollster_known"].agg(lambda theirs: theirs.mode().iloc[0])
        names = polls.join(commonest, key)["pollster_known"].fillna(names)
    return names


def _twins(polls: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """By `poll_id`, the known poll that has the same firm and days, or the same figures under another name."""
    pairs = _pairs(polls, known)
    same_firm = pairs["pollster"] == pairs["pollster_known"]
    no_size = pairs["sample_size"] == DEFAULT_SAMPLE
    pairs = pairs.assign(renamed=~same_firm)[same_firm | pairs["alike"] | (pairs["agree"] & no_size)]
    return pairs.sort_values(["renamed", "apart"]).groupby("poll_id")["poll_id_known"].first()
