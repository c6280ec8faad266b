"""How pollsters did, and what to expect of them."""

import pandas as pd

from backtests.refitting import ModelSource, fit, fit_before
from backtests.scoring.pollster_accuracy import FINAL_DAYS, pollster_accuracy
from forecast.elections.provisional import provisional_basis, provisional_seats
from forecast.errors import ForecastError
from forecast.models.choosing import fit_for, resolve, shipped_start
from forecast.models.model import Model
from forecast.results.house_effects import pollster_table
from historical_data.histories import HistorySource, choose_history


def pollsters(
    model: ModelSource = "standard",
    *,
    through: int | None = None,
    cycle: int | None = None,
    days: int = FINAL_DAYS,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
) -> pd.DataFrame:
    """Each pollster's expected house effect and weight in the next election, or its accuracy in a finished one.

    The table's `attrs["notes"]` say if it rests on provisional results.

    Parameters
    ----------
    model
        The model whose expectations are wanted.
    through
        The last election to learn from; by default the history's last.
    cycle
        A finished election. The table then has each firm's `abs_error` and `error` in it, and its `relative_error`
        and `relative_bias` against other firms' polls of the same races, each with a 95% interval.
    days
        With `cycle`, the polls that count are those that ended this many days before the election, or fewer.
    history, archive, simulated
        The elections, as for `historical_data.choose_history`.
    trust
        Lets a parameter file run the Python that it names.

    Examples
    --------
    >>> list(pollsters(cycle=2022, simulated=True).columns[:6])
    ['pollster', 'n_polls', 'n_races', 'abs_error', 'error', 'relative_error']
    """
    past = choose_history(history, archive, simulated)
    if cycle is not None and through is not None:
        raise ForecastError(
            "conflicting_options",
            "--cycle judges one election, and --through predicts the next.",
            remedy="Give only one of them.",
        )
    if cycle is not None:
        table = pollster_accuracy(past.election(int(cycle)), int(days))
        table.attrs["notes"] = provisional_basis([cycle] if table["provisional"].any() else [])
        return table
    if through is None:
        coming, chosen = past.cycles[-1] + 1, resolve(model, trust)
        shipped = isinstance(chosen, Model) and shipped_start(coming, chosen, past)
        fitted = fit_for(coming, chosen, past)[0] if shipped else fit_before(coming, chosen, past)
    else:
        fitted = fit(model, through=through, history=past, trust=trust)
    table = pollster_table(fitted)
    table.attrs["notes"] = provisional_seats(past.roster(min(fitted.through, past.cycles[-1]) + 1))
    return table
