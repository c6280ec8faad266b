"""Regenerates the presidential tables that the package ships: `python -m scripts.ship_president`."""

from forecast.elections import electors
from historical_data.president.demographics import factor_loadings, read_traits
from historical_data.president.races import read_elections


def ship() -> None:
    """Writes the Electoral College as the last election left it, and its places' demographic profiles."""
    elections = read_elections()
    places = electors.places_after(elections[max(elections)])
    places.round(3).to_csv(electors.SHIPPED, index=False, lineterminator="\n")
    factor_loadings(read_traits()).round(4).to_csv(electors.PROFILES, lineterminator="\n")


if __name__ == "__main__":
    ship()
