"""Which figures a forecast has, and the words above each."""

from pathlib import Path

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from reports import layouts
from reports.captions import captions
from reports.figures import chambers as chamber_figures
from reports.figures import maps
from reports.figures.style import Chart


def forecast_charts(forecast: Forecast, log: str | Path | None = None) -> dict[str, Chart]:
    """Those of the page, but for the charts of single races."""
    charts, totals = {}, forecast.chambers.set_index("office")
    n_contested = totals["p_dem_control"].count()
    timeline = layouts.campaign(forecast, log=log) if n_contested else None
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
            title, caption = words[kind]
            charts[f"{key}-{kind}"] = Chart(ax, f"{office.label}: {title}", caption)
    if n_contested > 1:
        words_above = ("Who controls what", "The chance of each outcome that has one of 0.5% or more.")
        charts["control"] = Chart(chamber_figures.control_chart(forecast), *words_above)
    return charts
