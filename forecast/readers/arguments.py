"""What people pass to the public calls, in the forms that the library works with."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from forecast.elections.history import History
from forecast.elections.offices import Office
from forecast.errors import ForecastError, no_such
from forecast.readers.cells import values
from forecast.readers.cells.hints import NO_HINTS, Hints

YEARS = range(1900, 2200)

Names = str | Iterable[str]
Numbers = float | Iterable[float]


def as_names(given: Names | None) -> list[str]:
    """A string is one name, or several with commas between, as on the command line."""
    names = given.split(",") if isinstance(given, str) else [] if given is None else given
    return [str(name).strip() for name in names if name]


def as_numbers(given: Numbers) -> list[float]:
    """Each number once, in the order given."""
    return list(dict.fromkeys(map(float, given if np.iterable(given) else [given])))


def year(given: Any) -> int:
    if not str(given).removesuffix(".0").isdecimal() or int(float(given)) not in YEARS:
        raise ForecastError(
            "bad_year", "The year {given} cannot be forecast.", remedy="Give the election's, such as 2028.", given=given
        )
    return int(float(given))


def office_names(given: Iterable[str] | str | None, known: Mapping[str, Office]) -> tuple[str, ...]:
    """From one name, several, or several with commas between, in any of the spellings that files use."""
    found = []
    for name in filter(None, as_names(",".join(as_names(given)))):
        try:
            found.append(values.office(name, known))
        except ValueError:
            found.append(name)
        if found[-1] not in known:
            raise no_such("office", name, known, kind="unknown_office")
    return tuple(found)


def history_of(given: History | str | Path | None, hints: Hints = NO_HINTS) -> History | None:
    """A folder's elections follow on from the seats that the package ships."""
    if given is None or isinstance(given, History):
        return given
    from forecast.readers.history.folder import read_history

    return read_history(given, hints=hints)
