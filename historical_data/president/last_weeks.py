"""The presidential rows of FiveThirtyEight's files of the last 21 and 61 days. Only the first has national polls."""

import pandas as pd

from forecast.elections.electors import OFFICE
from forecast.elections.offices import race_id
from forecast.notes import Note
from forecast.reasons import first_cause
from historical_data import sources
from historical_data.polls.last_weeks import as_polls
from historical_data.president.returns import CODES, DISTRICT_CODES

# From this year, FiveThirtyEight's own files of whole campaigns have the same polls and more.
COVERED_FROM = 2016
# How far back each file goes, in days before the election.
NATIONAL_DAYS, STATE_DAYS = 21, 61


def read_last_weeks(results: pd.DataFrame) -> pd.DataFrame:
    """A row for each general-election row of both files, with the columns of a poll and of the ledger.

    `results` has each race's `race_id, state, district, margin`. They only tell which race a row is of.
    """
    every = sources.read("polls_21_days")
    near = _last_21_days(every)
    far = _last_61_days(sources.read("polls_61_days"), every, near, results)
    rows = pd.concat(
        [
            table.assign(file=sources.file_name(name), row=table.index + 2)
            for name, table in (("polls_21_days", near), ("polls_61_days", far))
        ],
        ignore_index=True,
    ).rename(columns={"poll_id": "survey"})
    rows["cycle"] = rows["race_id"].str[:4].astype(int)
    rows["partisan"] = rows["partisan"].map({"D": "DEM", "R": "REP"})
    rows["methodology"] = rows["methodology"].fillna("")
    covered = Note("other_source", "a whole-campaign file covers its election")
    rows["reason"] = first_cause(rows.index, {covered: rows["cycle"] >= COVERED_FROM})
    return as_polls(rows).assign(rated_as=rows["pollster"])


def _last_21_days(raw: pd.DataFrame) -> pd.DataFrame:
    """The Democrat is always the first candidate."""
    rows = raw[raw["type_simple"] == "Pres-G"]
    places = rows["location"].replace(DISTRICT_CODES)
    return rows[["poll_id", "question_id", "pollster", "partisan", "methodology"]].assign(
        race_id=[race_id(year, OFFICE, place) for year, place in zip(rows["year"], places, strict=True)],
        days_out=(pd.to_datetime(rows["electiondate"]) - pd.to_datetime(rows["polldate"])).dt.days,
        sample_size=rows["samplesize"],
        dem=rows["cand1_pct"],
        rep=rows["cand2_pct"],
        other=rows["cand3_pct"],
        margin=rows["cand1_pct"] - rows["cand2_pct"],
    )


def _last_61_days(raw: pd.DataFrame, every: pd.DataFrame, near: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """These rows name no office or year. A race's rows share a result, so one twin in the other file places all."""
    rows = raw[raw["office_type"].isna() & (raw["district"] == 0)]
    race = rows.groupby(["state", "actual_margin"], dropna=False).ngroup()
    twin = rows["question_id"].map(near.groupby("question_id")["race_id"].first()).groupby(race).transform("first")
    no_twin = ~rows["question_id"].isin(every["question_id"]).groupby(race).transform("any")
    placed = twin.fillna(_by_result(rows[no_twin], results)).dropna()
    rows = rows.loc[placed.index]
    names = every.groupby("pollster_rating_id")["pollster"].first()
    return rows[["poll_id", "partisan", "methodology", "sample_size"]].assign(
        race_id=placed,
        pollster=rows["pollster_rating_id"].map(names).fillna(rows["pollster"]),
        days_out=rows["days_before_election"],
        margin=rows["pred_margin"],
    )


def _by_result(rows: pd.DataFrame, results: pd.DataFrame) -> pd.Series:
    """The only race there with the same result, to 0.05 point. A district's rows have no state."""
    places = results.assign(state=results["state"].where(results["district"] == 0, ""))
    pairs = rows.assign(state=rows["state"].map(CODES).fillna("")).reset_index().merge(places, on="state")
    pairs = pairs[(pairs["actual_margin"] - pairs["margin"]).abs() < 0.05]
    return pairs.drop_duplicates("index", keep=False).set_index("index")["race_id"]
