"""The calibration report, for a backtest, a comparison or anyone's forecasts."""

from typing import Any

import pandas as pd

from backtests.scoring import evidence
from backtests.scoring.evaluation import Evaluation
from forecast.elections.offices import OFFICES
from reports.figures import calibration as calibration_figures
from reports.figures import evidence as evidence_figures
from reports.formats import METRIC_NAMES
from reports.pages.rendering import render

MOST_CHARTED_RIVALS = 8


def calibration_report(evaluation: Evaluation) -> str:
    """One offline HTML page. It leaves out the sections for which the evaluation has nothing."""
    final = calibration_figures.nearest(evaluation)
    scores = evaluation.scores[evaluation.scores["model"] == evaluation.name]
    nearest = str(final["days_out"].min())
    overall = evaluation.comparisons.query("cycle == 'all' and office == 'all' and days_out == 'all'")
    chambers = evaluation.chambers[evaluation.chambers["model"] == evaluation.name]
    polled = bool(evaluation.fits) and (final["n_polls"] > 0).any()
    judged_by = "log_score" if evaluation.tournament else "brier"
    return render(
        "calibration.html",
        evaluation=evaluation,
        simulated=evaluation.simulated,
        cycles=sorted(final["cycle"].unique()),
        when="on election day" if nearest == "0" else f"{nearest} days out",
        has={name: final[name].notna().any() for name in ("p_dem", "pit", "coverage_80", "coverage_95")},
        entrants=_rows(evaluation.scores.query("cycle == 'all' and office == 'all' and days_out == 'all'")),
        by_office=_rows(scores[(scores["cycle"] == "all") & (scores["days_out"] == nearest)]),
        by_cycle=_rows(scores[(scores["office"] == "all") & (scores["days_out"] == nearest)]),
        by_horizon=_rows(scores.query("cycle == 'all' and office == 'all'")),
        comparisons=_rows(overall),
        charted=_rows(overall[overall["metric"] == judged_by].head(MOST_CHARTED_RIVALS)),
        offices={
            key: office.label for key, office in OFFICES.items() if len(chambers) and key in set(chambers["office"])
        },
        seat_coverage=chambers["seats_coverage_80"].agg(["sum", "size"]) if len(chambers) else None,
        misses=_rows(final.dropna(subset="brier").nlargest(12, "brier")),
        rungs=evidence.ladder(evaluation) if polled else None,
        errors=evidence.poll_errors(evaluation) if polled else None,
        metric_names=METRIC_NAMES,
        figures=calibration_figures,
        evidence=evidence_figures,
    )


def _rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.to_dict("records")
