"""Election night's section of the forecast page."""

from typing import Any

from forecast.results.night import CALLED, COUNTING, standings
from forecast.results.notes import NAMED_WEIGHT
from forecast.results.prediction import Forecast
from reports import candidates
from reports.formats import race_name

CLOSEST = 12  # the counts that are in view before the rest are unfolded


def night(forecast: Forecast) -> dict[str, Any] | None:
    """Each office's standing, the races that are being counted, closest first, and the calls, least expected first."""
    if forecast.returns is None:
        return None
    offices, eve = forecast.snapshot.offices, forecast.eve.races
    races = candidates.races_with_candidates(forecast)
    known = forecast.night.assign(
        name=[race_name(race, offices) for race in races["race_id"]],
        tags=[candidates.tags(race) for race in races.itertuples()],
        who=[
            candidates.winner(race, won) if won else ""
            for race, won in zip(races.itertuples(), forecast.night["winner"], strict=True)
        ],
        downweighted=forecast.night["weight"] < NAMED_WEIGHT,
    )
    eve_chance = eve["p_dem"].where(
        known["winner"] == "DEM", eve["p_rep"].where(known["winner"] == "REP", eve["p_other"])
    )
    counting = known[known["status"] == COUNTING].sort_values("p_dem", key=lambda p: (p - 0.5).abs(), kind="stable")
    called = known.assign(eve_chance=eve_chance)[known["status"] == CALLED].sort_values("eve_chance", kind="stable")
    return {
        "offices": [
            {**row, "label": offices[row["office"]].label, "unit": offices[row["office"]].unit}
            for row in standings(forecast.night, forecast.chambers, forecast.eve.chambers).to_dict("records")
        ],
        "counting": counting.to_dict("records"),
        "called": called.to_dict("records"),
        "in_view": CLOSEST,
    }
