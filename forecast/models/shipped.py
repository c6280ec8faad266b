"""The parameters that come with the package, fitted on the whole archive."""

from functools import cache

import numpy as np

from forecast.models.fit import Fit, load_fit
from forecast.models.model_files import BUILT_IN


@cache
def shipped_fit(model: str = "standard") -> Fit:
    """A built-in model's fit, for forecasting later elections with no download."""
    return load_fit(BUILT_IN / f"{model}.json")


def polling_error() -> float:
    """The standard deviation of the error that all polls of one contest share, in points of margin."""
    values = shipped_fit().values
    return float(np.linalg.norm([values[f"general_bias.{level}"] for level in ("national", "state", "race")]))
