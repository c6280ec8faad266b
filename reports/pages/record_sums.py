"""An evaluation's scores, added up by election, office and horizon, for templates/record_sums.js to average.

Any choice of those is a sum of such cells. So a page's figures are exact however many forecasts there are, and no
score is defined in the browser.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from backtests.scoring.bands import FEWEST_CYCLES, half_width
from backtests.scoring.calibration import CHANCES, with_favourites
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.groups import GROUP
from backtests.scoring.metrics import LOSSES, chances
from backtests.scoring.scores import shared
from reports.plots.calibration import label, spaced

MOST_HORIZONS = 12
ELSEWHERE = -1  # stands for the horizons that cannot be chosen alone, which still count among all horizons
AVERAGED = [*LOSSES, "error", "coverage_80", "coverage_95"]
# The Democrat's chance, in bands around each tenth.
EDGES = np.arange(0.05, 1, 0.1).round(2)


def offered_horizons(evaluation: Evaluation) -> list[int]:
    """Those that a reader may choose. Among very many, the ones at which a rival is met come first."""
    every = pd.concat([evaluation.rows[evaluation.name], *evaluation.on_rivals_days])["days_out"]
    if every.nunique() <= 2 * MOST_HORIZONS:
        return sorted(every.unique().tolist())
    met = pd.concat([rows["days_out"] for rows in evaluation.rows.values()], keys=list(evaluation.rows))
    sparse = met[met.isin(every) & (met.groupby(level=0).transform("nunique") <= MOST_HORIZONS)]
    return sorted({*spaced(every, MOST_HORIZONS), *(spaced(sparse, MOST_HORIZONS) if len(sparse) else [])})


def record_sums(evaluation: Evaluation, rivals: Sequence[str], horizons: list[int], room: int) -> dict[str, Any]:
    """A view of the forecaster alone, and one beside each of the first `rivals` that fit in `room` bytes.

    A view names its `sides` by their places among the tables, since in a tournament all share the first.
    """
    tables: dict[str, int] = {}

    def placed(table: pd.DataFrame) -> int:
        return tables.setdefault(table.to_json(orient="split", index=False, double_precision=6), len(tables))

    def view(rival: str, *sides: pd.DataFrame) -> dict[str, Any]:
        offices = {office: k for k, office in enumerate(evaluation.offices)}
        cells = [
            rows.assign(
                office=rows["office"].map(offices),
                days_out=rows["days_out"].where(rows["days_out"].isin(horizons), ELSEWHERE),
            )
            for rows in sides
        ]
        return {
            "rival": rival,
            "label": label(rival),
            "sides": [{"scores": placed(_scores(rows)), "chances": placed(_chances(rows))} for rows in cells],
            "favourites": placed(_favourites(cells[0])),
        }

    own = evaluation.rows[evaluation.name]
    views, n_tables = [view("", own)], len(tables)
    with_extras = evaluation.rows_to_compare(evaluation.name)
    for rival in rivals:
        beside = view(rival, *shared([with_extras, evaluation.rows[rival]]))
        if len(views) > 1 and sum(map(len, tables)) > room:
            break
        views, n_tables = [*views, beside], len(tables)
    # Student's t is nearly straight in one over the degrees of freedom, so the page interpolates it.
    inverse = np.linspace(1e-9, 0.5, 101)
    return {
        "views": views,
        "tables": [json.loads(table) for table in list(tables)[:n_tables]],
        "bands": list(CHANCES),
        "fewest": FEWEST_CYCLES,
        "student": half_width(np.ones(len(inverse)), 1 / inverse + 1).round(6).tolist(),
    }


def _summed(rows: pd.DataFrame, by: list[str], **values: Any) -> pd.DataFrame:
    table = rows[[*GROUP, *by]].assign(n=1, **values).groupby([*GROUP, *by], as_index=False).sum()
    return table.apply(pd.to_numeric, downcast="integer")


def _scores(rows: pd.DataFrame) -> pd.DataFrame:
    judged = rows["brier"].notna()
    return _summed(
        rows,
        [],
        **{name: rows[name] for name in AVERAGED},
        **{f"n_{name}": rows[name].notna() for name in AVERAGED},
        upsets=rows["favourite_won"] == 0,
        expected_upsets=(1 - chances(rows).max(axis=1)).where(judged),
        transcribed=judged & rows.get("transcribed", False),
        provisional=rows["provisional"].eq(True),
    )


def _chances(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.dropna(subset="brier")
    banded = rows.assign(band=np.searchsorted(EDGES, rows["p_side"], side="right"))
    return _summed(banded, ["band"], expected=rows["p_side"].round(4), won=rows["side_won"])


def _favourites(rows: pd.DataFrame) -> pd.DataFrame:
    rows = with_favourites(rows)
    coded = rows.assign(band=rows["chance"], party=rows["party"].map({"DEM": 0, "REP": 1, "OTHER": 2}))
    return _summed(coded, ["band", "party"], expected=rows["expected"], won=rows["favourite_won"])
