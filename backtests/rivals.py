"""The forecasts that a record is set against, and what a reader must know about a backtest."""

from collections.abc import Sequence

import pandas as pd

from backtests.plans import Plan
from backtests.refitting import fits_before
from backtests.walk_forward import forecasts, outcomes, races
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.models.model_files import load_model
from historical_data.archive import fivethirtyeight
from historical_data.histories import choose_history

FIVETHIRTYEIGHT = "FiveThirtyEight"


def baselines(
    elections: Sequence[Election], plan: Plan, *, name: str, history: History | None = None
) -> dict[str, pd.DataFrame]:
    """The poll average, and FiveThirtyEight's forecasts where the archive has any, for the forecaster `name`."""
    history = history or choose_history(simulated=elections[0].simulated)
    truths = [outcomes(election) for election in elections]
    fits = fits_before(load_model("average"), plan.cycles, history)
    average = [
        races(forecast, truth)
        for election, fit, truth in zip(elections, fits, truths, strict=True)
        for forecast in forecasts(election, fit, plan)
    ]
    rivals = {"average": pd.concat(average, ignore_index=True)}
    if not history.simulated and set(history.cycles) - set(history.own):
        published = fivethirtyeight()
        like_ours = published["model"].isin(["classic", "only"]) & published["days_out"].isin(plan.horizons)
        theirs = published[like_ours].join(pd.concat(truths), on="race_id", how="inner")
        if len(theirs := theirs[theirs["office"].isin(plan.offices)]):
            rivals[FIVETHIRTYEIGHT] = theirs
    return {rival: table for rival, table in rivals.items() if rival != name}


def caveats(predictions: pd.DataFrame) -> list[str]:
    """Where the archive has next to no polls, so that a horizon tests the fundamentals alone."""
    contested = predictions[predictions["contested"]]
    polled = (contested["n_polls"] > 0).groupby([contested["days_out"], contested["cycle"]]).mean()
    bare = polled[polled < 0.02].reset_index().groupby("days_out")["cycle"].agg(lambda c: ", ".join(map(str, c)))
    return [
        f"{days_out} days out, the archive has next to no race polls for {cycles}: "
        "those forecasts rest on the fundamentals."
        for days_out, cycles in bare.items()
    ]
