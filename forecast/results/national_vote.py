"""A national vote taken apart, from the average of its polls to its forecast.

With m the margins that the model expects before any poll, the vote's mean is

    m + Σ weight · (adjusted poll - what m expects of it),

in which its own polls are one part, and the polls of the races are borrowed.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.engine.posterior import posterior
from forecast.engine.threads import one_thread
from forecast.models.solution import Solution
from forecast.results.breakdown import Breakdown, Decomposition, labelled_terms
from forecast.results.prediction import Forecast


@one_thread
def break_down_vote(forecast: Forecast, vote: int) -> Breakdown:
    """The national vote at this position in the posterior."""
    solved, readings = forecast.posterior, forecast.posterior.readings
    # A poll whose slope is zero says nothing.
    unpolled = posterior(replace(readings, slope=np.zeros(len(readings.slope))), solved.prior).mean
    parts = Decomposition(forecast, np.array([vote]), np.nan_to_num(unpolled))
    lent = parts.lent()
    borrowed = pd.DataFrame(lent.T, columns=solved.known.ids)
    whole = parts.tables(unpolled[[vote]], lent, _fundamentals(solved, vote, parts.expected), borrowed)
    chance = whole.summary["chance_november"]
    return replace(whole, summary=whole.summary.assign(chance_runoff=chance, chance=chance, p_runoff=0.0))


def _fundamentals(solved: Solution, vote: int, expected: Array) -> pd.DataFrame:
    margins = solved.known.margins
    table = "popular_vote" if margins.is_race[vote] else "nation"
    house_vote = expected[solved.known.places["nation"]]
    terms = labelled_terms(getattr(solved.equations, table), solved.values, np.array([0]), house_vote)
    # The states' priors pull too, as far as their sum misses the vote that they follow.
    rest = expected[vote] - terms.to_numpy().sum()
    return terms.assign(**{"The states' own fundamentals": rest}) if abs(rest) > 1e-6 else terms
