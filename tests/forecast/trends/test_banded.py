import numpy as np
import pytest
from scipy import sparse, stats
from scipy.linalg import block_diag

from forecast.trends.banded import Prior, Readings, solve
from forecast.trends.layout import Layout
from forecast.trends.moments import evidence_gradient, moments
from forecast.trends.outliers import _leave_one_out

PRECISION = np.array([[2.0, 0.5], [0.5, 1.0]])
RHO, STEP = np.array([0.5, 0.9]), np.array([0.3, 0.2])
HOUSE = np.array([[0.5, 0.2], [0.2, 0.4]])
PRIOR = Prior(RHO, STEP, STEP / (1 - RHO**2), np.zeros(2), np.array([1.0, 2.0]), HOUSE, 0.1 * np.eye(2))


@pytest.fixture(params=[(9, 6, 3), (30, 40, 3), (20, 60, 15)], ids=["one block", "many blocks", "long polls"])
def problem(request):
    """A layout, its readings, the polls' values, and the dense covariance of what they read without their effects."""
    random, (n, knots, reach) = np.random.default_rng(0), request.param
    averages = np.zeros((n, knots))
    for row, first in zip(averages, random.integers(knots - reach + 1, size=n), strict=True):
        row[first : first + reach] = random.dirichlet(np.ones(reach))
    firm, y = np.arange(n) % 3, random.normal(size=(n, 2))
    lag = np.abs(np.subtract.outer(*[np.arange(knots)] * 2))
    shared = sum(
        np.kron(averages @ (RHO[j] ** lag * PRIOR.first[j]) @ averages.T, np.diag(np.arange(2) == j)) for j in range(2)
    )
    shared += np.kron(np.ones((n, n)), np.diag(PRIOR.level)) + np.kron(firm[:, None] == firm, HOUSE)
    readings = Readings(y @ PRECISION, np.tile(PRECISION, (n, 1, 1)), np.ones(n))
    return Layout(sparse.csr_array(averages), firm, 2), readings, y.ravel(), shared


def test_the_banded_solution_equals_the_dense_one(problem):
    layout, readings, y, shared = problem
    solution, n = solve(layout, PRIOR, readings), len(y) // 2
    signal, noise = shared + np.kron(np.eye(n), PRIOR.poll), block_diag(*[np.linalg.inv(PRECISION)] * n)
    ratio = [stats.multivariate_normal(cov=cov).logpdf(y) for cov in (signal + noise, noise)]
    assert solution.log_evidence == pytest.approx(ratio[0] - ratio[1])
    assert np.allclose(solution.mode().ravel(), signal @ np.linalg.solve(signal + noise, y))


def test_a_weight_divides_a_polls_variance_and_holding_out_equals_refitting(problem):
    layout, readings, y, shared = problem
    weight, error = np.linspace(0.1, 1, len(y) // 2), np.linalg.inv(PRECISION) + PRIOR.poll
    solution = solve(layout, PRIOR, readings._replace(weight=weight))
    total = shared + np.kron(np.diag(1 / weight), error)
    posterior = shared - shared @ np.linalg.solve(total, shared)
    draws = solution.expected(*solution.sample(4000, np.random.default_rng(0))).reshape(len(y), -1)
    assert draws.var(axis=1) == pytest.approx(posterior.diagonal(), rel=0.1)

    covariances, distances = moments(solution).covariances, _leave_one_out(solution, np.zeros((2, 2)))[0]
    for poll in range(len(weight)):
        own = np.arange(len(y)) // 2 == poll
        gain = shared[own][:, ~own] @ np.linalg.inv(total[~own][:, ~own])
        gap, variance = y[own] - gain @ y[~own], shared[own][:, own] - gain @ shared[~own][:, own] + error
        assert np.allclose(covariances[poll], posterior[own][:, own])
        assert distances[poll] == pytest.approx(np.sqrt(gap @ np.linalg.solve(variance, gap)), rel=1e-4)


@pytest.mark.parametrize("name", ["persistence", "innovation", "first", "house", "poll"])
def test_the_gradient_equals_the_evidences_slope(problem, name):
    layout, readings, y, _ = problem
    readings, value = readings._replace(weight=np.linspace(0.1, 1, len(y) // 2)), getattr(PRIOR, name)
    step = np.random.default_rng(1).normal(0, 1e-6, value.shape)
    step += step.T
    up, down = (solve(layout, PRIOR._replace(**{name: value + s}), readings).log_evidence for s in (step, -step))
    gradient = getattr(evidence_gradient(solve(layout, PRIOR, readings)), name)
    assert np.sum(gradient * step) == pytest.approx((up - down) / 2, rel=1e-4)
