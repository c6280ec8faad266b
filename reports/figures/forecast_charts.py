"""Which figures a forecast has, and the words above each."""

from collections.abc import Sequence
from pathlib import Path

from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.tipping import tipping_points
from forecast.wording import count
from reports import layouts
from reports.captions import TOGETHER, captions
from reports.figures import chambers as chamber_figures
from reports.figures import maps
from reports.figures import races as race_figures
from reports.figures.style import Chart
from reports.formats import race_name
from reports.plots.forecast import RACE_OUTCOMES, RACE_POLLS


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
            charts[f"{key}-{kind}"] = Chart(ax, f"{office.label}: {title}", caption + _more_words(forecast, key, kind))
    if n_contested > 1:
        charts["control"] = Chart(chamber_figures.control_chart(forecast), *TOGETHER)
    for race in race_ids:
        name = race_name(race, forecast.snapshot.offices)
        for kind, form, ax in (
            ("polls", RACE_POLLS, race_figures.race_polls(forecast, race, timeline=timeline)),
            ("outcomes", RACE_OUTCOMES, race_figures.margin_distribution(forecast, race)),
        ):
            charts[f"{race}-{kind}"] = Chart(ax, f"{name}: {form.title}", form.caption)
    return charts


def _more_words(forecast: Forecast, office: str, kind: str) -> str:
    """What the page says below a chart, and so its caption does not."""
    if kind == "tipping":
        n = int((tipping_points(forecast, office)["p_tipping"] > 0).sum()) - chamber_figures.MOST_TIPPING
        return f" Left out: {count(n, 'more race')}." if n > 0 else ""
    return {"seats": " The shaded band is the 80% range.", "path": " Only those near the line are shown."}.get(kind, "")
