"""Many races' forecasts taken apart in one pass. The posterior is linear, so the parts add up exactly.

With m the margins that the fundamentals expect at the posterior's national mood, a race's mean is

    m + Σ weight · (adjusted poll - what m expects of it) + what the national priors still pull.

Its own polls and its fundamentals are the first term and its own polls' share of the second. The rest is borrowed.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.engine.equation import Equation, Values
from forecast.engine.threads import one_thread
from forecast.models.solution import Solution
from forecast.results.odds import LEAST_CHANCE
from forecast.results.prediction import Forecast

NATIONAL = "The generic ballot and the national mood"


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Tables with a row for each race, but for `polls` and `adjustments`, which have one for each of their polls.

    summary: the margin's parts, the Democratic side's chance as each is added, and what would flip it.
    fundamentals, borrowed, uncertainty: a column for each term, each lender and each source of variance.
    """

    summary: pd.DataFrame
    polls: pd.DataFrame
    adjustments: pd.DataFrame
    fundamentals: pd.DataFrame
    borrowed: pd.DataFrame
    uncertainty: pd.DataFrame


def explain_all(forecast: Forecast) -> Breakdown:
    """Every shown race that has a margin."""
    solved, margins = forecast.posterior, forecast.posterior.known.margins
    shown = margins.is_race & np.isin(margins.office, forecast.offices) & ~np.isnan(solved.mean)
    return break_down(forecast, np.flatnonzero(shown))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The margins at `places`, each as what is `expected` of it plus the weighted surprise of every poll."""

    forecast: Forecast
    places: Array  # in ascending order
    expected: Array  # m, for every margin

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.forecast.posterior.known.ids[self.places], name="race_id")

    @cached_property
    def weights(self) -> tuple[Array, Array]:
        """On each poll and on each prior, with a column for each of the places."""
        solved = self.forecast.posterior
        return solved.weights(np.eye(len(solved.mean))[:, self.places])

    def lent(self) -> Array:
        """What the polls of each other margin (a row) add to each of the places (a column)."""
        readings = self.forecast.posterior.readings
        surprise = readings.adjusted / readings.slope - self.expected[readings.race]
        lent = readings.to_margins(self.weights[0] * surprise[:, None], len(self.expected))
        lent[self.places, np.arange(len(self.places))] = 0
        return lent

    def tables(self, prior_mean: Array, lent: Array, fundamentals: pd.DataFrame, borrowed: pd.DataFrame) -> Breakdown:
        """The breakdown, from the parts that differ between a race and a national vote."""
        solved, places, (on_polls, on_prior) = self.forecast.posterior, self.places, self.weights
        readings = solved.readings
        own = np.flatnonzero(np.isin(readings.race, places))
        column = np.searchsorted(places, readings.race[own])
        pull, adjusted = on_polls[own, column], readings.adjusted[own] / readings.slope[own]
        poll_weight = pull * readings.slope[own]

        def by_race(x: Array) -> Array:
            return np.bincount(column, x, len(places))

        mean, sd = solved.mean[places], solved.sd[places]
        weight, points = by_race(poll_weight), by_race(poll_weight * adjusted)
        from_fundamentals = (1 - weight) * self.expected[places]
        so_far = {"fundamentals": prior_mean, "polls": points + from_fundamentals, "november": mean}
        summary = {
            "mean": mean,
            "sd": sd,
            "prior_mean": prior_mean,
            "pseudo_poll_weight": solved.pseudo_poll_weight[places],
            "polls_margin": _ratio(points, weight),
            "polls_weight": weight,
            "polls_points": points,
            "fundamentals_weight": 1 - weight,
            "fundamentals_points": from_fundamentals,
            "borrowed_points": lent.sum(axis=0),
            **_borrowed_by_kind(lent, readings.to_margins(on_polls, len(lent)), solved.known.margins.national),
            "n_polls": by_race(np.ones(len(own))),
            "flip": _ratio(-mean, by_race(pull)),
            "flip_everywhere": _ratio(-mean, self._response_to_all_polls()),
            # The Democratic side's chance as each part is added, all with the finished forecast's sd.
            **{
                f"chance_{step}": self.forecast.fit.cubic.cdf(margin / sd).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
                for step, margin in so_far.items()
            },
        }
        return Breakdown(
            summary=pd.DataFrame(summary, self.index),
            polls=_polls_table(solved, own, adjusted, poll_weight),
            adjustments=0.0 - labelled_terms(solved.equations.polls, solved.values, own, adjusted),
            fundamentals=fundamentals.set_axis(self.index),
            borrowed=borrowed.set_axis(self.index),
            uncertainty=_variances(solved, on_polls, on_prior).set_axis(self.index),
        )

    def _response_to_all_polls(self) -> Array:
        """One race at a time, national polls act through the prior's centre and not through a weight."""
        if self.forecast.fit.model.joint:
            return self.weights[0].sum(axis=0)
        return (self.forecast.shifted(1).posterior.mean - self.forecast.posterior.mean)[self.places]


@one_thread
def break_down(forecast: Forecast, races: Array) -> Breakdown:
    """The races at these positions in the posterior, in ascending order."""
    solved, odds = forecast.posterior, forecast.odds
    prior, is_race = solved.prior, solved.known.margins.is_race
    expected = prior.sums @ np.nan_to_num(np.where(is_race, solved.prior_mean, solved.mean))
    parts = Decomposition(forecast, races, expected)
    lent = parts.lent()
    # A state's prior pulls only as far as the states' fundamentals miss the popular vote, which is a national matter.
    lent[-1] += (prior.centre - prior.reading @ expected) @ parts.weights[1]
    borrowed = pd.DataFrame(lent[is_race].T, columns=solved.known.ids[is_race])
    borrowed = borrowed.assign(**{NATIONAL: lent[~is_race].sum(axis=0)})
    whole = parts.tables(solved.prior_mean[races], lent, _fundamentals(solved, races), borrowed)
    final = {"chance_runoff": odds.p_side, "chance": odds.p_dem_side, "p_runoff": odds.p_runoff}
    return replace(whole, summary=whole.summary.assign(**{name: x[races] for name, x in final.items()}))


def _borrowed_by_kind(lent: Array, weight: Array, national: Array) -> dict[str, Array]:
    """Each lender is a row.

    The surprise in a race whose polls have a positive weight carries over. One with a negative weight counts the other
    way: it shows an error that the polls share, or leaves less of the national vote for the rest.
    """
    return {
        "borrowed_national": lent[national].sum(axis=0),
        "borrowed_alike": (lent * (weight >= 0))[~national].sum(axis=0),
        "borrowed_contrary": (lent * (weight < 0))[~national].sum(axis=0),
    }


def _ratio(a: Array, b: Array) -> Array:
    return a / np.where(b == 0, np.nan, b)


def _polls_table(solved: Solution, own: Array, adjusted: Array, weight: Array) -> pd.DataFrame:
    shown = ("race_id", "poll_id", "pollster", "end_date", "sample_size", "population", "partisan", "margin")
    columns = {name: getattr(solved.known.polls, name)[own] for name in shown}
    figures = {"adjustment": adjusted - columns["margin"], "adjusted": adjusted, "weight": weight}
    return pd.DataFrame({**columns, **figures, "contribution": weight * adjusted, "trust": solved.poll_weight[own]})


def _fundamentals(solved: Solution, races: Array) -> pd.DataFrame:
    """A sum's terms are the weighted sums of its parts'."""
    parts = solved.known.places["races"]
    mood = np.nan_to_num(solved.mean[solved.prior.leader[parts]])
    terms = labelled_terms(solved.equations.races, solved.values, np.arange(len(parts)), mood)
    return pd.DataFrame(solved.prior.sums[races][:, parts] @ terms.to_numpy(float), columns=terms.columns)


def labelled_terms(equation: Equation, values: Values, rows: Array, theta: Array) -> pd.DataFrame:
    """The points that each labelled term adds to the mean of some rows, without the terms that add none."""
    points = (equation.shifts[rows] + equation.slopes[rows] * theta[:, None]) * equation.coefficients(values)
    columns: dict[str, Array] = {}
    for k in np.flatnonzero(points.any(axis=0)):
        label = equation.linear[k].label
        columns[label] = columns.get(label, 0) + points[:, k]
    return pd.DataFrame(columns, index=range(len(rows)))


def _variances(solved: Solution, on_polls: Array, on_prior: Array) -> pd.DataFrame:
    on_errors = on_prior * solved.prior_scale[:, None]
    weighted = [(solved.equations.polls, on_polls)]
    weighted += [(equation, on_errors[solved.known.places[name]]) for name, equation in solved.equations.priors.items()]
    found: dict[str, Array] = {}
    for equation, weights in weighted:
        for source, variance in equation.variance_by_source(solved.values, weights):
            found[source.component] = found.get(source.component, 0) + variance
    added = {
        "Down-weighted polls": solved.extra_variance @ on_polls**2,
        "Uncertainty of the national regression": solved.coefficient_variance @ on_errors**2,
    }
    return pd.DataFrame(found | added)
