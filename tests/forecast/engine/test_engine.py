"""The engine against the dense formula, numerical derivatives and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse, stats

from forecast import Coefficient, Effect, Noise, Scale, Shift, load_model, predict
from forecast.elections.demographics import usual_factors
from forecast.engine.covariance import Covariance
from forecast.engine.equation import Equation
from forecast.engine.likelihood import Observed, log_likelihood
from forecast.engine.optimiser import maximise
from forecast.engine.stacks import Structure
from forecast.models.estimation import fits
from forecast.models.observations import decided, observe
from tests.support import dense, small_fit, small_history


@given(st.integers(0, 10**6), st.integers(0, 40), st.integers(1, 6), st.integers(0, 25))
def test_the_factorisation_equals_the_dense_matrix(seed, n, n_races, n_effects):
    random = np.random.default_rng(seed)
    race = random.integers(n_races, size=n)
    z = random.normal(size=(n, n_effects)) * (random.random((n, n_effects)) < 0.4)
    z[:, ::2] *= race[:, None] == random.integers(n_races, size=z[:, ::2].shape[1])
    noise, effects, slope, y = *(random.uniform(0.2, 3, k) for k in (n, n_effects, n)), random.normal(size=(n, 2))
    k = np.diag(noise) + z * effects @ z.T
    inverse, h = np.linalg.inv(k), (race[:, None] == np.arange(n_races)) * slope[:, None]

    factorised = Covariance(Structure(race, sparse.coo_array(z)), noise, effects)
    precision, explained = factorised.diagonals()
    assert factorised.log_determinant == pytest.approx(np.linalg.slogdet(k)[1])
    assert np.allclose(factorised.solve(y), inverse @ y)
    assert np.allclose(factorised.information(slope, n_races), h.T @ inverse @ h)
    among = np.cov(random.normal(size=(n_races, 9))).reshape(n_races, n_races)
    group = 2 * factorised.structure.race + np.arange(len(slope)) % 2
    dense, found = inverse - inverse @ h @ among @ h.T @ inverse, np.zeros(inverse.shape)
    for rows, blocks in factorised.precision_within(group, slope, among):
        found[rows[:, :, None], rows[:, None, :]] = blocks
    assert np.allclose(found, dense * (group[:, None] == group))
    assert np.allclose(precision, inverse.diagonal())
    assert np.allclose(explained, effects * np.diag(z.T @ inverse @ z))


def test_the_posterior_equals_the_formula_written_out_poll_by_poll():
    past, fit = small_history()[-1], small_fit("standard")
    solved = predict(past.as_of(past.date), fit).posterior
    v = solved.values
    polls, prior = solved.known.polls, solved.equations.races

    def same(x):
        return x[:, None] == x

    knots = np.array([0, 2, 4, 7, 11, 16, 22, 30, 40, 52, 67, 90, 120, 165])
    covered = np.clip((polls.days_out[:, None] - knots[:-1]) / np.diff(knots), 0, 1)
    walk = covered * np.diff(knots) / 30 * ((knots[1:] + knots[:-1]) / 30) ** (2 * v["day_effect.pace"]) @ covered.T
    local = np.outer(polls.office != "generic", polls.office != "generic")
    close, unlike = (np.exp(-((polls.lean / 15) ** 2)), polls.demographics - usual_factors(polls.profile_lean))
    house = v["house_effect.shared"] ** 2 + v["house_effect.race"] ** 2 * same(polls.race)
    noise = v["sampling.scale"] ** 2 * 100**2 / polls.sample_size + v["sampling.floor"] ** 2
    k = (
        np.diag(noise * np.exp(2 * v["sampling.record"] * polls.past_noise) + solved.extra_variance)
        + house * same(polls.pollster) * np.exp(2 * v["house_effect.past_noise"] * polls.past_noise)
        + walk * (v["day_effect.national"] ** 2 + v["day_effect.race"] ** 2 * same(polls.race) * local)
        + v["day_effect.trend"] ** 2 * (covered * np.diff(knots**2) / 365**2) @ covered.T
        + v["shared_errors.polls.division"] ** 2 * same(polls.division) * local
        + v["shared_errors.polls.lean"] ** 2 * np.outer(polls.lean, polls.lean) / 20**2
        + v["shared_errors.polls.close"] ** 2 * np.outer(close, close) * local
        + v["shared_errors.polls.demographics"] ** 2 * unlike @ unlike.T * local
        + v["general_bias.national"] ** 2
        + v["general_bias.state"] ** 2 * same(polls.state) * local
        + v["general_bias.race"] ** 2 * same(polls.race)
    )
    mood = np.append(prior.slopes @ prior.coefficients(v), 1)
    nation = solved.equations.nation
    mean = np.append(prior.shifts @ prior.coefficients(v), 0) + mood * (nation.shifts @ nation.coefficients(v))
    regression = nation.shifts[0] * [fit.standard_errors[p.name] for p in nation.linear]
    covariance = np.pad(dense(prior, v), (0, 1)) + np.outer(mood, mood) * (dense(nation, v) + regression @ regression)
    h = (polls.race[:, None] == np.arange(len(mean))) * solved.readings.slope[:, None]
    gain = covariance @ h.T @ np.linalg.inv(h @ covariance @ h.T + k)

    assert np.abs(solved.mean - mean - gain @ (solved.readings.adjusted - h @ mean)).max() < 1e-8
    assert np.abs(solved.covariance - covariance + gain @ h @ covariance).max() < 1e-8


@pytest.mark.parametrize("table", ["polls", "races", "nation"])
def test_the_likelihood_and_its_gradient(table):
    past, fit = small_history()[-1], small_fit("standard")
    truth = past.results.set_index("race_id")["margin"]
    observed = observe(fit.model, decided(past.as_of(past.date), truth, fit.pollsters), truth)[table]
    value, gradient, _ = log_likelihood(observed, fit.values)
    normal = stats.multivariate_normal(
        cov=dense(observed.equation, fit.values) + observed.rounding * np.eye(len(observed.response))
    )
    assert value == pytest.approx(normal.logpdf(observed.residual(fit.values)), abs=1e-7)

    for parameter, slope in zip(observed.equation.parameters, gradient, strict=True):
        x = fit.values[parameter.name]
        up, down = (x * np.exp(h) if isinstance(parameter, Scale) else x + h for h in (1e-5, -1e-5))
        ends = [log_likelihood(observed, {**fit.values, parameter.name: end})[0] for end in (up, down)]
        assert slope == pytest.approx((ends[0] - ends[1]) / 2e-5, abs=1e-4)


def test_crossed_variance_components_agree_with_statsmodels():
    random = np.random.default_rng(1)
    race, firm, x = random.integers(25, size=400), random.integers(12, size=400), random.normal(size=400)
    y = 1 + 2 * x + random.normal(0, 3, 25)[race] + random.normal(0, 2, 12)[firm] + random.normal(0, 1.5, 400)
    flat = {"doubt": 1e4}
    terms = [
        Shift(Coefficient("constant", "", **flat)),
        Shift(Coefficient("x", "", **flat), x),
        Effect(Scale("race", "", 1, **flat), by=(race,)),
        Effect(Scale("firm", "", 1, **flat), by=(firm,)),
        Noise(Scale("noise", "", 1, **flat)),
    ]
    observed = Observed(Equation(race, [("", term) for term in terms]), y, 0 * y)
    ours = maximise([(observed, 1.0)], fixed={}, start={}).table["value"]

    rows = pd.DataFrame({"y": y, "x": x, "race": race, "firm": firm, "all": 1})
    parts = {"firm": "0 + C(firm)", "race": "0 + C(race)"}
    theirs = sm.MixedLM.from_formula("y ~ x", rows, groups="all", vc_formula=parts).fit(reml=False)
    assert log_likelihood(observed, ours.to_dict())[0] == pytest.approx(theirs.llf, abs=2e-3)
    expected = [*theirs.fe_params, *np.sqrt([*theirs.vcomp, theirs.scale])]
    assert list(ours[["constant", "x", "firm", "race", "noise"]]) == pytest.approx(expected, rel=0.015)


def test_the_last_of_a_chain_of_fits_is_at_the_maximum_that_scipy_finds():
    model, history = load_model("textbook"), small_history()[:-1]
    *before, fit = fits(model, history)
    half_lives = {"polls": model.half_life, "races": model.race_half_life}
    data = []
    for past, record in zip(history, [None, *(one.pollsters for one in before)], strict=True):
        truth = past.results.set_index("race_id")["margin"]
        for table, observed in observe(model, decided(past.as_of(past.date), truth, record), truth).items():
            data.append(
                (observed, 0.5 ** ((fit.through - past.cycle) / half_lives.get(table, model.national_half_life)))
            )
    parameters = [model.parameters()[name] for name in fit.values]
    names, in_logs = fit.parameters.index, np.array([isinstance(p, Scale) for p in parameters])
    centre, doubt = np.array([(np.log(p.centre) if isinstance(p, Scale) else p.centre, p.doubt) for p in parameters]).T
    ours, se = (fit.parameters[column].to_numpy(copy=True) for column in ("value", "se"))
    se[in_logs], ours[in_logs] = se[in_logs] / ours[in_logs], np.log(ours[in_logs])

    def cost(steps):
        point = ours + se * steps
        values = dict(zip(names, np.where(in_logs, np.exp(point), point), strict=True))
        total, gradient = -0.5 * (((point - centre) / doubt) ** 2).sum(), (centre - point) / doubt**2
        for observed, weight in data:
            value, slope, _ = log_likelihood(observed, values)
            total += weight * value
            gradient[names.get_indexer([p.name for p in observed.equation.parameters])] += weight * slope
        return -total, -gradient * se

    found = optimize.minimize(cost, np.full(len(names), 0.5), jac=True, method="L-BFGS-B", options={"gtol": 1e-3})
    assert found.success and np.abs(found.x).max() < 0.06  # standard errors
