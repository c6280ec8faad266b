"""What people pass to the trend's calls, in the forms that the code works with."""

from collections.abc import Iterable

import numpy as np

Names = str | Iterable[str]
Numbers = float | Iterable[float]


def as_names(given: Names | None) -> list[str]:
    """A string is one name, or several with commas between, as on the command line."""
    names = given.split(",") if isinstance(given, str) else [] if given is None else given
    return [str(name).strip() for name in names if name]


def as_numbers(given: Numbers) -> list[float]:
    """Each number once, in the order given."""
    return list(dict.fromkeys(map(float, given if np.iterable(given) else [given])))
