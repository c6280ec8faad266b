"""Heavy tails for poll errors: a poll far from what everything else predicts is given more noise.

With P the precision of the polls once θ is integrated out, and `α = P (y - E y)`, leaving poll i out predicts it with
the error `α_i / P_ii` and the variance `V_i = 1 / P_ii`. Its weight w falls smoothly with the standardised error, and
it gets the further variance `V (1/w - 1)`, which multiplies its pull on every margin by w. Given the weights, the
posterior is still exact. Polls that agree predict each other, and so keep their weight.
"""

from collections.abc import Callable

import numpy as np

from forecast.components.terms import Array
from forecast.engine.posterior import Posterior

# A poll has its full weight up to this many standard deviations, under half at one more, and next to none at two more.
FULL_WEIGHT = 2.75
FALL = 1.25
LEAST_WEIGHT = 1e-4
# Polls this near to losing weight are followed too, since they may lose some once a wilder one is set aside.
WATCHED = FULL_WEIGHT - 0.25
STEPS = 30
CHUNK = 64


def reweight(plain: Posterior, with_noise: Callable[[Array], Posterior]) -> tuple[Posterior, Array, Array]:
    """The posterior, each poll's weight, and its further variance. `with_noise` solves again for such variances."""
    weight, extra = np.ones(len(plain.readings.race)), np.zeros(len(plain.readings.race))
    alpha = plain.readings.errors.solve(plain.residual)
    watched, current = np.zeros(len(weight), dtype=bool), plain
    z = _left_out_errors(plain)
    while (z[~watched] > FULL_WEIGHT).any():
        watched |= z > WATCHED
        weight[watched], extra[watched] = _settle(_precision_among(plain, np.flatnonzero(watched)), alpha[watched])
        current = with_noise(extra)
        z = _left_out_errors(current)
    return current, weight, extra


def _log_weight(z: Array) -> Array:
    return np.maximum(-(np.maximum(z - FULL_WEIGHT, 0) ** 2) / FALL, np.log(LEAST_WEIGHT))


def _left_out_errors(solved: Posterior) -> Array:
    """How many standard deviations each poll lies from what the other polls and the prior predict."""
    errors, slope = solved.readings.errors, solved.readings.slope
    precision = errors.diagonals()[0] - errors.leverage(slope, solved.covariance)
    # Nothing predicts a race's only poll where there is no prior.
    return np.abs(errors.solve(solved.residual)) / np.sqrt(np.maximum(precision, 1e-9))


def _precision_among(solved: Posterior, polls: Array) -> Array:
    """Those rows and columns of `P = K⁻¹ - K⁻¹ H Σ H' K⁻¹`."""
    readings, among, on_margins = solved.readings, [], []
    for start in range(0, len(polls), CHUNK):
        unit = np.arange(len(readings.race))[:, None] == polls[start : start + CHUNK]
        columns = readings.errors.solve(unit.astype(float))
        among.append(columns[polls])
        on_margins.append(readings.to_margins(columns, len(solved.mean)))
    through = np.hstack(on_margins)
    return np.hstack(among) - through.T @ solved.covariance @ through


def _settle(precision: Array, alpha: Array) -> tuple[Array, Array]:
    """The weights and further variances at which each of these polls is judged against the others as weighted."""
    log_weight, extra = np.zeros(len(alpha)), np.zeros(len(alpha))
    for _ in range(STEPS):
        # With the further variances E, P becomes (I + P E)⁻¹ P, and α likewise.
        shrink = np.linalg.inv(np.eye(len(alpha)) + precision * extra)
        own = np.einsum("ij,ji->i", shrink, precision)
        error, variance = shrink @ alpha / own, 1 / own - extra
        step = _log_weight(np.abs(error) / np.sqrt(variance)) - log_weight
        if np.abs(step).max() < 1e-3:
            break
        log_weight += step / 2  # whole steps could flip forever between two polls that contradict each other
        extra = variance * np.expm1(-log_weight)
    return np.exp(log_weight), extra
