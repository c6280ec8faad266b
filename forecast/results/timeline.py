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


def over_time(forecast: Forecast, days_back: Iterable[int] = range(120), *, draws: int = 2_000) -> Timeline:
    """The same forecast made each of `days_back` days earlier, from what was public then, with no given winners.

    Race figures are exact. Chamber figures rest on `draws` draws with one seed, so their simulation error is
    about a point and changes little from day to day.
    """
    races, chambers = [], []
    for back in sorted(set(days_back), reverse=True):
        day = forecast.snapshot.as_of - dt.timedelta(days=back)
        then = replace(forecast, snapshot=forecast.snapshot.earlier(day), n_draws=draws, winners={})
        races.append(then.races.assign(date=pd.Timestamp(day)))
        chambers.append(then.chambers.assign(date=pd.Timestamp(day)))
    return Timeline(pd.concat(races, ignore_index=True), pd.concat(chambers, ignore_index=True))
