"""The priors of a user's own office, centred on what the built-in offices have shown.

Only the races' slopes and variances are borrowed. The national vote, the polls and the pollsters keep their own priors.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from forecast.components.terms import Parameter, Scale
from forecast.elections.election import Election
from forecast.elections.offices import OFFICES, Office
from forecast.engine.equation import unconstrained
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.model_files import MODELS
from forecast.models.shipped import shipped_fit
from forecast.notes import Audience, Note

_LENDERS = {key: office for key, office in OFFICES.items() if not office.electoral_college}


def offices_of(election: Election) -> dict[str, Office]:
    """The offices that have races in it. One has districts if those races are numbered."""
    numbered = (election.races["district"] > 0).groupby(election.races["office"]).any()
    return {key: replace(election.offices[key], districts=bool(has)) for key, has in numbered.items()}


def borrowed_priors(model: Model, offices: Mapping[str, Office], *, alone: bool) -> dict[str, Parameter]:
    """New priors, by name, for a fit on the races of these offices.

    An own office's parameters are centred on the House's if it has districts, or else on the statewide offices'.
    If the fit stands `alone`, with no built-in office to learn from, those that all races share are centred too.
    """
    own = {key: office for key, office in offices.items() if key not in OFFICES}
    if not own:
        return {}
    fitted, parameters = _lender(model).values, model.race_parameters({**OFFICES, **own})
    priors = {}
    if alone and len(own) == len(offices):
        priors = {name: replace(p, centre=fitted[name]) for name, p in parameters.items() if name in fitted}
    for key, office in own.items():
        like = [other.districts == office.districts for other in _LENDERS.values()]
        for name, parameter in parameters.items():
            theirs = [name.replace(f"fundamentals.{key}.", f"fundamentals.{other}.") for other in _LENDERS]
            if name not in theirs and all(other in fitted for other in theirs):
                values = np.array([unconstrained(parameter, fitted[other]) for other in theirs])
                centre = np.exp(values[like].mean()) if isinstance(parameter, Scale) else values[like].mean()
                # The new office is taken to differ from its like as much as any two built-in offices do.
                priors[name] = replace(parameter, centre=float(centre), doubt=float(np.sqrt(2) * values.std(ddof=1)))
    return priors


def hindsight(offices: Mapping[str, Office], cycles: Iterable[int]) -> list[Note]:
    """A note, if forecasts of an own office in these years have priors that were fitted on them or on later ones."""
    own = [office.label for key, office in offices.items() if key not in OFFICES]
    if not own or not (seen := [cycle for cycle in cycles if cycle <= shipped_fit().through]):
        return []
    template = (
        "The priors for {offices:and} are centred on what Congress and the governors showed through {through}. "
        "For {cycles:and}, that is hindsight."
    )
    return [
        Note(
            "borrowed_priors",
            template,
            audience=Audience.READER,
            offices=own,
            through=shipped_fit().through,
            cycles=seen,
        )
    ]


def _lender(model: Model) -> Fit:
    """A slope depends on the terms beside it, so the lender is the built-in model whose races' terms are most alike."""
    wanted = set(model.race_parameters())
    return min(map(shipped_fit, MODELS), key=lambda fit: len(wanted ^ set(fit.model.race_parameters())))
