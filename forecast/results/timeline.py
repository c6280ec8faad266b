"""How a forecast moved over the campaign."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from forecast.results.prediction import Forecast


class Timeline(NamedTuple):
    """A forecast's `races` and `chambers` tables for many days, with a `date` column."""

    races: pd.DataFrame
    chambers: pd.DataFrame


def over_time(
    forecast: Forecast, days_back: Iterable[int] = range(120), *, draws: int = 2_000, hold_covariates: bool = False
) -> Timeline:
    """The same forecast made on earlier days, from what was public then, with no returns or given results.

    Race figures are exact. Chamber figures rest on draws with one seed, so their simulation error is about a point and
    changes little from day to day.

    Parameters
    ----------
    forecast : the latest forecast.
    days_back : how many days before its date each one is made. None is made on a day that the fit has seen.
    draws : how many elections to simulate for each day.
    hold_covariates : lets each covariate's first value stand on the days before it too. Charts do this, so that the day
        on which a figure was first supplied does not look like news.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="president")
    >>> len(over_time(result, [0, 30]).chambers)
    2
    """
    snapshot, races, chambers = forecast.snapshot, [], []
    first = snapshot.covariates.sort_values("date", kind="stable").drop_duplicates(["race_id", "name"])
    furthest = (snapshot.as_of - forecast.fit.seen_until).days - 1
    for back in sorted({min(int(back), furthest) for back in days_back}, reverse=True):
        day = snapshot.as_of - dt.timedelta(days=back)
        earlier = snapshot.earlier(day)
        if hold_covariates:
            held = first[first["date"] > pd.Timestamp(day)]
            earlier = replace(earlier, covariates=pd.concat([earlier.covariates, held]))
        then = replace(forecast.eve, snapshot=earlier, n_draws=draws)
        races.append(then.races.assign(date=pd.Timestamp(day)))
        chambers.append(then.chambers.assign(date=pd.Timestamp(day)))
    return Timeline(pd.concat(races, ignore_index=True), pd.concat(chambers, ignore_index=True))
