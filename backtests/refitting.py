"""Fits on a history, cached."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from backtests import workers
from backtests.keys import Keys
from backtests.progress import progress
from forecast.components.covariate import Covariate
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.models.choosing import ModelSource, resolve
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.parameter_files import from_stored
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from historical_data import cache
from historical_data.archive import is_parsed, parse_backwards
from historical_data.histories import HistorySource, choose_history


def model_of(entrant: Model | Fit) -> Model:
    return entrant.model if isinstance(entrant, Fit) else entrant


def with_covariates(history: History, source: Source | None, entrants: Sequence[Model | Fit], hints: Hints) -> History:
    """The history with a user's dated values, and a note on any that no model reads, or that a model reads in vain."""
    models = [model_of(entrant) for entrant in entrants]
    if source is not None:
        from forecast.readers.covariates.past import add_covariates

        read = {name for model in models for name in model.covariates()}
        history = add_covariates(history, source, read=read, hints=hints)
    parts = [part for model in models for part in model.components.values() if isinstance(part, Covariate)]
    if not (absent := {name for part in parts for name in part.names}):
        return history
    for election in history.before(history.cycles[-1] + 1):
        absent -= {*election.covariates["name"].unique(), *election.races.columns}
    template = "No election has any {name!r} value, so that covariate does nothing."
    remedy = "Check its spelling, and give it with --covariates FILE or as a column of races.csv."
    notes = [Note("absent_covariate", template, remedy=remedy, name=name) for name in sorted(absent)]
    return replace(history, notes=(*history.notes, *notes))


def fit(
    model: ModelSource = "standard",
    *,
    through: int | None = None,
    covariates: Source | None = None,
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    office: str | None = None,
    date_order: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
) -> Fit:
    """Fits a model on every election from the history's first up to a year.

    Parameters
    ----------
    model
        A built-in model's name, a model file, a parameter file, a `Model` or a `Fit`.
    through
        The last year to fit on. By default it is the history's latest.
    covariates
        A file or DataFrame of dated values for the races of any years: `race_id, name, date, value`.
    columns, state, office, date_order
        What any of the files leaves unsaid: which header is which field, its state and office, and `mdy` or `dmy`.
    history, archive, simulated
        Which elections, as in `historical_data.choose_history`.
    trust
        Whether a model file or a parameter file may run the Python that it names.

    Examples
    --------
    >>> fit("textbook", through=2000, simulated=True)
    <textbook, fitted on simulated elections through 2000>
    """
    chosen = model_of(resolve(model, trust))
    hints = Hints(columns, state, office, date_order)
    past = with_covariates(choose_history(history, archive, simulated, hints), covariates, [chosen], hints)
    hints.check_used(past.hints_used)
    first, last = past.cycles[0], past.cycles[-1]
    through = last if through is None else int(through)
    if not first <= through <= last + 1:
        raise ForecastError(
            "bad_fit_year",
            "The history cannot be fitted through {through}.",
            remedy="Choose {first} to {last}.",
            through=through,
            first=first,
            last=last,
        )
    return fit_before(through + 1, chosen, past.through(through) if through in past.off_years else past)


def fit_before(cycle: int, entrant: Model | Fit, history: History) -> Fit:
    """The model fitted on the history's elections before `cycle`."""
    keys = Keys(history)
    if not on_hand(entrant, [cycle], keys):
        steps = [*(year for year in history.main_years[1:] if year < cycle), cycle]
        with _parsing_ahead(history, cycle), progress("Fitting", len(steps), "elections") as bar:
            for _ in fits_in_turn(entrant, steps, keys):
                bar.update()
    return next(fits_in_turn(entrant, [cycle], keys))


@contextmanager
def _parsing_ahead(history: History, cycle: int) -> Iterator[None]:
    """While this process reads the archive from its first year on, a worker caches it from this year back."""
    if history.archived and not is_parsed(cycle) and workers.usable_cores(-1) > 1:
        with workers.processes(1) as pool:
            pool.submit(parse_backwards, cycle)
            yield
    else:
        yield


def check_usable(entrant: Model | Fit, history: History) -> None:
    if isinstance(entrant, Fit) and entrant.simulated and not history.simulated:
        raise ForecastError(
            "simulated_fit", "These parameters were fitted on simulated data.", remedy="Refit without --simulated."
        )


def fits_in_turn(entrant: Model | Fit, cycles: Sequence[int], keys: Keys) -> Iterator[Fit]:
    """For each cycle in order, the model fitted on the elections before it. A given fit stands for all of them."""
    history = keys.history
    check_usable(entrant, history)
    if isinstance(entrant, Fit):
        yield from [entrant] * len(cycles)
        return
    links = None
    for through in map(history.last_before, cycles):
        text = _stored(entrant, through, keys)
        while text is None:
            links = links or chain(entrant, history.before(cycles[-1]), history.off_years)
            year, made = next(links)
            keep(entrant, {year: made}, keys)
            text = made if year == through else None
        if (id(entrant), through) not in keys.opened:
            keys.opened[id(entrant), through] = restored(text, entrant)
        yield keys.opened[id(entrant), through]


def on_hand(entrant: Model | Fit, cycles: Sequence[int], keys: Keys) -> bool:
    """Whether these cycles need no fitting."""
    return isinstance(entrant, Fit) or all(_stored(entrant, keys.history.last_before(c), keys) for c in cycles)


def chain(model: Model, elections: Sequence[Election], off_years: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Each year, and the parameter file of the fit through it.

    Every fit is used as read back from that text, so that a cached one gives the same digits as a new one.
    """
    from forecast.models.estimation import fits

    return ((one.through, one.to_json()) for one in fits(model, elections, off_years))


def restored(text: str, model: Model) -> Fit:
    return from_stored(json.loads(text), model)


def keep(entrant: Model | Fit, texts: Mapping[int, str], keys: Keys) -> None:
    for through, text in texts.items():
        keys.made[id(entrant), through] = text
        if key := keys.fit(model_of(entrant), through):
            cache.store("fits", key, text)


def _stored(model: Model, through: int, keys: Keys) -> str | None:
    key = keys.fit(model, through)
    return keys.made.get((id(model), through)) or (key and cache.lookup("fits", key))
