"""Chambers' odds as smooth functions of the races' chances, for comparing forecasts that are nearly alike.

Counting draws is off by a quarter of a point, which is more than most polls move a chamber. Here every forecast uses
the same random numbers for the same race, and the error that matters most is integrated out. Write the errors as

    error = a · g + rest        g a standard normal swing, independent of the rest

Given the rest, the Democrats win race i once `g > -(Φ⁻¹(p_i) + rest_i) / a_i`. So they have control once g passes the
tipping point's threshold t, and their chance is the mean of `Φ(-t)`. The errors are taken to be normal, with the
forecast's correlations.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from forecast.components.terms import Array
from forecast.engine.threads import one_thread
from forecast.results.chambers import Chamber, chambers
from forecast.results.draws import Draws
from forecast.results.prediction import Forecast

DRAWS = 2_000
LEAST_LOADING = 1e-3
# A change in these odds is within about this part of the change that very many draws would show.
RELATIVE_ERROR = 0.04


def common_normals(race_ids: pd.Index) -> pd.DataFrame:
    """A row of mirrored standard normals for each race."""
    half = np.random.default_rng(0).standard_normal((len(race_ids), DRAWS // 2), dtype=np.float32)
    return pd.DataFrame(np.hstack([half, -half]), race_ids.sort_values())


@one_thread
def steady_odds(forecast: Forecast, normals: pd.DataFrame) -> pd.DataFrame:
    """`p_dem_control` and `dem_seats`, by office. The seats are the exact mean."""
    snapshot, races, found = forecast.snapshot, forecast.all_races, {}
    counted = {
        name: one for name, one in chambers(snapshot).items() if races["p_dem"][races["office"] == name].notna().all()
    }
    college = [one for name, one in counted.items() if snapshot.offices[name].electoral_college and one.needed]
    for name, chamber in counted.items():
        own = races[races["office"] == name]
        held = chamber.holdovers.dem + chamber.expected_undecided
        tie_breaker = college[0] if college and chamber.open_tie else None
        control = _control(forecast, chamber, tie_breaker, normals) if chamber.needed else np.nan
        found[name] = (control, held + own["p_dem"] @ own["seats"])
    return pd.DataFrame.from_dict(found, orient="index", columns=["p_dem_control", "dem_seats"], dtype=float)


def _control(forecast: Forecast, chamber: Chamber, college: Chamber | None, normals: pd.DataFrame) -> float:
    """The Democrats' chance. The vice-president whom the `college` elects breaks a tie, or else either party may."""
    offices = [chamber.office, college.office] if college else [chamber.office]
    races = forecast.all_races[forecast.all_races["office"].isin(offices)].sort_values("race_id")
    thresholds = _thresholds(forecast, races, races["office"].to_numpy() == chamber.office, normals)
    # Only the undecided holdovers are drawn from these.
    draws = Draws(replace(forecast.simulation, seed=0), np.zeros((0, DRAWS)), np.arange(DRAWS))

    def swing_needed(body: Chamber, short: int = 0) -> Array:
        """In each draw, the swing that brings the Democrats to control, or to this many seats short of it."""
        own = races["office"].to_numpy() == body.office
        ranked = np.sort(thresholds[own].repeat(races["seats"].to_numpy()[own], axis=0).T, axis=1)
        ranked = np.pad(ranked, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
        seats = body.needed["DEM"] - body.held(draws) - short
        return ranked[np.arange(DRAWS), seats.clip(0, ranked.shape[1] - 1)].astype(float)

    outright = swing_needed(chamber)
    tied = swing_needed(chamber, short=1) if chamber.open_tie else outright
    if college:
        with_vice_president = np.maximum(tied, swing_needed(college))
        return float(np.mean(ndtr(-np.minimum(outright, with_vice_president))))
    return float(np.mean(ndtr(-outright) + ndtr(-tied)) / 2)


def _thresholds(forecast: Forecast, races: pd.DataFrame, own: Array, normals: pd.DataFrame) -> Array:
    """The swing at which the Democrats win each race (a row) in each draw. It is that of the `own` close races."""
    score = ndtri(races["p_dem"].to_numpy().clip(0, 1))
    thresholds = np.repeat(-score[:, None].astype(np.float32), DRAWS, axis=1)
    if not (is_open := np.isfinite(score)).any():
        return thresholds
    ids, score = races["race_id"][is_open], score[is_open]
    correlation = _correlation(forecast, ids)
    closeness = (races["seats"].to_numpy() * own)[is_open] * np.exp(-(score**2) / 2) + 1e-9
    closeness /= np.sqrt(closeness @ correlation @ closeness)
    errors = np.linalg.cholesky(correlation).astype(np.float32) @ normals.loc[ids].to_numpy()
    loading = np.maximum(correlation @ closeness, LEAST_LOADING).astype(np.float32)[:, None]
    thresholds[is_open] = closeness.astype(np.float32) @ errors + (thresholds[is_open] - errors) / loading
    return thresholds


def _correlation(forecast: Forecast, race_ids: pd.Series) -> Array:
    mixture, rows = forecast.simulation.update.errors.mixture, forecast.posterior.known.ids.get_indexer(race_ids)
    covariance = mixture.covariance[np.ix_(rows, rows)] + 1e-6 * np.eye(len(rows))
    sd = np.sqrt(covariance.diagonal())
    return covariance / np.outer(sd, sd)
