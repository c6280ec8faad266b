"""Forecasting each past election from what was known at the time, and setting it beside what happened."""

import datetime as dt
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from backtests.plans import Plan
from backtests.scoring.metrics import count_crps, scored_chambers, scored_nations
from backtests.scoring.outcomes import national_outcomes, outcomes, seat_outcomes
from backtests.scoring.walks import Walk
from forecast.elections.election import Election
from forecast.elections.race_days import main_day, race_days
from forecast.models.fit import Fit
from forecast.results.chambers import chambers
from forecast.results.predicting import predict
from forecast.results.prediction import Forecast


def walk_forward(elections: Sequence[Election], fits: Sequence[Fit], plan: Plan) -> Walk:
    """Each election at each horizon, by the fit that goes with it."""
    steps = []
    for election, fit in zip(elections, fits, strict=True):
        seats = seat_outcomes(election)
        for forecast, predictions in forecasts(election, fit, plan):
            totals, nations = _chambers(forecast, seats), _nations(forecast, election)
            steps.append(Walk(predictions, totals, nations, _joint(forecast, predictions)))
    return Walk.joined(steps).named(fit.model.name)


def forecasts(election: Election, fit: Fit, plan: Plan) -> Iterable[tuple[Forecast, pd.DataFrame]]:
    """At each horizon, the whole election's forecast, and each race's from that long before its own day."""
    truth, usual = outcomes(election), main_day(election.races, election.date)
    days = race_days(election.races, election.date).dt.date.set_axis(election.races["race_id"])
    for days_out in plan.horizons:
        made = {
            day: predict(
                election.as_of(day - dt.timedelta(days_out)),
                fit,
                offices=plan.offices,
                draws=plan.draws,
                seed=plan.seed,
            )
            for day in sorted({usual, *days})
        }
        tables = {day: races(forecast, truth) for day, forecast in made.items()}
        own = [table[table["race_id"].map(days) == day] for day, table in tables.items()]
        yield made[usual], pd.concat(own).sort_index()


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
    table = forecast.nations.assign(cycle=election.cycle, days_out=forecast.snapshot.days_out)
    return scored_nations(table.join(national_outcomes(election), on="race_id"))


def _joint(forecast: Forecast, predictions: pd.DataFrame) -> pd.DataFrame:
    """Minus the log density of the actual margins: of all the races together, and of each office's."""
    snapshot = forecast.snapshot
    summed = predictions["race_id"].isin(snapshot.races["race_id"][snapshot.races["summed"]])
    rows = predictions[predictions["contested"] & ~summed].dropna(subset=["actual_margin", "margin_mean"])
    actual = rows.set_index("race_id")["actual_margin"]
    parts = {"all": actual, **dict(list(actual.groupby(rows["office"].to_numpy())))}
    table = [
        (snapshot.cycle, office, snapshot.days_out, len(part), -forecast.log_density(part))
        for office, part in parts.items()
        if len(part)
    ]
    return pd.DataFrame(table, columns=["cycle", "office", "days_out", "n_races", "joint_log_score"])
