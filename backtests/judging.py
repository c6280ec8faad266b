"""The record of anyone's forecasts."""

from collections.abc import Iterable

from backtests import plans
from backtests.refitting import election
from backtests.rivals import baselines
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.outside import read_forecasts
from forecast.readers.cells.grid import Source
from forecast.results.prediction import DRAWS
from historical_data.archive import CYCLES


def score(forecasts: Source, *, offices: Iterable[str] = (), simulated: bool = False) -> Evaluation:
    """The record of anyone's forecasts: `race_id, p_dem`, and optionally `days_out`, margins and `model`.

    It is set against the poll average and FiveThirtyEight, and against any further models in the table.
    """
    tables, notes = read_forecasts(forecasts, offices=offices, simulated=simulated)
    (name, own), *others = tables.items()
    rivals = dict(others)
    cycles = set(own["cycle"]) & set(CYCLES[1:])
    if cycles and (horizons := {days for days in own["days_out"] if days in plans.DEFAULT_HORIZONS}):
        plan = plans.plan(cycles, horizons, offices, DRAWS, 0)
        elections = [election(cycle, simulated=simulated) for cycle in plan.cycles]
        rivals = baselines(elections, plan, name=name) | rivals
    return Evaluation(name, own, rivals=rivals, notes=tuple(notes), simulated=simulated)
