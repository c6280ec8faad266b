"""Who polled one election best."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from backtests.scoring.outcomes import margins, provisional_ids
from forecast.elections.election import Election
from forecast.elections.race_days import days_of
from forecast.errors import ForecastError

FINAL_DAYS = 21


def pollster_accuracy(election: Election, days: int = FINAL_DAYS) -> pd.DataFrame:
    """Each firm's errors in the polls that ended in the last `days` days, the busiest firm first.

    `abs_error` is the mean size of its misses, and `error` their mean, which is positive if it overrated Democrats.
    `relative_error` is how much larger its misses were than other firms' in the same races, once sample size and days
    out are allowed for, and `relative_bias` how much more Democratic its polls were. Each has a 95% interval.
    A firm's row is `provisional` if any of its races' results is.
    """
    polls = _errors(election, days)
    polls["adjusted"] = polls["abs_error"] - _expected_miss(polls)
    by_race = polls.groupby(["pollster", "race_id"])
    firms = by_race[["abs_error", "error", "adjusted"]].mean().assign(n_polls=by_race.size()).reset_index()
    sizes = firms.groupby("pollster").agg(n_polls=("n_polls", "sum"), n_races=("race_id", "size"))
    equal = pd.Series(1.0, firms.index)
    figures = {
        "abs_error": (firms["abs_error"], firms["n_polls"]),
        "error": (firms["error"], firms["n_polls"]),
        "relative_error": (less_other_firms(firms["adjusted"], firms["race_id"]), equal),
        "relative_bias": (less_other_firms(firms["error"], firms["race_id"]), equal),
    }
    means = {name: _firm_means(values, weights, firms["pollster"]) for name, (values, weights) in figures.items()}
    ends = {f"{name}_{end}": table[end] for name, table in means.items() for end in ("low", "high")}
    table = sizes.assign(**{name: table["mean"] for name, table in means.items()}, **ends, cycle=election.cycle)
    table["provisional"] = firms["race_id"].isin(provisional_ids(election)).groupby(firms["pollster"]).any()
    table["abs_error_low"] = table["abs_error_low"].clip(lower=0)
    table = table.sort_values("n_polls", ascending=False, kind="stable").reset_index()
    return table.assign(simulated=True) if election.simulated else table


def less_other_firms(values: pd.Series, race: pd.Series) -> pd.Series:
    """Each firm's value in a race less the mean of the other firms' there; NaN where it polled alone."""
    in_race = values.groupby(race)
    return values - (in_race.transform("sum") - values) / (in_race.transform("size") - 1).replace(0, np.nan)


def late_polls(election: Election, days: int = FINAL_DAYS) -> pd.DataFrame:
    """The polls that ended in the last `days` days before their race, each with its `days_out`."""
    polls = election.as_of(election.date).polls
    days_out = (days_of(polls["race_id"], election.races, election.date) - polls["end_date"]).dt.days
    return polls.assign(days_out=days_out)[days_out <= days]


def _errors(election: Election, days: int) -> pd.DataFrame:
    polls = late_polls(election, days)
    error = polls["margin"] - polls["race_id"].map(margins(election))
    polls = polls[["pollster", "race_id", "sample_size", "days_out"]].assign(error=error, abs_error=error.abs())
    if (polls := polls[error.notna()]).empty:
        raise ForecastError(
            "no_late_polls",
            "No poll of a race with a result ended in the last {days} days before the {cycle} election.",
            remedy="Look further back with --days.",
            days=days,
            cycle=election.cycle,
        )
    return polls


def _expected_miss(polls: pd.DataFrame) -> pd.Series:
    """The part of each miss that its sample size and its age explain, from a regression within races."""
    from statsmodels.regression.linear_model import OLS

    columns = polls[["abs_error", "days_out"]].assign(sampling=polls["sample_size"] ** -0.5)
    within = columns - columns.groupby(polls["race_id"]).transform("mean")
    causes = within[["days_out", "sampling"]].round(12).fillna(0)
    # A regression on a handful of polls would explain every miss away.
    if len(polls) - polls["race_id"].nunique() < 10 * len(causes.columns):
        return pd.Series(0.0, polls.index)
    causes = causes.loc[:, causes.any()]
    return OLS(within["abs_error"], causes).fit().fittedvalues if len(causes.columns) else pd.Series(0.0, polls.index)


def _firm_means(values: pd.Series, weights: pd.Series, firm: pd.Series) -> pd.DataFrame:
    """Each firm's weighted mean over its races, with a t interval.

    A firm's polls of one race err together, so the race is the unit. The spread from race to race is pooled over all
    firms, so that one with few races is not flattered by their happening to agree.
    """
    values = values.dropna()
    firm = firm[values.index]
    share = weights[values.index] / weights[values.index].groupby(firm).transform("sum")
    mean, freedom = (share * values).groupby(firm).sum(), len(values) - firm.nunique()
    variance = ((values - values.groupby(firm).transform("mean")) ** 2).sum() / freedom if freedom else np.nan
    half = stdtrit(max(freedom, 1), 0.975) * np.sqrt(variance * (share**2).groupby(firm).sum())
    return pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half})
