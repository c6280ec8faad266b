"""What a fit expects of each rated pollster."""

import datetime as dt
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.components.inputs import inputs
from forecast.components.terms import Array
from forecast.elections.calendar import election_day
from forecast.elections.election import Election
from forecast.elections.offices import generic_id
from forecast.models.fit import Fit


class _Expected(NamedTuple):
    """One poll by each pollster. Its lean and its weight are against an unrated pollster's."""

    lean: Array
    house_sd: Array
    weight: Array


def pollster_table(fit: Fit) -> pd.DataFrame:
    """One row for each pollster, the most prolific first.

    `house_effect` is its expected lean against the field in the next election, toward the Democrats, and
    `house_effect_se` the standard error of that expectation. `house_effect_sd` is how far its lean in one election
    strays from it. `weight` is that of its 600-voter poll, with its noise and its house effect counted,
    against an unrated pollster's; `weight_low` and `weight_high` are a 95% interval.
    """
    record = fit.pollsters.sort_values("n_polls", ascending=False, kind="stable")
    expected = _expected(fit, record)

    def moved(name: str, standard_errors: float) -> _Expected:
        return _expected(fit, record.assign(**{name: record[name] + standard_errors * record[f"{name}_se"]}))

    weights = [one.weight for one in (expected, moved("past_noise", 1.96), moved("past_noise", -1.96))]
    table = record[["n_polls", "last_cycle"]].assign(
        house_effect=expected.lean,
        house_effect_se=np.abs(moved("past_lean", 1).lean - expected.lean),
        house_effect_sd=expected.house_sd,
        weight=expected.weight,
        weight_low=np.min(weights, axis=0),
        weight_high=np.max(weights, axis=0),
    )
    return (table.assign(simulated=True) if fit.simulated else table).reset_index()


def _expected(fit: Fit, record: pd.DataFrame) -> _Expected:
    """Read off the model's equation, so that it holds for any components. Its last row is an unrated pollster's."""
    cycle = fit.through + 1
    day: dt.date = election_day(cycle)
    dates = dict.fromkeys(("start_date", "end_date", "published"), pd.Timestamp(day))
    poll = {"race_id": generic_id(cycle), "sample_size": 600, "margin": 0.0, **dates}
    polls = pd.DataFrame({"pollster": [*record.index, ""], **poll})
    equation = fit.model.poll_equation(inputs(Election(cycle, day, "DEM", None, polls).as_of(day), record))
    values = {p.name: p.centre for p in equation.parameters} | fit.values
    noise, effects = equation.variances(values)
    is_own = np.bincount(equation.loadings.col, minlength=len(effects)) == 1
    house = equation.z.power(2) @ (effects * is_own)
    mean, variance = equation.shifts @ equation.coefficients(values), house + noise.sum(axis=0)
    return _Expected(mean[:-1] - mean[-1], np.sqrt(house[:-1]), variance[-1] / variance[:-1])
