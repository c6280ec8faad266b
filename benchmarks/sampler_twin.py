"""The standard model in NumPyro: the same variances and poll weights, solved by NUTS instead of by algebra.

`python -m benchmarks.sampler_twin time 2022` times it, and `... compare 2020` checks the exact posterior against it.
The twin shares the components' terms and the parameters' values with the engine, and none of the engine's algebra.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import numpy as np
import numpyro
from jax import numpy as jnp
from numpyro import distributions as dist
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import NUTS

import backtests
from forecast.components.rows import Rows
from forecast.components.terms import Array
from forecast.engine.equation import Equation, Values
from forecast.models.solution import Solution

CHAINS, WARM_UP, BATCH, ENOUGH = 2, 300, 25, 400
# Short chains overstate their effective size, so the comparison with the exact answer waits for this many draws.
COMPARED = 1_500
# How far any mean may be off, in Monte Carlo standard errors, and the standard deviations on average.
MOST_GAP, MOST_SD_ERROR = 4.5, 0.02
# The House vote leads the popular vote, and each of them leads its races.
LEADERS_FIRST = ("nation", "popular_vote", "races")
numpyro.set_host_device_count(CHAINS)


class Chains(NamedTuple):
    seconds: float  # warm-up and sampling, without compilation
    theta: Array  # chain, draw, margin
    ess: Array
    divergences: int

    @property
    def draws(self) -> int:
        return self.theta[..., 0].size


def _effects(name: str, equation: Equation, values: Values, extra_variance: Array) -> tuple[Any, Array]:
    """The sum of the equation's random effects, each a standard normal times its scale, and its noise's sd."""
    noise, variances = equation.variances(values)
    z = equation.loadings
    raw = numpyro.sample(f"{name}_effects", dist.Normal().expand([z.shape[1]]))
    scaled = (z.data * np.sqrt(variances)[z.col]) * raw[z.col]
    return jax.ops.segment_sum(scaled, z.row, z.shape[0]), np.sqrt(noise.sum(axis=0) + extra_variance)


def _sums(margins: Rows) -> Iterator[tuple[int, Array, Array]]:
    """Each race that is a sum, its parts, and their shares of its turnout."""
    for total in np.flatnonzero(margins.is_race & margins.summed):
        inside = True if margins.national[total] else margins.state == margins.state[total]
        parts = np.flatnonzero(margins.is_race & ~margins.summed & (margins.office == margins.office[total]) & inside)
        yield total, parts, margins.turnout[parts] / margins.turnout[parts].sum()


def _with_one_popular_vote(solved: Solution, theta: Array, expected: Array) -> Array:
    """The races given that the states add up to the vote that they follow, by Matheron's rule."""
    margins, place, equation = solved.known.margins, solved.known.places["races"], solved.equations.races
    for total, parts, shares in _sums(margins):
        if margins.national[total]:
            weights, vote = np.bincount(parts, shares, len(margins))[place], theta[margins.leader[total]]
            noise, effects = equation.variances(solved.values)
            with_sum = noise.sum(axis=0) * weights + equation.z @ (effects * (equation.z.T @ weights))
            variance = weights @ with_sum
            numpyro.sample("one_vote", dist.Normal(expected @ weights - vote, variance**0.5), obs=0.0)
            theta = theta.at[place].add(with_sum * (vote - theta[place] @ weights) / variance)
    return theta


def model(solved: Solution) -> None:
    """Non-centred throughout, which suits effects that the data inform only weakly."""
    known, values = solved.known, solved.values
    theta = jnp.zeros(len(known.ids))
    for table in (table for table in LEADERS_FIRST if len(known.places[table])):
        equation, place = getattr(solved.equations, table), known.places[table]
        beta = equation.coefficients(values)
        expected = equation.shifts @ beta + (equation.slopes @ beta) * theta[known.margins.leader[place]]
        shared, sd = _effects(table, equation, values, solved.coefficient_variance[place])
        own = sd * numpyro.sample(f"{table}_own", dist.Normal().expand([len(place)]))
        theta = theta.at[place].set(expected + shared + own)
        if table == "races":
            theta = _with_one_popular_vote(solved, theta, expected)
    for total, parts, shares in _sums(known.margins):
        theta = theta.at[total].set(theta[parts] @ shares)
    numpyro.deterministic("theta", theta)

    polls = solved.equations.polls
    beta = polls.coefficients(values)
    shared, sd = _effects("polls", polls, values, solved.extra_variance)
    expected = polls.shifts @ beta + (1 + polls.slopes @ beta) * theta[known.polls.race]
    numpyro.sample("polls", dist.Normal(expected + shared, sd), obs=known.polls.margin)


def sample(solved: Solution, least_draws: int = 0) -> Chains:
    """Runs until it has these draws, and every margin has an effective sample size of 400."""
    advance, state = _compiled(solved)
    began, batches = time.perf_counter(), []
    for _ in range(WARM_UP // BATCH):
        state, _ = advance(state)
    while True:
        state, batch = advance(state)
        batches.append(batch)
        theta, diverging = (np.concatenate(part, axis=1) for part in zip(*batches, strict=True))
        n = theta[..., 0].size
        ess = np.minimum(np.abs(effective_sample_size(theta)), n * np.log10(n))  # Stan's cap
        if ess.min() >= ENOUGH and n >= least_draws:
            return Chains(time.perf_counter() - began, theta, ess, int(diverging.sum()))


def _compiled(solved: Solution) -> tuple[Callable[[Any], Any], Any]:
    """A function that takes every chain one batch further, each on its own core, and the chains' first state."""
    kernel = NUTS(lambda: model(solved))
    start = jax.vmap(lambda key: kernel.init(key, WARM_UP, None, (), {}))(jax.random.split(jax.random.key(0), CHAINS))
    theta_of = kernel.postprocess_fn((), {})

    def step(state: Any, _: None) -> Any:
        state = kernel.sample(state, (), {})
        return state, (theta_of(state.z)["theta"], state.diverging)

    return jax.pmap(lambda state: jax.lax.scan(step, state, length=BATCH)).lower(start).compile(), start


def timing(solved: Solution) -> dict[str, float]:
    chains = sample(solved)
    return {"seconds": chains.seconds, "draws": chains.draws}


def comparison(solved: Solution) -> dict[str, float]:
    """How the sampler's means and standard deviations differ from the exact ones, over all margins."""
    chains = sample(solved, COMPARED)
    gaps = np.abs(chains.theta.mean(axis=(0, 1)) - solved.mean) / (solved.sd / np.sqrt(chains.ess))
    sd_ratio = chains.theta.std(axis=(0, 1)) / solved.sd
    return {
        "draws": chains.draws,
        "least_ess": float(chains.ess.min()),
        "divergences": chains.divergences,
        "typical_gap": float(np.sqrt(np.mean(gaps**2))),
        "largest_gap": float(gaps.max()),
        "least_sd_ratio": float(sd_ratio.min()),
        "most_sd_ratio": float(sd_ratio.max()),
        "agrees": bool(gaps.max() <= MOST_GAP and abs(sd_ratio.mean() - 1) <= MOST_SD_ERROR),
    }


def main() -> None:
    jobs = {"time": timing, "compare": comparison}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("cycle", type=int)
    arguments = parser.parse_args()
    print(json.dumps(jobs[arguments.job](backtests.run(cycle=arguments.cycle).posterior)))


if __name__ == "__main__":
    main()
