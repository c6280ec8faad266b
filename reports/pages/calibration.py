"""The calibration report, for a backtest, a comparison or anyone's forecasts."""

from typing import Any

import pandas as pd

from backtests.scoring import verdict
from backtests.scoring.calibration import beyond_chance
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.metrics import chances
from forecast.elections.offices import GENERIC
from reports.figures.calibration import SCORE_NAMES, spaced
from reports.figures.calibration_charts import calibration_charts, term_tables
from reports.pages.plain_notes import plain_notes
from reports.pages.rendering import render

MOST_MISSES = 12
Rows = list[dict[Any, Any]]


def calibration_report(evaluation: Evaluation) -> str:
    """One offline HTML page: the findings in plain words, and under them the scores and diagnostics.

    Parameters
    ----------
    evaluation
        From `backtests.backtest`, `compare` or `score`. Sections that it has nothing for are left out.

    Examples
    --------
    >>> import backtests
    >>> record = backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500)
    >>> "How good were the forecasts?" in calibration_report(record)
    True
    """
    scores, nearest = evaluation.own(evaluation.scores), str(evaluation.days_out)
    horizons = spaced(evaluation.rows[evaluation.name]["days_out"])
    pooled = "cycle == 'all' and office == 'all'"
    terms = term_tables(evaluation)
    return render(
        "calibration.html",
        evaluation=evaluation,
        simulated=evaluation.simulated,
        notes=plain_notes(evaluation.notes, evaluation.offices),
        cycles=sorted(evaluation.rows[evaluation.name]["cycle"].unique()),
        when=verdict.when,
        charts=calibration_charts(evaluation),
        favourites={cycle: _favourites(rows) for cycle, rows in evaluation.favourites.groupby("cycle")},
        on_chances=verdict.on_chances(evaluation.favourites),
        elections=_elections(evaluation),
        seats=_rows(evaluation.own(evaluation.chambers, nearest=True)),
        chambers=_chambers(evaluation, horizons),
        nations=_nations(evaluation, horizons),
        misses=_rows(evaluation.misses.head(MOST_MISSES)),
        error_split={cycle: _rows(rows) for cycle, rows in evaluation.error_split.groupby("cycle")},
        entrants=_rows(evaluation.scores.query(f"{pooled} and days_out == 'all'")),
        by_office=_rows(scores[(scores["cycle"] == "all") & (scores["days_out"] == nearest)]),
        by_cycle=_rows(scores[(scores["office"] == "all") & (scores["days_out"] == nearest)]),
        by_horizon=_rows(scores[scores["days_out"].isin(["all", *map(str, horizons)])].query(pooled)),
        line=_rows(evaluation.calibration_line),
        comparisons=_rows(verdict.headline_rows(evaluation.comparisons, tournament=evaluation.tournament)),
        rungs=terms and _rows(terms[0]),
        score_names=SCORE_NAMES,
    )


def _rows(table: pd.DataFrame) -> Rows:
    return table.to_dict("records")


def _favourites(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """By chance and then by party."""
    table = table.assign(off=beyond_chance(table, "won"))
    return {chance: rows.set_index("party").to_dict("index") for chance, rows in table.groupby("chance")}


def _elections(evaluation: Evaluation) -> Rows:
    """Each election's upsets and misses at the nearest horizon, the best first."""
    final = evaluation.final
    upsets = final.assign(upset=final["favourite_won"] == 0, doubt=1 - chances(final).max(axis=1))
    table = (
        upsets.dropna(subset="brier")
        .groupby("cycle", as_index=False)
        .agg(
            n_races=("brier", "size"),
            upsets=("upset", "sum"),
            expected=("doubt", "sum"),
            abs_error=("abs_error", "mean"),
            brier=("brier", "mean"),
        )
    )
    return _rows(table.sort_values("brier"))


def _chambers(evaluation: Evaluation, horizons: list[int]) -> Rows:
    """For each office and horizon, how the forecasts of its seat total and of its control did."""
    if (rows := evaluation.own(evaluation.chambers)).empty:
        return []
    rows = rows[rows["days_out"].isin(horizons)].dropna(subset="seats_abs_error")
    table = (
        rows.assign(called=rows["control_brier"] < 0.25)
        .groupby(["office", "days_out"], as_index=False)
        .agg(
            miss=("seats_abs_error", "mean"),
            inside=("seats_coverage_80", "sum"),
            ranges=("seats_coverage_80", "count"),
            called=("called", "sum"),
            calls=("control_brier", "count"),
        )
    )
    return _rows(table)


def _nations(evaluation: Evaluation, horizons: list[int]) -> Rows:
    """For each national vote and horizon, how its forecasts did."""
    if (rows := evaluation.own(evaluation.national)).empty:
        return []
    rows = rows[rows["days_out"].isin(horizons)]
    vote = (rows["race_id"].str.endswith(GENERIC)).map({True: "National vote", False: "Presidential popular vote"})
    table = (
        rows.assign(vote=vote)
        .groupby(["vote", "days_out"], as_index=False)
        .agg(miss=("abs_error", "mean"), inside=("coverage_80", "sum"), ranges=("coverage_80", "count"))
    )
    return _rows(table)
