"""Many models on the same races."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from backtests import plans, variants
from backtests.keys import Keys
from backtests.refitting import check_usable, model_of, with_covariates
from backtests.rivals import caveats
from backtests.scoring.evaluation import Evaluation
from backtests.trials import Trial, run_trials
from forecast.errors import ForecastError
from forecast.models.choosing import ModelSource, resolve
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.readers.arguments import as_names
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from historical_data.histories import HistorySource, choose_history


def compare(
    models: ModelSource | Iterable[ModelSource] = "standard",
    *,
    without: Iterable[str] | str = (),
    grid: Mapping[str, Sequence[Any]] | None = None,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    horizons: plans.Horizons = plans.DEFAULT_HORIZONS,
    offices: Iterable[str] | str = (),
    covariates: Source | None = None,
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    date_order: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
    seed: int = 0,
    on_done: Callable[[str], None] = lambda name: None,
) -> Evaluation:
    """Backtests the models, and the first one's ablations and grid, and compares each with the first.

    Each model's result is cached as soon as it is done, so an interrupted sweep resumes.

    Parameters
    ----------
    models
        One model or several, each as `backtest` takes it.
    without
        Components or parameters. The first model is also run without each in turn.
    grid
        Values for options or parameters, by name. The first model is also run at each combination.
    cycles, horizons, offices, covariates, columns, state, date_order, history, archive, simulated, trust, seed
        As in `backtest`.
    jobs
        How many processes to use, or -1 for one on each core. The results are the same.
    scheduler
        The address of a Dask cluster to use in their place.
    on_done
        Called with the name of each model that had to be computed.

    Examples
    --------
    >>> sweep = compare("textbook", without="house_effect", cycles=2000, horizons=0, simulated=True)
    >>> list(sweep.rows)
    ['textbook', 'textbook without house_effect']
    """
    chosen = [resolve(model, trust) for model in ([models] if isinstance(models, ModelSource) else models)]
    entrants = _entrants(chosen, [without] if isinstance(without, str) else without, grid or {})
    offices = as_names(offices)
    hints = Hints.of(columns, state, offices, date_order)
    past = with_covariates(choose_history(history, archive, simulated, hints), covariates, chosen, hints)
    hints.check_used(past.hints_used)
    for entrant in chosen:
        check_usable(entrant, past)
    plan = plans.plan(cycles, horizons, offices, plans.DEFAULT_DRAWS, seed, past)
    trials = {name: Trial(entrant, plan) for name, entrant in entrants.items()}
    walks = run_trials(trials, Keys(past), jobs=jobs, scheduler=scheduler, on_done=on_done)
    ran = dict.fromkeys(note for entrant in chosen for note in model_of(entrant).notes)
    notes = [*ran, *past.notes, *caveats(next(iter(walks.values())).predictions, plan, past)]
    return Evaluation.of(walks, past, notes=notes, tournament=True)


def _entrants(
    chosen: Sequence[Model | Fit], without: Iterable[str], grid: Mapping[str, Sequence[Any]]
) -> dict[str, Model | Fit]:
    if not chosen:
        raise ForecastError("no_model", "No model was given.", remedy="Name at least one.")
    first = model_of(chosen[0])
    entrants: dict[str, Model | Fit] = {}
    for entrant in (*chosen, *variants.ablations(first, without), *variants.grid(first, grid)):
        name = f"{entrant.model.name} through {entrant.through}" if isinstance(entrant, Fit) else entrant.name
        entrants[f"{name} ({len(entrants) + 1})" if name in entrants else name] = entrant
    return entrants
