"""Where one race's forecast comes from. The posterior is linear, so the parts add up exactly."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.engine.equation import Equation, Values
from forecast.engine.posterior import Posterior
from forecast.engine.threads import one_thread
from forecast.errors import ForecastError
from forecast.results.prediction import Forecast

NATIONAL = "The generic ballot and the national mood"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """One race's forecast, taken apart. Contributions are in points of margin.

    parts: its own polls, its fundamentals and what it borrowed. The contributions sum to `mean`.
    polls: each of its polls, adjusted, with a weight. These weights and the fundamentals' sum to 1.
    adjustments: what was added to each of those polls, one column for each reason.
    fundamentals: the terms that sum to the pseudo-poll's margin.
    borrowed: what each other race adds, because its polls differ from its own fundamentals.
    uncertainty: each term's share of the variance.
    flip: the shift in this race's own polls that would make it a tie; NaN if it has none.
    flip_everywhere: the same, for a shift in every poll of the election.
    """

    race_id: str
    mean: float
    sd: float
    pseudo_poll_weight: float
    parts: pd.DataFrame
    polls: pd.DataFrame
    adjustments: pd.DataFrame
    fundamentals: pd.DataFrame
    borrowed: pd.DataFrame
    uncertainty: pd.DataFrame
    flip: float
    flip_everywhere: float

    @property
    def contributions(self) -> pd.DataFrame:
        """Every poll, the fundamentals and every lender in one table, whose `contribution` sums to `mean`."""
        kinds = {
            "poll": self.polls.rename(columns={"pollster": "source"}).drop(columns="poll_id"),
            "fundamentals": self.parts[1:2].rename(columns={"part": "source"}),
            "borrowed": self.borrowed,
        }
        return pd.concat(kinds, names=["kind"]).reset_index(level=0).reset_index(drop=True)

    @property
    def what_would_flip_it(self) -> str:
        ways = {"its own polls": self.flip, "every poll of the election": self.flip_everywhere}
        shifts = [f"{abs(x):.1f} points in {where}" for where, x in ways.items() if abs(x) < 100]
        trailing = "Republican" if self.mean > 0 else "Democratic"
        if abs(self.mean) < 0.05:
            return "It is a tie already."
        if not shifts:
            return "No shift in the polls could make it a tie."
        return f"It would be a tie after a shift toward the {trailing} side of {', or of '.join(shifts)}."

    def __repr__(self) -> str:
        return f"{self.race_id}: {self.mean:+.1f} ± {self.sd:.1f}\n{self.parts.round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        tables = (self.parts, self.polls, self.fundamentals, self.uncertainty)
        head = f"<p>{escape(self.race_id)}: {self.mean:+.1f} ± {self.sd:.1f}</p>"
        return head + "".join(table.round(3).to_html(index=False, max_rows=20) for table in tables)


def position(forecast: Forecast, race_id: str) -> int:
    """The race's place in the posterior. Raises ForecastError if it has no margin to explain."""
    race_id, ids = forecast.snapshot.find(race_id), forecast.posterior.known.ids
    if forecast.winners:
        raise ForecastError("A forecast with given winners is counted from draws. Explain it without them.")
    if race_id not in ids:
        raise ForecastError(f"{race_id} is uncontested or has one party only, so it has no margin to explain.")
    if np.isnan(forecast.posterior.mean[ids.index(race_id)]):
        raise ForecastError(f"{race_id} has no polls, and the {forecast.fit.model.name} model has no prior.")
    return ids.index(race_id)


@one_thread
def explain(forecast: Forecast, race_id: str) -> Explanation:
    """Takes one race's forecast apart."""
    solved, race = forecast.posterior, position(forecast, race_id)
    ids, polls, prior = solved.known.ids, solved.known.polls, solved.prior
    on_polls, on_prior = solved.weights(race)
    own = np.flatnonzero(polls.race == race)
    weight = on_polls * solved.slope

    by_race = np.bincount(polls.race, on_polls * solved.adjusted, len(ids))
    pseudo_polls = on_prior * np.nan_to_num(solved.prior_mean)
    borrowed = by_race + pseudo_polls
    # The pseudo-polls above stand at the posterior's mood, which the national row has to give back.
    borrowed[-1] -= (on_prior @ prior.mood) * np.nan_to_num(solved.mean[-1])
    borrowed[race] = 0
    lenders = np.argsort(-np.abs(borrowed), kind="stable")
    lenders = lenders[np.abs(borrowed[lenders]) > 1e-12]

    own_weight, mean = weight[own].sum(), float(solved.mean[race])
    parts = {
        "part": ["Its own polls", "Fundamentals, as a pseudo-poll", "Borrowed from other races"],
        "margin": [by_race[race] / own_weight if len(own) else np.nan, solved.prior_mean[race], np.nan],
        "weight": [own_weight, on_prior[race], np.nan],
        "contribution": [by_race[race], pseudo_polls[race], borrowed.sum()],
    }
    return Explanation(
        race_id=ids[race],
        mean=mean,
        sd=float(solved.sd[race]),
        pseudo_poll_weight=float(prior.weight[race]),
        parts=pd.DataFrame(parts),
        polls=_polls(solved, own, weight[own]),
        adjustments=_adjustments(solved, own),
        fundamentals=_fundamentals(solved, race),
        borrowed=pd.DataFrame({"source": np.array([*ids[:-1], NATIONAL])[lenders], "contribution": borrowed[lenders]}),
        uncertainty=_uncertainty(solved, on_polls, on_prior),
        flip=-mean / on_polls[own].sum() if len(own) else np.nan,
        flip_everywhere=-mean / total if (total := _response_to_all_polls(forecast, race, on_polls)) else np.nan,
    )


def _response_to_all_polls(forecast: Forecast, race: int, on_polls: Array) -> float:
    """One race at a time, the generic ballot acts through the prior's centre and not through a weight."""
    if forecast.fit.model.joint:
        return float(on_polls.sum())
    return float(forecast.shifted(1).posterior.mean[race] - forecast.posterior.mean[race])


def _polls(solved: Posterior, own: Array, weight: Array) -> pd.DataFrame:
    shown = ("poll_id", "pollster", "end_date", "sample_size", "population", "partisan", "margin")
    columns = {name: getattr(solved.known.polls, name)[own] for name in shown}
    adjusted = solved.adjusted[own] / solved.slope[own]
    figures = {"adjustment": adjusted - columns["margin"], "adjusted": adjusted, "weight": weight}
    return pd.DataFrame({**columns, **figures, "contribution": weight * adjusted})


def _adjustments(solved: Posterior, own: Array) -> pd.DataFrame:
    equation = solved.equations.polls
    return -_terms(equation, solved.values, own, solved.adjusted[own] / solved.slope[own]) + 0.0


def _fundamentals(solved: Posterior, race: int) -> pd.DataFrame:
    terms = _terms(solved.equations.races, solved.values, np.array([race]), np.nan_to_num(solved.mean[-1:]))
    return pd.DataFrame({"term": terms.columns, "contribution": terms.to_numpy()[0]})


def _terms(equation: Equation, values: Values, rows: Array, theta: Array) -> pd.DataFrame:
    """The points that each labelled term adds to the mean of some rows, without the terms that add none."""
    points = (equation.shifts[rows] + equation.slopes[rows] * theta[:, None]) * equation.coefficients(values)
    columns: dict[str, Array] = {}
    for k in np.flatnonzero(points.any(axis=0)):
        label = equation.linear[k].label
        columns[label] = columns.get(label, 0) + points[:, k]
    return pd.DataFrame(columns, index=range(len(rows)))


def _uncertainty(solved: Posterior, on_polls: Array, on_prior: Array) -> pd.DataFrame:
    on_errors = on_prior * solved.prior.stretch
    weights = (on_polls, on_errors[:-1], on_errors[-1:])
    variances: dict[str, float] = {}
    for equation, weight in zip(solved.equations, weights, strict=True):
        for source, variance in equation.variance_by_source(solved.values, weight):
            variances[source.component] = variances.get(source.component, 0) + variance
    parts = np.array(list(variances.values()))
    return pd.DataFrame({"term": list(variances), "variance": parts, "share": parts / parts.sum()})
