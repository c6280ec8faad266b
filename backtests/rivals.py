"""The forecasts that a record is set against, and what a reader must know about a backtest."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from backtests.keys import Keys
from backtests.plans import DEFAULT_DRAWS, Plan
from backtests.scoring.outcomes import outcomes
from backtests.scoring.walks import Walk
from backtests.trials import Trial, run_trials
from backtests.walk_forward import forecasts
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.models.borrowing import hindsight
from forecast.models.fit import Fit
from forecast.models.model_files import load_model
from forecast.notes import Audience, Note
from historical_data.archive import fivethirtyeight

AVERAGE = "average"
FIVETHIRTYEIGHT = "FiveThirtyEight"
# With fewer elections behind it, a fit is mostly its priors.
FEW_ELECTIONS = 3


def baselines(plan: Plan, history: History, *, name: str) -> dict[str, pd.DataFrame]:
    """The poll average, and FiveThirtyEight's forecasts where the archive has any, for the forecaster `name`."""
    average = run_trials({AVERAGE: poll_average(plan)}, Keys(history))[AVERAGE].predictions
    return {rival: table for rival, table in ({AVERAGE: average} | published(plan, history)).items() if rival != name}


def poll_average(plan: Plan) -> Trial:
    """It makes no draws, so one cached record serves every seed."""
    return Trial(load_model(AVERAGE), replace(plan, draws=DEFAULT_DRAWS, seed=0), _races_alone)


def _races_alone(elections: Sequence[Election], fits: Sequence[Fit], plan: Plan) -> Walk:
    """A baseline is compared on its races' figures, which are exact and need no draws."""
    tables = []
    for election, fit in zip(elections, fits, strict=True):
        tables += [races for _, races in forecasts(election, fit, plan)]
    return Walk(pd.concat(tables, ignore_index=True))


def published(plan: Plan, history: History) -> dict[str, pd.DataFrame]:
    """FiveThirtyEight's forecasts of the plan's races, if the history stands on the archive and it has any."""
    if history.simulated or history.own == history.cycles:
        return {}
    theirs = fivethirtyeight()
    like_ours = theirs["model"].isin(["classic", "only"]) & theirs["days_out"].isin(plan.horizons)
    truth = pd.concat(outcomes(history.election(cycle)) for cycle in plan.cycles)
    theirs = theirs[like_ours].join(truth, on="race_id", how="inner")
    theirs = theirs[theirs["office"].isin(plan.offices)]
    return {FIVETHIRTYEIGHT: theirs} if len(theirs) else {}


def caveats(predictions: pd.DataFrame, plan: Plan, history: History) -> list[Note]:
    """Where a horizon tests the fundamentals alone, and where a fit had little to learn from."""
    contested = predictions[predictions["contested"]]
    polled = (contested["n_polls"] > 0).groupby([contested["days_out"], contested["cycle"]]).mean()
    bare = polled[polled < 0.02].reset_index().groupby("days_out")["cycle"].agg(list)
    template = (
        "{days} days out, the {source} has next to no race polls for {cycles}: "
        "those forecasts rest on the fundamentals."
    )
    source = "history" if history.own else "archive"
    notes = [
        Note("unpolled_horizon", template, audience=Audience.READER, days=days_out, source=source, cycles=cycles)
        for days_out, cycles in bare.items()
    ]
    if thin := [cycle for cycle in plan.cycles if sum(year < cycle for year in history.main_years) < FEW_ELECTIONS]:
        template = (
            "Fewer than {n} elections come before {cycles}, so those forecasts rest mostly on the model's priors."
        )
        notes.append(Note("few_elections", template, audience=Audience.READER, n=FEW_ELECTIONS, cycles=thin))
    return notes + hindsight(history.offices, plan.cycles)
