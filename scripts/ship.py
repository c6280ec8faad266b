"""Regenerates what the package ships: `python -m scripts.ship`."""

from pathlib import Path

import pandas as pd

from forecast.elections import demographics, electors
from forecast.elections.history import History
from forecast.elections.vintages import DATA, vintages
from forecast.models.estimation import fits
from forecast.models.model_files import MODELS, load_model
from forecast.readers import approval
from historical_data import archive
from historical_data.covariates import approval_readings
from historical_data.demographics.factors import factor_loadings, lean_slopes


def ship_readings() -> None:
    """Writes what every vintage shares: the approval readings and the demographic factors."""
    _write(approval_readings(), approval.SHIPPED)
    places, districts = factor_loadings()
    _write(places.round(4).reset_index(), demographics.PROFILES)
    _write(districts.round(2).reset_index(), demographics.DISTRICT_PROFILES)
    _write(lean_slopes(districts).round(5).to_frame().T, demographics.LEAN_SLOPES)


def ship_seats(history: History, year: int) -> None:
    """Writes the seats, the past winners and the electors as they stood after that year."""
    *_, presidential = (e for e in history.before(year + 1) if (e.races["office"] == electors.OFFICE).any())
    _write(archive.roster(year + 1).round(3), DATA / str(year) / "seats.csv")
    _write(archive.winners(year + 1), DATA / str(year) / "winners.csv")
    _write(electors.places_after(presidential).round(3), DATA / str(year) / "electors.csv")


def ship_fits(history: History, years: list[int]) -> None:
    """Writes each built-in model's fit as it stood after each of those years."""
    elections = history.before(max(years) + 1)
    for name in MODELS:
        chain = {fit.through: fit for fit in fits(load_model(name), elections, history.off_years)}
        for year in years:
            fit = chain[history.last_before(year + 1)]
            fit.save(DATA / str(year) / f"{name}.json")
            assert fit.correlations is not None
            _write(fit.correlations.round(5).reset_index(), DATA / str(year) / f"{name}.correlations.csv")


def _write(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, lineterminator="\n")


def ship() -> None:
    """Renews the vintages that there are, and adds one for the archive's last election."""
    ship_readings()
    history = archive.archived_history()
    years = sorted({*vintages(), history.cycles[-1]})
    for year in years:
        (DATA / str(year)).mkdir(exist_ok=True)
        ship_seats(history, year)
    ship_fits(history, years)


if __name__ == "__main__":
    ship()
