"""Why one race or chamber moved: a view of the difference between two forecasts, with a row for each new poll."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.elections.election import Day
from forecast.errors import ForecastError
from forecast.models.solution import Solution
from forecast.notes import RaceId
from forecast.results.difference import Diff, diff
from forecast.results.explanation import check_explainable, position
from forecast.results.lookup import find_chamber
from forecast.results.poll_changes import pulls
from forecast.results.prediction import Forecast
from forecast.results.steps import CORRECTED, NEW, REPLACED, WITHDRAWN

COLUMNS = ["cause", "race_id", "pollster", "end_date", "margin", "expected", "change"]
# The broader cause under which each of a difference's causes is told. Any other is `fundamentals`.
BROADER = {
    **dict.fromkeys((CORRECTED, REPLACED, WITHDRAWN), "older polls"),
    **dict.fromkeys(("nominees", "races added or dropped"), "matchups"),
    **{cause: cause for cause in ("model", "what-ifs")},
}


def what_moved(forecast: Forecast, race_id: str, since: Day | Forecast) -> pd.DataFrame:
    """What moved a race's mean margin, or the Democrats' chance of controlling a chamber. `change` sums to the move.

    A new poll, of this race or any other, moves a margin by `weight · (margin - expected)`, where `expected` is
    what the older polls and the fundamentals predicted for that very poll. `cause` is one of `new poll`,
    `new poll elsewhere`, `fundamentals`, `older polls` (those that a later version replaced, or that aged out) and
    `reweighted polls` (older ones that the new polls bore out or contradicted). A chamber's chance moves with each
    race's margin, by how often that race is the close one that decides it. The rest of its move is `uncertainty`:
    mostly, that the forecast has narrowed.

    Parameters
    ----------
    forecast : the later forecast.
    race_id : a race, such as `2026-senate-GA`, or a chamber, such as `2026-senate`.
    since : the earlier date, which keeps today's candidates. Where they are inferred from polls, give that day's own
        forecast instead, and any change in them is a further cause, `matchups`.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run("polls.csv", cycle=2028, as_of="2028-10-31")
    >>> moves = what_moved(result, "2028-senate-PA", "2028-10-15")
    >>> int((moves["cause"] == "new poll").sum())
    2
    """
    news = News(forecast, since)
    office = find_chamber(forecast.snapshot, race_id)
    return news.of_chamber(office) if office else news.of_race(race_id)


@dataclass(frozen=True, eq=False)
class News:
    """The move since a day, or since another forecast, before any returns or given results."""

    forecast: Forecast
    since: Day | Forecast

    @cached_property
    def _diff(self) -> Diff:
        now, since = self.forecast.eve, self.since
        day = since.snapshot.as_of if isinstance(since, Forecast) else since
        earlier = now.snapshot.earlier(day)  # refuses a later day
        return diff(since.eve if isinstance(since, Forecast) else replace(now, snapshot=earlier), now)

    def of_race(self, race_id: str) -> pd.DataFrame:
        race_id, then = self._id(race_id), self._diff.old
        if race_id in then.posterior.known.ids and np.isnan(then.posterior.mean[position(then, race_id)]):
            raise ForecastError(
                "no_prior",
                "{race_id} had no polls on {day}, so this model had no forecast.",
                remedy="Choose a later day.",
                race_id=RaceId(race_id),
                day=then.snapshot.as_of,
            )
        return self._causes(pd.Series({race_id: 1.0}), [race_id])

    def of_chamber(self, office: str) -> pd.DataFrame:
        races = self.forecast.snapshot.races
        table = self._causes(self._sensitivity(office), races["race_id"][races["office"] == office].tolist())
        then, now = self.chance(office)
        return _in_order(table, {"uncertainty": now - then - table["change"].sum()})

    def by_race(self, office: str) -> pd.DataFrame:
        """The same move by the race in which it shows: `race_id`, `margin_change` and `change`, largest first."""
        move = self._diff.margin_changes().sum(axis=1).rename_axis("race_id")
        table = pd.DataFrame({"margin_change": move, "change": self._sensitivity(office) * move}).dropna()
        table = table[table["change"] != 0].rename_axis("race_id").reset_index()
        return table.sort_values("change", key=abs, ascending=False, ignore_index=True)

    def chance(self, office: str) -> tuple[float, float]:
        """The Democrats' chance of control, then and now."""
        then, now = (float(np.mean(one.winners_of(office) == 1)) for one in (self._diff.old, self.forecast))
        return then, now

    def race_chance(self, race_id: str) -> tuple[float, float]:
        """The Democratic side's chance in one race, from when it first had a forecast, and now."""
        race_id, chances = self._id(race_id), []
        stops = (self._diff.old, *(step.after for step in self._diff.steps))
        for one in (next(stop for stop in stops if race_id in stop.posterior.known.ids), self.forecast):
            solved, place = one.posterior, position(one, race_id)
            if solved.known.margins.is_race[place]:
                chances.append(float(one.odds.p_dem_side[place]))
            else:
                chances.append(float(one.fit.cubic.cdf(solved.mean[place] / solved.sd[place])))
        return chances[0], chances[1]

    def _id(self, race_id: str) -> str:
        return self.forecast.posterior.known.ids[position(self.forecast, race_id)]

    def _sensitivity(self, office: str) -> pd.Series:
        check_explainable(self.forecast)
        return self._diff.sensitivity(office)

    def _causes(self, weights: pd.Series, own: list[str]) -> pd.DataFrame:
        """The causes of the change in a weighted sum of margins. A poll of the `own` races is not one `elsewhere`."""

        def level(solved: Solution) -> float:
            return weights.reindex(solved.known.ids, fill_value=0.0) @ np.nan_to_num(solved.mean)

        changes = weights @ self._diff.margin_changes().reindex(weights.index, fill_value=0.0)
        others = changes.drop(NEW, errors="ignore").groupby(lambda cause: BROADER.get(cause, "fundamentals")).sum()
        step = next((step for step in self._diff.steps if step.cause == NEW), None)
        if step is None:
            return _in_order(pd.DataFrame(columns=COLUMNS).astype({"change": float}), others.to_dict())
        added = pulls(step.after, step.before)
        new = added.polls.assign(change=added.on(weights.to_frame("change"))["change"]).query("change != 0")
        new["cause"] = np.where(new["race_id"].isin(own), "new poll", "new poll elsewhere")
        rest = {"reweighted polls": level(step.after.posterior) - level(added.with_them)}
        if step.after.fit.model.recent_days is not None:
            rest["older polls"] = level(added.without) - level(step.before.posterior)
        # One race at a time, new national polls arrive through the fundamentals.
        rest["fundamentals"] = changes[NEW] - new["change"].sum() - sum(rest.values())
        return _in_order(new, others.add(pd.Series(rest), fill_value=0.0).to_dict())


def _in_order(table: pd.DataFrame, others: dict[str, float]) -> pd.DataFrame:
    rest = pd.DataFrame({"cause": list(others), "change": list(others.values())})
    table = pd.concat([table, rest[rest["change"].abs() > 1e-9]], ignore_index=True)[COLUMNS]
    return table.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)
