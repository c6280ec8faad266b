"""The forecast's errors, given some margins and some winners.

A margin is a measurement of its race's error, and a winner is a step function of it. The engine does the rest.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from forecast.components.terms import Array
from forecast.engine.conditioning import QUADRATURE, SCORES, Conditional, conditional
from forecast.engine.interpolation import interpolate_rows
from forecast.engine.mixture import Measurements, Mixture, left_out
from forecast.engine.propagation import Steps
from forecast.engine.reweighting import FULL_WEIGHT, LEAST_SD, weight_at
from forecast.engine.threads import one_thread
from forecast.models.runoffs import MINOR_SHARE, Rule, dem_side_wins
from forecast.results.latent import Latent
from forecast.results.odds import LEAST_CHANCE, QUANTILES, Odds

# The margins between which the chance of winning a runoff is taken as constant, and one from each of those stretches.
EDGES = np.array([-16, -10, -6, -MINOR_SHARE, -1.5, 0, 1.5, MINOR_SHARE, 6, 10, 16])
MIDDLES = np.array([-24, *(EDGES[1:] + EDGES[:-1]) / 2, 24])
EXACT = 1e-8  # the variance that stands for none, so that every matrix has a root
THIRD_SD = 12.0  # roughly that of a third candidate's margin before the count


@dataclass(frozen=True, eq=False)
class Update:
    """The arrays have a row for each of the posterior's margins."""

    errors: Conditional
    winner: Array  # the caucus for which a race is called, or ""
    final: Array  # the margin where it is known exactly, or NaN
    observed: Array  # whether it has a margin or a winner of its own

    @classmethod
    def none(cls, latent: Latent) -> "Update":
        n = len(latent.solved.mean)
        return cls(Conditional.plain(latent.races), np.full(n, "", object), np.full(n, np.nan), np.zeros(n, bool))


@dataclass(frozen=True, eq=False)
class Updated(Update):
    """With what follows for each margin."""

    ids: pd.Index
    odds: Odds
    quantiles: Array  # of the margins, at SCORES
    weight: Array  # how far its returns move the other races, which is under 1 where they are down-weighted

    def columns(self) -> dict[str, Array]:
        mean, sd = _moments(self.quantiles)
        at = interpolate_rows(SCORES, self.quantiles, ndtri(list(QUANTILES.values())))
        return {"margin_mean": mean, "margin_sd": sd, **dict(zip(QUANTILES, at.T, strict=True))}


@one_thread
def updated(latent: Latent, odds: Odds, evidence: pd.DataFrame) -> Updated:
    """`evidence` is as `evidence.evidence` gives it."""
    solved = latent.solved
    seen = evidence.reindex(solved.known.ids).fillna({"winner": "", "own_sd": 0, "shared_sd": 0})
    margin, winner = seen["margin"].to_numpy(float), seen["winner"].to_numpy(object)
    final = np.where(seen["own_sd"] == 0, margin, np.nan)
    sure = seen["to_runoff"].to_numpy() == 1
    runoffs = {k: Rule(rule.sd, 1.0, 1.0) if sure[k] else rule for k, rule in odds.runoffs.items()}
    odds = replace(odds, runoffs=runoffs, p_third=_third(odds.p_third, seen.iloc[: len(odds.mean)]))

    mixture, weight = _measured(latent, seen)
    at, steps = _calls(latent, odds, np.where(np.isnan(final), winner, ""))
    # What is supposed is believed, unless only an accident could bring it about.
    limit = np.where(seen["supposed"].eq(True), -ndtri(LEAST_CHANCE), FULL_WEIGHT)
    errors = conditional(mixture, at, steps, limit[at])
    weight[at] = np.minimum(weight[at], errors.weight)

    observed = ~np.isnan(margin) | (winner != "")
    quantiles = _quantiles(latent, errors, final, observed)
    return Updated(errors, winner, final, observed, solved.known.ids, _odds(odds, quantiles, final), quantiles, weight)


def _measured(latent: Latent, seen: pd.DataFrame) -> tuple[Mixture, Array]:
    """The errors given the margins, and each margin's weight."""
    solved = latent.solved
    margin, own, shared = (seen[name].to_numpy(float) for name in ("margin", "own_sd", "shared_sd"))
    at = np.flatnonzero(~np.isnan(margin + solved.mean))
    intercept, slope = _lines(latent, margin, own**2 + shared**2)
    mixture, weight = latent.whole(intercept, slope), np.ones(len(margin))
    if not len(at):
        return mixture, weight

    scale = solved.sd[at]
    covariance = mixture.covariance[np.ix_(at, at)] * np.outer(scale, scale)
    covariance += np.outer(shared[at], shared[at]) + np.diag(own[at] ** 2 + EXACT)
    weight[at], extra = _downweighted(covariance, (margin - solved.mean)[at], seen["supposed"].eq(True).to_numpy()[at])

    value, noise = (margin - intercept)[at] / slope[at], (own[at] / slope[at]) ** 2 + EXACT
    common = np.zeros_like(mixture.loadings[at])
    common[:, -1] = shared[at] / slope[at]
    widened_noise = noise + extra / scale**2
    mixture = mixture.updated(Measurements(at, value, widened_noise, common))
    if not extra.any():
        return mixture, weight
    # A real upset looks like a slip too, so a down-weighted count still moves its own race, the more as it grows.
    own_precision = np.maximum(weight[at] / noise - 1 / widened_noise, 0)
    return mixture.updated_alone(at, value - common @ mixture.factor_mean, own_precision), weight


def _lines(latent: Latent, margin: Array, noise: Array) -> tuple[Array, Array]:
    """For each margin, the line in its error that fits it best where its own reading puts it. A final one is on it."""
    mean, variance = latent.solved.mean, latent.solved.sd**2
    gain = np.where(np.isnan(margin), 0, variance / (variance + noise))
    centre = latent.errors_at(mean + gain * np.nan_to_num(margin - mean))
    reach = np.sqrt(3 * (1 - gain) + EXACT)  # the nodes of Gauss-Hermite quadrature with three points
    low, middle, high = latent.margins(np.arange(len(mean)), centre[:, None] + np.outer(reach, [-1, 0, 1])).T
    slope = (high - low) / (2 * reach)
    return (low + 4 * middle + high) / 6 - slope * centre, slope


def _downweighted(covariance: Array, surprise: Array, supposed: Array) -> tuple[Array, Array]:
    """Each reading's weight, and the further variance that multiplies its pull on the others by that.

    A wild one makes its neighbours look far too, so all are judged a second time, with the first weights in place.
    """
    weight, extra = np.ones(len(surprise)), np.zeros(len(surprise))
    for _ in range(2):
        error, variance = left_out(covariance + np.diag(extra), surprise)
        variance = np.maximum(variance - extra, EXACT)
        weight = np.where(supposed, 1, weight_at(np.abs(error) / np.sqrt(np.maximum(variance, LEAST_SD**2))))
        extra = variance * (1 / weight - 1)
        if not extra.any():
            break
    return weight, extra


def _third(p_third: Array, seen: pd.DataFrame) -> Array:
    """A third candidate's chance, given their margin against the stronger side where the returns have one."""
    lead, noise = seen["other_margin"].to_numpy(float), (seen["own_sd"] ** 2 + seen["shared_sd"] ** 2).to_numpy(float)
    before, gain = THIRD_SD * ndtri(np.maximum(p_third, LEAST_CHANCE)), THIRD_SD**2 / (THIRD_SD**2 + noise + EXACT)
    after = ndtr((before + gain * (lead - before)) / (THIRD_SD * np.sqrt(1 - gain)))
    after = np.where(after > 2 * LEAST_CHANCE, np.minimum(after, 1 - LEAST_CHANCE), np.minimum(after, p_third))
    return np.where(np.isnan(lead), p_third, after)


def _calls(latent: Latent, odds: Odds, winner: Array) -> tuple[Array, Steps]:
    """The races whose winner says something of their margin, and that winner's chance at each margin."""
    races, winner = latent.solved.known.races, winner[: len(odds.mean)]
    chances = [dem_side_wins(odds.runoffs.get(k), MIDDLES) for k in range(len(winner))]
    dem_side = np.reshape(chances, (-1, len(MIDDLES)))
    dem, rep, other = ((side == winner)[:, None] for side in (races.dem_caucus, races.rep_caucus, races.other_caucus))
    p_third = odds.p_third[:, None]
    heights = (1 - p_third) * (dem * dem_side + rep * (1 - dem_side)) + p_third * other
    at = np.flatnonzero((np.ptp(heights, axis=1) > 1e-9) & ~np.isnan(odds.mean))
    return at, Steps(np.column_stack([latent.errors_at(edge)[at] for edge in EDGES]), heights[at])


def _quantiles(latent: Latent, errors: Conditional, final: Array, observed: Array) -> Array:
    quantiles = latent.margins(np.arange(len(final)), errors.quantiles)
    quantiles = np.where(np.isnan(final)[:, None], quantiles, final[:, None])
    # A sum that has no return of its own is made up again from its parts, as they now are.
    (mean, sd), mixture, sums = _moments(quantiles), errors.mixture, latent.sums[~observed[latent.sums]]
    weights = latent.solved.known.weights[sums].toarray()
    on_errors = weights * np.nan_to_num(sd / np.sqrt(mixture.variance))
    mean[sums] = weights @ np.nan_to_num(mean)
    sd[sums] = np.sqrt(np.maximum((on_errors @ mixture.covariance * on_errors).sum(axis=1), 0))
    # A derived margin keeps the forecast's tails, unless a call has cut them.
    follows = np.setdiff1d(latent.derived, errors.stepped)
    quantiles[follows] = mean[follows, None] + sd[follows, None] * latent.cubic(SCORES)
    return quantiles.clip(-100, 100)


def _moments(quantiles: Array) -> tuple[Array, Array]:
    middle = quantiles[:, len(SCORES) // 2]
    mean = middle + (quantiles - middle[:, None]) @ QUADRATURE
    return mean, np.sqrt((quantiles - mean[:, None]) ** 2 @ QUADRATURE)


def _odds(odds: Odds, quantiles: Array, final: Array) -> Odds:
    n = len(odds.mean)
    p_side = np.array([ndtr(-np.interp(0, row, SCORES)) for row in quantiles[:n]]).reshape(n)
    p_side, p_runoff = np.where(np.isnan(final[:n]), p_side, np.heaviside(final[:n], 0.5)), np.zeros(n)
    evenly = ndtri((np.arange(2000) + 0.5) / 2000)
    for k, rule in odds.runoffs.items():
        margins = np.interp(evenly, SCORES, quantiles[k])
        p_side[k], p_runoff[k] = dem_side_wins(rule, margins).mean(), rule.chance(margins).mean()
    p_side = np.where(np.isnan(final[:n]), np.clip(p_side, LEAST_CHANCE, 1 - LEAST_CHANCE), p_side)
    mean, sd = _moments(quantiles[:n])
    return replace(odds, mean=mean, sd=sd, p_side=np.where(np.isnan(mean), np.nan, p_side), p_runoff=p_runoff)
