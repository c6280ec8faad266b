"""The Upshot's whole campaigns, screened like any other polls, without those that FiveThirtyEight's files have."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.notes import Note
from forecast.readers.polls import Screened, Sheet, read_polls
from forecast.reasons import LACKS_SIDE, first_cause, settle
from historical_data.parts import part
from historical_data.polls.twins import without_twins
from historical_data.polls.upshot_files import read_answers
from historical_data.polls.whole_campaigns import screen_each
from historical_data.years import EARLY, PINNED

FIRST_ID = 2 * 10**6
_READ = """cycle office state stage poll_id question_id pollster partisan start_date end_date published sample_size
    population methodology candidate party pct""".split()  # noqa: SIM905


class Answers(NamedTuple):
    """Every answer, with the `reason` if it is of no election of the archive, and the others as a poll sheet."""

    table: pd.DataFrame
    sheet: Sheet


@part
def upshot_answers() -> Answers:
    answers = read_answers()
    cycle = answers["cycle"].where(answers["cycle"] % 2 == 0)
    has_races = cycle.isin(PINNED) | (cycle.isin(EARLY) & (answers["office"] != "senate"))
    causes = {
        Note("no_poll", "its poll is not in the file of polls"): answers["cycle"].isna(),
        Note("no_shares", "it has no answers"): answers["row"].isna(),
        Note("no_race", "the archive has no races of its election"): ~has_races,
    }
    answers["reason"] = first_cause(answers.index, causes)
    sheet = read_polls(answers.loc[answers["reason"] == "", _READ].reset_index(drop=True), strict=False)
    return Answers(answers, replace(sheet, extras=sheet.extras[["methodology"]]))


def read_upshot(races: pd.DataFrame, known: pd.DataFrame) -> Screened:
    """The polls that are not among the `known` ones, and the ledger of the files' rows. Both have a `cycle`."""
    answers, sheet = upshot_answers()
    polls, fates = _screened(sheet, answers.index[answers["reason"] == ""], races, set(known["pollster"]))
    rows = answers[["cycle", "file", "row", "poll_file", "poll_row"]].assign(pollster=answers["spelt"]).join(fates)
    rows["reason"] = answers["reason"].mask(rows["reason"].notna(), rows["reason"])
    rows = rows.fillna({"fate": "left out", "poll_id": -1})

    polls, rows = without_twins(Screened(polls, rows), known, races)
    return Screened(polls, _ledger(rows))


def _screened(
    sheet: Sheet, labels: pd.Index, races: pd.DataFrame, rated: set[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The polls, and each answer's fate under its label."""
    polls, fates = screen_each(sheet, races, map(int, sheet.questions["cycle"].unique()), rated)
    fates = pd.concat([fates, sheet.rows[sheet.rows["question"] < 0]])
    # Most answers have no party, so a candidate who was not nominated shows only as a side that is missing.
    others = Note("not_nominee", "it does not poll the two nominees")
    settle(fates, fates["kind"] == LACKS_SIDE.kind, "left out", others)
    fates["poll_id"] = FIRST_ID + fates["poll_id"].where(fates["poll_id"] >= 0)
    fates = fates.set_axis(labels[fates["row"] - 2])[["fate", "reason", "kind", "race_id", "rated_as", "poll_id"]]
    return polls.assign(poll_id=FIRST_ID + polls["poll_id"]).reset_index(drop=True), fates


def _ledger(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each row of each file. A row that gave several answers has the best of their fates."""
    of_polls = rows.assign(file=rows["poll_file"], row=rows["poll_row"])
    both = pd.concat([rows, of_polls]).dropna(subset="row").sort_values("fate", ascending=False, kind="stable")
    once = both.drop_duplicates(["file", "row"]).sort_values(["file", "row"])
    return tables.conform(once[[*tables.LEDGER, "cycle"]], tables.LEDGER)
