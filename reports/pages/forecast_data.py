"""What the forecast's scripts read, in the page and in its embeds."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline
from reports import formats, layouts
from reports.pages.office_details import combinations, office_details
from reports.pages.race_details import explanations, race_details
from reports.plots.forecast import RACE_OUTCOMES, RACE_POLLS
from reports.why import BORROWING


def forecast_data(forecast: Forecast, timeline: Timeline) -> dict[str, Any]:
    races, explained = race_details(forecast), explanations(forecast.eve, timeline)
    offices = office_details(forecast, races)
    contested = [office["key"] for office in offices if office["needed"]]
    return {
        "as_of": formats.day(forecast.snapshot.as_of),
        "dates": sorted(set(timeline.races["date"].dt.strftime("%Y-%m-%d"))),
        "given": forecast.conditional,
        "classes": layouts.CLASSES,
        "grades": layouts.GRADES,
        "curve": [layouts.CURVE.round(3), np.exp(forecast.fit.cubic.log_density(layouts.CURVE)).round(4)],
        "forms": {"polls": RACE_POLLS.spec(), "outcomes": RACE_OUTCOMES.spec()},
        "borrowing": [name for name, _ in BORROWING.values()],
        "offices": offices,
        "contested": contested,
        "combinations": combinations(forecast, contested),
        "races": [{**race, "detail": explained.get(race["id"])} for race in races],
    }


def as_json(data: dict[str, Any]) -> Markup:
    """Pandas writes NumPy's types, and null for NaN. Without a "<", no name can end the script that holds it."""
    return Markup(pd.Series(data).to_json(double_precision=5).replace("<", "\\u003c"))
