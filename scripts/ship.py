"""Regenerates what the package ships: `python -m scripts.ship`."""

from forecast.elections import electors
from forecast.elections.vintages import DATA, vintages
from forecast.models.estimation import fits
from forecast.models.model_files import MODELS, load_model
from forecast.readers import approval
from historical_data.archive import CYCLES, archived_history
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
    """Writes each built-in model's fit as it stood after each vintage's year."""
    history = archived_history()
    elections = history.before(history.cycles[-1] + 1)
    for name in MODELS:
        chain = {fit.through: fit for fit in fits(load_model(name), elections, history.off_years)}
        for year in years():
            fit = chain[history.last_before(year + 1)]
            fit.save(DATA / str(year) / f"{name}.json")
            assert fit.correlations is not None
            (fit.correlations.round(5) + 0).to_csv(DATA / str(year) / f"{name}.correlations.csv", lineterminator="\n")


def years() -> list[int]:
    """The vintages that there are, and one for the archive's last election."""
    return sorted({*vintages(), archived_history().cycles[-1]})


if __name__ == "__main__":
    ship_tables()
    ship_parameters()
