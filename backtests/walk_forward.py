"""Forecasting each past election from what was known at the time, and setting it beside what happened."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from backtests.plans import Plan
from backtests.scoring.calibration import chance_spread
from forecast.elections.election import Election
from forecast.models.fit import Fit
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast, predict


class Walk(NamedTuple):
    predictions: pd.DataFrame
    chambers: pd.DataFrame
    spread: pd.DataFrame


def walk_forward(elections: Sequence[Election], fits: Sequence[Fit], plan: Plan) -> Walk:
    """Each election at each horizon, by the fit that goes with it."""
    parts = []
    for election, fit in zip(elections, fits, strict=True):
        truth = outcomes(election)
        for forecast in forecasts(election, fit, plan):
            parts.append((races(forecast, truth), _seats(forecast, truth), chance_spread(forecast)))
    return Walk(*(pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True)))


def forecasts(election: Election, fit: Fit, plan: Plan) -> Iterable[Forecast]:
    for days_out in plan.horizons:
        snapshot = election.as_of(election.date - dt.timedelta(days_out))
        yield predict(snapshot, fit, offices=plan.offices, draws=plan.draws, seed=plan.seed)


def outcomes(election: Election) -> pd.DataFrame:
    """By race id: `cycle`, `office`, `actual_margin`, `dem_won`, and `contested` if it counts toward skill."""
    results = election.results.set_index("race_id").reindex(election.races["race_id"])
    contested = election.races["certain"].to_numpy() == ""
    won = (results["winner"] == "DEM").astype(int)
    known = {"actual_margin": results["margin"].where(contested), "dem_won": won, "contested": contested}
    return pd.DataFrame({"cycle": election.cycle, "office": election.races["office"].to_numpy(), **known})


def races(forecast: Forecast, truth: pd.DataFrame) -> pd.DataFrame:
    table = forecast.races.assign(days_out=forecast.snapshot.days_out).join(
        truth.drop(columns=["cycle", "office"]), on="race_id"
    )
    return table.assign(model=forecast.fit.model.name)


def _seats(forecast: Forecast, truth: pd.DataFrame) -> pd.DataFrame:
    races, counted = forecast.snapshot.races, chambers(forecast.snapshot)
    won = (races["seats"] * truth["dem_won"].to_numpy()).groupby(races["office"]).sum()
    rows = []
    for office, low, high in forecast.chambers[["office", "dem_seats_p10", "dem_seats_p90"]].to_numpy():
        actual, drawn = counted[office].holdovers.dem + won[office], counted[office].totals(forecast.draws)
        cdf = np.bincount(drawn, minlength=actual + 1).cumsum() / len(drawn)
        crps = ((cdf - (np.arange(len(cdf)) >= actual)) ** 2).sum()
        rows.append((actual, abs(drawn.mean() - actual), crps, float(low <= actual <= high)))
    columns = ["actual_dem_seats", "seats_abs_error", "seats_crps", "seats_coverage_80"]
    return forecast.chambers.join(pd.DataFrame(rows, columns=columns)).assign(model=forecast.fit.model.name)
