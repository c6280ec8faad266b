"""Scores summarised by cycle, office and horizon, and differences between forecasters on the same races."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from backtests.scoring.groups import ALL, Groups
from backtests.scoring.metrics import LOSSES, METRICS, with_metrics

FORECAST = ["race_id", "days_out"]
BANDED = [name for name in METRICS if name in LOSSES or name.startswith("coverage")]


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """The mean of each metric in each group of scored rows, with 95% intervals for the losses and coverages."""
    groups = Groups(rows)
    sizes = {"n_cycles": groups.n_cycles(), "n_races": groups.n_distinct(rows["race_id"]), "n_forecasts": groups.n()}
    bands = {name: groups.band(rows[name]) for name in METRICS}
    ends = {f"{name}_{end}": getattr(bands[name], end) for name in BANDED for end in ("low", "high")}
    return groups.labels.assign(**sizes, **{name: band.mean for name, band in bands.items()}, **ends)


def shared(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """The scored rows that every table has, in one order. A metric that one lacks for a race is blank in all.

    A metric that a forecaster never gives stays with the others, since it is compared with nothing.
    """
    keys = [pd.MultiIndex.from_frame(table[FORECAST]) for table in tables]
    common = keys[0]
    for other in keys[1:]:
        common = common[other.get_indexer(common) >= 0]
    aligned = [t.take(key.get_indexer(common)).reset_index(drop=True) for t, key in zip(tables, keys, strict=True)]
    # Where only some of them give an independent's chance, all are judged on the Democrats'.
    agreed = np.logical_and.reduce([table["independent"] for table in aligned])
    aligned = [t if (t["independent"] == agreed).all() else with_metrics(t.assign(independent=agreed)) for t in aligned]
    gaps = [table[list(METRICS)].isna() for table in aligned]
    blank = np.logical_or.reduce([gap.to_numpy() & ~gap.all().to_numpy() for gap in gaps])
    return [table.assign(**table[list(METRICS)].mask(blank)) for table in aligned]


def differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """For each group and loss, our score less theirs on the forecasts that both made: negative is better.

    `se`, `low` and `high` come from the spread over cycles, and are blank below five `effective_cycles`.
    `n_transcribed` counts the forecasts of theirs that a language model copied out.
    """
    ours, theirs = shared([ours, theirs])
    return paired(Groups(ours), ours, theirs, LOSSES)


def paired(groups: Groups, ours: pd.DataFrame, theirs: pd.DataFrame, losses: Iterable[str]) -> pd.DataFrame:
    """The differences between two tables whose rows are the same forecasts in the same order."""
    tables, transcribed = [], theirs.get("transcribed", False)
    for loss in losses:
        gap = ours[loss] - theirs[loss]
        both, band = gap.notna(), groups.band(gap)
        table = groups.labels.assign(
            metric=loss,
            n_cycles=groups.n_cycles(both),
            n_forecasts=groups.n(both),
            score=groups.band(ours[loss].where(both)).mean,
            baseline_score=groups.band(theirs[loss].where(both)).mean,
            difference=band.mean,
            se=band.se,
            low=band.low,
            high=band.high,
            effective_cycles=band.cycles,
            n_transcribed=groups.n(both & transcribed),
        )
        tables.append(table[table["n_forecasts"] > 0])
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def side_by_side(comparisons: pd.DataFrame) -> pd.DataFrame:
    """The comparisons over all cycles, with a row for each pair, horizon and office: chances, and then margins."""
    keys = ["model", "baseline", "days_out", "office"]
    rows = comparisons[(comparisons["cycle"] == ALL) & (comparisons["days_out"] != ALL)].astype({"days_out": int})
    chances, margins = (
        rows[rows["metric"] == metric].rename(
            columns={"n_forecasts": n, "score": metric, "baseline_score": f"baseline_{metric}"}
        )
        for metric, n in (("brier", "n_races"), ("abs_error", "n_margins"))
    )
    chances = chances.assign(ratio=chances["brier"] / chances["baseline_brier"])
    basis = ["n_races", "n_cycles", "effective_cycles", "n_transcribed"]
    table = (
        rows[keys]
        .drop_duplicates()
        .merge(chances[[*keys, *basis, "brier", "baseline_brier", "ratio", "low", "high"]], how="left")
        .merge(margins[[*keys, "n_margins", "abs_error", "baseline_abs_error"]], how="left")
    )
    order = np.lexsort([table["days_out"], table.groupby(keys[:2], sort=False).ngroup()])
    counts = dict.fromkeys(("n_races", "n_cycles", "n_transcribed", "n_margins"), 0)
    return table.take(order).fillna(counts).astype(dict.fromkeys(counts, int)).reset_index(drop=True)
