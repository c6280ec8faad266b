"""Fits on the archive, cached, and the choice of the fit that may forecast a cycle."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from forecast.elections.election import Election
from forecast.errors import ForecastError
from forecast.models.fit import Fit, from_stored, load_fit
from forecast.models.model import Model
from forecast.models.model_files import MODELS, fingerprint, load_model
from forecast.models.shipped import shipped_fit
from historical_data import archive
from historical_data import simulated as simulation
from historical_data.archive import CYCLES
from historical_data.cache import cached, source_digest

ModelSource = str | Path | Model | Fit


def resolve(source: ModelSource) -> Model | Fit:
    """A model by name or TOML file, or a fit by its JSON parameter file."""
    if isinstance(source, Fit):
        return source
    if isinstance(source, Model) or source in MODELS or not Path(source).is_file():
        return load_model(source)
    is_json = Path(source).read_bytes().lstrip().startswith(b"{")
    return load_fit(source) if is_json else load_model(source)


def election(cycle: int, *, simulated: bool = False) -> Election:
    return simulation.simulated_election(cycle) if simulated else archive.load(cycle)


def fit(model: ModelSource = "standard", *, through: int = CYCLES[-1], simulated: bool = False) -> Fit:
    """The model fitted on every election from the archive's first up to the year `through`."""
    chosen = resolve(model)
    if not CYCLES[0] <= through <= CYCLES[-1] + 1:
        raise ForecastError(f"The archive cannot be fitted through {through}. Choose {CYCLES[0]} to {CYCLES[-1]}.")
    return fits_before(chosen.model if isinstance(chosen, Fit) else chosen, [through + 1], simulated=simulated)[0]


def fit_before(cycle: int, model: ModelSource = "standard", *, simulated: bool = False) -> Fit:
    """The fit that may forecast `cycle`: the shipped one for a later election, else one on earlier cycles alone."""
    chosen = resolve(model)
    if isinstance(chosen, Model) and cycle > CYCLES[-1] and not simulated:
        for name in MODELS:
            if fingerprint(chosen) == fingerprint(load_model(name)):
                return replace(shipped_fit(name), model=chosen)
    return fits_before(chosen, [cycle], simulated=simulated)[0]


def fits_before(model: Model | Fit, cycles: Sequence[int], *, simulated: bool) -> list[Fit]:
    """For each cycle, the model fitted on the cycles before it. A fit that is given stands for all of them."""
    if isinstance(model, Fit):
        if model.simulated and not simulated:
            raise ForecastError("These parameters were fitted on simulated data. Refit without --simulated.")
        return [model] * len(cycles)
    if min(cycles) <= CYCLES[0]:
        raise ForecastError(f"No election before {min(cycles)} is on hand to fit on. Choose a later one.")
    last_seen = [max(past for past in CYCLES if past < cycle) for cycle in cycles]

    @cache
    def chain() -> dict[int, Fit]:
        history = [election(cycle, simulated=simulated) for cycle in CYCLES if cycle <= max(last_seen)]
        return fit_each(model, history)

    key = cache_key(model, simulated=simulated)
    if key is None:
        return [chain()[through] for through in last_seen]

    def stored(through: int) -> str:
        return cached("fits", f"{key}-{through}", lambda: chain()[through].to_json())

    texts = [stored(through) for through in last_seen]
    if chain.cache_info().currsize:
        for through in chain():
            stored(through)
    return [from_stored(json.loads(text), model) for text in texts]


def fit_each(model: Model, history: Sequence[Election]) -> dict[int, Fit]:
    """The fit through each election, by year."""
    from forecast.models.estimation import fits

    return {one.through: one for one in fits(model, history)}


def cache_key(model: Model, *, simulated: bool) -> str | None:
    """Changes with the model, the code and the data. None where the model's code cannot be hashed."""
    digest = fingerprint(model)
    return digest and f"{digest[:20]}-{source_digest('forecast', 'historical_data')}{'-simulated' * simulated}"
