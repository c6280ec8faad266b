"""Which polls differ between two forecasts, and how far each of them pulls."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.inputs import Inputs
from forecast.components.terms import Array
from forecast.elections.tables import POLLS
from forecast.models.solution import Solution, solve
from forecast.results.prediction import Forecast

# What a poll is, wherever it stands in a file, and what it found.
IDENTITY = ["race_id", "pollster", "start_date", "end_date"]
FINDINGS = ["margin", "dem", "rep", "other", "sample_size", "fresh", "population", "partisan"]


def pair(before: pd.DataFrame, after: pd.DataFrame, further: Collection[str] = ()) -> pd.DataFrame:
    """Each poll's label in the two tables, as `before` and `after` (-1 where it is absent), and if it is the `same`.

    It is the same if its findings and its `further` columns agree.
    """
    both = pd.concat([before, after], ignore_index=True)
    figures = both.select_dtypes("float").round(9)
    both = both.assign(**figures, label=[*before.index, *after.index], later=np.arange(len(both)) >= len(before))
    found = []
    # Equal polls are paired first, since one firm may have two in a race on the same days.
    for same, columns in ((True, [*IDENTITY, *FINDINGS, *further]), (False, IDENTITY)):
        keys = both[["label", "later"]].assign(poll=both.groupby(columns, dropna=False, sort=False).ngroup())
        keys["repeat"] = keys.groupby(["poll", "later"]).cumcount()
        paired = keys[~keys["later"]].merge(keys[keys["later"]], on=["poll", "repeat"])
        found.append(pd.DataFrame({"before": paired["label_x"], "after": paired["label_y"], "same": same}))
        both = both[~keys.duplicated(["poll", "repeat"], keep=False)]
    alone = {"before": both["label"].mask(both["later"], -1), "after": both["label"].where(both["later"], -1)}
    return pd.concat([*found, pd.DataFrame({**alone, "same": False})], ignore_index=True)


@dataclass(frozen=True, eq=False)
class Pulls:
    """What some of a forecast's polls add to the rest: each one's weight, times its surprise.

    `held` has the extra variance of each other poll, by its line, in a forecast without them. With that held, the
    pulls sum exactly to the move. What is left is the reweighting of the other polls.
    """

    forecast: Forecast
    held: pd.Series

    @cached_property
    def is_added(self) -> Array:
        return ~np.isin(self.forecast.posterior.known.polls.line, self.held.index)

    @cached_property
    def _extra_variance(self) -> Array:
        now = self.forecast.posterior
        return np.where(self.is_added, now.extra_variance, self.held.reindex(now.known.polls.line))

    def _solve(self, known: Inputs, extra_variance: Array) -> Solution:
        fit = self.forecast.fit
        return solve(fit.model, fit.values, known, errors=fit.standard_errors, extra_variance=extra_variance)

    @cached_property
    def without(self) -> Solution:
        known, rest = self.forecast.posterior.known, np.flatnonzero(~self.is_added)
        return self._solve(replace(known, polls=known.polls.take(rest)), self._extra_variance[rest])

    @cached_property
    def with_them(self) -> Solution:
        now = self.forecast.posterior
        unchanged = np.array_equal(self._extra_variance, now.extra_variance)
        return now if unchanged else self._solve(now.known, self._extra_variance)

    @cached_property
    def surprise(self) -> Array:
        """The other polls also tell of the effects that they share with an added one, such as its pollster's lean."""
        now, older = self.forecast.posterior, self.without
        alpha = np.zeros(len(self.is_added))
        alpha[~self.is_added] = older.readings.errors.solve(older.residual)
        z, (_, effects) = now.equations.polls.z, now.equations.polls.variances(now.values)
        return (replace(now, mean=older.mean).residual - z @ (effects * (alpha @ z)))[self.is_added]

    @cached_property
    def polls(self) -> pd.DataFrame:
        """The added polls by line, each with the margin that the others and the fundamentals `expected` of it."""
        polls = self.forecast.posterior.known.polls.take(np.flatnonzero(self.is_added))
        table = pd.DataFrame({name: getattr(polls, name) for name in (*IDENTITY, "margin")}, polls.line)
        return table.assign(expected=polls.margin - self.surprise)

    def on(self, combinations: pd.DataFrame) -> pd.DataFrame:
        """Each added poll's pull on these weighted sums of margins, which have a column each and a row by race id."""
        columns = combinations.reindex(self.forecast.posterior.known.ids, fill_value=0.0).to_numpy(float)
        weights = self.with_them.weights(columns)[0][self.is_added]
        return pd.DataFrame(weights * self.surprise[:, None], self.polls.index, combinations.columns)


def pulls(forecast: Forecast, other: Forecast) -> Pulls:
    """Those of the polls that `forecast` uses and `other` does not, or has in another version."""
    polls, solved = forecast.snapshot.polls, other.posterior
    same = pair(other.snapshot.polls, polls, further_columns(other, forecast)).query("same")
    held = pd.Series(solved.extra_variance, solved.known.polls.line).reindex(same["before"])
    return Pulls(forecast.eve, held.set_axis(same["after"]).dropna())


def further_columns(*forecasts: Forecast) -> list[str]:
    """The columns of the user's own poll files that a component reads. A changed link, say, is no correction."""
    read = set().union(*(one.posterior.known.polls.read & set(one.snapshot.polls) for one in forecasts))
    return sorted(read - set(POLLS))
