"""The forecast report."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from forecast.elections.names import NICKNAMES
from forecast.elections.offices import OFFICES, generic_id
from forecast.elections.states import NEWSPAPER_STYLE, STATES
from forecast.results.prediction import Forecast
from forecast.results.what_if import TRUSTED_DRAWS, UNLIKELY, WHAT_IF
from forecast.wording import count
from reports import formats, layouts
from reports.pages.changes import changes
from reports.pages.night import night
from reports.pages.office_details import combinations, office_details
from reports.pages.packed_draws import packed_draws
from reports.pages.plain_notes import plain_notes
from reports.pages.race_details import explanations, race_details
from reports.pages.rendering import render

MOST_BYTES = 2_950_000
# A user's text cannot forge this, since its "<" is escaped.
DRAWS_GO_HERE = "<!--draws-->"


def forecast_report(forecast: Forecast, *, log: str | Path | None = None) -> str:
    """One offline HTML page: the chambers, every race with its explanation, and what-ifs that a reader can play with.

    Parameters
    ----------
    forecast : Forecast
        What to show. The page holds as many of its draws as keep it under 3 MB.
    log : path, optional
        A log, whose earlier days give the odds over time.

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
    races, explained = race_details(forecast), explanations(ungiven, timeline)
    offices = office_details(forecast, timeline, races)
    contested = [office["key"] for office in offices if office["needed"]]
    unlisted = set(snapshot.races["race_id"]) - set(forecast.races["race_id"])  # their polls still inform the others
    n_inferred = sum("inferred" in race["marks"] for race in races)
    data = {
        "as_of": formats.day(snapshot.as_of),
        "dates": sorted(set(timeline.races["date"].dt.strftime("%Y-%m-%d"))),
        "given": forecast.conditional,
        "trusted_draws": TRUSTED_DRAWS,
        "classes": layouts.CLASSES,
        "grades": layouts.GRADES,
        "curve": [layouts.CURVE.round(3), np.exp(forecast.fit.cubic.log_density(layouts.CURVE)).round(4)],
        "places": _places(forecast),
        "unlisted": {race: formats.race_name(race, snapshot.offices) for race in sorted(unlisted)},
        "nicknames": NICKNAMES,
        "offices": offices,
        "contested": contested,
        "combinations": combinations(forecast, contested),
        "races": [{**race, "detail": explained.get(race["id"])} for race in races],
    }
    page = render(
        "forecast.html",
        forecast=forecast,
        snapshot=snapshot,
        simulated=forecast.simulated,
        data=_as_json(data),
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


def _places(forecast: Forecast) -> dict[str, list[str]]:
    """What people type for each place. A state with no race is listed too, so that "LA" does not find Lamb."""
    codes = set(forecast.races["state"])
    codes |= set(STATES) if codes & set(STATES) else set()
    return {code: [formats.place_name(code), code, NEWSPAPER_STYLE.get(code, code)] for code in sorted(codes)}


def _national(forecast: Forecast) -> dict[Any, float] | None:
    """The national House vote. It means nothing to a user's own offices."""
    if not set(forecast.races["office"]) & set(OFFICES):
        return None
    vote = forecast.nations.set_index("race_id").loc[generic_id(forecast.snapshot.cycle)]
    return None if math.isnan(vote["margin_mean"]) else vote.to_dict()


def _as_json(data: dict[str, Any]) -> Markup:
    """Pandas writes NumPy's types, and null for NaN. Without a "<", no name can end the script that holds it."""
    return Markup(pd.Series(data).to_json(double_precision=5).replace("<", "\\u003c"))
