"""The second moments of a Gaussian posterior, and the gradient of the log evidence, which follows from them."""

from typing import NamedTuple

import numpy as np

from forecast.components.terms import Array
from forecast.trends.banded import Prior, Solution


class Moments(NamedTuple):
    """Posterior expectations."""

    squares: Array  # of the path's square, by knot and coordinate
    products: Array  # of its product with the next knot
    houses: Array  # of a house effect's outer product, summed over the pollsters
    scores: Array  # of each poll's score
    covariances: Array  # the covariance of what each poll is expected to read


def moments(solution: Solution) -> Moments:
    layout = solution.layout
    effects = solution.effect_root.T @ solution.effect_root
    regression = solution.path_root.backward(solution.border)  # minus that of the path on the effects
    between = regression @ -effects
    path = solution.path_root.covariance()
    left, right = (part.reshape(layout.n_blocks, -1, len(effects)) for part in (between, regression))
    path[:, 0] -= left @ right.mT
    path[:-1, 1] -= left[1:] @ right[:-1].mT

    path_mean, effect_mean = (part[:, :, 0] for part in solution.mean)
    among_houses = effects.reshape(2 * (layout.n_groups, layout.width))[1:, :, 1:]
    return Moments(
        squares=path.ravel()[layout.same_knot] + path_mean**2,
        products=path.ravel()[layout.next_knot] + path_mean[1:] * path_mean[:-1],
        houses=np.einsum("gigj->ij", among_houses) + effect_mean[1:].T @ effect_mean[1:],
        scores=solution.scores(solution.expected(*solution.mean))[:, :, 0],
        covariances=layout.poll_covariances(path, between, effects),
    )


def evidence_gradient(solution: Solution) -> Prior:
    """The log evidence's derivative in each entry of the prior, except the level's, which no model learns.

    By Fisher's identity, it is the posterior mean of the derivative of the joint log density.
    """
    prior, layout, (_, curvature, weight) = solution.prior, solution.layout, solution.readings
    squares, products, houses, scores, covariances = moments(solution)
    rho, innovation = prior.persistence, prior.innovation + layout.jumps
    squared_steps = squares[1:] - 2 * rho * products + rho**2 * squares[:-1]
    house_precision = np.linalg.inv(prior.house)
    unexplained = np.tensordot(weight, curvature - curvature @ covariances @ curvature, 1)
    return Prior(
        persistence=((products - rho * squares[:-1]) / innovation).sum(axis=0),
        innovation=((squared_steps / innovation - 1) / innovation).sum(axis=0) / 2,
        first=(squares[0] / prior.first - 1) / prior.first / 2,
        level_mean=np.zeros(layout.width),
        level=np.zeros(layout.width),
        house=house_precision @ (houses - (layout.n_groups - 1) * prior.house) @ house_precision / 2,
        poll=(weight * scores.T @ scores - unexplained) / 2,
    )
