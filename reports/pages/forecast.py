"""The forecast report."""

from dataclasses import replace
from typing import Any

import numpy as np

from forecast.elections.offices import OFFICES
from forecast.elections.states import STATES
from forecast.readers.polls import summarise
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.timeline import over_time
from reports.figures import chambers as chamber_figures
from reports.figures import maps
from reports.pages.race_details import race_details
from reports.pages.rendering import render

# The days before the as-of date on which the campaign is shown: closer together toward the end.
DAYS_BACK = (*range(0, 12, 3), *range(12, 60, 6), *range(60, 151, 15))


def forecast_report(forecast: Forecast) -> str:
    """One offline HTML page: the chambers, every race with its explanation, and the settings in words."""
    timeline = over_time(forecast, DAYS_BACK)
    sides = forecast.snapshot.races[["race_id", "dem_caucus", "rep_caucus", "other_caucus", "incumbent", "certain"]]
    races = forecast.races.merge(sides)
    races = races.assign(doubt=races[["p_dem", "p_rep", "p_other"]].max(axis=1)).sort_values("doubt", kind="stable")
    totals, counted = {row.office: row for row in forecast.chambers.itertuples()}, chambers(forecast.snapshot)
    offices: list[dict[str, Any]] = [
        {
            "key": key,
            "label": "Governors" if key == "governor" else office.label,
            "totals": totals.get(key),
            "needed": counted[key].needed if key in totals else {},
        }
        for key, office in OFFICES.items()
        if (races["office"] == key).any()
    ]
    return render(
        "forecast.html",
        forecast=forecast,
        snapshot=forecast.snapshot,
        simulated=forecast.simulated,
        offices=offices,
        races=list(races.itertuples()),
        has_others=bool(races["p_other"].max() > 0.005),
        national=None if np.isnan(forecast.national[0]) else forecast.national,
        timeline=timeline,
        details=race_details(replace(forecast, winners={}), timeline),
        ledger=summarise(forecast.polls),
        states=STATES,
        chamber_figures=chamber_figures,
        maps=maps,
    )
