"""Each race's explanation as compact data, from which the page draws it when a reader opens the race."""

from typing import Any

import numpy as np
import pandas as pd

from forecast.results.explanation import NATIONAL, Explanation, explain
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports.figures.races import CURVE
from reports.formats import margin, race_name, signed

MOST_POLLS = 150  # of one race: those with the most weight
MOST_LENDERS = 3


def race_details(forecast: Forecast, timeline: Timeline) -> dict[str, Any]:
    paths = timeline.races.pivot(index="race_id", columns="date", values=["margin_p10", "margin_mean", "margin_p90"])
    dates = paths["margin_mean"].columns
    bands = dict(zip(paths.index, _numbers(paths.to_numpy().reshape(len(paths), 3, -1)), strict=True))
    explained = forecast.races["race_id"][forecast.races["margin_mean"].notna()]
    return {
        "dates": list(dates.strftime("%Y-%m-%d")),
        "curve": [CURVE.round(3).tolist(), np.exp(forecast.fit.cubic.log_density(CURVE)).round(4).tolist()],
        "races": {race: {"band": bands[race], **_race(explain(forecast, race))} for race in explained},
    }


def _numbers(values: np.ndarray) -> list[Any]:
    return np.where(np.isnan(values), None, values.round(1)).tolist()  # type: ignore[call-overload]


def _percent(share: float) -> str:
    return "" if np.isnan(share) else f"{share:.1%}".replace("-", "−")


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    return table.to_numpy(dtype=object).tolist()


def _race(parts: Explanation) -> dict[str, Any]:
    lenders = _rows(parts.borrowed[:MOST_LENDERS])
    borrowed = [[name if name == NATIONAL else race_name(name), signed(x)] for name, x in lenders]
    if len(parts.borrowed) > MOST_LENDERS:
        borrowed.append(["All other races", signed(parts.borrowed["contribution"].to_numpy()[MOST_LENDERS:].sum())])
    polls = parts.polls.nlargest(MOST_POLLS, "weight") if len(parts.polls) > 1 else parts.polls
    return {
        "mean": round(parts.mean, 2),
        "sd": round(parts.sd, 2),
        "parts": [
            *([name, margin(x), _percent(weight), signed(points)] for name, x, weight, points in _rows(parts.parts)),
            ["Forecast margin", margin(parts.mean), "", signed(parts.mean)],
        ],
        "n_polls": len(parts.polls),
        "polls": [
            [
                pollster + {"DEM": " (D)", "REP": " (R)"}.get(sponsor, ""),
                f"{end:%Y-%m-%d}",
                round(x, 1),
                margin(adjusted),
                _percent(weight),
            ]
            for _, pollster, end, _, _, sponsor, x, _, adjusted, weight, _ in _rows(polls)
        ],
        "weight": f"{parts.pseudo_poll_weight:.2f}",
        "fundamentals": [[name, signed(x)] for name, x in _rows(parts.fundamentals)],
        "borrowed": borrowed,
        "uncertainty": [[name, f"{share:.0%}"] for name, _, share in _rows(parts.uncertainty)],
        "flip": parts.what_would_flip_it,
    }
