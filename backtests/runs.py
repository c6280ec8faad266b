"""One election's forecast, with the archive as the history, by a fit that has not seen it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from backtests.refitting import fit_before
from forecast import running
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.models.choosing import ModelSource
from forecast.readers import arguments
from forecast.readers.polls.sheet import Sources
from forecast.results.prediction import Forecast
from historical_data.archive import archived_history
from historical_data.histories import HistorySource, choose_history


def run(
    polls: Sources | None = None,
    *,
    cycle: int,
    model: ModelSource = "standard",
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
    **options: Any,
) -> Forecast:
    """Forecasts any election, past or coming. This is `forecast.run` with the archive as the history.

    Parameters
    ----------
    polls
        Poll files or DataFrames, which are then the only polls used. Without them a past election has the archive's.
    cycle
        The election's year.
    model
        A built-in model's name, a model file, a parameter file, a `Model` or a `Fit`. A model is fitted on the
        elections before `cycle`.
    history, archive, simulated
        Which elections, as in `historical_data.choose_history`.
    trust
        Whether a parameter file may run the Python that it names.
    **options
        `as_of`, `offices`, `races`, `holdovers`, `president`, `covariates`, `fundraising`, `approval`, `state`,
        `columns`, `date_order`, `prior_weight`, `draws` and `seed`, as in `forecast.run`.

    Examples
    --------
    >>> run(cycle=2000, model="textbook", offices="senate", simulated=True).snapshot.as_of
    datetime.date(2000, 11, 7)
    """
    cycle, past = arguments.year(cycle), choose_history(history, archive, simulated)
    no_polls = polls is None or (isinstance(polls, list | tuple) and not polls)
    if simulated and history is None and not (no_polls and options.get("races") is None):
        raise ForecastError("--simulated invents its own polls and races. Leave it out to forecast from your files.")
    fit = fit_before(cycle, model, past, trust)
    return running.run(polls, cycle=cycle, model=fit, history=_unless_shipped(past, cycle), **options)


def races(
    cycle: int,
    *,
    offices: Iterable[str] | str = (),
    president: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
) -> pd.DataFrame:
    """Every seat that is up in any year. This is `forecast.races` with the archive as the history.

    Parameters
    ----------
    cycle, offices, president
        As in `forecast.races`.
    history, archive
        Which elections, as in `historical_data.choose_history`.

    Examples
    --------
    >>> len(races(2028, offices="senate"))
    34
    """
    past = _unless_shipped(choose_history(history, archive), arguments.year(cycle))
    return running.races(cycle, offices=offices, president=president, history=past)


def _unless_shipped(history: History, cycle: int) -> History | None:
    """The package ships all that the archive says of a later election, which therefore needs no download."""
    return None if cycle > history.cycles[-1] and history.digest == archived_history().digest else history
