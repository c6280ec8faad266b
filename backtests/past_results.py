"""Questions about finished elections that need no forecast: who ran ahead, what incumbency was worth, how polls did."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from backtests.scoring.pollster_accuracy import late_polls
from forecast.components.terms import Array, side
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.provisional import provisional_results
from forecast.elections.states import NATION
from forecast.errors import ForecastError, no_such
from forecast.notes import Note
from forecast.readers.arguments import office_names, year
from forecast.readers.results.national import regress
from historical_data.histories import HistorySource, choose_history

CANDIDATES = ["race_id", "dem_candidate", "rep_candidate", "actual_margin", "expected_margin", "over_performance"]
YEARS = ["cycle", "office", "n_races", "estimate", "low", "high", "provisional"]
# With fewer degrees of freedom than this, an interval is too wide to say anything.
LEAST_FREEDOM = 3


def candidates(
    cycle: int,
    *,
    offices: Iterable[str] | str = (),
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
) -> pd.DataFrame:
    """Each contested race's margin less what its lean, incumbency and that year's national vote predict.

    The prediction is a regression on the office's races in that year, under weak priors. Its intercept stands for the
    national vote, so `over_performance` averages zero in each office. It is positive where the Democrat ran ahead.
    No candidate's own record or money enters. `attrs["notes"]` say if any results are `provisional`.

    Parameters
    ----------
    cycle
        A finished election.
    offices
        Only these offices.
    history, archive, simulated
        The elections, as for `historical_data.choose_history`.

    Examples
    --------
    >>> bool(abs(candidates(2022, offices="senate", simulated=True)["over_performance"].mean()) < 1e-9)
    True
    """
    past = choose_history(history, archive, simulated)
    races = _contests(past.election(year(cycle)), office_names(offices, past.offices))
    if races.empty:
        template, remedy = "No such race of {cycle} was contested and has a result.", "Check --office and --cycle."
        raise ForecastError(Note("no_races", template, remedy=remedy, cycle=cycle))
    expected = pd.concat(_expected(rows) for _, rows in races.groupby("office"))
    table = races.assign(
        actual_margin=races["margin"], expected_margin=expected, over_performance=races["margin"] - expected
    ).sort_values("over_performance", ascending=False, kind="stable", ignore_index=True)
    return _marked(table[[*CANDIDATES, "office", "provisional"]], races, past)


def years(
    question: str,
    *,
    offices: Iterable[str] | str = (),
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
) -> pd.DataFrame:
    """An `estimate` in points of margin for each year and office, with a 95% interval from `low` to `high`.

    An office with too few races in a year has no row for it.

    Parameters
    ----------
    question
        `incumbency` is how much better a sitting member did than their party's candidate in an open seat of the same
        lean, by least squares. `polls` is the mean, over races, of the last 21 days' average poll less the result.
    offices
        Only these offices.
    history, archive, simulated
        The elections, as for `historical_data.choose_history`.

    Examples
    --------
    >>> list(years("incumbency", offices="house", simulated=True).columns[:6])
    ['cycle', 'office', 'n_races', 'estimate', 'low', 'high']
    """
    if question not in QUESTIONS:
        raise no_such("question", question, QUESTIONS, kind="unknown_question")
    past = choose_history(history, archive, simulated)
    wanted, rows, used = office_names(offices, past.offices), [], []
    for cycle in past.cycles:
        for office, races in _contests(past.election(cycle), wanted).groupby("office"):
            races, response, design = QUESTIONS[question](races)
            if len(races) - design.shape[1] >= LEAST_FREEDOM and np.linalg.matrix_rank(design) == design.shape[1]:
                rows.append((cycle, office, len(races), *_last_slope(response, design), races["provisional"].any()))
                used.append(races)
    if not rows:
        template = "No year has enough races to estimate anything about {question}."
        raise ForecastError(Note("too_few_races", template, remedy="Check --office and --history.", question=question))
    table = _marked(pd.DataFrame(rows, columns=YEARS), pd.concat(used), past)
    table.attrs |= {"question": question, "labels": {key: office.label for key, office in past.offices.items()}}
    return table


def _contests(election: Election, offices: tuple[str, ...]) -> pd.DataFrame:
    """The contested races with a result, each with its incumbent's side and the average of its last polls."""
    results = election.results[["race_id", "margin", "provisional"]]
    races = election.races.merge(results, on="race_id", suffixes=("_before", ""))
    races = races[races["office"].isin(offices or election.offices) & (races["state"] != NATION)]
    races = races[races["certain"] == ""].dropna(subset=["margin", "lean"])
    # A president's incumbency is the same in every state, and so is part of the national vote.
    own_seat = [not election.offices[office].electoral_college for office in races["office"]]
    return races.assign(
        cycle=election.cycle,
        incumbency=side(races["incumbent"].to_numpy()) * own_seat,
        polled=late_polls(election).groupby("race_id")["margin"].mean().reindex(races["race_id"]).to_numpy(),
    )


def _incumbency(races: pd.DataFrame) -> tuple[pd.DataFrame, Array, Array]:
    return races, races["margin"].to_numpy(), np.column_stack([np.ones(len(races)), races[["lean", "incumbency"]]])


def _polls(races: pd.DataFrame) -> tuple[pd.DataFrame, Array, Array]:
    races = races.dropna(subset="polled")
    return races, (races["polled"] - races["margin"]).to_numpy(), np.ones((len(races), 1))


# Each gives the races that can answer it, a response, and a design whose last column's slope is the answer.
QUESTIONS: dict[str, Callable[[pd.DataFrame], tuple[pd.DataFrame, Array, Array]]] = {
    "incumbency": _incumbency,
    "polls": _polls,
}


def _last_slope(response: Array, design: Array) -> tuple[float, float, float]:
    """Open seats stray further than held ones, so the interval allows for unequal variances."""
    from statsmodels.regression.linear_model import OLS

    fitted = OLS(response, design).fit(cov_type="HC1", use_t=True)
    return fitted.params[-1], *fitted.conf_int()[-1]


def _expected(races: pd.DataFrame) -> pd.Series:
    _, fitted = regress(races["margin"], lean=races["lean"], incumbent=races["incumbency"])
    return pd.Series(fitted, races.index)


def _marked(table: pd.DataFrame, races: pd.DataFrame, history: History) -> pd.DataFrame:
    table = table.assign(simulated=True) if history.simulated else table
    invented = [Note("simulated", "SIMULATED data: these results are invented.")] if history.simulated else []
    table.attrs["notes"] = [*invented, *history.notes, *provisional_results(races)]
    return table
