"""The parameters that come with the package, fitted on the archive through each vintage's year."""

import datetime as dt
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from forecast.elections.vintages import shipped_file, vintage_before, vintages
from forecast.errors import ForecastError, no_such
from forecast.models.fit import Fit
from forecast.models.model_files import MODELS
from forecast.models.parameter_files import load_fit
from forecast.notes import Note


@cache
def shipped_fit(model: str = "standard", before: int | None = None) -> Fit:
    """A built-in model's fit, for forecasting later elections with no download.

    Parameters
    ----------
    model : `average`, `textbook`, `standard` or `ratings`.
    before : the year to be forecast, which the fit must not have seen. By default the fit is the latest.

    Examples
    --------
    >>> shipped_fit("textbook", before=2026)
    <textbook, fitted on elections through 2024>
    """
    if model not in MODELS:
        raise no_such("built-in model", model, MODELS, kind="unknown_model")
    if vintage_before(before) is None:
        remedy = "Use backtests.run, which fits on the archive."
        raise ForecastError(Note("no_shipped_fit", "Every shipped fit has seen {cycle}.", remedy=remedy, cycle=before))
    correlations = pd.read_csv(shipped_file(f"{model}.correlations.csv", before), index_col=0)
    return replace(load_fit(shipped_file(f"{model}.json", before)), correlations=correlations)


def first_unseen(cycle: int, day: dt.date) -> int:
    """The first year of which a forecast of `cycle` on that day may know nothing: a shipped one, if it came later."""
    later = (year for year in vintages()[1:] if year < cycle and day <= shipped_fit(before=year + 1).seen_until)
    return next(later, cycle)


def polling_error() -> float:
    """The standard deviation of the error that all polls of one contest share, in points of margin."""
    values = shipped_fit().values
    return float(np.linalg.norm([values[f"general_bias.{level}"] for level in ("national", "state", "race")]))
