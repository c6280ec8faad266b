"""Forecasting each past election from what was known at the time, and setting it beside what happened."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from backtests.plans import Plan
from backtests.scoring.metrics import count_crps, scored_chambers, scored_nations
from backtests.scoring.outcomes import outcomes, seat_outcomes
from forecast.elections.election import Election
from forecast.models.fit import Fit
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast, predict


class Walk(NamedTuple):
    """The tables of one model's backtest. `Evaluation` describes them."""

    predictions: pd.DataFrame
    chambers: pd.DataFrame = pd.DataFrame()
    national: pd.DataFrame = pd.DataFrame()
    joint: pd.DataFrame = pd.DataFrame()

    @classmethod
    def joined(cls, walks: Iterable["Walk"]) -> "Walk":
        return cls(*(pd.concat(tables, ignore_index=True) for tables in zip(*walks, strict=True)))

    def named(self, model: str) -> "Walk":
        return Walk(*(table.assign(model=model) for table in self))


def walk_forward(elections: Sequence[Election], fits: Sequence[Fit], plan: Plan) -> Walk:
    """Each election at each horizon, by the fit that goes with it."""
    steps = []
    for election, fit in zip(elections, fits, strict=True):
        truth, seats = outcomes(election), seat_outcomes(election)
        for forecast in forecasts(election, fit, plan):
            predictions = races(forecast, truth)
            totals, nations = _chambers(forecast, seats), _nations(forecast, election)
            steps.append(Walk(predictions, totals, nations, _joint(forecast, predictions)))
    return Walk.joined(steps).named(fit.model.name)


def forecasts(election: Election, fit: Fit, plan: Plan) -> Iterable[Forecast]:
    for days_out in plan.horizons:
        snapshot = election.as_of(election.date - dt.timedelta(days_out))
        yield predict(snapshot, fit, offices=plan.offices, draws=plan.draws, seed=plan.seed)


def races(forecast: Forecast, truth: pd.DataFrame) -> pd.DataFrame:
    table = forecast.races.join(truth.drop(columns=["cycle", "office", "state"]), on="race_id")
    return table.assign(model=forecast.fit.model.name)


def _chambers(forecast: Forecast, seats: pd.DataFrame) -> pd.DataFrame:
    table, counted = forecast.chambers, chambers(forecast.snapshot)
    table = table.join(seats.drop(columns=["seats", "dem_holdovers"]), on="office")
    crps = [
        np.nan if row.undecided_seats else count_crps(counted[row.office].totals(forecast.draws), row.actual_dem_seats)
        for row in table.itertuples()
    ]
    return scored_chambers(table.assign(seats_crps=np.array(crps, dtype=float)))


def _nations(forecast: Forecast, election: Election) -> pd.DataFrame:
    actual = election.results.set_index("race_id")["margin"].rename("actual_margin")
    table = forecast.nations.assign(cycle=election.cycle, days_out=forecast.snapshot.days_out)
    return scored_nations(table.join(actual, on="race_id"))


def _joint(forecast: Forecast, predictions: pd.DataFrame) -> pd.DataFrame:
    """Minus the log density of the actual margins: of all the races together, and of each office's."""
    snapshot = forecast.snapshot
    summed = predictions["race_id"].isin(snapshot.races["race_id"][snapshot.races["summed"]])
    rows = predictions[predictions["contested"] & ~summed].dropna(subset=["actual_margin", "margin_mean"])
    margins = rows.set_index("race_id")["actual_margin"]
    parts = {"all": margins, **dict(list(margins.groupby(rows["office"].to_numpy())))}
    table = [
        (snapshot.cycle, office, snapshot.days_out, len(part), -forecast.log_density(part))
        for office, part in parts.items()
        if len(part)
    ]
    return pd.DataFrame(table, columns=["cycle", "office", "days_out", "n_races", "joint_log_score"])
