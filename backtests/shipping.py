"""Regenerates what the package ships: `python -m backtests.shipping`."""

from backtests.fits import fit
from forecast.model_files import BUILT_IN, MODELS
from forecast.seats import SHIPPED
from historical_data import archive


def ship() -> None:
    """Writes each built-in model's parameters, and the statewide seats, from the whole archive."""
    for name in MODELS:
        fit(name).save(BUILT_IN / f"{name}.json")
    statewide = archive.roster(archive.CYCLES[-1] + 1).query("office != 'house'")
    statewide.round(3).to_csv(SHIPPED, index=False, lineterminator="\n")


if __name__ == "__main__":
    ship()
