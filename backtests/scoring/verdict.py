"""An evaluation's findings, in plain sentences."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from backtests.scoring.bands import FEWEST_CYCLES, band
from forecast.wording import count

NAMES = {"average": "the poll average"}


def verdict(
    name: str, scored: Mapping[str, pd.DataFrame], comparisons: pd.DataFrame, *, simulated: bool, tournament: bool
) -> list[str]:
    rows = scored[name]
    lines = ["SIMULATED data: this shows the method at work, not its accuracy."] if simulated else []
    nearest = rows["days_out"].min()
    final = rows[(rows["days_out"] == nearest) & rows["brier"].notna()]
    if len(final):
        expected = np.maximum(final["p_dem"], 1 - final["p_dem"]).mean()
        lines.append(
            f"{_when(nearest).capitalize()}, the favourite won {final['favourite_won'].mean():.1%} of "
            f"{count(len(final), 'contested race')} in {count(final['cycle'].nunique(), 'election')}; "
            f"{name} expected {expected:.1%}. Its Brier score was {final['brier'].mean():.4f}."
        )
    if rows["coverage_80"].notna().any():
        covered = band(rows["coverage_80"].to_numpy(), rows["cycle"].to_numpy())
        if np.isnan(covered.se):
            judgement = f"fewer than {FEWEST_CYCLES} elections cannot show whether that is chance"
        elif covered.low <= 0.8 <= covered.high:
            judgement = "that is within chance of 80%"
        else:
            judgement = f"they were too {'narrow' if covered.mean < 0.8 else 'wide'}"
        lines.append(f"Its 80% intervals held the actual margin {covered.mean:.1%} of the time: {judgement}.")

    overall = comparisons.query("cycle == 'all' and office == 'all' and metric == 'brier'")
    for rival in list(scored)[1:]:
        pair = overall[(overall["model"] == rival) | (overall["baseline"] == rival)]
        if pair.empty:
            lines.append(f"{rival} gave no probability for any of these races at these horizons.")
        else:
            lines.append(_comparison(pair.iloc[0 if tournament else 1]))
    return lines


def _when(days_out: Any) -> str:
    if days_out == "all":
        return "over all horizons"
    return f"{count(int(days_out), 'day')} out" if int(days_out) else "on election day"


def _comparison(row: Any) -> str:
    direction = "better" if row["difference"] < 0 else "worse"
    if row["score"] == row["baseline_score"]:
        judgement = "the same"
    elif np.isnan(row["se"]):
        judgement = f"{direction}, though {count(row['n_cycles'], 'election')} cannot rule out chance"
    elif row["low"] <= 0 <= row["high"]:
        judgement = f"{direction}, but within chance"
    else:
        judgement = f"{direction}, by more than chance"
    model, baseline = (NAMES.get(row[side], row[side]) for side in ("model", "baseline"))
    return (
        f"On the {count(row['n_forecasts'], 'forecast')} that both made {_when(row['days_out'])}, the Brier score "
        f"of {model} was {row['score']:.4f} against {row['baseline_score']:.4f} for {baseline}: {judgement}."
    )
