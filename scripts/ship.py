"""Regenerates what the package ships: `python -m scripts.ship`."""

from backtests.refitting import fit
from forecast.elections.seats import SHIPPED
from forecast.models.model_files import BUILT_IN, MODELS
from historical_data import archive


def ship() -> None:
    """Writes each built-in model's parameters, and the statewide seats, from the whole archive."""
    for name in MODELS:
        fit(name).save(BUILT_IN / f"{name}.json")
    statewide = archive.roster(archive.CYCLES[-1] + 1).query("office != 'house'")
    statewide.round(3).to_csv(SHIPPED, index=False, lineterminator="\n")


if __name__ == "__main__":
    ship()
