"""Where a forecast went wrong: in the nation, in states, or in single races."""

import numpy as np
import pandas as pd

from backtests.scoring.metrics import p_result

PARTS = ("national", "state", "local")


def error_parts(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a margin, with its `error` split into three parts that add up to it.

    `national_error` is the mean error of that election's races. `state_error` is the mean of what is left in the
    race's state, shrunk by how much of it chance would give so few races. `local_error` is the rest.
    """
    rows = rows.dropna(subset="error")
    national = rows.groupby("cycle")["error"].transform("mean")
    in_state = (rows["error"] - national).groupby([rows["cycle"], rows["state"]])
    variances = _variances(rows).reindex(rows["cycle"]).set_axis(rows.index)
    shrinkage = variances["state"] / (variances["state"] + variances["local"] / in_state.transform("size"))
    state = in_state.transform("mean") * shrinkage.fillna(0)
    return rows.assign(national_error=national, state_error=state, local_error=rows["error"] - national - state)


def error_split(rows: pd.DataFrame) -> pd.DataFrame:
    """For each election, the size of each `part` of the error in `points`, and its `share` of the mean squared error.

    The national part has a sign: positive overrates the Democrats. The others are standard deviations. With one race
    in each state, the state's part cannot be told from the race's, and the two are given together.
    """
    rows = rows.dropna(subset="error")
    national = rows.groupby("cycle")["error"].mean()
    table = []
    for cycle, state, local in _variances(rows).itertuples():
        rest = {"state and local": local} if np.isnan(state) else {"state": state, "local": local}
        points = {"national": national[cycle], **{part: np.sqrt(variance) for part, variance in rest.items()}}
        total = sum(size**2 for size in points.values())
        table += [(cycle, part, size, size**2 / total if total else np.nan) for part, size in points.items()]
    return pd.DataFrame(table, columns=["cycle", "part", "points", "share"])


def _variances(rows: pd.DataFrame) -> pd.DataFrame:
    """By cycle, from a one-way analysis of variance: what differs within states is local, and the rest is theirs."""
    cycle = rows["cycle"]
    within = rows["error"] - rows.groupby(["cycle", "state"])["error"].transform("mean")
    freedom = cycle.groupby(cycle).size() - rows.groupby("cycle")["state"].nunique()
    total = rows.groupby("cycle")["error"].var(ddof=0)
    local = np.minimum((within**2).groupby(cycle).sum() / freedom.where(freedom > 0), total)
    return pd.DataFrame({"state": total - local, "local": local.fillna(total)})


def ahead(rows: pd.DataFrame) -> pd.Series:
    """How far the Democrat beat the forecast, beyond the mean miss of that election's races at that horizon."""
    return rows.groupby(["cycle", "days_out"])["error"].transform("mean") - rows["error"]


def misses(rows: pd.DataFrame) -> pd.DataFrame:
    """Every race, with `p_result`, the chance that it gave to what happened, and the parts of its error.

    Upsets come first, the least expected at the top, and then the others by how far the margin was off.
    """
    parts = [f"{part}_error" for part in PARTS]
    table = rows.join(error_parts(rows)[parts]).assign(p_result=p_result(rows))
    table = table.assign(upset=table["p_result"].fillna(1).clip(upper=0.5))
    table = table.sort_values(["upset", "abs_error", "p_result"], ascending=[True, False, True], kind="stable")
    columns = ["race_id", "cycle", "office", "days_out", "p_result", "winner", "margin_mean", "actual_margin", "error"]
    return table[[*columns, *parts, "provisional"]].reset_index(drop=True)
