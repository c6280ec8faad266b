"""Scores, and pollsters' records."""

from typing import TYPE_CHECKING

import pandas as pd

from forecast_cli.terminal import Formats, show, table
from reports.formats import margin

if TYPE_CHECKING:
    from backtests.scoring.evaluation import Evaluation
from forecast_cli.views.digest import top
from forecast_cli.views.races import RACES, in_words

SCORES: Formats = {
    **dict.fromkeys(("model", "cycle", "office", "days_out", "n_races"), ""),
    **dict.fromkeys(("brier", "log_score"), ".4f"),
    **dict.fromkeys(("crps", "abs_error"), ".2f"),
    **dict.fromkeys(("coverage_80", "coverage_95"), ".1%"),
}


def evaluation(result: "Evaluation", main: str, form: str | None) -> None:
    if form == "table" and main == "predictions":
        return table(in_words(result.predictions), RACES)
    if form:
        return show(getattr(result, main), form, SCORES)
    scores, mark = result.scores, " (SIMULATED)" * result.simulated
    pooled = scores[["cycle", "office", "days_out"]] == "all"
    overall = result.comparisons.query("cycle == 'all' and office == 'all' and days_out == 'all'")
    if result.tournament:
        table(scores[pooled.all(axis=1)], SCORES, title=f"Scores on the same races{mark}")
    else:
        nearest = str(result.predictions["days_out"].min())
        by_one = (scores["days_out"] == nearest) & (pooled["cycle"] | pooled["office"])
        table(scores[by_one], SCORES, title=f"By office and by cycle, {nearest} days out{mark}")
        table(scores[pooled["cycle"] & pooled["office"]], SCORES, title="By horizon")
    figures = dict.fromkeys(("score", "baseline_score", "difference", "low", "high"), ".4f")
    names = dict.fromkeys(("model", "baseline", "metric", "n_cycles", "n_forecasts"), "")
    title = "Differences on shared forecasts (negative is better), with 95% intervals"
    return table(overall, names | figures, title=title) if len(overall) else None


def pollsters(rows: pd.DataFrame, form: str | None) -> None:
    formats: Formats = {
        "pollster": "",
        "n_polls": "",
        "last_cycle": "",
        "house_effect": margin,
        "house_effect_se": ".1f",
    }
    show(
        rows if form else top(rows, "pollsters"),
        form,
        {**formats, **dict.fromkeys(("weight", "weight_low", "weight_high"), ".2f")},
    )
