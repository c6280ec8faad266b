"""The mixture's update against dense formulas, and expectation propagation against the truncated normal."""

import numpy as np
import pytest
from scipy import stats

from forecast.engine.conditioning import SCORES, conditional
from forecast.engine.mixture import Measurements, Mixture
from forecast.engine.propagation import Steps, Tilted


def mixture(n, scales=(0.5, 1.0, 2.0), seed=0):
    random = np.random.default_rng(seed)
    root, k = random.normal(size=(n, n)), len(scales)
    covariances = np.array([np.diag([s**2, 1.0]) for s in scales])
    local = root @ root.T / n + 0.3 * np.eye(n)
    return Mixture(np.zeros(n), local, random.normal(size=(n, 2)), np.full(k, 1 / k), np.zeros((k, 2)), covariances)


def above(edges):
    return Steps(np.array(edges, dtype=float)[:, None], np.tile([0.0, 1.0], (len(edges), 1)))


def test_an_update_is_each_normals_own_weighted_by_its_evidence():
    prior, at, value, noise = mixture(6), np.array([1, 4]), np.array([3.0, -1.0]), np.array([0.2, 1.5])
    shared = np.array([[0, 0.7], [0, 0.4]])
    after = prior.updated(Measurements(at, value, noise, shared))
    evidence = []
    for k, factors in enumerate(prior.factor_covariances):
        read = prior.loadings[at] + shared
        among = prior.local[np.ix_(at, at)] + read @ factors @ read.T + np.diag(noise)
        with_rows = prior.local[:, at] + prior.loadings @ factors @ read.T
        gain = with_rows @ np.linalg.inv(among)
        assert after.means[:, k] == pytest.approx(gain @ value)
        assert after.variances[:, k] == pytest.approx(prior.variances[:, k] - (gain * with_rows).sum(axis=1))
        evidence.append(stats.multivariate_normal(cov=among).pdf(value))
    assert after.chances == pytest.approx(np.array(evidence) / sum(evidence))


@pytest.mark.parametrize("edge", [-3.0, 0.5, 4.0, 25.0])
def test_one_step_gives_the_truncated_normal(edge):
    tilted, truth = Tilted(np.array([1.0]), np.array([2.0]), above([edge])), stats.truncnorm((edge - 1) / 2, np.inf)
    assert np.ravel(tilted.moments) == pytest.approx([truth.mean(), truth.var()], rel=1e-5)
    p = np.array([0.01, 0.5, 0.975])
    assert tilted.quantiles(p)[0] == pytest.approx(1 + 2 * truth.ppf(p), rel=1e-6)


def test_several_steps_give_the_means_and_variances_that_rejection_does():
    prior, at, edges = mixture(6, scales=(1.0,)), np.arange(4), [0.5, -0.5, 0.0, -1.0]
    drawn = np.random.default_rng(1).multivariate_normal(prior.mean, prior.covariance, 400_000)
    kept = drawn[(drawn[:, at] > edges).all(axis=1)]
    given = conditional(prior, at, above(edges), np.full(4, np.inf))
    assert len(kept) > 10_000
    assert given.mixture.mean == pytest.approx(kept.mean(axis=0), abs=0.04)
    assert np.sqrt(given.mixture.variance) == pytest.approx(kept.std(axis=0), rel=0.04)
    assert given.quantiles[at, len(SCORES) // 2] == pytest.approx(np.median(kept[:, at], axis=0), abs=0.05)
    assert (given.obeying(np.arange(6), drawn[:2000].T)[at] >= np.array(edges)[:, None]).all()
