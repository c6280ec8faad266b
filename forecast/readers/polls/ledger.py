"""The account of every input row: used, merged or left out, and why."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.readers.polls.sheet import Sheet
from forecast.readers.polls.surveys import DEFAULT_SAMPLE


def ledger(sheet: Sheet, questions: pd.DataFrame, fates: pd.DataFrame, rated: Collection[str] = ()) -> pd.DataFrame:
    """`questions` has a `firm`, and a `reason` where it is left out; `fates` is `deduplicate` of the others."""
    fate = pd.Series(np.where(fates["kept"] == fates.index, "used", "merged"), fates.index)
    tracker = (100 * fates["fresh"]).round().map("it overlaps an earlier release, so {:.0f}% of it counts".format)
    why = tracker.where(fates["fresh"] < 1, "it is a poll of its own")
    why = why.mask(
        questions["sample_size"].isna(), why.astype(str) + f"; its blank sample size is taken as {DEFAULT_SAMPLE}"
    )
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
    return tables.conform(rows.assign(reason=rows["why"].fillna(rows["reason"]))[list(tables.LEDGER)], tables.LEDGER)


def summarise(rows: pd.DataFrame) -> str:
    """A ledger in one line."""
    counts = rows["fate"].value_counts()
    fates = ", ".join(f"{counts.get(fate, 0):,} {fate}" for fate in ("used", "merged", "left out"))
    left_out = rows.loc[rows["fate"] == "left out", "reason"]
    reasons = left_out.replace(".* is not a nominee", "it polls a non-nominee", regex=True).value_counts()
    commonest = f" ({reasons.iloc[0]:,} because {reasons.index[0]})" if len(reasons) else ""
    return f"{len(rows):,} poll row{'s' * (len(rows) != 1)}: {fates}{commonest}."
