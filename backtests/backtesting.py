"""A model's record on past elections."""

from collections.abc import Iterable

from backtests import plans
from backtests.refitting import ModelSource, fits_before, resolve
from backtests.rivals import baselines, caveats
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.outside import read_forecasts
from backtests.walk_forward import walk_forward
from forecast.readers.cells.grid import Source
from forecast.results.prediction import DRAWS
from historical_data.histories import HistorySource, choose_history


def backtest(
    model: ModelSource = "standard",
    *,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    horizons: plans.Horizons = plans.DEFAULT_HORIZONS,
    offices: Iterable[str] = (),
    against: Source | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
) -> Evaluation:
    """Refits the model before each cycle, and forecasts that cycle from what was public at each horizon.

    The record is set against the poll average, FiveThirtyEight, and the forecasts in `against`, if any.
    """
    past = choose_history(history, archive, simulated)
    plan, chosen = plans.plan(cycles, horizons, offices, draws, seed, past), resolve(model, trust)
    outside, notes = read_forecasts(against, simulated=past.simulated) if against is not None else ({}, [])
    elections = [past.election(cycle) for cycle in plan.cycles]
    fits = fits_before(chosen, plan.cycles, past)
    walk = walk_forward(elections, fits, plan)
    name = fits[0].model.name
    rivals = baselines(elections, plan, name=name, history=past)
    rivals |= {f"{rival} (given)" if rival in (name, *rivals) else rival: table for rival, table in outside.items()}
    return Evaluation(
        name,
        walk.predictions,
        rivals=rivals,
        chambers=walk.chambers,
        spread=walk.spread,
        fits=dict(zip(plan.cycles, fits, strict=True)),
        notes=(*past.notes, *caveats(walk.predictions), *notes),
        simulated=past.simulated,
    )
