"""The charts of an evaluation, each with a title that stands alone and names its horizon."""

import numpy as np
import pandas as pd

from backtests.scoring import calibration
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.groups import ALL, GROUP
from backtests.scoring.verdict import NAMES, headline_rows, when
from forecast.errors import ForecastError
from reports.plots import Axis, Mark, Plot
from reports.plots.terms import election_years, term_charts

SCORE_NAMES = {
    "brier": "Brier score",
    "log_score": "log score",
    "crps": "CRPS",
    "abs_error": "margin error",
    "joint_log_score": "joint log score",
    "seats_crps": "CRPS of seat totals",
    "control_brier": "Brier score of control",
}
MOST_HORIZONS = 5
MOST_CHARTED_RIVALS = 6
MOST_RANKED = 12
PARTIES = {"DEM": ("Democrats", "dem"), "REP": ("Republicans", "rep")}
WAYS = {"cycle": "election", "office": "office", "days_out": "horizon"}
NAMED_ROWS = Axis("names")


def calibration_charts(evaluation: Evaluation) -> dict[str, Plot]:
    """Every chart that the evaluation has the figures for, by name."""
    return record_charts(evaluation) | _rivals(evaluation)


def record_charts(evaluation: Evaluation) -> dict[str, Plot]:
    """Those that are of no one rival."""
    final, charts = evaluation.final, {}
    if evaluation.tournament and (evaluation.comparisons["metric"] == "brier").any():
        charts["models"] = models(evaluation)
    if len(evaluation.favourites):
        charts["favourites"] = favourites(evaluation)
    charts |= {f"coverage-{level}": coverage(evaluation, level) for level in evaluation.coverage["level"].unique()}
    if final["brier"].notna().any():
        charts["reliability"] = reliability(evaluation)
    if final["pit"].notna().any():
        charts["pit"] = pit_histogram(evaluation)
    totals = evaluation.own(evaluation.chambers, nearest=True)
    for office in evaluation.offices:
        if len(totals) and (totals["office"] == office).sum() > 1:  # a single election's read better as a table
            charts[f"seats-{office}"] = seats(evaluation, office)
    return charts | term_charts(evaluation)


def _rivals(evaluation: Evaluation) -> dict[str, Plot]:
    rows = headline_rows(evaluation.comparisons, tournament=evaluation.tournament)
    rows = rows[rows["metric"] == "brier"].sort_values("n_cycles", ascending=False, kind="stable")
    charts = {}
    for rival, days_out in rows[["rival", "days_out"]][:MOST_CHARTED_RIVALS].to_numpy():
        for by, way in WAYS.items():
            if len(_broken_down(evaluation, rival, "brier", days_out, by)) > 2:
                name = f"against-{rival}" + f"-by-{way}" * (by != "cycle")
                charts[name] = differences(evaluation, rival, "brier", days_out, by)
    return charts


def label(forecaster: str) -> str:
    """A forecaster's name for a reader. A variant's holds the key of a term, such as `house_effect`."""
    return NAMES.get(forecaster, forecaster.replace("_", " "))


def spaced(days_out: pd.Series, most: int = MOST_HORIZONS) -> list[int]:
    """The horizons to show: all of them, or a few from the nearest to the furthest if a forecast was made daily."""
    distinct = np.unique(days_out)
    return np.quantile(distinct, np.linspace(0, 1, min(len(distinct), most)), method="nearest").tolist()


def _luck(rows: pd.DataFrame) -> str:
    tested = bool(rows["expected_low"].notna().any())
    return "Dots are what happened." + " Grey is as far as chance alone would take them." * tested


def _perfect(start: float) -> Mark:
    return Mark("line", [start, 1], [start, 1], name="Perfect", colour="grey", size=1, dashed=True, tips=False)


def favourites(evaluation: Evaluation) -> Plot:
    rows = evaluation.favourites.query("cycle == 'all' and party != 'all'")
    given, low, high = (rows[name] for name in ("expected", "expected_low", "expected_high"))
    marks = [_perfect(0.5), Mark("dots", given, given, low, high, colour="grey", size=0, opacity=0.6, tips=False)]
    for party, own in rows.groupby("party"):
        name, colour = PARTIES[str(party)]
        tips = [f"{name} given {row.chance}\n{row.won:.0%} of {row.n_races:,} won" for row in own.itertuples()]
        marks.append(Mark("dots", own["expected"], own["won"], name=name, colour=colour, size=4.5, tips=tips))
    return Plot(
        f"How often favourites won, {when(evaluation.days_out)}",
        _luck(rows),
        Axis("percent", "The favourite’s chance"),
        Axis("percent", "How often they won"),
        marks,
    )


def reliability(evaluation: Evaluation) -> Plot:
    curve = calibration.reliability(evaluation.final)
    marks = [_perfect(0), Mark("line", curve["p_dem"], curve["observed"], name="Observed", colour="dem")]
    if curve["low"].notna().any():
        marks += [Mark("band", curve["p_dem"], None, curve["low"], curve["high"], name="Margin of error", colour="dem")]
    return Plot(
        f"Chances against outcomes, {when(evaluation.days_out)}",
        "A smoothed curve. On the dashed line, a 70% chance comes true 70% of the time.",
        Axis("percent", "Forecast chance of a Democratic win", (0, 1)),
        Axis("percent", "How often they won", (0, 1)),
        marks,
    )


def pit_histogram(evaluation: Evaluation) -> Plot:
    bins = calibration.pit_histogram(evaluation.final)
    middle = 50 * (bins["start"] + bins["end"])
    tips = [f"Percentiles {100 * b.start:.0f} to {100 * b.end:.0f}\n{b.share:.1%} of races" for b in bins.itertuples()]
    return Plot(
        f"Where results fell within their forecasts, {when(evaluation.days_out)}",
        "The PIT histogram. Flat is right; a hump means that forecasts were too wide, and a U too narrow.",
        Axis("number", "Percentile: Republican surprise to Democratic", (0, 100)),
        Axis("percent", "Share of races"),
        [
            Mark("bars", middle, bins["share"], colour="grey", size=9, opacity=0.45, tips=tips),
            Mark("dots", middle, bins["share"], bins["low"], bins["high"], size=0, tips=False),
            Mark("rule", y=[1 / len(bins)], colour="grey", dashed=True),
        ],
    )


def coverage(evaluation: Evaluation, level: int) -> Plot:
    rows = calibration.coverage_shown(evaluation.coverage, level)
    shown = spaced(rows["days_out"])
    left_out = rows["days_out"].nunique() - len(shown)
    rows = rows[rows["days_out"].isin(shown)]
    offices = {ALL: "All"} | {name: office.label for name, office in evaluation.offices.items()}
    names = [f"{offices[office]}, {days} days" for office, days in rows[["office", "days_out"]].to_numpy()]
    stated, low, high = [level / 100] * len(rows), rows["expected_low"], rows["expected_high"]
    return Plot(
        f"How often the {level}% range held the result, by office and horizon",
        _luck(rows) + f" Horizons left out: {left_out}." * bool(left_out),
        Axis("percent", f"Results inside the {level}% range"),
        NAMED_ROWS,
        [
            Mark("rule", x=[level / 100], colour="grey", dashed=True),
            Mark("dots", stated, names, low, high, colour="grey", size=0, tips=False),
            Mark("dots", rows["covered"], names, size=4.5),
        ],
    )


def seats(evaluation: Evaluation, office: str) -> Plot:
    rows, kind = evaluation.own(evaluation.chambers, nearest=True), evaluation.offices[office]
    rows = rows[rows["office"] == office]
    settled = rows[rows["undecided_seats"] == 0]
    low, high = rows["dem_seats_p10"], rows["dem_seats_p90"]
    name = "Forecast" + " and 80% range" * bool(low.notna().any())
    return Plot(
        f"{kind.label}: the forecast {when(evaluation.days_out)}, and the result",
        "A total with seats still undecided has no result." * (len(settled) < len(rows)),
        election_years(rows["cycle"]),
        Axis("number", f"Democratic {kind.unit if kind.size else 'wins'}"),
        [
            Mark("dots", rows["cycle"], rows["dem_seats_mean"], low, high, name=name, colour="dem"),
            Mark("dots", settled["cycle"], settled["actual_dem_seats"].astype(int), name="Result", size=4.5),
        ],
    )


def _broken_down(evaluation: Evaluation, rival: str, metric: str, days_out: int | str, by: str) -> pd.DataFrame:
    """A comparison's pooled row, and then one for each election, office or horizon."""
    rows, pooled = evaluation.comparisons, {"cycle": ALL, "office": ALL, "days_out": str(days_out)}
    rows = rows[((rows["model"] == rival) | (rows["baseline"] == rival)) & (rows["metric"] == metric)]
    for name in GROUP:
        rows = rows[rows[name] != "midterms" if name == by else rows[name] == pooled[name]]
    return rows


def differences(evaluation: Evaluation, rival: str, metric: str, days_out: int | str, by: str = "cycle") -> Plot:
    if (rows := _broken_down(evaluation, rival, metric, days_out, by)).empty:
        raise ForecastError(
            "no_comparison",
            "There is no comparison of {metric} with {rival!r}.",
            remedy="`comparisons` lists those there are.",
            metric=metric,
            rival=rival,
        )
    n_rows = len(rows)
    if by == "days_out":
        rows = rows[rows[by].isin([ALL, *map(str, spaced(rows[by][rows[by] != ALL].astype(int), MOST_RANKED))])]
    words = {"cycle": str, "office": lambda office: evaluation.offices[office].label, "days_out": when}[by]
    names = ["All" if value == ALL else words(value) for value in rows[by]]
    model, baseline = (label(rows[name].iloc[0]) for name in ("model", "baseline"))
    title = f"The {SCORE_NAMES[metric]} of {model} less that of {baseline}, by {WAYS[by]}"
    title += f", {when(days_out)}" * (by != "days_out")
    return _gaps(title, f"Left of zero favours {model}.", rows, names, n_rows - len(rows))


def models(evaluation: Evaluation) -> Plot:
    rows = headline_rows(evaluation.comparisons, tournament=True).query("metric == 'brier'").sort_values("difference")
    first, shown = label(evaluation.name), rows[:MOST_RANKED]
    title = f"Each model’s Brier score less that of {first}, over all horizons"
    # Variants' names all begin alike, and a narrow chart shows only the beginning.
    names = [label(name).removeprefix(f"{first} ") for name in shown["model"]]
    return _gaps(title, f"Left of zero is better than {first}.", shown, names, len(rows) - len(shown))


def _gaps(title: str, caption: str, rows: pd.DataFrame, names: list[str], left_out: int) -> Plot:
    caption += " A line is a margin of error: one that crosses zero could be chance." * bool(rows["low"].notna().any())
    caption += f" Rows left out: {left_out}." * bool(left_out)
    # In thousandths, since a gap between two near models is often smaller than a chart's four decimal places.
    gap, low, high = (1000 * rows[name] for name in ("difference", "low", "high"))
    marks = [Mark("rule", x=[0]), Mark("dots", gap, names, low, high, size=4.5)]
    return Plot(title, caption, Axis("signed", "Difference, in thousandths"), NAMED_ROWS, marks)
