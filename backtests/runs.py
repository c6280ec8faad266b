"""One election's forecast, with the archive as the history, by a fit that has not seen it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from backtests.refitting import check_usable, fit_before
from forecast import running
from forecast.elections.history import History
from forecast.elections.vintages import vintage_before
from forecast.models.choosing import ModelSource, resolve, shipped_start
from forecast.models.model import Model
from forecast.readers import arguments
from forecast.readers.arguments import as_names
from forecast.readers.cells.hints import Hints
from forecast.readers.polls.sheet import Sources
from forecast.results.prediction import Forecast
from historical_data.archive import archived_history
from historical_data.histories import HistorySource, choose_history
from historical_data.simulated import takes_no_files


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
        A built-in model's name, a model file, a parameter file, a `Model` or a `Fit`. A model learns only from
        the elections before `cycle`. Where the package ships no such fit, the archive is downloaded to make one.
    history, archive, simulated
        Which elections, as in `historical_data.choose_history`.
    trust
        Whether a model file or a parameter file may run the Python that it names.
    **options
        `as_of`, `offices`, `races`, `only_listed`, `holdovers`, `president`, `covariates`, `fundraising`, `approval`,
        `state`, `columns`, `date_order`, `prior_weight`, `returns`, `draws` and `seed`, as in `forecast.run`.

    Examples
    --------
    >>> run(cycle=2000, model="textbook", offices="senate", simulated=True).snapshot.as_of
    datetime.date(2000, 11, 7)
    """
    cycle, chosen = arguments.year(cycle), resolve(model, trust)
    options["offices"] = offices = as_names(options.get("offices"))
    hints = Hints.of(options.get("columns"), options.get("state"), offices, options.get("date_order"))
    no_polls = polls is None or (isinstance(polls, list | tuple) and not polls)
    if simulated and history is None and not (no_polls and options.get("races") is None):
        raise takes_no_files()
    archives_polls = no_polls and cycle in archived_history().cycles
    if simulated or archives_polls or not _shipped_will_do(cycle, history, archive):
        past: History | None = choose_history(history, archive, simulated, hints)
    else:
        past = _own(history, hints)
    if isinstance(chosen, Model) and not shipped_start(cycle, chosen, past):
        chosen = fit_before(cycle, chosen, choose_history(history, archive, simulated, hints))
    check_usable(chosen, past or archived_history())
    return running.run(polls, cycle=cycle, model=chosen, history=past, **options)


def races(
    cycle: int,
    *,
    offices: Iterable[str] | str = (),
    president: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Every seat that is up in any year. This is `forecast.races` with the archive as the history.

    Parameters
    ----------
    cycle, offices, president
        As in `forecast.races`.
    history, archive
        Which elections, as in `historical_data.choose_history`.
    columns, state, date_order
        What the history's files leave unsaid, as in `forecast.run`.

    Examples
    --------
    >>> len(races(2028, offices="senate"))
    34
    """
    shipped = _shipped_will_do(arguments.year(cycle), history, archive)
    offices = as_names(offices)
    hints = Hints.of(columns, state, offices, date_order)
    past = _own(history, hints) if shipped else choose_history(history, archive, hints=hints)
    hints.check_used(past.hints_used if past else ())
    return running.races(cycle, offices=offices, president=president, history=past)


def _shipped_will_do(cycle: int, history: HistorySource, archive: bool) -> bool:
    """Whether the package ships the seats as the archive left them before this year, so that none is downloaded."""
    on_the_archive = history.archived and not history.own if isinstance(history, History) else archive
    return on_the_archive and vintage_before(cycle) is not None


def _own(history: HistorySource, hints: Hints) -> History | None:
    """A user's folder as `forecast.run` reads it."""
    return None if isinstance(history, History) else arguments.history_of(history, hints)
