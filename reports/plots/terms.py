"""The charts of the case for each term. They need a backtest, which knows its fits."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import ndtri

from backtests.scoring import evidence
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.verdict import when
from forecast.models.tails import fleishman
from reports.plots import Axis, Mark, Plot


@lru_cache(maxsize=1)  # a page and its figures' files share it, and it takes a forecast for each rung and election
def term_tables(evaluation: Evaluation) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The ladder and the polls' errors, for a backtest with polls."""
    if not (evaluation.fits and (evaluation.final["n_polls"] > 0).any()):
        return None
    return evidence.ladder(evaluation), evidence.poll_errors(evaluation)


def term_charts(evaluation: Evaluation) -> dict[str, Plot]:
    if (tables := term_tables(evaluation)) is None:
        return {}
    rungs, errors = tables
    return {
        "ladder": ladder(rungs, evaluation.days_out),
        "house-effects": by_pollster(errors),
        "day-effect": by_days_left(errors),
        "general-bias": by_year(errors),
        "tails": tails(evaluation),
    }


def election_years(cycles: pd.Series) -> Axis:
    """An axis whose ticks are years that had an election, ending with the last."""
    years = sorted(set(cycles.tolist()))
    return Axis("year", ticks=years[:: -(len(years) // 7 + 1)][::-1])


def ladder(rungs: pd.DataFrame, days_out: int) -> Plot:
    return Plot(
        f"The 80% range as each term is added, {when(days_out)}",
        "Races with polls only. The dashed line is the target.",
        Axis("percent", "Results inside the 80% range", (0, 1)),
        Axis("names"),
        [Mark("rule", x=[0.8], dashed=True), Mark("dots", rungs["coverage_80"], rungs["rung"], size=4.5)],
    )


def _by_party(rows: pd.DataFrame, lean: str) -> list[tuple[str, pd.DataFrame]]:
    return [("dem", rows[rows[lean] > 0]), ("rep", rows[rows[lean] <= 0])]


def by_pollster(errors: pd.DataFrame) -> Plot:
    rows = evidence.by_pollster(errors)[::-1]
    dots = [
        Mark("dots", own["mean"], own["pollster"], own["low"], own["high"], colour=colour)
        for colour, own in _by_party(rows, "mean")
    ]
    return Plot(
        "House effects: how pollsters leant in the last three weeks",
        f"The {len(rows)} busiest of {errors['pollster'].nunique():,} firms, against others in the same races. "
        "Lines are margins of error, for firms with five elections.",
        Axis("margin"),
        Axis("names"),
        [Mark("rule", x=[0]), *dots],
    )


def by_days_left(errors: pd.DataFrame) -> Plot:
    rows = evidence.by_days_left(errors)
    return Plot(
        "Day effect: polls’ misses, by days before the election",
        "Each race poll against the result, after the model’s adjustments.",
        Axis("number", "Days before the election", reverse=True),
        Axis("number", "Root mean square error, points", (0, 1.1 * max([1, *rows["observed"], *rows["fitted"]]))),
        [
            Mark("line", rows["days_out"], rows["fitted"], name="Fitted on earlier elections", colour="dem"),
            Mark("dots", rows["days_out"], rows["observed"], name="Observed"),
        ],
    )


def by_year(errors: pd.DataFrame) -> Plot:
    rows = evidence.by_year(errors)
    bars = [Mark("bars", own["cycle"], own["bias"], colour=colour, size=0.9) for colour, own in _by_party(rows, "bias")]
    return Plot(
        "General bias: how polls missed together in the last three weeks",
        "The average over races. D+ means that polls overrated Democrats.",
        election_years(rows["cycle"]),
        Axis("margin", "Polls less results"),
        [*bars, Mark("rule", y=[0])],
    )


def tails(evaluation: Evaluation) -> Plot:
    rows = evaluation.final.dropna(subset=["error", "margin_sd"])
    z = -rows["error"] / rows["margin_sd"]
    edge = -ndtri(1 / (len(z) + 1))
    normal = np.linspace(-edge, edge, 41)
    fitted = fleishman(rows["kurtosis"].fillna(0).iloc[-1])(normal)
    observed = np.quantile(z / np.sqrt(np.mean(z**2)), fleishman(0).cdf(normal))
    return Plot(
        f"Tails: large misses against the bell curve, {when(evaluation.days_out)}",
        "Dots that bend away from the dashed line at its ends show more large misses than a bell curve allows.",
        Axis("number", "Normal quantile"),
        Axis("number", "Standardised error"),
        [
            Mark("line", normal, normal, name="Normal", colour="grey", size=1, dashed=True, tips=False),
            Mark("line", normal, fitted, name="Fitted tails", colour="dem"),
            Mark("dots", normal, observed, name="Observed", size=2.5),
        ],
    )
