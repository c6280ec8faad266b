"""How the errors of a model's forecasts move together."""

import numpy as np
from scipy import sparse

from forecast.components.terms import Array
from forecast.engine.posterior import Posterior
from forecast.models.model import Model


def correlation(model: Model, posterior: Posterior) -> Array:
    """The correlation matrix of the races' errors, without the nation."""
    covariance = posterior.covariance[:-1, :-1] if model.joint else _shared_errors(model, posterior)
    sd = np.sqrt(covariance.diagonal())
    return covariance / np.outer(sd, sd)


def _shared_errors(model: Model, posterior: Posterior) -> Array:
    """Races forecast one at a time still share errors: pass those through each race's own weights."""
    known, values = posterior.known, posterior.values
    shared = model.equations(known)
    variance = posterior.covariance.diagonal()
    race = known.polls.race
    own_weight = posterior.poll_errors.solve(posterior.slope * variance[race])
    on_polls = sparse.csr_array((own_weight, (race, np.arange(len(race)))), shape=(len(variance), len(race)))[:-1]
    share = posterior.prior_share[:-1]
    on_prior = sparse.diags_array(share * posterior.prior.stretch[:-1])

    mood = share * (shared.races.slopes @ shared.races.coefficients(values))
    covariance = np.outer(mood, mood) * variance[-1]
    for weights, equation in ((on_polls, shared.polls), (on_prior, shared.races)):
        noise, effects = equation.variances(values)
        on_effects = weights @ equation.z
        covariance += (on_effects @ sparse.diags_array(effects) @ on_effects.T).toarray()
        covariance += np.diag(weights.power(2) @ noise.sum(axis=0))
    return covariance + np.diag(np.isnan(posterior.mean[:-1]))
