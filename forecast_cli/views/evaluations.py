"""An evaluation's digest: its scores, its rivals', and the post-mortem of a single election."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from backtests.frozen import Frozen
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.groups import ALL, GROUP
from backtests.scoring.verdict import when
from forecast_cli.terminal import TYPESET, Formats, show, table
from forecast_cli.views.races import RACES, in_words
from reports.formats import margin, probability

MOST_HORIZONS = 6
MOST_MISSES = 5

SCORES: Formats = {
    **dict.fromkeys(("model", "cycle", "office", "days_out", "n_races"), ""),
    **dict.fromkeys(("brier", "log_score"), ".4f"),
    **dict.fromkeys(("crps", "abs_error"), ".2f"),
    **dict.fromkeys(("coverage_80", "coverage_95"), ".1%"),
}
DIFFERENCES: Formats = {
    **dict.fromkeys(("model", "metric", "n_forecasts"), ""),
    **dict.fromkeys(("score", "baseline_score"), ".4f"),
    **dict.fromkeys(("difference", "se", "low", "high"), "z.4f"),
    "effective_cycles": ".1f",
}
# Short headers, so that a comparison with all that it rests on fits in a terminal.
VERSUS = {
    "baseline": ("rival", ""),
    "days_out": ("days", ""),
    "our_days_out": ("our_days", ""),
    "n_races": ("races", ""),
    "n_cycles": ("elections", ""),
    "effective_cycles": ("effective", ".1f"),
    "n_transcribed": ("transcribed", ""),
    "brier": ("ours", ".4f"),
    "baseline_brier": ("theirs", ".4f"),
    "ratio": ("ratio", ".2f"),
    "low": ("low", "+z.4f"),
    "high": ("high", "+z.4f"),
}
MARGIN_ERRORS = {"abs_error": ("our_miss", ".2f"), "baseline_abs_error": ("their_miss", ".2f")}
SEATS: Formats = {
    **dict.fromkeys(("office", "seats"), ""),
    "dem_seats_mean": ".1f",
    **dict.fromkeys(("dem_seats_p10", "dem_seats_p90", "actual_dem_seats", "undecided_seats"), ".0f"),
    "against_range": "",
    "p_dem_control": probability,
    "dem_control": lambda won: "yes" if won else "no",
}
MISSES: Formats = {
    "race_id": "",
    "p_result": probability,
    **dict.fromkeys(("margin_mean", "actual_margin"), margin),
    **dict.fromkeys(("error", "national_error", "state_error", "local_error"), "+z.1f"),
}


def evaluation(result: Evaluation, main: str, form: str | None, frozen: Sequence[Frozen] = ()) -> None:
    if form in ("table", *TYPESET) and main == "predictions":
        show(in_words(result.predictions), form, RACES)
    elif form:
        show(getattr(result, main), form, SCORES)
    elif result.tournament:
        _tournament(result)
    else:
        for each in frozen:
            _frozen(each)
        _record(result)
        _rivals(result)
        if result.final["cycle"].nunique() == 1:
            _post_mortem(result)


def _frozen(frozen: Frozen) -> None:
    scores = frozen.record.scores.query("cycle == 'all' and office == 'all' and days_out != 'all'")
    rows = scores.drop(columns=["model", "cycle", "office"]).assign(provisional=frozen.versus["provisional"].any())
    _brief(frozen.record, rows, SCORES, f"The clean test: the frozen forecasts of {frozen.cycle}")
    rows = frozen.versus.drop(columns=["n_cycles", "effective_cycles"])
    _renamed(frozen.record, rows, VERSUS | MARGIN_ERRORS, "Their Brier scores and margin errors beside rivals'")


def _rivals(result: Evaluation) -> None:
    """A row for each rival and horizon, and then by office for the rivals of several elections."""
    rows = result.versus[result.versus["n_races"] > 0]
    nearest = rows.groupby("baseline")["days_out"].rank(method="dense") <= MOST_HORIZONS
    pooled = rows[nearest & (rows["office"] == ALL)]
    who = f"{result.name}, with hindsight," if result.hindsight else result.name
    key = "; low to high is the 95% interval of the gap" if pooled["low"].notna().any() else ""
    _renamed(result, pooled, VERSUS, f"Brier scores of {who} beside rivals'{key}")
    several = rows[nearest & rows["baseline"].isin(pooled["baseline"][pooled["n_cycles"] > 1])]
    several = several[several["office"] != ALL]
    if several["office"].nunique() > 1:
        cells = [f"{row.ratio:.2f} ({row.n_cycles})" for row in several.itertuples()]
        wide = several.assign(cell=cells).pivot_table("cell", ["baseline", "days_out"], "office", "first")
        wide = wide.loc[several["baseline"].unique()]
        formats = {"baseline": VERSUS["baseline"], "days_out": VERSUS["days_out"]}
        formats |= {office: (office, "") for office in result.offices}
        _renamed(result, wide.reset_index(), formats, "That ratio by office, with the number of elections")


def _renamed(result: Evaluation, rows: pd.DataFrame, columns: dict[str, tuple[str, str]], title: str) -> None:
    rows = rows.drop(columns=[name for name in ("n_transcribed",) if name in rows and not rows[name].any()])
    rows = rows.rename(columns={name: header for name, (header, _) in columns.items()})
    _brief(result, rows, dict(columns.values()), title)


def _record(result: Evaluation) -> None:
    scores = result.own(result.scores).query("cycle == 'all' and days_out != 'all'").drop(columns=["model", "cycle"])
    nearest = scores[scores["days_out"] == str(result.days_out)]
    earlier = scores.drop(nearest.index).query("office == 'all'").head(MOST_HORIZONS - 1)
    rows = pd.concat([nearest if len(result.offices) > 1 else nearest[:1], earlier])
    _brief(result, rows, SCORES, f"Scores of {result.name}; lower is better")
    if result.peers:
        title = "Each forecaster over all horizons, on its own races; comparisons.csv has them on the same ones"
        _brief(result, _pooled(result.scores), SCORES, title)


def _pooled(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows[GROUP] == ALL).all(axis=1)].drop(columns=GROUP)


def _tournament(result: Evaluation) -> None:
    _brief(result, _pooled(result.scores), SCORES, "Scores on the same races, over all horizons")
    title = f"Each less {result.name} (negative is better), with 95% intervals"
    _brief(result, _pooled(result.comparisons), DIFFERENCES, title)


def _post_mortem(result: Evaluation) -> None:
    horizon = when(result.days_out)
    _brief(result, result.own(result.chambers, nearest=True), SEATS, f"Democratic seats, forecast {horizon} and won")
    _brief(result, result.misses.head(MOST_MISSES), MISSES, f"Biggest misses {horizon}; + overrated the Democrat")


def _brief(result: Evaluation, rows: pd.DataFrame, formats: Formats, title: str) -> None:
    """The table without its empty columns, if it has any rows."""
    if len(rows):
        title += " (SIMULATED)" if result.simulated else ""
        title += " (PROVISIONAL)" if np.any(rows.get("provisional", False)) else ""
        table(rows.dropna(axis=1, how="all"), formats, title=title)
