"""Each race as compact data, from which the forecast page lists it, and draws it when a reader opens it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forecast.results.explanation import Explanation, explain
from forecast.results.odds import CAUCUSES
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports import candidates
from reports.formats import race_name, seat_name

MOST_POLLS = 150  # of one race: those with the most weight
MOST_LENDERS = 3
PARTS = ("Its own polls", "The fundamentals", "Other races")


def race_details(forecast: Forecast) -> list[dict[str, Any]]:
    return [_race(forecast, race) for race in candidates.races_with_candidates(forecast).itertuples()]


def _race(forecast: Forecast, race: Any) -> dict[str, Any]:
    offices, sides, doubts = forecast.snapshot.offices, candidates.sides(race), candidates.doubts(race)
    chances = {caucus: round(getattr(race, column), 5) for column, caucus in CAUCUSES.items()}
    certain = race.certain != "" or race.race_id in forecast.winners
    standing = [race.certain] if race.certain else [c for c in chances if any(side.caucus == c for side in sides)]
    margin = [round(points, 2) for points in (race.margin_p10, race.margin_mean, race.margin_p90)]
    return {
        "id": race.race_id,
        "name": race_name(race.race_id, offices),
        "seat": seat_name(race.race_id, offices),
        "office": race.office,
        "place": race.state,
        "seats": race.seats,
        "college": offices[race.office].electoral_college and race.seats > 0,
        "chances": chances,
        "certain": certain,
        "standing": standing,
        "choices": standing if len(standing) > 1 and not certain and not np.isnan(race.p_dem) else [],
        "outcomes": {caucus: candidates.winner(race, caucus) for caucus in chances},
        "people": [name for side in sides for name in side.names],
        "sides": [side.caucus for side in sides],
        "tags": candidates.tags(race),
        "ballot": candidates.ballot(race),
        "marks": [mark for mark in doubts if mark],
        "warnings": list(doubts.values()),
        "runoff": race.runoff,
        "margin": None if np.isnan(race.margin_mean) else margin,
        "n_polls": race.n_polls,
    }


def explanations(forecast: Forecast, timeline: Timeline) -> dict[str, dict[str, Any]]:
    """The path and the parts of each race that has a margin, before any winner was given."""
    paths = timeline.races.pivot(index="race_id", columns="date", values=["margin_p10", "margin_mean", "margin_p90"])
    bands = dict(zip(paths.index, paths.to_numpy().reshape(len(paths), 3, -1).round(1), strict=True))
    plain = replace(forecast, winners={}) if forecast.winners else forecast
    explained = forecast.races["race_id"][forecast.races["margin_mean"].notna()]
    return {race: {"band": bands[race], **_explanation(explain(plain, race))} for race in explained}


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    return table.round(3).to_numpy(dtype=object).tolist()


def _explanation(parts: Explanation) -> dict[str, Any]:
    borrowed = _rows(parts.borrowed[:MOST_LENDERS])
    if len(parts.borrowed) > MOST_LENDERS:
        borrowed.append(["All other races", round(parts.borrowed["contribution"].to_numpy()[MOST_LENDERS:].sum(), 2)])
    polls = parts.polls.nlargest(MOST_POLLS, "weight") if len(parts.polls) > 1 else parts.polls
    return {
        "mean": round(parts.mean, 2),
        "sd": round(parts.sd, 2),
        "parts": [[name, *row[1:]] for name, row in zip(PARTS, _rows(parts.parts))],
        "steps": [],
        "n_polls": len(parts.polls),
        "polls": [
            [
                p.pollster + {"DEM": " (D)", "REP": " (R)"}.get(p.partisan, ""),
                f"{p.end_date:%Y-%m-%d}",
                round(p.margin, 1),
                round(p.adjusted, 1),
                round(p.weight, 4),
            ]
            for p in polls.itertuples()
        ],
        "weight": f"{parts.pseudo_poll_weight:.2f}",
        "fundamentals": _rows(parts.fundamentals),
        "borrowed": borrowed,
        "uncertainty": [[name, share] for name, _, share in _rows(parts.uncertainty)],
        "flip": parts.what_would_flip_it,
    }
