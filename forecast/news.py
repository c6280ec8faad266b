"""Why a forecast moved: each new poll's surprise, times its weight."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.explanation import position
from forecast.odds import solve
from forecast.prediction import Forecast

COLUMNS = ["cause", "race_id", "pollster", "end_date", "margin", "expected", "change"]


def what_moved(forecast: Forecast, race_id: str, since: dt.date) -> pd.DataFrame:
    """What moved the race's mean margin between `since` and the forecast's date. `change` sums to the move.

    A new poll, of this race or any other, moves it by `weight · (margin - expected)`, where `expected` is
    what the older polls and the fundamentals predicted for that very poll. `cause` is one of `new poll`,
    `new poll elsewhere`, `fundamentals` and `older polls` (those that a later version replaced, or that aged out).
    """
    race, now = position(forecast, race_id), forecast.posterior
    before = forecast.snapshot.earlier(since)
    start = solve(before, forecast.fit).mean[race]
    polls = now.known.polls
    is_new = polls.published > np.datetime64(since)

    updated = replace(before, covariates=forecast.snapshot.covariates)
    refreshed = solve(updated, forecast.fit).mean[race]
    surviving = before.polls.index.isin(polls.line[~is_new])
    older = solve(replace(updated, polls=before.polls[surviving]), forecast.fit)

    # Old polls also tell of the effects that they share with a new one, such as its pollster's lean.
    theta = np.nan_to_num(older.mean)
    alpha = np.zeros(len(polls))
    alpha[~is_new] = older.poll_errors.solve(older.adjusted - older.slope * theta[older.known.polls.race])
    z, (_, effects) = now.equations.polls.z, now.equations.polls.variances(now.values)
    surprise = now.adjusted - now.slope * theta[polls.race] - z @ (effects * (alpha @ z))
    change = now.weights(race)[0] * surprise

    new = pd.DataFrame(
        {
            "cause": np.where(polls.race == race, "new poll", "new poll elsewhere"),
            **{name: getattr(polls, name) for name in ("race_id", "pollster", "end_date", "margin")},
            "expected": polls.margin - surprise,
            "change": change,
        }
    )[is_new & (change != 0)]
    # One race at a time, new generic-ballot polls arrive through the fundamentals.
    through_mood = now.mean[race] - theta[race] - new["change"].sum()
    refreshed, start = np.nan_to_num([refreshed, start])
    others = {"fundamentals": refreshed - start + through_mood, "older polls": theta[race] - refreshed}
    rest = pd.DataFrame({"cause": list(others), "change": list(others.values())})
    table = pd.concat([new, rest[rest["change"].abs() > 1e-9]], ignore_index=True)[COLUMNS]
    return table.sort_values("change", key=abs, ascending=False, ignore_index=True)
