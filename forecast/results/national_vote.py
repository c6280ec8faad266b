"""A national vote taken apart, from the average of its polls to its forecast.

With m the margins that the model expects before any poll, the vote's mean is

    m + Σ weight · (adjusted poll - what m expects of it),

in which its own polls are one part, and the polls of the races are borrowed.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.engine.posterior import posterior
from forecast.engine.threads import one_thread
from forecast.models.solution import Solution
from forecast.results.breakdown import (
    Breakdown,
    labelled_terms,
    lessons,
    polls_table,
    ratio,
    response_to_all_polls,
    variances,
)
from forecast.results.odds import LEAST_CHANCE
from forecast.results.prediction import Forecast


@one_thread
def break_down_vote(forecast: Forecast, vote: int) -> Breakdown:
    """The national vote at this position in the posterior."""
    solved, ids = forecast.posterior, forecast.posterior.known.ids
    readings, index = solved.readings, pd.Index(ids[[vote]], name="race_id")
    unpolled = posterior(replace(readings, slope=np.zeros(len(readings.slope))), solved.prior).mean
    expected = np.nan_to_num(unpolled)
    on_polls, on_prior = solved.weights(np.eye(len(ids))[:, [vote]])
    own, adjusted = np.flatnonzero(readings.race == vote), readings.adjusted / readings.slope
    weights = on_polls[:, 0] * readings.slope
    lent = np.bincount(readings.race, weights * (adjusted - expected[readings.race]), len(ids)).astype(float)
    lent[vote] = 0

    mean, sd, weight, points = solved.mean[vote], solved.sd[vote], weights[own].sum(), weights[own] @ adjusted[own]
    fundamentals = (1 - weight) * expected[vote]
    margins = np.array([unpolled[vote], points + fundamentals, mean])
    before, polled, chance = forecast.fit.cubic.cdf(margins / sd).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    summary: dict[str, Any] = {
        "mean": mean,
        "sd": sd,
        "prior_mean": unpolled[vote],
        "pseudo_poll_weight": solved.pseudo_poll_weight[vote],
        "polls_margin": ratio(points, weight),
        "polls_weight": weight,
        "polls_points": points,
        "fundamentals_weight": 1 - weight,
        "fundamentals_points": fundamentals,
        "borrowed_points": lent.sum(),
        **lessons(lent, np.bincount(readings.race, weights, len(ids)), solved.known.margins.national),
        "n_polls": len(own),
        "flip": ratio(-mean, on_polls[own].sum()),
        "flip_everywhere": ratio(-mean, response_to_all_polls(forecast, np.array([vote]), on_polls))[0],
        "chance_fundamentals": before,
        "chance_polls": polled,
        **dict.fromkeys(("chance_november", "chance_runoff", "chance"), chance),
        "p_runoff": 0.0,
    }
    return Breakdown(
        summary=pd.DataFrame(summary, index),
        polls=polls_table(solved, own, adjusted[own], weights[own]),
        adjustments=-labelled_terms(solved.equations.polls, solved.values, own, adjusted[own]) + 0.0,
        fundamentals=_fundamentals(solved, vote, expected).set_axis(index),
        borrowed=pd.DataFrame([lent], index, ids),
        uncertainty=variances(solved, on_polls, on_prior).set_axis(index),
    )


def _fundamentals(solved: Solution, vote: int, expected: Array) -> pd.DataFrame:
    margins = solved.known.margins
    table = "popular_vote" if margins.is_race[vote] else "nation"
    house_vote = expected[solved.known.places["nation"]]
    terms = labelled_terms(getattr(solved.equations, table), solved.values, np.array([0]), house_vote)
    # The states' priors pull too, as far as their sum misses the vote that they follow.
    rest = expected[vote] - terms.to_numpy().sum()
    return terms.assign(**{"The states' own fundamentals": rest}) if abs(rest) > 1e-6 else terms


def steps(whole: Breakdown) -> pd.DataFrame:
    """One margin's `change` at each `step`, and the `margin` so far. With no polls, the steps are its fundamentals."""
    margin, polls = whole.summary.iloc[0], whole.polls
    if np.isnan(margin["polls_margin"]):
        changes = whole.fundamentals.iloc[0].to_dict()
    else:
        shares = polls["weight"].to_numpy() / margin["polls_weight"]
        changes = {
            "The plain average of its polls": polls["margin"].mean(),
            "Weighting them by date, size and pollster": shares @ polls["margin"] - polls["margin"].mean(),
            **{f"Adjustment: {reason}": shares @ points for reason, points in whole.adjustments.items()},
            "The pull of the fundamentals": margin[["polls_points", "fundamentals_points"]].sum()
            - margin["polls_margin"],
        }
    changes["Borrowed from other races' polls"] = margin["borrowed_points"]
    table = pd.DataFrame({"step": list(changes), "change": list(changes.values())})
    return table.assign(margin=table["change"].cumsum())
