"""The account of every input row: used, merged or left out, and why."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.notes import Note
from forecast.readers.polls.sheet import Sheet
from forecast.readers.polls.surveys import DEFAULT_SAMPLE
from forecast.reasons import OWN_POLL


def ledger(sheet: Sheet, questions: pd.DataFrame, fates: pd.DataFrame, rated: Collection[str] = ()) -> pd.DataFrame:
    """`questions` has a `firm`, and a `reason` where it is left out; `fates` is `deduplicate` of the others."""
    fate = pd.Series(np.where(fates["kept"] == fates.index, "used", "merged"), fates.index)
    unsized = questions["sample_size"][fates.index].isna()
    why = pd.Series(list(map(_used, fates["fresh"], unsized)), fates.index, dtype=object)
    of_question = pd.DataFrame(
        {
            "fate": fate,
            "why": fates["reason"].mask(fate == "used", why).reindex(questions.index).fillna(questions["reason"]),
            "race_id": questions.get("race_id", ""),
            "rated_as": questions["firm"].where(questions["firm"].isin(list(rated)), ""),
            "poll_id": fates["kept"],
        },
        questions.index,
    )
    rows = sheet.rows.join(of_question, on="question").fillna({"fate": "left out", "poll_id": -1})
    rows["reason"] = rows["why"].fillna(rows["reason"])
    return tables.conform(rows, tables.LEDGER)[list(tables.LEDGER)]


@lru_cache(maxsize=1024)
def _used(fresh: float, unsized: bool) -> Note:
    """The reason of a poll that counts, where `fresh` is the share of its days that no earlier release had."""
    why = OWN_POLL
    if fresh < 1:
        why = Note("overlaps", "it overlaps an earlier release, so {fresh:.0%} of it counts", fresh=fresh)
    if unsized:
        return Note("no_sample_size", "{why}; its blank sample size is taken as {size}", why=why, size=DEFAULT_SAMPLE)
    return why


def by_kind(rows: pd.DataFrame) -> pd.DataFrame:
    """For each fate and kind of reason: the number of `rows`, the `first_row` and its `reason`. Commonest first."""
    # A ledger that a program wrote may have sentences alone.
    kind = rows["kind"].mask(rows["kind"] == "", rows["reason"])
    groups = rows.groupby(["fate", kind])
    table = groups.agg(reason=("reason", "first"), rows=("row", "size"), first_row=("row", "first"))
    table["reason"] = table["reason"].mask(groups["reason"].nunique() > 1, table["reason"] + ", or the like")
    return table.reset_index().sort_values("rows", ascending=False, kind="stable")


def summarise(rows: pd.DataFrame) -> Note:
    """A ledger in one line."""
    counts = rows["fate"].value_counts()
    values = {fate.replace(" ", "_"): counts.get(fate, 0) for fate in ("used", "merged", "left out")}
    template = "{rows:#poll row}: {used:,} used, {merged:,} merged, {left_out:,} left out"
    if len(left_out := by_kind(rows[rows["fate"] == "left out"])):
        template += " ({n:,} because {reason})"
        values |= {"n": left_out["rows"].iloc[0], "reason": left_out["reason"].iloc[0]}
    return Note("poll_rows", template + ".", rows=len(rows), **values)
