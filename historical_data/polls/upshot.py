"""The Upshot's whole campaigns, screened like any other polls, without those that FiveThirtyEight's files have."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.notes import Note
from forecast.readers.polls import Screened, read_polls, screen
from forecast.readers.polls.surveys import DEFAULT_SAMPLE
from forecast.reasons import LACKS_SIDE, first_cause, settle
from historical_data.polls.upshot_files import read_answers

FIRST_ID = 2 * 10**6
_READ = """cycle office state stage poll_id question_id pollster partisan start_date end_date published sample_size
    population methodology candidate party pct""".split()  # noqa: SIM905
# Two lists may date one poll this many days apart.
SLACK = pd.Timedelta(days=2)


def read_upshot(races: pd.DataFrame, known: pd.DataFrame, cycles: Sequence[int]) -> Screened:
    """The polls that are not among the `known` ones, and the ledger of the files' rows. Both have a `cycle`."""
    answers = read_answers()
    causes = {
        Note("no_poll", "its poll is not in the file of polls"): answers["cycle"].isna(),
        Note("no_shares", "it has no answers"): answers["row"].isna(),
        Note("no_race", "the archive has no races of its election"): ~answers["cycle"].isin(cycles)
        | ((answers["office"] == "senate") & ~answers["cycle"].isin(races["cycle"])),
    }
    answers["reason"] = first_cause(answers.index, causes)
    polls, fates = _screened(answers[answers["reason"] == ""], races, set(known["pollster"]))
    rows = answers[["cycle", "file", "row", "poll_file", "poll_row"]].assign(pollster=answers["spelt"]).join(fates)
    rows["reason"] = answers["reason"].mask(rows["reason"].notna(), rows["reason"])
    rows = rows.fillna({"fate": "left out", "poll_id": -1})

    of_races = polls["race_id"].isin(races["race_id"])
    polls.loc[of_races, "pollster"] = _rated_names(polls[of_races], known)
    rated = polls.set_index("poll_id")["pollster"].loc[lambda names: names.isin(known["pollster"])]
    rows["rated_as"] = rows["poll_id"].map(rated).fillna(rows["rated_as"])
    twins = _twins(polls, known)
    twice = rows["poll_id"].isin(twins.index)
    settle(rows, twice, "merged", Note("other_source", "FiveThirtyEight's files have the same survey"))
    rows.loc[twice, "poll_id"] = rows["poll_id"].map(twins)
    return Screened(polls[~polls["poll_id"].isin(twins.index)], _ledger(rows))


def _screened(answers: pd.DataFrame, races: pd.DataFrame, rated: set[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The polls, and each answer's fate under its label."""
    sheet = read_polls(answers[_READ].reset_index(drop=True), strict=False)
    sheet = replace(sheet, extras=sheet.extras[["methodology"]])
    year = sheet.questions["cycle"]
    parts = {
        cycle: screen(sheet.only(year == cycle), races[races["cycle"] == cycle], cycle=cycle, rated=rated)
        for cycle in map(int, year.unique())
    }
    polls = pd.concat([part.polls.assign(cycle=cycle) for cycle, part in parts.items()], ignore_index=True)
    fates = pd.concat([*(part.ledger for part in parts.values()), sheet.rows[sheet.rows["question"] < 0]])
    # Most answers have no party, so a candidate who was not nominated shows only as a side that is missing.
    others = Note("not_nominee", "it does not poll the two nominees")
    settle(fates, fates["kind"] == LACKS_SIDE.kind, "left out", others)
    fates["poll_id"] = FIRST_ID + fates["poll_id"].where(fates["poll_id"] >= 0)
    fates = fates.set_axis(answers.index[fates["row"] - 2])[
        ["fate", "reason", "kind", "race_id", "rated_as", "poll_id"]
    ]
    return polls.assign(poll_id=FIRST_ID + polls["poll_id"]), fates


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


def _ledger(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each row of each file. A row that gave several answers has the best of their fates."""
    of_polls = rows.assign(file=rows["poll_file"], row=rows["poll_row"])
    both = pd.concat([rows, of_polls]).dropna(subset="row").sort_values("fate", ascending=False, kind="stable")
    once = both.drop_duplicates(["file", "row"]).sort_values(["file", "row"])
    return tables.conform(once[[*tables.LEDGER, "cycle"]], tables.LEDGER)
