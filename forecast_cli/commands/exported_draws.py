"""The files of `run --export-draws`."""

from collections.abc import Callable
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING

from forecast.errors import ForecastError
from forecast_cli.text import note

if TYPE_CHECKING:
    import pandas as pd

    from forecast import Forecast
    from forecast.results.draws import Draws

# Draws times races. The files are made in memory, and this many keeps the command under 1 GB.
MOST_OUTCOMES = 24_000_000


def check_size(forecast: "Forecast") -> None:
    if forecast.n_draws * (races := len(forecast.snapshot.races)) > MOST_OUTCOMES:
        raise ForecastError(
            "too_many_draws",
            "{draws:,} draws of {races:,} races are too many to export.",
            remedy="Ask for at most {most:,} with --draws. For more, export again with another --seed.",
            draws=forecast.n_draws,
            races=races,
            most=MOST_OUTCOMES // races,
        )


def exported_draws(forecast: "Forecast") -> dict[str, bytes]:
    from forecast.results.dataset import netcdf
    from forecast.results.draws import Draws

    dataset = {}
    if find_spec("xarray") and find_spec("h5netcdf"):
        dataset["draws.nc"] = netcdf(forecast.to_xarray())
    else:
        note("To get the draws as draws.nc too, which ArviZ opens, install the package's `arviz` extra.")
    tables = {"draws_winners.csv": Draws.winner_table, "draws_margins.csv": Draws.margin_table}
    return {name: _csv(forecast, table) for name, table in tables.items()} | dataset


def _csv(forecast: "Forecast", table: Callable[["Draws"], "pd.DataFrame"]) -> bytes:
    """A batch at a time, since the text of a whole table takes several times the room of its file."""
    from forecast.results.simulation import BATCH
    from forecast_cli import output

    shown, file = list(forecast.races["race_id"]), BytesIO()
    for start in range(0, forecast.n_draws, BATCH):
        rows = table(forecast.draws.where(slice(start, start + BATCH))).filter(items=shown)
        text = output.csv(rows.copy().reset_index().assign(**forecast.marks))
        file.write((text.partition("\n")[2] if start else text).encode())
    return file.getvalue()
