"""The standard model in NumPyro: the same variances and poll weights, solved by NUTS instead of by algebra."""

import time
from typing import Any, NamedTuple

import jax
import numpy as np
import numpyro
from jax import numpy as jnp
from numpyro import distributions as dist
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import NUTS

from forecast.engine.equation import Equation
from forecast.engine.posterior import Posterior

CHAINS, WARM_UP, BATCH, ENOUGH = 2, 300, 25, 400
# Short chains overstate their effective size, so the comparison with the exact answer waits for this many draws.
COMPARED = 1_500
numpyro.set_host_device_count(CHAINS)


class Sampled(NamedTuple):
    seconds: float  # warm-up and sampling, without compilation
    draws: int
    least_ess: float
    divergences: int
    mean_z: np.ndarray  # each margin's gap to the exact mean, in Monte Carlo standard errors
    sd_ratio: np.ndarray


def _effects(name: str, equation: Equation, values: Any) -> tuple[Any, Any]:
    """The sum of the equation's random effects, each a standard normal times its scale, and its noise's sd."""
    noise, variances = equation.variances(values)
    z = equation.loadings
    raw = numpyro.sample(name, dist.Normal().expand([z.shape[1]]))
    scaled = (z.data * np.sqrt(variances)[z.col]) * raw[z.col]
    return jax.ops.segment_sum(scaled, z.row, z.shape[0]), np.sqrt(noise.sum(axis=0))


def model(solved: Posterior) -> None:
    """Non-centred throughout, which suits effects that the data inform only weakly."""
    values, prior = solved.values, solved.prior
    nation = prior.centre[-1] + np.sqrt(prior.variance[-1]) * numpyro.sample("nation", dist.Normal())
    shared, own_sd = _effects("prior_effects", solved.equations.races, values)
    own = own_sd * numpyro.sample("own", dist.Normal().expand([len(own_sd)]))
    races = prior.centre[:-1] + prior.mood[:-1] * nation + shared + own
    theta = numpyro.deterministic("theta", jnp.append(races, nation))
    errors, sd = _effects("poll_effects", solved.equations.polls, values)
    numpyro.sample(
        "polls", dist.Normal(solved.slope * theta[solved.known.polls.race] + errors, sd), obs=solved.adjusted
    )


def sample(solved: Posterior) -> Sampled:
    """Times the run to an effective sample size of 400 for every margin, and then goes on, for the comparison."""
    kernel = NUTS(lambda: model(solved))
    start = jax.vmap(lambda key: kernel.init(key, WARM_UP, None, (), {}))(jax.random.split(jax.random.key(0), CHAINS))
    theta_of = kernel.postprocess_fn((), {})

    def advance(state: Any) -> Any:
        def step(state: Any, _: None) -> Any:
            state = kernel.sample(state, (), {})
            return state, (theta_of(state.z)["theta"], state.diverging)

        return jax.lax.scan(step, state, length=BATCH)

    compiled = jax.pmap(advance).lower(start).compile()
    began, state, batches, timed = time.perf_counter(), start, [], None
    for _ in range(WARM_UP // BATCH):
        state, _ = compiled(state)
    while timed is None or len(batches) * BATCH * CHAINS < COMPARED:
        state, batch = compiled(state)
        batches.append(batch)
        theta, diverging = (np.concatenate(part, axis=1) for part in zip(*batches, strict=True))
        n = theta[..., 0].size
        ess = np.minimum(np.abs(effective_sample_size(theta)), n * np.log10(n))  # Stan's cap
        if timed is None and ess.min() >= ENOUGH:
            timed = time.perf_counter() - began
    z = (theta.mean(axis=(0, 1)) - solved.mean) / (solved.sd / np.sqrt(ess))
    return Sampled(timed, n, ess.min(), int(diverging.sum()), z, theta.std(axis=(0, 1)) / solved.sd)
