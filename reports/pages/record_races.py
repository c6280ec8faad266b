"""An evaluation's races, and each forecast of them, packed for templates/record_races.js to list and look up."""

import base64
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from backtests.scoring.evaluation import Evaluation
from backtests.scoring.forecast_file import CANDIDATES
from backtests.scoring.metrics import p_result
from backtests.scoring.post_mortem import ahead
from forecast.elections.states import NATION
from reports.formats import race_name
from reports.plots.calibration import label

MOST_RACES = 8_000
MISSING = np.iinfo(np.int16).min
# A figure takes two bytes: a chance in ten-thousandths, and points in tenths, as they are shown.
SCALES = {
    **dict.fromkeys(("race", "upset"), 1),
    **dict.fromkeys(("p_side", "p_result"), 10_000),
    **dict.fromkeys(("margin_mean", "margin_p10", "margin_p90", "error", "ahead"), 10),
}
OWN_ONLY = ("upset", "error", "ahead")
_BALLOT_TAGS = {"dem_independent": "D", "rep_independent": "R"}


def record_races(evaluation: Evaluation, rivals: Sequence[str], horizons: list[int], room: int) -> dict[str, Any]:
    """The races, and as many blocks of one forecaster's forecasts at one horizon as fit in `room` bytes.

    Of too many races the biggest misses are kept, and of too many blocks the forecaster's own and the nearest.
    """
    own, every = evaluation.rows[evaluation.name], evaluation.predictions
    # A reader who looks for an uncontested race should find it, and learn why it has no score.
    races = pd.concat([rows.drop_duplicates("race_id") for rows in (own, every[every["state"] != NATION])])
    ids = pd.concat([evaluation.misses["race_id"], races["race_id"]]).drop_duplicates()
    races = races.drop_duplicates("race_id").set_index("race_id").loc[ids[:MOST_RACES].sort_values()]
    listed = _listed(races, evaluation)
    room -= len(json.dumps(listed, separators=(",", ":")))

    tables = {name: evaluation.rows[name] for name in (evaluation.name, *rivals)}
    tables[evaluation.name] = evaluation.rows_to_compare(evaluation.name)
    blocks: list[dict[str, Any]] = []
    left_out = 0
    wanted = [(name, days_out) for days_out in horizons for name in tables]
    for name, days_out in sorted(wanted, key=lambda pair: pair[0] != evaluation.name and pair[1] != horizons[0]):
        if (rows := tables[name][tables[name]["days_out"] == days_out]).empty:
            continue
        columns = _packed(rows, races.index, own=name == evaluation.name) if room > 0 or not blocks else {}
        room -= sum(map(len, columns.values()))
        if room > 0 or not blocks:
            blocks.append({"forecaster": name, "label": label(name), "days_out": days_out, "columns": columns})
        else:
            left_out += 1
    left = {"races": len(ids) - len(races), "blocks": left_out}
    return {"races": listed, "blocks": blocks, "scales": SCALES, "left_out": left}


def _listed(races: pd.DataFrame, evaluation: Evaluation) -> dict[str, Any]:
    history = evaluation.history
    known = [history.election(cycle).races for cycle in races["cycle"].unique() if cycle in history.cycles]
    ballot = pd.concat(known).set_index("race_id") if known else pd.DataFrame()
    ballot = ballot.reindex(index=races.index, columns=[*CANDIDATES, *_BALLOT_TAGS])
    # A file of forecasts may name the candidates of an election that the history lacks.
    listed, given = (rows.reindex(columns=list(CANDIDATES)).astype("str").fillna("") for rows in (ballot, races))
    names = listed.mask(listed == "", given)
    dem, rep = (ballot[flag].eq(True).map({True: "I", False: tag}) for flag, tag in _BALLOT_TAGS.items())
    table = pd.DataFrame(
        {
            "id": races.index,
            "name": [race_name(race, evaluation.offices) for race in races.index],
            "office": races["office"].map({office: k for k, office in enumerate(evaluation.offices)}),
            "place": races["state"],
            **{name.removesuffix("_candidate"): names[name] for name in CANDIDATES},
            "tags": dem.mask(races["independent"].eq(True), "I") + rep,
            "winner": races["winner"].fillna("").str[:1],
            "result": races["actual_margin"].round(2),
            "provisional": races["provisional"].eq(True).astype(int),
            "contested": races["contested"].astype(int),
        }
    )
    return json.loads(table.to_json(orient="split", index=False))


def _packed(rows: pd.DataFrame, races: pd.Index, *, own: bool) -> dict[str, str]:
    rows = rows.assign(
        race=races.get_indexer(rows["race_id"]),
        p_result=p_result(rows),
        upset=rows["favourite_won"] == 0,
        ahead=ahead(rows),
    )
    columns = {}
    for name, scale in SCALES.items():
        values = (scale * rows[name][rows["race"] >= 0].astype(float)).round().clip(MISSING + 1, -MISSING - 1)
        if name == "race" or (values.notna().any() and (own or name not in OWN_ONLY)):
            columns[name] = base64.b64encode(values.fillna(MISSING).to_numpy("<i2").tobytes()).decode()
    return columns
