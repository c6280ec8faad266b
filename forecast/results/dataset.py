"""A forecast's draws as an xarray dataset, in the shape that ArviZ expects of a posterior."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.results.chambers import Chamber
from forecast.results.draws import Draws
from forecast.results.simulation import CODES, UNKNOWN

if TYPE_CHECKING:
    import xarray as xr

MISSING = Note(
    "missing_extra",
    "Draws as a dataset need xarray and h5netcdf.",
    remedy="In the project's folder, run: pip install '.[arviz]'",
)


def dataset(draws: Draws, chambers: Mapping[str, Chamber], about: Mapping[str, Any]) -> "xr.Dataset":
    """One chain, with each race's `margin` and `winner` and each chamber's `dem_seats` and `rep_seats`.

    Seats include the holdovers. A race with no contest has a winner and no margin, so the two have their own
    dimensions, and ArviZ finds no gaps in either. `about` becomes the attributes.
    """
    try:
        import xarray as xr
    except ImportError:
        raise ForecastError(MISSING) from None

    ids = draws.races["race_id"].to_numpy(dtype=str)
    contested, decided = ~np.isnan(draws.margins[:, 0]), draws.winners[:, 0] != UNKNOWN

    def variable(rows: Any, dimension: str, meaning: str) -> tuple[Any, ...]:
        return ("chain", "draw", dimension), np.asarray(rows).T[None], {"long_name": meaning}

    def seats(caucus: str) -> Any:
        return np.reshape([chamber.totals(draws, caucus) for chamber in chambers.values()], (-1, len(draws)))

    codes = ", ".join(f"{code} {caucus}" for caucus, code in CODES.items())
    variables = {
        "margin": variable(draws.margins[contested], "contest", "Democratic side less Republican, in points"),
        "winner": variable(draws.winners[decided], "race", f"the caucus that takes the seat: {codes}"),
        "dem_seats": variable(seats("DEM"), "office", "Democratic seats, or electoral votes"),
        "rep_seats": variable(seats("REP"), "office", "Republican seats, or electoral votes"),
    }
    coordinates = {"chain": [0], "draw": draws.kept, "contest": ids[contested], "race": ids[decided]}
    return xr.Dataset(variables, {**coordinates, "office": np.array(list(chambers), dtype=str)}, dict(about))


def netcdf(posterior: "xr.Dataset") -> bytes:
    """The contents of a file that `arviz.from_netcdf` opens."""
    try:
        return bytes(posterior.to_netcdf(group="posterior", engine="h5netcdf"))
    except ImportError:
        raise ForecastError(MISSING) from None
