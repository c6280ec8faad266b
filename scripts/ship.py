"""Regenerates what the package ships: `python -m scripts.ship`."""

from backtests.refitting import fit
from forecast.elections import electors
from forecast.elections.vintages import DATA
from forecast.models.model_files import MODELS
from forecast.readers import approval
from historical_data.archive import CYCLES
from historical_data.covariates import approval_readings
from historical_data.president.demographics import factor_loadings, read_traits
from historical_data.president.races import read_elections
from historical_data.record import read_record


def ship_tables() -> None:
    """Writes all that a coming election needs of the archive: seats, electors, past winners and approval."""
    record, presidential = read_record(CYCLES), read_elections()
    (folder := DATA / str(CYCLES[-1])).mkdir(exist_ok=True)
    tables = {
        folder / "seats.csv": record.rosters[CYCLES[-1]].round(3),
        folder / "winners.csv": record.winners,
        folder / "electors.csv": electors.places_after(presidential[max(presidential)]).round(3),
        approval.SHIPPED: approval_readings(),
    }
    for path, table in tables.items():
        table.to_csv(path, index=False, lineterminator="\n")
    factor_loadings(read_traits()).round(4).to_csv(electors.PROFILES, lineterminator="\n")


def ship_parameters() -> None:
    """Writes each built-in model's parameters, fitted on the whole archive."""
    for name in MODELS:
        fit(name).save(DATA / str(CYCLES[-1]) / f"{name}.json")


if __name__ == "__main__":
    ship_tables()
    ship_parameters()
