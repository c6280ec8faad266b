"""Heavy tails by reweighting: a poll that is far from what the other polls predict is down-weighted.

The distance is in standard deviations, under the posterior without the poll. What other pollsters find at about the
same time is taken off it, so that a swing which several of them see is believed.
"""

import numpy as np
from scipy.special import chdtri

from forecast.components.terms import Array
from forecast.trends.banded import Solution
from forecast.trends.models import TrendModel
from forecast.trends.moments import moments

RARE = 0.001  # an outlier is beyond the distance that this part of ordinary polls would pass
QUARTERED = 3.0  # standard deviations beyond that, at which a poll keeps a quarter of its pull
WORDING = 0.7  # how far, in logits, a question's wording moves the undecided, which makes no poll an outlier
WITNESSES = 2  # other pollsters who must agree with a poll to clear it
NEARBY_DAYS = 14
NEARBY_POLLS = 3  # on each side, however long ago they were
ORDINARY = 10  # imagined polls at the usual distance, which keep a few bad ones from setting the scale


def poll_weights(model: TrendModel, solution: Solution) -> Array:
    """A weight from 0 to 1 for each poll. The polls are in order of their last days."""
    day, df = model.day, model.df
    distance, direction, leverage = _leave_one_out(
        solution, WORDING**2 * np.outer(model.toward_rest, model.toward_rest)
    )
    # A model may understate every poll's error, as `walk` does. Outliers are the polls that stand out even so.
    ratios = np.append(distance / np.sqrt(chdtri(df, 0.5)), np.ones(ORDINARY))
    distance = distance / max(np.median(ratios), 1)
    excess = distance - np.sqrt(chdtri(model.named_df, RARE))

    pollster = solution.layout.pollster
    if pollster.max() < WITNESSES:
        pollster = np.arange(len(day))  # with so few pollsters, their own other polls must do
    for poll in np.flatnonzero(excess > 0).tolist():
        near = _nearby(poll, day)
        near = near[pollster[near] != pollster[poll]]
        excess[poll] -= _support(distance[near] * (direction[near] @ direction[poll]), pollster[near])

    pull = (1 + (np.maximum(excess, 0) / QUARTERED) ** 2) ** -2
    # A large or lonely poll would still move the trend at that weight. This one leaves it that part of its pull.
    weight = pull * (1 - leverage) / (1 - pull * leverage)
    return np.where(weight > 0.99, 1, weight)


def _leave_one_out(solution: Solution, leeway: Array) -> tuple[Array, Array, Array]:
    """Each poll against the posterior without it: its Mahalanobis distance, its direction, and its leverage.

    The direction is a unit vector, with zero for the options that the poll did not ask. The leverage is the part
    of the gap that the poll would close at full weight. `leeway` is a further covariance that every poll is allowed.
    """
    _, curvature, weight = solution.readings
    *_, scores, covariances = moments(solution)
    identity = np.eye(solution.layout.width)
    # A poll says nothing of the options that it did not ask, so its curvature is singular without this ridge.
    residual = np.linalg.solve(curvature + 1e-6 * identity, scores[:, :, None])
    removal = np.linalg.inv(identity - weight[:, None, None] * covariances @ curvature)
    residual, covariances = removal @ residual, removal @ covariances
    shrinkage = np.linalg.inv(identity + curvature @ (covariances + leeway))
    precision = shrinkage @ curvature

    surprise = precision @ residual
    squared_distance = np.maximum((residual.mT @ surprise).ravel(), 1e-12)
    leverage = (surprise.mT @ covariances @ surprise).ravel() / squared_distance
    direction = surprise[:, :, 0] / np.sqrt(np.maximum(precision.diagonal(axis1=1, axis2=2), 1e-6))
    direction /= np.maximum(np.linalg.norm(direction, axis=1, keepdims=True), 1e-12)
    return np.sqrt(squared_distance), direction, np.clip(leverage, 0, 1 - 1e-9)


def _nearby(poll: int, day: Array) -> Array:
    first, last = np.searchsorted(day, [day[poll] - NEARBY_DAYS, day[poll] + NEARBY_DAYS + 1])
    return np.arange(max(min(first, poll - NEARBY_POLLS), 0), min(max(last, poll + NEARBY_POLLS + 1), len(day)))


def _support(agreement: Array, pollster: Array) -> float:
    """How far the most agreeing pollsters stray the same way, on average, beyond one standard deviation of chance."""
    best = np.zeros(pollster.max(initial=0) + 1)
    np.maximum.at(best, pollster, agreement - 1)
    return np.sort(best)[-WITNESSES:].sum() / WITNESSES
