"""Why a forecast moved: each new poll's surprise, times its weight."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.inputs import Inputs
from forecast.components.terms import Array
from forecast.elections.election import Day
from forecast.errors import ForecastError
from forecast.models.solution import Solution, solve
from forecast.notes import RaceId
from forecast.results.explanation import position
from forecast.results.lookup import find_chamber
from forecast.results.prediction import Forecast
from forecast.results.tipping import ranking

COLUMNS = ["cause", "race_id", "pollster", "end_date", "margin", "expected", "change"]
SENSITIVITY_DRAWS = 4_000


def what_moved(forecast: Forecast, race_id: str, since: Day | Forecast) -> pd.DataFrame:
    """What moved a race's mean margin, or the Democrats' chance of controlling a chamber. `change` sums to the move.

    A new poll, of this race or any other, moves a margin by `weight · (margin - expected)`, where `expected` is
    what the older polls and the fundamentals predicted for that very poll. `cause` is one of `new poll`,
    `new poll elsewhere`, `fundamentals`, `older polls` (those that a later version replaced, or that aged out) and
    `reweighted polls` (older ones that the new polls bore out, or cast into doubt). A chamber's chance moves with each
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
    """From then to now in steps: the matchups, the fundamentals, fewer old polls, the new polls, new weights."""

    forecast: Forecast
    since: Day | Forecast

    def of_race(self, race_id: str) -> pd.DataFrame:
        race, now = position(self.forecast, race_id), self.forecast.posterior
        if np.isnan(self._then.posterior.mean[race]):
            day = self._then.snapshot.as_of
            raise ForecastError(
                "no_prior",
                "{race_id} had no polls on {day}, so this model had no forecast.",
                remedy="Choose a later day.",
                race_id=RaceId(race_id),
                day=day,
            )
        return self._causes(1.0 * (np.arange(len(now.mean)) == race), now.readings.race == race)

    def of_chamber(self, office: str) -> pd.DataFrame:
        sensitivity = self._sensitivity(office)
        table = self._causes(sensitivity, self.forecast.posterior.known.polls.office == office)
        rest = self.chance(office)[1] - self.chance(office)[0] - table["change"].sum()
        return _in_order(table, {"uncertainty": rest})

    def by_race(self, office: str) -> pd.DataFrame:
        """The same move by the race in which it shows: `race_id`, `margin_change` and `change`, largest first."""
        sensitivity, ids = self._sensitivity(office), self.forecast.posterior.known.ids
        table = pd.DataFrame({"race_id": ids, "margin_change": self._move, "change": sensitivity * self._move})
        return table[table["change"] != 0].sort_values("change", key=abs, ascending=False, ignore_index=True)

    def chance(self, office: str) -> tuple[float, float]:
        """The Democrats' chance of control, then and now."""
        then, now = (float(np.mean(one.winners_of(office) == 1)) for one in (self._start, self.forecast))
        return then, now

    def race_chance(self, race_id: str) -> tuple[float, float]:
        """The Democratic side's chance in one race, then and now."""
        race_id = self.forecast.posterior.known.ids[position(self.forecast, race_id)]
        chances = []
        for one in (self._start if race_id in self._start.posterior.known.ids else self._then, self.forecast):
            place = one.posterior.known.ids.get_loc(race_id)
            solved = one.posterior
            if solved.known.margins.is_race[place]:
                chances.append(float(one.odds.p_side[place] * (1 - one.odds.p_third[place])))
            else:
                chances.append(float(one.fit.cubic.cdf(solved.mean[place] / solved.sd[place])))
        return chances[0], chances[1]

    @cached_property
    def _then(self) -> Forecast:
        """Today's races, with that day's polls and covariates."""
        day = self.since.snapshot.as_of if isinstance(self.since, Forecast) else self.since
        today = self.forecast.snapshot
        return replace(self.forecast, snapshot=replace(today.earlier(day), races=today.races))

    @cached_property
    def _start(self) -> Forecast:
        if isinstance(self.since, Forecast):
            return self.since
        earlier = self.forecast.snapshot.earlier(self.since)
        same_races = earlier.races is self.forecast.snapshot.races
        return self._then if same_races else replace(self.forecast, snapshot=earlier)

    @cached_property
    def _start_mean(self) -> Array:
        start, then = self._start.posterior, self._then.posterior
        mean = pd.Series(start.mean, start.known.ids).reindex(then.known.ids).to_numpy()
        return np.nan_to_num(np.where(np.isnan(mean), then.mean, mean))

    @cached_property
    def _move(self) -> Array:
        return np.nan_to_num(self.forecast.posterior.mean) - self._start_mean

    @cached_property
    def _is_new(self) -> Array:
        return ~np.isin(self.forecast.posterior.known.polls.line, self._then.posterior.known.polls.line)

    def _solve(self, known: Inputs, extra_variance: Array) -> Solution:
        fit = self.forecast.fit
        return solve(fit.model, fit.values, known, errors=fit.standard_errors, extra_variance=extra_variance)

    @cached_property
    def _refreshed(self) -> Solution:
        then = self._then.posterior
        return self._solve(replace(self.forecast.posterior.known, polls=then.known.polls), then.extra_variance)

    @cached_property
    def _old_extra_variance(self) -> Array:
        """Today's polls' further variances, with the old ones' as they were then."""
        now, then = self.forecast.posterior, self._then.posterior
        earlier = pd.Series(then.extra_variance, then.known.polls.line).reindex(now.known.polls.line)
        return np.where(self._is_new, now.extra_variance, earlier)

    @cached_property
    def _older(self) -> Solution:
        known, old = self.forecast.posterior.known, np.flatnonzero(~self._is_new)
        return self._solve(replace(known, polls=known.polls.take(old)), self._old_extra_variance[old])

    @cached_property
    def _with_new(self) -> Solution:
        now = self.forecast.posterior
        return (
            now
            if np.array_equal(self._old_extra_variance, now.extra_variance)
            else self._solve(now.known, self._old_extra_variance)
        )

    @cached_property
    def _surprise(self) -> Array:
        """Old polls also tell of the effects that they share with a new one, such as its pollster's lean."""
        now, older = self.forecast.posterior, self._older
        alpha = np.zeros(len(self._is_new))
        alpha[~self._is_new] = older.readings.errors.solve(older.residual)
        z, (_, effects) = now.equations.polls.z, now.equations.polls.variances(now.values)
        return replace(now, mean=older.mean).residual - z @ (effects * (alpha @ z))

    def _causes(self, combination: Array, own: Array) -> pd.DataFrame:
        """The causes of the change in `combination · θ`. `own` marks the polls that are of this race or chamber."""
        now, polls = self.forecast.posterior, self.forecast.posterior.known.polls
        change = self._with_new.weights(combination[:, None])[0][:, 0] * self._surprise
        new = pd.DataFrame(
            {
                "cause": np.where(own, "new poll", "new poll elsewhere"),
                **{name: getattr(polls, name) for name in ("race_id", "pollster", "end_date", "margin")},
                "expected": polls.margin - self._surprise,
                "change": change,
            }
        )[self._is_new & (change != 0)]
        steps = (self._then.posterior, self._refreshed, self._older, self._with_new, now)
        then, refreshed, older, with_new, final = (combination @ np.nan_to_num(step.mean) for step in steps)
        # One race at a time, new national polls arrive through the fundamentals.
        through_mood = with_new - older - new["change"].sum()
        others = {
            "fundamentals": refreshed - then + through_mood,
            "older polls": older - refreshed,
            "reweighted polls": final - with_new,
            "matchups": then - combination @ self._start_mean,
        }
        return _in_order(new, others)

    @cached_property
    def _sensitivities(self) -> dict[str, Array]:
        return {}

    def _sensitivity(self, office: str) -> Array:
        """The change in the chance of control for a point of each margin, averaged along the way from then to now.

        That is the density of the draws in which the race is the tipping point and is tied.
        """
        if self.forecast.conditional:
            raise ForecastError(
                "explains_what_if",
                "A forecast with returns or given results is no sum of its polls.",
                remedy="Explain it without them.",
            )
        if office not in self._sensitivities:
            ranked, known = ranking(self.forecast, office, SENSITIVITY_DRAWS), self.forecast.posterior.known
            place = known.ids.get_indexer(self.forecast.snapshot.races["race_id"].to_numpy()[ranked.rows])
            sensitivity = np.zeros(len(known.ids))
            for back, weight in ((0.211, 0.5), (0.789, 0.5)):  # Gauss-Legendre
                decider, lead = ranked.tipping(-back * self._move[place] * (place >= 0))
                if (decided := decider >= 0).sum() > 1:
                    width = lead[decided].std() / 5
                    density = np.exp(-((lead[decided] / width) ** 2) / 2) / (width * np.sqrt(2 * np.pi) * len(lead))
                    sensitivity += weight * np.bincount(place[decider[decided]], density, len(known.ids))
            self._sensitivities[office] = sensitivity * np.where(known.margins.dem_caucus == "DEM", 1, -1)
        return self._sensitivities[office]


def _in_order(table: pd.DataFrame, others: dict[str, float]) -> pd.DataFrame:
    rest = pd.DataFrame({"cause": list(others), "change": list(others.values())})
    table = pd.concat([table, rest[rest["change"].abs() > 1e-9]], ignore_index=True)[COLUMNS]
    return table.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)
