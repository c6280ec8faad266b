"""A model's record on past elections."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from backtests import plans, rivals
from backtests.keys import Keys
from backtests.refitting import check_usable, fits_in_turn, model_of, with_covariates
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.outside import read_outside
from backtests.trials import Trial, run_trials
from forecast.models.choosing import ModelSource, resolve
from forecast.readers.arguments import as_names
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from historical_data.histories import HistorySource, choose_history
from historical_data.rivals import rival_forecasts


def backtest(
    model: ModelSource = "standard",
    *,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    horizons: plans.Horizons = plans.DEFAULT_HORIZONS,
    offices: Iterable[str] | str = (),
    against: Source | None = None,
    covariates: Source | None = None,
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    date_order: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
    draws: int = plans.DEFAULT_DRAWS,
    seed: int = 0,
    jobs: int = -1,
) -> Evaluation:
    """Refits the model before each cycle, and forecasts that cycle from what was public at each horizon.

    The record is set against the poll average, the archive's other forecasters, and those in `against`, if any.

    Parameters
    ----------
    model
        A built-in model's name, a model file, a parameter file, a `Model` or a `Fit`.
    cycles
        Years, or text such as `2006-2020`, `2018,2022` or `midterms`. `all` leaves out the history's first third,
        and at most four elections, for the first fit to learn from.
    horizons
        Days before the election. With the usual ones, a rival whose forecasts end on another day is met on that day.
    offices
        Only these offices.
    against
        A file or DataFrame of anyone's forecasts.
    covariates
        A file or DataFrame of dated values for the races of any years: `race_id, name, date, value`.
    columns, state, date_order
        What any of the files leaves unsaid: which header is which field, its state, and `mdy` or `dmy`.
    history, archive, simulated
        Which elections, as in `historical_data.choose_history`.
    trust
        Whether a model file or a parameter file may run the Python that it names.
    draws, seed
        How many elections to simulate for the seat totals, and from which seed.
    jobs
        How many processes to use, or -1 for one on each core. The results are the same.

    Examples
    --------
    >>> record = backtest("textbook", cycles=2000, horizons=0, simulated=True, draws=500)
    >>> record.fits[2000].through
    1998
    """
    chosen = resolve(model, trust)
    offices = as_names(offices)
    hints = Hints.of(columns, state, offices, date_order)
    past = with_covariates(choose_history(history, archive, simulated, hints), covariates, [chosen], hints)
    check_usable(chosen, past)
    plan, name, keys = plans.plan(cycles, horizons, offices, draws, seed, past), model_of(chosen).name, Keys(past)
    given = None if against is None else read_outside(against, past, hints=hints, own_outcomes=False)
    outside, on_outside = (given.predictions, given.notes) if given else ({}, [])
    hints.check_used(past.hints_used)
    trials = {rivals.AVERAGE: rivals.poll_average(plan)} if name != rivals.AVERAGE else {}
    read_rivals = partial(rival_forecasts, plan.cycles, plan.offices)
    outcomes = run_trials({name: Trial(chosen, plan), **trials}, keys, jobs=jobs, needed_next=read_rivals)
    walk = outcomes.pop(name)
    published = rivals.published(plan, past, last_days=plan.horizons == plans.DEFAULT_HORIZONS)
    others = {rival: theirs.predictions for rival, theirs in outcomes.items()} | published
    others |= {f"{rival} (given)" if rival in (name, *others) else rival: table for rival, table in outside.items()}
    fits = dict(zip(plan.cycles, fits_in_turn(chosen, plan.cycles, keys), strict=True))
    notes = [*model_of(chosen).notes, *past.notes, *rivals.caveats(walk.predictions, plan, past), *on_outside]
    record = Evaluation.of({name: walk}, past, rivals=others, fits=fits, notes=notes)
    return replace(record, on_rivals_days=rivals.on_their_days(chosen, published.values(), plan, keys))
