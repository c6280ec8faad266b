"""The forecast report."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from forecast.elections.names import NICKNAMES
from forecast.elections.offices import OFFICES, generic_id
from forecast.results.prediction import Forecast
from forecast.results.what_if import ENOUGH_DRAWS, UNLIKELY, WHAT_IF
from forecast.wording import count
from reports import formats, layouts
from reports.pages.changes import changes
from reports.pages.forecast_data import as_json, forecast_data
from reports.pages.night import night
from reports.pages.packed_draws import packed_draws
from reports.pages.people import other_people
from reports.pages.plain_notes import plain_notes
from reports.pages.rendering import render
from reports.plots.forecast import odds_plot

MOST_BYTES = 2_950_000
# A user's text cannot forge this, since its "<" is escaped.
DRAWS_GO_HERE = "<!--draws-->"
TABLES = {
    "races.csv": "each race’s chances and expected lead",
    "chambers.csv": "seat totals and the odds of control",
    "national.csv": "the national votes",
    "night.csv": "the returns, against the eve’s forecast",
    "polls.csv": "which polls were used, and why any was left out",
    "fundraising.csv": "the money that each nominee raised",
}


def forecast_report(forecast: Forecast, *, log: str | Path | None = None, tables: Collection[str] = ()) -> str:
    """One offline HTML page: the chambers, every race with its explanation, and what-ifs that a reader can play with.

    Parameters
    ----------
    forecast : Forecast
        What to show. The page holds as many of its draws as keep it under 3 MB.
    log : path, optional
        A log, whose earlier days give the odds over time.
    tables : list of str
        The names of the run's tables that are published beside the page, such as `races.csv`. It links to them.

    Examples
    --------
    >>> import forecast, reports
    >>> page = reports.forecast_report(forecast.run(cycle=2028, as_of="2028-06-01", offices="governor", draws=1000))
    >>> page.startswith("<!doctype html>")
    True
    """
    snapshot = forecast.snapshot
    notes = plain_notes(forecast.notes, snapshot.offices)
    ungiven = forecast.eve
    timeline = layouts.campaign(ungiven, log=log)
    data = forecast_data(forecast, timeline)
    races, offices, contested = data["races"], data["offices"], data["contested"]
    n_inferred = sum("inferred" in race["marks"] for race in races)
    data |= {
        "enough_draws": ENOUGH_DRAWS,
        "places": formats.place_spellings(forecast.races["state"]),
        "nicknames": NICKNAMES,
        "others": other_people(forecast, {race["id"]: race["people"] for race in races}),
    }
    page = render(
        "forecast.html",
        forecast=forecast,
        snapshot=snapshot,
        simulated=forecast.simulated,
        data=as_json(data),
        odds={key: odds_plot(forecast, key, timeline) for key in contested},
        tables={name: holds for name, holds in TABLES.items() if name in tables},
        draws_go_here=Markup(DRAWS_GO_HERE),
        offices=offices,
        contested=contested,
        rows=sorted(races, key=lambda race: np.nan_to_num(max(race["chances"].values()), nan=2)),
        has_others=any("OTHER" in race["standing"] for race in races),
        n_inferred=n_inferred and count(n_inferred, "race"),
        night=night(forecast),
        national=_national(forecast),
        changes=changes(ungiven, contested, log),
        polls_used=_polls_used(forecast),
        what_ifs=[note.text for note in notes if note.kind in (WHAT_IF, UNLIKELY)],
        notes=notes,
        fates=forecast.polls["fate"].value_counts(),
    )
    return page.replace(DRAWS_GO_HERE, packed_draws(forecast, contested, MOST_BYTES - len(page.encode())))


def _polls_used(forecast: Forecast) -> str:
    ended = forecast.posterior.known.polls.end_date
    if not len(ended):
        return "no polls, only what is known of each place and of the national mood"
    return f"{count(len(ended), 'poll')} up to {formats.day(pd.Timestamp(ended.max()))}"


def _national(forecast: Forecast) -> dict[Any, float] | None:
    """The national House vote. It means nothing to a user's own offices."""
    if not set(forecast.races["office"]) & set(OFFICES):
        return None
    vote = forecast.nations.set_index("race_id").loc[generic_id(forecast.snapshot.cycle)]
    return None if math.isnan(vote["margin_mean"]) else vote.to_dict()
