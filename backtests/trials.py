"""Running backtests on every core. Each is cached as soon as it is done, and so is each fit on the way."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, as_completed, wait
from dataclasses import replace
from typing import Any, NamedTuple

from backtests import workers
from backtests.keys import Keys
from backtests.plans import Plan
from backtests.progress import progress
from backtests.refitting import chain, fits_in_turn, keep, on_hand, restored
from backtests.scoring.walks import Walk
from backtests.walk_forward import walk_forward
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.models.fit import Fit
from forecast.models.model import Model
from historical_data import archive, cache

Jobs = dict[Future[Any], str]
HORIZONS_PER_JOB = 10


class Trial(NamedTuple):
    """A model to refit before each of the plan's cycles, or a fit to use for all of them."""

    entrant: Model | Fit
    plan: Plan
    walk: Callable[[Sequence[Election], Sequence[Fit], Plan], Walk] = walk_forward


def run_trials(
    trials: Mapping[str, Trial],
    keys: Keys,
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    on_done: Callable[[str], None] = lambda name: None,
    needed_next: Callable[[], object] | None = None,
) -> dict[str, Walk]:
    """Each trial's backtest on the history of `keys`. `on_done` is told the name of each that had to be computed.

    `needed_next` is work that caches its result, which a worker of this machine does meanwhile.
    """
    named = {
        name: keys.backtest(entrant, plan, walk.__name__) if isinstance(entrant, Model) else None
        for name, (entrant, plan, walk) in trials.items()
    }
    walks: dict[str, Any] = {name: cache.lookup("backtests", key) if key else None for name, key in named.items()}
    if pending := {name: trials[name] for name, walk in walks.items() if walk is None}:
        with progress("Backtesting", sum(len(trial.plan.cycles) for trial in pending.values()), "elections") as bar:
            for name, walk in _computed(pending, keys, jobs, scheduler, bar.update, needed_next):
                walks[name] = cache.store("backtests", key, walk) if (key := named[name]) else walk
                bar.clear()
                on_done(name)
    return walks


def _computed(
    trials: Mapping[str, Trial],
    keys: Keys,
    jobs: int,
    scheduler: str | None,
    tick: Callable[[int], Any],
    needed_next: Callable[[], object] | None,
) -> Iterator[tuple[str, Walk]]:
    most = sum(len(trial.plan.cycles) * len(_stages(trial.plan)) for trial in trials.values())
    cores = min(workers.usable_cores(jobs), most)
    if cores == 1 and not scheduler:
        for name, trial in trials.items():
            steps = []
            for election, fit in _steps(trial, keys):
                steps.append(trial.walk([election], [fit], trial.plan))
                tick(1)
            yield name, Walk.joined(steps)
        return
    with workers.cluster(scheduler) if scheduler else workers.processes(cores) as pool:
        caching = []
        if keys.history.archived and not scheduler:
            _parse_from_both_ends(keys.history, max(trial.plan.cycles[-1] for trial in trials.values()), pool)
            caching = [pool.submit(needed_next)] if needed_next else []
        whole, by_cycle = _submit(trials, keys, pool, remote=bool(scheduler), tick=tick)
        waiting = Counter(by_cycle.values())
        for job in as_completed([*whole, *by_cycle]):
            if job in whole:
                name = whole.pop(job)
                fits, walk = job.result()
                keep(trials[name].entrant, fits, keys)
                tick(len(trials[name].plan.cycles))
                yield name, walk
            else:
                waiting[name := by_cycle[job]] -= 1
                if not waiting[name]:
                    yield name, Walk.joined([part.result() for part in by_cycle if by_cycle[part] == name])
        wait(caching)


def _parse_from_both_ends(history: History, last: int, pool: Executor) -> None:
    """This process reads the archive from its first year on, and a worker caches it from the last year back."""
    if not archive.is_parsed(last):
        pool.submit(archive.parse_backwards, last)
        history.before(last + 1)


def _stages(plan: Plan) -> list[Plan]:
    """The plan, cut so that one election at many horizons is shared among the cores."""
    starts = range(0, len(plan.horizons), HORIZONS_PER_JOB)
    return [replace(plan, horizons=plan.horizons[k : k + HORIZONS_PER_JOB]) for k in starts]


def _submit(
    trials: Mapping[str, Trial], keys: Keys, pool: Executor, *, remote: bool, tick: Callable[[int], Any]
) -> tuple[Jobs, Jobs]:
    """The jobs that are a whole trial, and those that are one stage of one cycle of one.

    Each fit starts from the one before, so a model's fits are one job. With few models that would leave cores idle,
    so this process fits the first itself, and hands out each cycle as soon as its fit is ready.
    """
    unfitted = [name for name, trial in trials.items() if not on_hand(trial.entrant, trial.plan.cycles, keys)]
    fitted = [name for name in trials if name not in unfitted]
    fitted_here = unfitted[:1] if len(unfitted) <= 2 else []
    split = [] if remote else [*fitted, *fitted_here]
    whole: Jobs = {}
    if others := [name for name in trials if name not in split]:
        last = max(trials[name].plan.cycles[-1] for name in others)
        elections = list(map(_to_send, keys.history.before(last + 1)))
        whole = {pool.submit(_fit_and_walk, trials[name], elections, keys.history.off_years): name for name in others}
    by_cycle: Jobs = {}
    for name in split:
        stages = _stages(trials[name].plan)
        for election, fit in _steps(trials[name], keys):
            sent = _to_send(election)
            for stage in stages:
                by_cycle[job := pool.submit(trials[name].walk, [sent], [fit], stage)] = name
            job.add_done_callback(lambda _: tick(1))
    return whole, by_cycle


def _to_send(election: Election) -> Election:
    """Without its ledger, which is its largest table and no part of a backtest."""
    return replace(election, ledger=None)


def _steps(trial: Trial, keys: Keys) -> Iterator[tuple[Election, Fit]]:
    cycles = trial.plan.cycles
    return zip(map(keys.history.election, cycles), fits_in_turn(trial.entrant, cycles, keys), strict=True)


def _fit_and_walk(trial: Trial, elections: list[Election], off_years: tuple[int, ...]) -> tuple[dict[int, str], Walk]:
    """A worker's job. It is sent all that it needs, so it may run on a machine with no archive and no cache."""
    entrant, plan, walk = trial
    tested = [election for election in elections if election.cycle in plan.cycles]
    if isinstance(entrant, Fit):
        return {}, walk(tested, [entrant] * len(tested), plan)
    texts = dict(chain(entrant, [election for election in elections if election.cycle < plan.cycles[-1]], off_years))
    fits = [restored(texts[max(year for year in texts if year < cycle)], entrant) for cycle in plan.cycles]
    return texts, walk(tested, fits, plan)
