"""Many models on the same races, in parallel. Each model's result is cached as soon as it is done."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import joblib
import pandas as pd

from backtests import plans, variants
from backtests.refitting import ModelSource, cache_key, fit_each, resolve
from backtests.rivals import caveats
from backtests.scoring.evaluation import Evaluation
from backtests.walk_forward import Walk, walk_forward
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.model import Model
from historical_data import cache
from historical_data.histories import HistorySource, choose_history

# Seat totals matter less in a sweep than its speed, and race figures are exact at any number of draws.
SWEEP_DRAWS = 4_000


def compare(
    models: ModelSource | Iterable[ModelSource] = "standard",
    *,
    without: Iterable[str] = (),
    grid: Mapping[str, Sequence[Any]] | None = None,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    horizons: plans.Horizons = plans.DEFAULT_HORIZONS,
    offices: Iterable[str] = (),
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

    The work goes to `jobs` processes (all cores by default), or to the Dask cluster at `scheduler`.
    `on_done` is called with the name of each model that had to be computed.
    """
    past = choose_history(history, archive, simulated)
    plan = plans.plan(cycles, horizons, offices, SWEEP_DRAWS, seed, past)
    entrants = _entrants(
        [resolve(m, trust) for m in ([models] if isinstance(models, ModelSource) else models)], without, grid or {}
    )
    keys = {name: _key(entrant, plan, past) for name, entrant in entrants.items()}
    walks: dict[str, Any] = {name: cache.lookup("sweeps", key) if key else None for name, key in keys.items()}

    if pending := [name for name, walk in walks.items() if walk is None]:
        elections = [replace(election, ledger=None) for election in past.before(plan.cycles[-1] + 1)]
        with _workers(jobs if len(pending) > 1 else 1, scheduler) as parallel:
            for name, walk in parallel(joblib.delayed(_walk)(n, entrants[n], elections, plan) for n in pending):
                walks[name] = cache.store("sweeps", key, walk) if (key := keys[name]) else walk
                on_done(name)

    named = {
        name: Walk(w.predictions.assign(model=name), w.chambers.assign(model=name), w.spread)
        for name, w in walks.items()
    }
    (first, walk), *others = named.items()
    return Evaluation(
        first,
        walk.predictions,
        rivals={name: other.predictions for name, other in others},
        chambers=pd.concat([w.chambers for w in named.values()], ignore_index=True),
        spread=walk.spread,
        notes=tuple(caveats(walk.predictions)),
        simulated=past.simulated,
        tournament=True,
    )


def _entrants(
    chosen: Sequence[Model | Fit], without: Iterable[str], grid: Mapping[str, Sequence[Any]]
) -> dict[str, Model | Fit]:
    if not chosen:
        raise ForecastError("No model was given. Name at least one.")
    first = chosen[0].model if isinstance(chosen[0], Fit) else chosen[0]
    entrants: dict[str, Model | Fit] = {}
    for entrant in (*chosen, *variants.ablations(first, without), *variants.grid(first, grid)):
        name = f"{entrant.model.name} through {entrant.through}" if isinstance(entrant, Fit) else entrant.name
        entrants[f"{name} ({len(entrants) + 1})" if name in entrants else name] = entrant
    return entrants


def _key(entrant: Model | Fit, plan: plans.Plan, history: History) -> str | None:
    model = isinstance(entrant, Model) and cache_key(entrant, history)
    return hashlib.sha256(f"{model} {plan} {cache.source_digest('backtests')}".encode()).hexdigest() if model else None


def _walk(name: str, entrant: Model | Fit, history: list[Election], plan: plans.Plan) -> tuple[str, Walk]:
    """A worker's job. It is sent all that it needs, so it may run on a machine with no archive and no cache."""
    if isinstance(entrant, Fit):
        fits = [entrant] * len(plan.cycles)
    else:
        through = fit_each(entrant, history[:-1])
        fits = [through[max(year for year in through if year < cycle)] for cycle in plan.cycles]
    return name, walk_forward([e for e in history if e.cycle in plan.cycles], fits, plan)


@contextmanager
def _workers(jobs: int, scheduler: str | None) -> Iterator[joblib.Parallel]:
    if scheduler is None:
        yield joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        return
    try:
        from distributed import Client
    except ImportError:
        raise ForecastError("--scheduler needs Dask. Install this package with its `dask` extra.") from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as problem:
        raise ForecastError(f"No Dask scheduler answers at {scheduler}: {problem}. Check the address.") from None
    with client, joblib.parallel_config(backend="dask"):
        yield joblib.Parallel(-1, return_as="generator_unordered", batch_size=1)
