"""Which polls differ between two forecasts, and how far each of them pulls."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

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
    ours, theirs, found = np.arange(len(before)), np.arange(len(after)), []
    identity = _codes(before, after, IDENTITY, np.zeros(len(before) + len(after), dtype=int))
    # Equal polls are paired first, since one firm may have two in a race on the same days.
    for same, codes in ((True, _codes(before, after, [*FINDINGS, *further], identity)), (False, identity)):
        match = _numbered(codes[ours]).get_indexer(_numbered(codes[len(before) + theirs]))
        found.append((before.index[ours[match[match >= 0]]], after.index[theirs[match >= 0]], same))
        ours, theirs = np.delete(ours, match[match >= 0]), theirs[match < 0]
    alone: list[tuple[Any, Any, bool]] = [(before.index[ours], -1, False), (-1, after.index[theirs], False)]
    tables = (pd.DataFrame({"before": old, "after": new, "same": same}) for old, new, same in [*found, *alone])
    return pd.concat(tables, ignore_index=True)


def _codes(before: pd.DataFrame, after: pd.DataFrame, names: list[str], codes: Array) -> Array:
    """The `codes` of the one table's rows and then the other's, made to differ wherever these columns do."""
    for name in names:
        values = np.concatenate([x[name].to_numpy() if name in x else np.full(len(x), np.nan) for x in (before, after)])
        own = pd.factorize(values.round(9) if values.dtype.kind == "f" else values)[0]
        codes = pd.factorize(codes * (len(own) + 1) + own + 1)[0]
    return codes


def _numbered(codes: Array) -> pd.Index:
    """Each code and the number of its repeat, as one distinct number."""
    repeat = pd.Series(codes).groupby(codes).cumcount().to_numpy()
    return pd.Index(codes * 2**32 + repeat)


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
        return solve(fit.model, fit.values, known, se=fit.standard_errors, extra_variance=extra_variance)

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
        unforecast = np.isnan(self.without.mean[polls.race])
        return table.assign(expected=np.where(unforecast, np.nan, polls.margin - self.surprise))

    def on(self, combinations: pd.DataFrame) -> pd.DataFrame:
        """Each added poll's pull on these weighted sums of margins, which have a column each and a row by race id."""
        columns = combinations.reindex(self.forecast.posterior.known.ids, fill_value=0.0).to_numpy(float)
        weights = self.with_them.weights(columns)[0][self.is_added]
        return pd.DataFrame(weights * self.surprise[:, None], self.polls.index, combinations.columns)


def pulls(forecast: Forecast, other: Forecast) -> Pulls:
    """Those of the polls that `forecast` uses and `other` does not, or has in another version."""
    polls, solved = forecast.snapshot.polls, other.posterior
    same = pair(other.snapshot.polls, polls, further_columns(other, forecast))
    same = same[same["same"]]
    held = pd.Series(solved.extra_variance, solved.known.polls.line).reindex(same["before"])
    return Pulls(forecast.eve, held.set_axis(same["after"]).dropna())


def changed_polls(before: Forecast, after: Forecast, chambers: pd.DataFrame) -> pd.DataFrame:
    """Each poll that differs, with its two margins and its pulls. A corrected poll's is its new one less its old.

    `margin_change` is the pull on its own race. `chambers` has a column of weights on the margins for each further one.
    """
    come, gone = _pull_table(pulls(after, before), chambers), _pull_table(pulls(before, after), chambers)
    pairs = pair(before.snapshot.polls.loc[gone.index], after.snapshot.polls.loc[come.index])
    was, now = gone.reindex(pairs["before"]).reset_index(drop=True), come.reindex(pairs["after"]).reset_index(drop=True)
    table = now.combine_first(was).assign(margin_before=was["margin"], margin_after=now["margin"])
    effects = ["margin_change", *chambers]
    table[effects] = now[effects].sub(was[effects], fill_value=0)
    return table


def _pull_table(added: Pulls, chambers: pd.DataFrame) -> pd.DataFrame:
    if not added.is_added.any():
        none = added.forecast.snapshot.polls.loc[[], [*IDENTITY, "margin"]]
        return none.assign(**dict.fromkeys(["expected", "margin_change", *chambers], 0.0))
    polls = added.polls
    ids = pd.Index(polls["race_id"].unique())
    on = added.on(pd.concat([pd.DataFrame(np.eye(len(ids)), ids, ids), chambers], axis=1).fillna(0))
    own = on.to_numpy()[np.arange(len(polls)), ids.get_indexer(polls["race_id"])]
    return polls.assign(margin_change=np.where(polls["expected"].isna(), np.nan, own), **on[list(chambers)])


def further_columns(*forecasts: Forecast) -> list[str]:
    """The columns of the user's own poll files that a component reads. A changed link, say, is no correction."""
    read = set().union(*(one.posterior.known.polls.read & set(one.snapshot.polls) for one in forecasts))
    return sorted(read - set(POLLS))
