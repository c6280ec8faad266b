"""Many races' forecasts taken apart in one pass. The posterior is linear, so the parts add up exactly.

With m the margins that the fundamentals expect at the posterior's national mood, a race's mean is

    m + Σ weight · (adjusted poll - what m expects of it) + what the national priors still pull.

Its own polls and its fundamentals are the first term and its own polls' share of the second. The rest is borrowed.
"""

from dataclasses import dataclass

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


@one_thread
def break_down(forecast: Forecast, races: Array) -> Breakdown:
    """The races at these positions in the posterior, in ascending order."""
    solved, ids = forecast.posterior, forecast.posterior.known.ids
    readings, prior, index = solved.readings, solved.prior, pd.Index(ids[races], name="race_id")
    on_polls, on_prior = solved.weights(np.eye(len(ids))[:, races])
    own = np.flatnonzero(np.isin(readings.race, races))
    column = np.searchsorted(races, readings.race[own])
    pull = on_polls[own, column]

    def by_race(x: Array) -> Array:
        return np.bincount(column, x, len(races))

    is_race = solved.known.margins.is_race
    expected = np.nan_to_num(
        prior.sums @ np.where(is_race, np.nan_to_num(solved.prior_mean), np.nan_to_num(solved.mean))
    )
    surprise = (readings.adjusted - readings.slope * expected[readings.race]) / readings.slope
    lent = readings.to_margins(on_polls * surprise[:, None], len(ids))
    lent[races, np.arange(len(races))] = 0
    on_lenders = readings.to_margins(on_polls, len(ids))
    # A state's prior pulls only as far as the states' fundamentals miss the popular vote, which is a national matter.
    lent[-1] += (prior.centre - prior.reading @ expected) @ on_prior
    borrowed = pd.DataFrame(lent[is_race].T, index, ids[is_race]).assign(**{NATIONAL: lent[~is_race].sum(axis=0)})

    mean, weight, points = (
        solved.mean[races],
        by_race(pull * readings.slope[own]),
        by_race(pull * readings.adjusted[own]),
    )
    polled = by_race(np.ones(len(own))) > 0
    fundamentals = (1 - weight) * expected[races]
    summary = {
        "mean": mean,
        "sd": solved.sd[races],
        "prior_mean": solved.prior_mean[races],
        "pseudo_poll_weight": solved.pseudo_poll_weight[races],
        "polls_margin": ratio(points, polled * weight),
        "polls_weight": weight,
        "polls_points": points,
        "fundamentals_weight": 1 - weight,
        "fundamentals_points": fundamentals,
        "borrowed_points": lent.sum(axis=0),
        **lessons(lent, on_lenders, solved.known.margins.national),
        "n_polls": by_race(np.ones(len(own))),
        "flip": ratio(-mean, by_race(pull)),
        "flip_everywhere": ratio(-mean, response_to_all_polls(forecast, races, on_polls)),
        **_chances(forecast, races, points + fundamentals),
    }
    adjusted = readings.adjusted[own] / readings.slope[own]
    return Breakdown(
        summary=pd.DataFrame(summary, index),
        polls=polls_table(solved, own, adjusted, pull * readings.slope[own]),
        adjustments=-labelled_terms(solved.equations.polls, solved.values, own, adjusted) + 0.0,
        fundamentals=_fundamentals(solved, races).set_axis(index),
        borrowed=borrowed,
        uncertainty=variances(solved, on_polls, on_prior).set_axis(index),
    )


def lessons(lent: Array, weight: Array, national: Array) -> dict[str, Array]:
    """What is borrowed, by kind, where each lender is a row.

    The surprise in a race whose polls have a positive weight carries over. One with a negative weight counts the other
    way: it shows an error that the polls share, or leaves less of the national vote for the rest.
    """
    return {
        "borrowed_national": lent[national].sum(axis=0),
        "borrowed_alike": (lent * (weight >= 0))[~national].sum(axis=0),
        "borrowed_contrary": (lent * (weight < 0))[~national].sum(axis=0),
    }


def ratio(a: Array, b: Array) -> Array:
    return a / np.where(b == 0, np.nan, b)


def _chances(forecast: Forecast, races: Array, without_borrowing: Array) -> dict[str, Array]:
    """The Democratic side's chance at each step, all with the finished forecast's standard deviation."""
    solved, odds = forecast.posterior, forecast.odds
    steps = {"fundamentals": solved.prior_mean[races], "polls": without_borrowing, "november": solved.mean[races]}
    chances = {
        f"chance_{step}": forecast.fit.cubic.cdf(margin / solved.sd[races]).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        for step, margin in steps.items()
    }
    final = {"chance_runoff": odds.p_side, "chance": odds.p_side * (1 - odds.p_third), "p_runoff": odds.p_runoff}
    return chances | {name: x[races] for name, x in final.items()}


def response_to_all_polls(forecast: Forecast, races: Array, on_polls: Array) -> Array:
    """One race at a time, national polls act through the prior's centre and not through a weight."""
    if forecast.fit.model.joint:
        return on_polls.sum(axis=0)
    return (forecast.shifted(1).posterior.mean - forecast.posterior.mean)[races]


def polls_table(solved: Solution, own: Array, adjusted: Array, weight: Array) -> pd.DataFrame:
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


def variances(solved: Solution, on_polls: Array, on_prior: Array) -> pd.DataFrame:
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
