"""The parameters that come with the package, fitted on the whole archive."""

from functools import cache

import numpy as np

from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.model_files import BUILT_IN, MODELS
from forecast.models.parameter_files import load_fit


@cache
def shipped_fit(model: str = "standard") -> Fit:
    """A built-in model's fit, for forecasting later elections with no download.

    Parameters
    ----------
    model : `average`, `textbook`, `standard` or `ratings`.

    Examples
    --------
    >>> shipped_fit("textbook")
    <textbook, fitted on elections through 2024>
    """
    if model not in MODELS:
        raise ForecastError(f"There is no built-in model {model!r}. Choose from: {', '.join(MODELS)}.")
    return load_fit(BUILT_IN / f"{model}.json")


def polling_error() -> float:
    """The standard deviation of the error that all polls of one contest share, in points of margin."""
    values = shipped_fit().values
    return float(np.linalg.norm([values[f"general_bias.{level}"] for level in ("national", "state", "race")]))
