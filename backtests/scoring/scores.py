"""Scores summarised by cycle, office and horizon, and differences between forecasters on the same races."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from backtests.scoring.bands import band
from backtests.scoring.metrics import LOSSES, METRICS
from forecast.components.terms import Array

GROUP = ["cycle", "office", "days_out"]
FORECAST = ["race_id", "days_out"]
SEAT_METRICS = ["seats_abs_error", "seats_crps", "seats_coverage_80"]


def groups(rows: pd.DataFrame) -> Iterator[tuple[dict[str, str], Array]]:
    """Each non-empty cross of cycle, office and horizon, where any may be `all` and the cycle `midterms`."""
    levels = []
    for name in GROUP:
        column = rows[name].to_numpy()
        levels.append({"all": np.ones(len(rows), dtype=bool)})
        if name == "cycle":
            levels[-1]["midterms"] = column % 4 == 2
        levels[-1] |= {str(value): column == value for value in np.unique(column)}
    for choice in product(*(level.items() for level in levels)):
        labels, masks = zip(*choice, strict=True)
        if len(members := np.flatnonzero(np.logical_and.reduce(masks))):
            yield dict(zip(GROUP, labels, strict=True)), members


def summarise(rows: pd.DataFrame, chambers: pd.DataFrame | None = None) -> pd.DataFrame:
    """The mean of each metric in each group of scored rows, with 95% intervals for the losses and coverages."""
    values, cycle = rows[list(METRICS)].to_numpy(float), rows["cycle"].to_numpy()
    race = pd.factorize(rows["race_id"])[0]
    banded = [k for k, name in enumerate(METRICS) if name in LOSSES or name.startswith("coverage")]
    names = list(METRICS)
    table = []
    for labels, members in groups(rows):
        result = band(values[members], cycle[members])
        ends = {f"{names[k]}_{end}": getattr(result, end)[k] for k in banded for end in ("low", "high")}
        sizes = {"n_cycles": len(np.unique(cycle[members])), "n_races": len(np.unique(race[members]))}
        table.append(
            {**labels, **sizes, "n_forecasts": len(members), **dict(zip(names, result.mean, strict=True)), **ends}
        )
    summary = pd.DataFrame(table)
    if chambers is None or chambers.empty or summary.empty:
        return summary
    seats = chambers[SEAT_METRICS].to_numpy(float)
    totals = [
        {**labels, **dict(zip(SEAT_METRICS, seats[members].mean(axis=0), strict=True))}
        for labels, members in groups(chambers)
    ]
    return summary.merge(pd.DataFrame(totals), on=GROUP, how="left")


def shared(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """The scored rows that every table has, in one order. A metric that one lacks for a race is blank in all.

    A metric that a forecaster never gives stays with the others, since it is compared with nothing.
    """
    indexed = [table.set_index(FORECAST) for table in tables]
    common = indexed[0].index
    for table in indexed[1:]:
        common = common[common.isin(table.index)]
    aligned = [table.loc[common].reset_index() for table in indexed]
    gaps = [table[list(METRICS)].isna() for table in aligned]
    blank = np.logical_or.reduce([gap.to_numpy() & ~gap.all().to_numpy() for gap in gaps])
    return [table.assign(**table[list(METRICS)].mask(blank)) for table in aligned]


def differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """For each group and loss, our score less theirs on the forecasts that both made: negative is better.

    `se`, `low` and `high` come from the spread over cycles, and are blank below five cycles.
    """
    ours, theirs = shared([ours, theirs])
    a, b = ours[list(LOSSES)].to_numpy(float), theirs[list(LOSSES)].to_numpy(float)
    gap, cycle = a - b, ours["cycle"].to_numpy()
    table = []
    for labels, members in groups(ours):
        result = band(gap[members], cycle[members])
        for k, metric in enumerate(LOSSES):
            if len(both := members[~np.isnan(gap[members, k])]):
                sizes = (len(np.unique(cycle[both])), len(both))
                means = (a[both, k].mean(), b[both, k].mean())
                table.append((*labels.values(), metric, *sizes, *means, *(end[k] for end in result)))
    figures = ["n_cycles", "n_forecasts", "score", "baseline_score", "difference", "se", "low", "high"]
    return pd.DataFrame(table, columns=[*GROUP, "metric", *figures])
