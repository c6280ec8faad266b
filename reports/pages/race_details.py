"""Each race as compact data, from which the forecast page lists it, and draws it when a reader opens it."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from forecast.results.breakdown import explain_all
from forecast.results.notes import NAMED_WEIGHT
from forecast.results.odds import CHANCE_COLUMNS
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports import candidates
from reports.formats import race_name, seat_name
from reports.plots.forecast import side_colours
from reports.why import BORROWING, factors, why

MOST_POLLS = 150  # of one race: those with the most weight
# The statistician's names for terms, in a reader's words.
PLAIN_WORDS = {
    "Sampling error": "Polls ask only a sample",
    "House effects": "Pollsters lean",
    "General polling bias": "All polls may miss together",
    "Drift until election day": "Opinion may still move",
    "Fundamentals": "The fundamentals are a rough guide",
    "Uncertainty of the national regression": "Few past elections to learn from",
}


def race_details(forecast: Forecast) -> list[dict[str, Any]]:
    races = candidates.races_with_candidates(forecast)
    decided = (races[list(CHANCE_COLUMNS)] == 1).any(axis=1)
    return [_race(forecast, race, certain) for race, certain in zip(races.itertuples(), decided, strict=True)]


def _race(forecast: Forecast, race: Any, certain: bool) -> dict[str, Any]:
    offices, sides, caveats = forecast.snapshot.offices, candidates.sides(race), candidates.caveats(race)
    chances = {caucus: round(getattr(race, column), 5) for column, caucus in CHANCE_COLUMNS.items()}
    standing = [c for c in chances if chances[c] == 1 or (not race.certain and any(side.caucus == c for side in sides))]
    margin = [round(points, 1) for points in (race.margin_p10, race.margin_mean, race.margin_p90)]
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
        "marks": [mark for mark in caveats if mark],
        "warnings": list(caveats.values()),
        "runoff": race.runoff,
        "summed": candidates.is_party_sum(race),
        "margin": None if np.isnan(race.margin_mean) else margin,
        "n_polls": race.n_polls,
    }


def explanations(forecast: Forecast, timeline: Timeline) -> dict[str, dict[str, Any]]:
    """The path and the parts of each race that has a margin. The forecast must have no returns or given results."""
    paths = timeline.races.pivot(index="race_id", columns="date", values=["margin_p10", "margin_mean", "margin_p90"])
    bands = dict(zip(paths.index, paths.to_numpy().reshape(len(paths), 3, -1).round(1), strict=True))
    parts = explain_all(forecast)
    polls, variance = _polls(parts.polls), parts.uncertainty.sum(axis=1)
    terms, figures = parts.fundamentals.to_dict("records"), parts.summary.to_dict("records")
    tags = dict.fromkeys(parts.summary.index, ("D", "R"))
    tags |= {race.race_id: candidates.tags(race) for race in candidates.races_with_candidates(forecast).itertuples()}
    uncertainty = _largest(parts.uncertainty.div(variance, axis=0), 0.005)
    return {
        race.Index: {
            "band": bands[race.Index],
            "colours": side_colours(tags[race.Index]),
            "mean": race.mean,
            "sd": race.sd,
            "parts": [
                [race.polls_margin, race.polls_weight, race.polls_points],
                [race.prior_mean, race.fundamentals_weight, race.fundamentals_points],
                [None, None, race.borrowed_points],
            ],
            "steps": [race.chance_fundamentals, race.chance_polls, race.chance_november, race.chance],
            "flips": [race.flip, race.flip_everywhere],
            "weight": race.pseudo_poll_weight,
            "polls": polls.get(race.Index, [])[:MOST_POLLS],
            "why": " ".join(why(figures[k], terms[k], tags[race.Index])),
            "fundamentals": [(name, round(x, 1)) for name, x in factors(terms[k]) if abs(x) >= 0.05],
            "borrowed": [(n, round(x, 1)) for n, kind in enumerate(BORROWING) if abs(x := figures[k][kind]) >= 0.05],
            "uncertainty": uncertainty[k],
        }
        for k, race in enumerate(parts.summary.round(4).itertuples())
    }


def _largest(table: pd.DataFrame, least: float) -> list[list[tuple[str, float]]]:
    """For each row, the columns whose values would not be written as zero, with those values, largest first."""
    names, values = [PLAIN_WORDS.get(name, name) for name in table.columns], table.to_numpy(float).round(3)
    order = np.argsort(-np.abs(values), axis=1)
    ranked = zip(order.tolist(), np.take_along_axis(values, order, axis=1).tolist(), strict=True)
    return [[(names[k], x) for k, x in zip(*row, strict=True) if abs(x) >= least] for row in ranked]


def _polls(polls: pd.DataFrame) -> dict[str, list[list[Any]]]:
    """Each race's polls, by weight."""
    polls = polls.assign(downweighted=polls["trust"] < NAMED_WEIGHT).sort_values("weight", ascending=False)
    by_race = defaultdict(list)
    for poll in polls.round({"margin": 1, "adjusted": 1, "weight": 4}).itertuples():
        name = poll.pollster + {"DEM": " (D)", "REP": " (R)"}.get(poll.partisan, "")
        figures = [poll.margin, poll.adjusted, poll.weight, int(poll.downweighted)]
        by_race[poll.race_id].append([name, str(poll.end_date.date()), *figures])
    return by_race
