"""Counting each respondent once: one version of each survey, and only the fresh days of a tracker.

What a day's forecast sees never depends on a later release. A better version that comes later supersedes
the earlier one from its own date, and a tracker's release is discounted only for those before it.
"""

from collections import defaultdict

import numpy as np
import pandas as pd

from forecast.notes import Note
from forecast.reasons import ENTERED_TWICE, first_cause

DEFAULT_SAMPLE = 600
MOST_VERSIONS = 20  # of one survey, that are compared with another's
POPULATIONS = {"lv": 0, "": 1, "rv": 2, "a": 3}
OTHER_POPULATION = Note("other_population", "the same survey's likely-voter or registered-voter version is used")


def deduplicate(questions: pd.DataFrame) -> pd.DataFrame:
    """For each question: `kept` (the question that stands for it), `superseded`, `fresh` and the `reason`.

    `questions` has `contest` (what is polled), `file`, `firm`, `start_date`, `end_date`, `published`,
    `sample_size`, `population`, the two shares `first` and `second`, and `preference` (lowest is best).
    A survey is one firm's questions on one contest that end on one day.
    """
    survey = _surveys(questions)
    ranking = questions.assign(
        survey=survey,
        rank=questions["population"].map(POPULATIONS),
        small=-questions["sample_size"].fillna(0),
        undecided=-questions["first"] - questions["second"],
    )
    order = ranking.sort_values(
        ["rank", "preference", "small", "undecided", "first", "published", "start_date"], kind="stable"
    ).index
    ranking.loc[order, "merit"] = np.arange(len(order))
    ranking = ranking.sort_values(["survey", "published", "merit"])
    is_kept = ranking["merit"] == ranking.groupby("survey")["merit"].cummin()
    kept = ranking.index.to_series().where(is_kept).ffill().astype(int)
    superseded = ranking[is_kept].groupby("survey")["published"].shift(-1)

    fresh = ranking["survey"].map(_fresh(ranking.drop_duplicates("survey")))
    theirs = questions.loc[kept].set_axis(ranking.index)
    same_shares = (theirs[["first", "second"]] - ranking[["first", "second"]]).abs().max(axis=1) <= 0.5
    causes = {
        Note("days_covered", "its days are all in the pollster's earlier releases"): fresh == 0,
        OTHER_POPULATION: ~is_kept & (theirs["population"].map(POPULATIONS) < ranking["rank"]),
        ENTERED_TWICE: ~is_kept & same_shares,
        Note("other_question", "another question of the same survey is used"): ~is_kept,
    }
    reason = first_cause(ranking.index, causes)
    table = pd.DataFrame({"kept": kept.where(fresh > 0, -1), "superseded": superseded, "fresh": fresh}, ranking.index)
    return table.assign(reason=reason).reindex(questions.index)


def _surveys(questions: pd.DataFrame) -> pd.Series:
    """Entries a day apart are one survey if their figures and unround size are the same.

    Two files may also describe one survey differently: by a day, by rounding, or by the firm's name.
    """
    survey = questions.groupby(["contest", "firm", "end_date"]).ngroup()
    rows = questions[["contest", "firm", "end_date", "file", "first", "second"]].assign(
        survey=survey,
        # Round sizes are common enough for two surveys to agree by chance.
        size=questions["sample_size"].where(questions["sample_size"] % 50 > 0),
        lead=(questions["first"] - questions["second"]).round(),
        alone=questions.groupby(survey)["file"].transform("nunique") == 1,
    )
    rows = rows.drop_duplicates(["survey", "first", "second", "size"]).groupby("survey").head(MOST_VERSIONS)
    sized = rows.dropna(subset="size").drop_duplicates(["contest", "end_date", "size", "lead", "file"])
    later = rows.assign(end_date=rows["end_date"] + pd.Timedelta(days=1))
    next_day = rows.merge(later, on=["contest", "firm", "end_date"])
    pairs = pd.concat([next_day, sized.merge(sized, on=["contest", "end_date", "size", "lead"])], ignore_index=True)
    gap = np.maximum(abs(pairs["first_x"] - pairs["first_y"]), abs(pairs["second_x"] - pairs["second_y"]))
    in_two_files = (pairs["file_x"] != pairs["file_y"]) & pairs["alone_x"] & pairs["alone_y"] & (gap <= 0.5)
    retyped = (pairs["size_x"] == pairs["size_y"]) & (gap == 0)
    twins: dict[int, int] = {}
    for a, b in (
        pairs[in_two_files | retyped].sort_values("end_date", kind="stable")[["survey_x", "survey_y"]].to_numpy()
    ):
        if a not in twins and b not in twins:
            twins[a] = twins[b] = min(a, b)
    return survey.map(twins).fillna(survey).astype(int)


def _fresh(surveys: pd.DataFrame) -> dict[int, float]:
    """The share of each survey's field days that the firm's earlier releases on that contest did not cover."""
    ordered = surveys.sort_values(["published", "end_date"], kind="stable")
    start, end = (ordered[name].to_numpy("datetime64[D]").astype(int).tolist() for name in ("start_date", "end_date"))
    covered: dict[tuple[str, str], set[int]] = defaultdict(set)
    fresh = {}
    for survey, contest, firm, first, last in zip(
        ordered["survey"], ordered["contest"], ordered["firm"], start, end, strict=True
    ):
        days = covered[contest, firm]
        before = len(days)
        days.update(range(first, last + 1))
        fresh[survey] = (len(days) - before) / (last - first + 1)
    return fresh
