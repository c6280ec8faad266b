"""A model's record on past elections."""

from collections.abc import Iterable

from backtests import plans
from backtests.refitting import ModelSource, election, fits_before, resolve
from backtests.rivals import baselines, caveats
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.outside import read_forecasts
from backtests.walk_forward import walk_forward
from forecast.readers.cells.grid import Source
from forecast.results.prediction import DRAWS


def backtest(
    model: ModelSource = "standard",
    *,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    horizons: plans.Horizons = plans.DEFAULT_HORIZONS,
    offices: Iterable[str] = (),
    against: Source | None = None,
    simulated: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
) -> Evaluation:
    """Refits the model before each cycle, and forecasts that cycle from what was public at each horizon.

    The record is set against the poll average, FiveThirtyEight, and the forecasts in `against`, if any.
    """
    plan, chosen = plans.plan(cycles, horizons, offices, draws, seed), resolve(model)
    outside, notes = read_forecasts(against, simulated=simulated) if against is not None else ({}, [])
    elections = [election(cycle, simulated=simulated) for cycle in plan.cycles]
    fits = fits_before(chosen, plan.cycles, simulated=simulated)
    walk = walk_forward(elections, fits, plan)
    name = fits[0].model.name
    rivals = baselines(elections, plan, name=name)
    rivals |= {f"{rival} (given)" if rival in (name, *rivals) else rival: table for rival, table in outside.items()}
    return Evaluation(
        name,
        walk.predictions,
        rivals=rivals,
        chambers=walk.chambers,
        spread=walk.spread,
        fits=dict(zip(plan.cycles, fits, strict=True)),
        notes=(*caveats(walk.predictions), *notes),
        simulated=simulated,
    )
