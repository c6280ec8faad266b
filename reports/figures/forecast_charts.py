"""Which figures a forecast has, and the words above each."""

from collections.abc import Sequence
from pathlib import Path

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from reports import layouts
from reports.captions import TOGETHER, captions
from reports.figures import chambers as chamber_figures
from reports.figures import maps
from reports.figures import races as race_figures
from reports.figures.style import Chart
from reports.formats import race_name


def forecast_charts(
    forecast: Forecast, log: str | Path | None = None, race_ids: Sequence[str] = ()
) -> dict[str, Chart]:
    """Those of the page, with the charts of only these single races."""
    charts, totals = {}, forecast.chambers.set_index("office")
    n_contested = totals["p_dem_control"].count()
    timeline = layouts.campaign(forecast, log=log) if n_contested or race_ids else None
    for key, chamber in chambers(forecast.snapshot).items():
        office, races = forecast.snapshot.offices[key], layouts.mapped_races(forecast, key).dropna(subset="p_dem")
        if races.empty:
            continue
        drawn = {"map": (maps.tile_map if layouts.fits_the_map(races) else maps.house_seats)(forecast, key)}
        if key in totals.index:
            drawn["seats"] = chamber_figures.seat_histogram(forecast, key)
        if key in totals.index and chamber.needed:
            drawn["odds"] = chamber_figures.odds_over_time(forecast, key, timeline=timeline)
            drawn["tipping"] = chamber_figures.tipping_chart(forecast, key)
            if office.electoral_college:
                drawn["path"] = maps.path_to_270(forecast)
        words = captions(forecast, office, chamber)
        for kind, ax in drawn.items():
            title, caption = words["ranked" if kind == "map" and not layouts.fits_the_map(races) else kind]
            charts[f"{key}-{kind}"] = Chart(ax, f"{office.label}: {title}", caption)
    if n_contested > 1:
        charts["control"] = Chart(chamber_figures.control_chart(forecast), *TOGETHER)
    for race in race_ids:
        name = race_name(race, forecast.snapshot.offices)
        polls = race_figures.race_polls(forecast, race, timeline=timeline)
        caption = "Dots are polls. The line is the forecast as it stood on each date, inside its 80% range."
        charts[f"{race}-polls"] = Chart(polls, f"{name}: Polls and the forecast", caption)
        outcomes = race_figures.margin_distribution(forecast, race)
        charts[f"{race}-outcomes"] = Chart(outcomes, f"{name}: How it could turn out", "Taller outcomes are likelier.")
    return charts
