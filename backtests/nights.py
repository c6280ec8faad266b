"""Past election nights: each election revealed in the order in which its polls close, with what is left scored."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from backtests import plans
from backtests.keys import Keys
from backtests.refitting import fits_in_turn, model_of, with_covariates
from backtests.scoring.metrics import scored
from backtests.scoring.outcomes import outcomes
from backtests.walk_forward import races
from forecast.elections.election import Election
from forecast.elections.race_days import main_day, race_days
from forecast.errors import ForecastError
from forecast.models.choosing import ModelSource, resolve
from forecast.models.fit import Fit
from forecast.notes import Note, as_note
from forecast.readers.arguments import as_names
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.results.predicting import predict
from historical_data.histories import HistorySource, choose_history

# When most of each state's polls close, in Eastern time. The table is model-labelled, and serves for every year.
CLOSINGS = {
    "6 pm": "IN KY",
    "7 pm": "FL GA NH SC VA VT",
    "7:30 pm": "NC OH WV",
    "8 pm": "AL CT DC DE IL KS MA MD ME MI MO MS ND NJ OK PA RI SD TN TX",
    "8:30 pm": "AR",
    "9 pm": "AZ CO IA LA MN NE NM NY WI WY",
    "10 pm": "ID MT NV UT",
    "11 pm": "CA OR WA",
    "midnight": "HI",
    "1 am": "AK",
}
COMPARED = ("abs_error", "brier", "coverage_80")


class Nights(NamedTuple):
    """`predictions` has each race that was still open after each closing, with its scores and the eve's.

    `scores` has their means by closing.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    notes: list[Note]


def backtest_nights(
    model: ModelSource = "standard",
    *,
    cycles: plans.Cycles = plans.DEFAULT_CYCLES,
    offices: Iterable[str] | str = (),
    covariates: Source | None = None,
    columns: Mapping[str, str] | None = None,
    state: str | None = None,
    date_order: str | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
) -> Nights:
    """Gives each past election's last forecast the final margins, state by state as polls close, and scores the rest.

    Parameters
    ----------
    model, cycles, covariates, columns, state, date_order, history, archive, simulated, trust
        As in `backtest`.
    offices
        The offices to score. The margins of all are revealed.

    Examples
    --------
    >>> scores = backtest_nights("textbook", cycles=2000, simulated=True).scores
    >>> scores["closing"][0], bool(scores["n_races"].is_monotonic_decreasing)
    ('6 pm', True)
    """
    chosen, offices = resolve(model, trust), as_names(offices)
    hints = Hints.of(columns, state, offices, date_order)
    past = with_covariates(choose_history(history, archive, simulated, hints), covariates, [chosen], hints)
    hints.check_used(past.hints_used)
    plan = plans.plan(cycles, 0, offices, plans.DEFAULT_DRAWS, 0, past)
    fits = zip(plan.cycles, fits_in_turn(chosen, plan.cycles, Keys(past)), strict=True)
    steps = [step for cycle, fit in fits for step in _night(past.election(cycle), fit, plan) if len(step)]
    if not steps:
        raise ForecastError(
            "no_closings",
            "No race is left to score after any state's polls close.",
            remedy="Choose elections that are held in several of the United States.",
        )
    marks = {"simulated": True} if past.simulated else {}
    predictions = pd.concat(steps, ignore_index=True)
    by_closing = predictions.groupby("closing")
    means = by_closing[[f"{when}{name}" for name in COMPARED for when in ("eve_", "")]].mean()
    scores = pd.concat([by_closing.size().rename("n_races"), means], axis=1)
    scores = scores.loc[[closing for closing in CLOSINGS if closing in scores.index]].reset_index()
    return Nights(
        scores.assign(**marks), predictions.assign(**marks), [*map(as_note, (*model_of(chosen).notes, *past.notes))]
    )


def _night(election: Election, fit: Fit, plan: plans.Plan) -> Iterator[pd.DataFrame]:
    """Only margins are revealed, since a winner may be a later runoff's. A race of another day is left out."""
    day, truth = main_day(election.races, election.date), outcomes(election)
    eve = predict(election.as_of(day), fit, offices=plan.offices)
    tonight = truth[(race_days(election.races, election.date).dt.date == day).to_numpy()]
    before = scored(races(eve, truth)).set_index("race_id")[list(COMPARED)].add_prefix("eve_")
    closed: list[str] = []
    for closing, states in CLOSINGS.items():
        closed += states.split()
        known = tonight["state"].isin(closed)
        margins = tonight.loc[known, "actual_margin"].dropna().rename("margin")
        if len(margins):
            returns = margins.reset_index()
            table = races(replace(eve, returns=returns), truth)
            left = table[table["race_id"].isin(tonight.index[~known])]
            yield scored(left).join(before, on="race_id").assign(closing=closing)
