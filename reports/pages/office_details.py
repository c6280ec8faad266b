"""Each office as data, from which the forecast page writes its card and draws its charts."""

from dataclasses import replace
from typing import Any

import pandas as pd

from forecast.elections.offices import OFFICES
from forecast.models.third_candidates import THREE_CORNERED, three_cornered
from forecast.results.chambers import Chamber, chambers
from forecast.results.prediction import Forecast
from forecast.results.simulation import CODES
from forecast.wording import count
from reports import layouts
from reports.captions import captions
from reports.plots.forecast import seats_form

# What people also type for an office, beyond the beginnings of its name.
SYNONYMS = {"president": "presidential", "senate": "senator", "house": "congress rep", "governor": "gubernatorial"}


def office_details(forecast: Forecast, races: list[dict[str, Any]]) -> list[dict[str, Any]]:
    shown = set(forecast.races["office"])
    real = _without_what_ifs(forecast) if "what_if" in forecast.marks else None
    return [
        _office(forecast, real, chamber, [race for race in races if race["office"] == key])
        for key, chamber in chambers(forecast.snapshot).items()
        if key in shown
    ]


def _without_what_ifs(forecast: Forecast) -> Forecast:
    ungiven = forecast.eve if forecast.returns is None else replace(forecast, winners={}, margins={})
    return ungiven.shifted(-forecast.poll_shift)


def _why_no_odds(forecast: Forecast, chamber: Chamber, races: pd.DataFrame) -> str:
    office = forecast.snapshot.offices[chamber.office]
    if three_cornered(forecast.snapshot, chamber.office):
        return str(THREE_CORNERED)
    if blank := int(races["p_dem"].isna().sum()):
        return (
            f"There are no totals or odds of control: this model needs polls, and has none of {count(blank, 'race')}."
        )
    if not office.size:
        return "There are no odds of control, since these races make up no chamber."
    if chamber.needed:
        return ""
    return (
        f"There are no odds of control: {chamber.seats} of the {office.size} {office.unit} are forecast, "
        "and not all the others have a known holder."
    )


def _office(forecast: Forecast, real: Forecast | None, chamber: Chamber, races: list[dict[str, Any]]) -> dict[str, Any]:
    key, office = chamber.office, forecast.snapshot.offices[chamber.office]
    mapped = layouts.mapped_races(forecast, key)
    counted = key in set(forecast.chambers["office"])
    vote = next((race for race in races if office.electoral_college and not race["seats"]), None)
    figures = _figures(forecast, chamber) if counted else {}
    if vote and (split := forecast.popular_vote) is not None:
        figures["demSplit"] = split["p_dem_wins_vote_loses_college"]
        figures["repSplit"] = split["p_rep_wins_vote_loses_college"]
    return {
        "key": key,
        "anchor": key if key in OFFICES else f"office-{key}",  # a user's name could be that of another section
        "label": office.label,
        "search": f"{office.label} {SYNONYMS.get(key, '')}",
        "names": _nominees(vote) or ["Democrats", "Republicans"],
        "unit": office.unit,
        "college": office.electoral_college,
        "seats": chamber.seats,
        "holdovers": {"DEM": chamber.holdovers.dem, "REP": chamber.holdovers.rep},
        "undecided": chamber.undecided_seats,
        "counted": counted,
        "has_totals": counted and not three_cornered(forecast.snapshot, key),
        "no_odds": _why_no_odds(forecast, chamber, mapped),
        "needed": chamber.needed if counted and chamber.needed else None,
        "figures": figures,
        "real": _figures(real, chamber) if real and counted else None,
        "popular_vote": vote and vote["id"],
        "vote": vote,
        "tiles": layouts.tiles(mapped) if layouts.fits_the_map(mapped) else None,
        "districts": None if layouts.fits_the_map(mapped) else layouts.districts(mapped),
        "words": captions(forecast, office, chamber),
        "seats_form": seats_form(forecast, key).spec(),
    }


def _nominees(vote: dict[str, Any] | None) -> list[str]:
    """The two candidates for president, where both are known for sure."""
    return vote["people"] if vote and len(vote["people"]) == 2 and not vote["marks"] else []


def _figures(forecast: Forecast, chamber: Chamber) -> dict[str, float]:
    """Under the names by which templates/draws.js recounts them."""
    totals = forecast.chambers.set_index("office").loc[chamber.office]
    return {
        "DEM": totals["p_dem_control"],
        "REP": totals["p_rep_control"],
        "OTHER": 1 - totals["p_dem_control"] - totals["p_rep_control"],
        "tie": totals["p_tie"],
        "mean": totals["dem_seats_mean"],
        "repMean": chamber.totals(forecast.draws, "REP").mean(),
        "low": totals["dem_seats_p10"],
        "high": totals["dem_seats_p90"],
    }


def combinations(forecast: Forecast, contested: list[str]) -> list[dict[str, Any]]:
    """The chance of each way in which the `contested` offices could go together."""
    if len(contested) < 2:
        return []
    chances = forecast.control.groupby(contested)["p"].sum()
    return [
        {"winners": [won if won in CODES else "OTHER" for won in winners], "p": p} for winners, p in chances.items()
    ]
