"""From a snapshot and a fit to each race's margin and win probabilities."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from forecast.components.rows import inputs
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.engine.posterior import Posterior, posterior
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.third_candidates import THIRD, third_contests

# Candidates die and votes are annulled, so no contested race is given shorter odds than these.
LEAST_CHANCE = 1e-4
# With one nominee a side, a leader lacks a majority only if the lead is under the minor candidates' usual share.
MINOR_SHARE = 3.0
CAUCUSES = {"p_dem": "DEM", "p_rep": "REP", "p_other": "OTHER"}
QUANTILES = {"margin_p2.5": 0.025, "margin_p10": 0.1, "margin_p90": 0.9, "margin_p97.5": 0.975}


def solve(snapshot: Snapshot, fit: Fit) -> Posterior:
    """The posterior of the snapshot's margins. Raises ForecastError if the fit has seen the election."""
    if fit.through >= snapshot.cycle:
        raise ForecastError(
            f"The parameters were fitted through {fit.through}, so they have seen {snapshot.cycle}. "
            "Name the model instead, or use parameters fitted through an earlier year."
        )
    if fit.model.recent_days is not None:
        ended = snapshot.polls["end_date"]
        age = ended.groupby(snapshot.polls["race_id"]).transform("max") - ended
        snapshot = replace(snapshot, polls=snapshot.polls[age.dt.days <= fit.model.recent_days])
    return posterior(fit.model, fit.values, inputs(snapshot, fit.pollsters))


@dataclass(frozen=True)
class Odds:
    """How each contested race is decided, in the order of the posterior."""

    mean: Array
    sd: Array
    runoff_within: Array  # a November margin closer than this goes to a runoff; zero where there is none
    runoff_sd: float
    threshold: Array  # with no runoff, the Democratic side wins when the race's standard normal exceeds this
    p_side: Array  # the chance that the Democratic side beats the Republican one
    p_third: Array  # the chance that a third candidate beats both sides


def odds(snapshot: Snapshot, fit: Fit, solved: Posterior) -> Odds:
    races = solved.known.races
    mean, sd = solved.mean[:-1], solved.sd[:-1]
    p_side = fit.cubic.cdf(mean / sd)
    runoff_within = np.zeros(len(races))
    for k in np.flatnonzero(races.runoff):
        crowded = races.state[k] == "LA" or ";" in races.dem_candidate[k] + races.rep_candidate[k]
        runoff_within[k] = within = 100 if crowded else MINOR_SHARE
        low, high = fit.cubic.cdf((np.array([-within, within]) - mean[k]) / sd[k])
        slices = np.clip(low + (high - low) * (np.arange(400) + 0.5) / 400, 1e-12, 1 - 1e-12)
        close = mean[k] + sd[k] * fit.cubic.quantile(slices)
        p_side[k] = 1 - high + (high - low) * ndtr(close / fit.runoff_sd).mean()
    p_side = np.clip(p_side, LEAST_CHANCE, 1 - LEAST_CHANCE)

    p_third = np.zeros(len(races))
    contests = third_contests(snapshot)
    if len(contests.races):
        third = posterior(THIRD, fit.third_parameters["value"].to_dict(), inputs(contests))
        place = pd.Index(races.race_id).get_indexer(third.known.races.race_id)
        p_third[place] = np.minimum(fit.cubic.cdf(third.mean / third.sd)[:-1], 1 - LEAST_CHANCE)
    return Odds(mean, sd, runoff_within, fit.runoff_sd, -ndtri(p_side), p_side, p_third)


def race_table(snapshot: Snapshot, fit: Fit, solved: Posterior, chances: Odds) -> pd.DataFrame:
    """One row for each race, contested or not."""
    races, known = snapshot.races, solved.known
    contested = races["certain"].to_numpy() == ""

    def spread(values: Array, elsewhere: Array | float = np.nan) -> Array:
        column = np.array(np.broadcast_to(elsewhere, len(races)), dtype=np.result_type(values, elsewhere))
        column[contested] = values
        return column

    two_way = 1 - chances.p_third
    outcomes = (
        (known.races.dem_caucus, two_way * chances.p_side),
        (known.races.rep_caucus, two_way * (1 - chances.p_side)),
        (known.races.other_caucus, chances.p_third),
    )
    certain = races["certain"].to_numpy()
    figures = {
        **{
            column: spread(np.sum([(side == caucus) * p for side, p in outcomes], axis=0), 1.0 * (certain == caucus))
            for column, caucus in CAUCUSES.items()
        },
        "margin_mean": spread(chances.mean),
        "margin_sd": spread(chances.sd),
        **{
            name: spread(np.clip(chances.mean + chances.sd * fit.cubic.quantile(p), -100, 100))
            for name, p in QUANTILES.items()
        },
        "n_polls": spread(known.races.n_polls, 0),
        "pseudo_poll_weight": spread(solved.prior.weight[:-1]),
        "prior_share": spread(np.where(np.isnan(chances.mean), np.nan, solved.prior_share[:-1])),
        "prior_mean": spread(solved.prior_mean[:-1]),
        "p_third": spread(chances.p_third),
        "kurtosis": spread(np.full(len(known.races), fit.kurtosis)),
    }
    return pd.DataFrame(
        {
            "race_id": races["race_id"].array,
            "cycle": snapshot.cycle,
            "office": races["office"].array,
            "state": races["state"].array,
            "district": pd.arrays.IntegerArray(races["district"].to_numpy(), races["district"].to_numpy() == 0),
            **figures,
            **{name: races[name].array for name in ("dem_candidate", "rep_candidate", "other_candidate", "holder")},
        }
    )
