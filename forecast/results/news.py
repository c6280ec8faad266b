"""Why a forecast moved: each new poll's surprise, times its weight."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.engine.posterior import posterior
from forecast.errors import ForecastError
from forecast.results.explanation import position
from forecast.results.odds import solve
from forecast.results.prediction import Forecast

COLUMNS = ["cause", "race_id", "pollster", "end_date", "margin", "expected", "change"]


def what_moved(forecast: Forecast, race_id: str, since: dt.date | Forecast) -> pd.DataFrame:
    """What moved the race's mean margin between `since` and the forecast's date. `change` sums to the move.

    A new poll, of this race or any other, moves it by `weight · (margin - expected)`, where `expected` is
    what the older polls and the fundamentals predicted for that very poll. `cause` is one of `new poll`,
    `new poll elsewhere`, `fundamentals` and `older polls` (those that a later version replaced, or that aged out).

    A date keeps today's candidates. Where they are inferred from polls, give that day's own forecast instead, and
    any change in them is a further cause, `matchups`.
    """
    race, now = position(forecast, race_id), forecast.posterior
    day = since.snapshot.as_of if isinstance(since, Forecast) else since
    then = solve(forecast.snapshot.earlier(day), forecast.fit)
    if np.isnan(then.mean[race]):
        raise ForecastError(f"{race_id} had no polls on {day}, so this model had no forecast. Choose a later day.")
    polls, model, values = now.known.polls, forecast.fit.model, now.values
    is_new = ~np.isin(polls.line, then.known.polls.line)

    # From then to now in three steps: today's fundamentals, then without the dropped polls, then the new ones.
    start = then.mean[race]
    refreshed = posterior(model, values, replace(now.known, polls=then.known.polls)).mean[race]
    older = posterior(model, values, replace(now.known, polls=polls.take(np.flatnonzero(~is_new))))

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
    others = {"fundamentals": refreshed - start + through_mood, "older polls": theta[race] - refreshed}
    if isinstance(since, Forecast) and now.known.ids[race] in since.posterior.known.ids:
        others["matchups"] = start - since.posterior.mean[position(since, race_id)]
    rest = pd.DataFrame({"cause": list(others), "change": list(others.values())})
    table = pd.concat([new, rest[rest["change"].abs() > 1e-9]], ignore_index=True)[COLUMNS]
    return table.sort_values("change", key=abs, ascending=False, ignore_index=True)
