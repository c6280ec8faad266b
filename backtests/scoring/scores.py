"""Scores summarised by cycle, office and horizon, and differences between forecasters on the same races."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from backtests.scoring.groups import Groups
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

    `se`, `low` and `high` come from the spread over cycles, and are blank below five cycles.
    """
    ours, theirs = shared([ours, theirs])
    return paired(Groups(ours), ours, theirs, LOSSES)


def paired(groups: Groups, ours: pd.DataFrame, theirs: pd.DataFrame, losses: Iterable[str]) -> pd.DataFrame:
    """The differences between two tables whose rows are the same forecasts in the same order."""
    tables = []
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
        )
        tables.append(table[table["n_forecasts"] > 0])
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
