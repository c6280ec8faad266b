"""The charts of an evaluation, each with a title that stands alone and names its horizon."""

from functools import lru_cache

import pandas as pd

from backtests.scoring import evidence
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.verdict import NAMES, headline_rows, when
from reports.figures import calibration
from reports.figures import evidence as terms
from reports.figures.style import Chart

MOST_CHARTED_RIVALS = 6


def calibration_charts(evaluation: Evaluation) -> dict[str, Chart]:
    """Every chart that the evaluation has the figures for, by name."""
    return _chances(evaluation) | _seats(evaluation) | _rivals(evaluation) | _terms(evaluation)


def _chances(evaluation: Evaluation) -> dict[str, Chart]:
    final, horizon, charts = evaluation.final, when(evaluation.days_out), {}
    luck = "Grey is as far as chance alone would take them."
    if len(evaluation.favourites):
        caption = f"Dots are what happened. {luck * evaluation.favourites['expected_low'].notna().any().item()}"
        charts["favourites"] = Chart(
            calibration.favourites(evaluation), f"How often favourites won, {horizon}", caption
        )
    for level, rows in evaluation.coverage.groupby("level"):
        title = f"How often the {level}% range held the result, by office and horizon"
        caption = f"Dots are what happened. {luck * rows['expected_low'].notna().any().item()}"
        charts[f"coverage-{level}"] = Chart(calibration.coverage(evaluation, level), title, caption)
    if final["brier"].notna().any():
        caption = "A smoothed curve. On the dashed line, a 70% chance comes true 70% of the time."
        charts["reliability"] = Chart(
            calibration.reliability(evaluation), f"Chances against outcomes, {horizon}", caption
        )
    if final["pit"].notna().any():
        title = f"Where results fell within their forecasts, {horizon}"
        caption = "The PIT histogram. Flat is right; a hump means that forecasts were too wide, and a U too narrow."
        charts["pit"] = Chart(calibration.pit_histogram(evaluation), title, caption)
    return charts


def _seats(evaluation: Evaluation) -> dict[str, Chart]:
    """A single election's totals read better as a table."""
    rows = evaluation.own(evaluation.chambers, nearest=True)
    return {
        f"seats-{name}": Chart(
            calibration.seats_against_truth(evaluation, name),
            f"{office.label}: the forecast {when(evaluation.days_out)}, and the result",
        )
        for name, office in evaluation.offices.items()
        if len(rows) and (rows["office"] == name).sum() > 1
    }


def _rivals(evaluation: Evaluation) -> dict[str, Chart]:
    metric = "log_score" if evaluation.tournament else "brier"
    rows = headline_rows(evaluation.comparisons, tournament=evaluation.tournament)
    charts = {}
    for row in rows[(rows["metric"] == metric) & (rows["n_cycles"] > 1)][:MOST_CHARTED_RIVALS].to_dict("records"):
        model, baseline = (NAMES.get(row[name], row[name]) for name in ("model", "baseline"))
        charts[f"against-{row['rival']}"] = Chart(
            calibration.differences(evaluation, row["rival"], metric, days_out=row["days_out"]),
            f"The score of {model} less that of {baseline}, {when(row['days_out'])}",
            "Below zero favours the first named. Each dot is an election, sized by its races; the dashed line is their "
            f"mean{', inside its margin of error' * pd.notna(row['low'])}.",
        )
    return charts


@lru_cache(maxsize=1)  # a page and its figures' files share it, and it takes a forecast for each rung and election
def term_tables(evaluation: Evaluation) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The ladder and the polls' errors, for a backtest with polls."""
    if not (evaluation.fits and (evaluation.final["n_polls"] > 0).any()):
        return None
    return evidence.ladder(evaluation), evidence.poll_errors(evaluation)


def _terms(evaluation: Evaluation) -> dict[str, Chart]:
    if (tables := term_tables(evaluation)) is None:
        return {}
    (rungs, errors), horizon = tables, when(evaluation.days_out)
    return {
        "ladder": Chart(
            terms.ladder(evaluation, rungs=rungs),
            f"The 80% range as each term is added, {horizon}",
            "Races with polls only. The dashed line is the target.",
        ),
        "house-effects": Chart(
            terms.errors_by_pollster(evaluation, errors=errors),
            "House effects: how pollsters leant in the last three weeks",
            "Against other firms in the same races. Lines are margins of error, for firms with five elections.",
        ),
        "day-effect": Chart(
            terms.errors_by_days_left(evaluation, errors=errors),
            "Day effect: polls’ misses, by days before the election",
            "Each race poll against the result, after the model’s adjustments.",
        ),
        "general-bias": Chart(
            terms.bias_by_year(evaluation, errors=errors),
            "General bias: how polls missed together in the last three weeks",
            "The average over races. D+ means that polls overrated Democrats.",
        ),
        "tails": Chart(
            terms.tails(evaluation),
            f"Tails: large misses against the bell curve, {horizon}",
            "Dots that bend away from the dashed line at its ends show more large misses than a bell curve allows.",
        ),
    }
