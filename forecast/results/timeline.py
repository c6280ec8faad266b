"""How a forecast moved over the campaign."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from forecast.elections.election import Snapshot
from forecast.results import what_if
from forecast.results.prediction import Forecast


class Timeline(NamedTuple):
    """A forecast's `races` and `chambers` tables for many days, with a `date` column."""

    races: pd.DataFrame
    chambers: pd.DataFrame


def over_time(
    forecast: Forecast, days_back: Iterable[int] = range(120), *, draws: int = 2_000, hold_covariates: bool = False
) -> Timeline:
    """What a run as of each earlier day gives, with no returns or given results.

    Race figures are exact. Chamber figures rest on draws with one seed, so their simulation error is about a point and
    changes little from day to day. A day is left out if a run would be refused then, or if it needs files that are
    gone, as they are for a loaded forecast.

    Parameters
    ----------
    forecast : the latest forecast.
    days_back : how many days before its date each one is made. None is made on a day that the fit has seen.
    draws : how many elections to simulate for each day.
    hold_covariates : lets each covariate's first value stand on the days before it too, which no run as of such a
        day does. The day on which a figure was first supplied then makes no jump.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="president")
    >>> len(over_time(result, [0, 30]).chambers)
    2
    """
    snapshot, eve = forecast.snapshot, forecast.eve
    races, chambers = [], []
    first = snapshot.covariates.sort_values("date", kind="stable").drop_duplicates(["race_id", "name"])
    furthest = (snapshot.as_of - forecast.fit.seen_until).days - 1
    for back in sorted({min(int(back), furthest) for back in days_back}, reverse=True):
        day = snapshot.as_of - dt.timedelta(days=back)
        if (earlier := snapshot_on(forecast, day)) is None:
            continue
        if hold_covariates:
            held = first[first["date"] > pd.Timestamp(day)]
            earlier = replace(earlier, covariates=pd.concat([earlier.covariates, held]))
        then = replace(eve, snapshot=earlier, n_draws=draws)
        races.append(then.races.assign(date=pd.Timestamp(day)))
        chambers.append(then.chambers.assign(date=pd.Timestamp(day)))
    if not races:
        return Timeline(*(table.assign(date=pd.Timestamp(snapshot.as_of))[:0] for table in (eve.races, eve.chambers)))
    return Timeline(pd.concat(races, ignore_index=True), pd.concat(chambers, ignore_index=True))


def snapshot_on(forecast: Forecast, day: dt.date) -> Snapshot | None:
    """What a run as of that day is given, with the same shift in its polls. None if that is not known."""
    if forecast.reread is None or day >= forecast.snapshot.as_of:
        return forecast.snapshot.earlier(day)
    earlier = forecast.reread(day)
    return what_if.shifted(earlier, forecast.poll_shift) if earlier and forecast.poll_shift else earlier
