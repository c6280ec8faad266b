"""Scores of a whole chamber or election. They see the errors that races share, which a race's own score hardly does."""

import pandas as pd

from backtests.scoring.groups import ALL, GROUP, Groups
from backtests.scoring.scores import paired

LOSSES = ["joint_log_score", "seats_crps", "control_brier"]
METRICS = ["seats_abs_error", "seats_coverage_80", *LOSSES]
TOGETHER = "together"  # stands for the office of a joint score of every office's races


def wholes(chambers: pd.DataFrame, joint: pd.DataFrame) -> pd.DataFrame:
    """One forecaster's scores of both kinds, with a row for each cycle, office and horizon."""
    tables = [table.set_index(GROUP).filter([*METRICS, "n_races"]) for table in (chambers, joint) if len(table)]
    if not tables:
        return pd.DataFrame()
    both = pd.concat(tables, axis=1).reindex(columns=[*METRICS, "n_races"])
    return both.astype(float).rename(index={ALL: TOGETHER}, level="office").reset_index()


def whole_summary(rows: pd.DataFrame) -> pd.DataFrame:
    """The mean of each metric in each group, with a standard error and a 95% interval for the losses."""
    tables = []
    for part, metrics in _parts(rows):
        groups = _groups(part)
        bands = {name: groups.band(part[name]) for name in metrics}
        ends = {f"{n}_{end}": getattr(bands[n], end) for n in bands if n in LOSSES for end in ("se", "low", "high")}
        tables.append(_labelled(groups.labels.assign(**{n: band.mean for n, band in bands.items()}, **ends), part))
    return tables[0].merge(tables[1], on=GROUP, how="outer")


def whole_differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Our losses less theirs. Joint densities are compared only where they are of the same races."""
    theirs = ours[GROUP].merge(theirs, on=GROUP, how="left")
    ours = ours.assign(joint_log_score=ours["joint_log_score"].where(ours["n_races"] == theirs["n_races"]))
    return pd.concat(
        _labelled(paired(_groups(part), part, theirs.loc[part.index], [m for m in metrics if m in LOSSES]), part)
        for part, metrics in _parts(ours)
    )


def _groups(rows: pd.DataFrame) -> Groups:
    """An off year's few races make one row here, as a whole House does, and must not count for as much."""
    return Groups(rows, rows["n_races"].fillna(1))


def _parts(rows: pd.DataFrame) -> list[tuple[pd.DataFrame, list[str]]]:
    seats = [name for name in METRICS if name != "joint_log_score"]
    return [(rows[rows["office"] != TOGETHER], seats), (rows, ["joint_log_score"])]


def _labelled(table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The density of all offices' margins is its own figure, and not the mean of each office's."""
    if TOGETHER not in set(rows["office"]):
        return table
    return table[table["office"] != ALL].replace({"office": {TOGETHER: ALL}})
