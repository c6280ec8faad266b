"""How pollsters did, and what to expect of them."""

import pandas as pd

from backtests.refitting import ModelSource, fit, fit_before
from historical_data.archive import CYCLES


def pollsters(model: ModelSource = "standard", *, through: int | None = None, simulated: bool = False) -> pd.DataFrame:
    """Each pollster's expected house effect and weight in the next election, with standard errors."""
    from forecast.results.house_effects import pollster_table

    if through is None:
        return pollster_table(fit_before(CYCLES[-1] + 2, model, simulated=simulated))
    return pollster_table(fit(model, through=through, simulated=simulated))
