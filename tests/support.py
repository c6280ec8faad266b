"""Small invented elections, and oracles that share no code with the engine."""

import datetime as dt
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import backtests
from forecast import Election, fit_model, load_model
from forecast.models.fit import Fit
from forecast.models.pollster_records import RECORD
from forecast.models.third_candidates import THIRD
from historical_data import simulated_history

DAY = dt.date(2028, 11, 7)


def beside_mirror(name):
    path = Path(os.environ["FORECAST_MIRROR"]).parent / name
    if not path.exists():
        pytest.skip(f"needs {name} beside the mirror")
    return path


def election(polls=(), *, races=({},), **extras):
    """Polls are dictionaries with a `margin`, and optionally `days_out` and any other column."""
    seats = pd.DataFrame([{"office": "senate", "state": "PA", "lean": 0.0, **race} for race in races])
    seats["race_id"] = [f"2028-{race.office}-{race.state}" for race in seats.itertuples()]
    rows = []
    for k, poll in enumerate(polls):
        day = pd.Timestamp(DAY) - pd.Timedelta(days=poll.get("days_out", 0))
        dates = dict.fromkeys(("start_date", "end_date", "published"), day)
        rows.append({"race_id": seats["race_id"][0], "pollster": f"Firm {k}", "sample_size": 600, **dates, **poll})
    table = pd.DataFrame(rows).drop(columns="days_out", errors="ignore") if rows else None
    return Election(2028, DAY, "REP", seats, table, **extras)


def unfitted(model, kurtosis=0.0, **values):
    """A fit that holds the priors' centres, or the values given with `__` for a dot."""

    def table(of):
        chosen = {name: p.centre for name, p in of.parameters().items()} | dict(of.fixed)
        chosen |= {name.replace("__", "."): value for name, value in values.items()}
        return pd.DataFrame({"label": "", "value": pd.Series(chosen, dtype=float), "se": 0.0})

    return Fit(
        model,
        2024,
        table(model),
        table(THIRD),
        pd.DataFrame(columns=RECORD, dtype=float),
        kurtosis,
        dt.date(2024, 11, 5),
    )


@cache
def small_history():
    return simulated_history(range(2012, 2026, 2), house_seats=30)


@cache
def small_fit(model="standard"):
    return fit_model(load_model(model), small_history()[:-1])


def dense(equation, values):
    """K, as the full rows-by-rows matrix."""
    noise, effects = equation.variances(values)
    z = equation.z.toarray()
    return np.diag(noise.sum(axis=0)) + z * effects @ z.T


def poll_rows(*changes):
    """A user's polls in the native layout: one plain poll, with each set of changes applied."""
    plain = {
        "office": "senate",
        "state": "PA",
        "pollster": "Acme",
        "start_date": "2028-10-14",
        "end_date": "2028-10-16",
    }
    return pd.DataFrame([{**plain, "sample_size": 600, "population": "lv", "dem": 48, "rep": 45, **c} for c in changes])


def run(polls, **options):
    return backtests.run(polls, **{"cycle": 2028, "as_of": DAY, "draws": 2000, **options})


def race(forecast, name="senate-PA"):
    return forecast.races.set_index("race_id").loc[f"{forecast.snapshot.cycle}-{name}"]
