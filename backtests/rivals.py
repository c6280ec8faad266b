"""The forecasts that a record is set against, and what a reader must know about a backtest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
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
from forecast.models.model import Model
from forecast.models.model_files import load_model
from forecast.notes import Audience, Note
from historical_data.rivals import rival_forecasts

AVERAGE = "average"
# A last forecast that is dated the day before the vote stood on election day.
EVE = 1
_DAY = ["cycle", "days_out"]
# With fewer elections behind it, a fit is mostly its priors.
FEW_ELECTIONS = 3


def baselines(plan: Plan, history: History, *, name: str) -> dict[str, pd.DataFrame]:
    """The poll average, and others' forecasts where the archive has any, for the forecaster `name`."""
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


def published(plan: Plan, history: History, *, last_days: bool = False) -> dict[str, pd.DataFrame]:
    """Others' forecasts of the plan's races and horizons, if the history stands on the archive.

    `last_days` adds the days on which their forecasts of an office break off, which the horizons may all miss.
    """
    if history.simulated or history.own == history.cycles:
        return {}
    elections = [history.election(cycle) for cycle in plan.cycles]
    theirs = rival_forecasts(plan.cycles, plan.offices)
    theirs = theirs.join(pd.concat(map(outcomes, elections)), on="race_id", how="inner")
    last = _breaks_off(theirs)
    theirs["days_out"] = theirs["days_out"].mask(last & (theirs["days_out"] == EVE), 0)
    theirs = theirs[theirs["days_out"].isin(plan.horizons) | (last & last_days)]
    theirs = _with_independents(theirs, pd.concat(election.races for election in elections))
    return {str(name): rows.drop(columns="forecaster") for name, rows in theirs.groupby("forecaster", sort=False)}


def _breaks_off(rows: pd.DataFrame) -> pd.Series:
    """Whether the row's forecaster has no forecast of that office on the next day."""
    keys = rows[["forecaster", "cycle", "office", "days_out"]]
    next_day = pd.MultiIndex.from_frame(keys.assign(days_out=keys["days_out"] - 1))
    return pd.Series(~next_day.isin(pd.MultiIndex.from_frame(keys)), rows.index)


def _with_independents(rows: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """A rival's chance is the side's. Where an independent of no caucus carried that, it is no Democrat's."""
    independent = rows["race_id"].isin(races["race_id"][races["dem_caucus"] == "OTHER"]) & rows["p_dem"].notna()
    # A chance of exactly 0 would read as a forecast that knows of no independent.
    chance = rows["p_dem"].clip(lower=np.finfo(float).tiny)
    return rows.assign(p_dem=rows["p_dem"].mask(independent, 0.0), p_other=chance.where(independent))


def on_their_days(
    entrant: Model | Fit, theirs: Iterable[pd.DataFrame], plan: Plan, keys: Keys
) -> tuple[pd.DataFrame, ...]:
    """The entrant's forecasts at the rivals' horizons that the plan lacks, each in the one election that needs it."""
    days = {(row.cycle, row.days_out) for rows in theirs for row in rows.drop_duplicates(_DAY).itertuples()}
    trials = {
        f"{cycle}-{days_out}": Trial(entrant, replace(plan, cycles=(cycle,), horizons=(days_out,)), _races_alone)
        for cycle, days_out in sorted(days)
        if days_out not in plan.horizons
    }
    return tuple(walk.predictions for walk in run_trials(trials, keys, jobs=1).values())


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
