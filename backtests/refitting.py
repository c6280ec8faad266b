"""Fits on the archive, cached, and the choice of the fit that may forecast a cycle."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.models.fit import Fit, from_stored, load_fit
from forecast.models.model import Model
from forecast.models.model_files import MODELS, fingerprint, load_model
from forecast.models.shipped import shipped_fit
from historical_data.archive import archived_history
from historical_data.cache import cached, source_digest
from historical_data.histories import HistorySource, choose_history

ModelSource = str | Path | Model | Fit


def resolve(source: ModelSource, trust: bool = False) -> Model | Fit:
    """A model by name or TOML file, or a fit by its JSON parameter file."""
    if isinstance(source, Fit):
        return source
    if isinstance(source, Model) or source in MODELS or not Path(source).is_file():
        return load_model(source)
    is_json = Path(source).read_bytes().lstrip().startswith(b"{")
    return load_fit(source) if is_json else load_model(source)


def election(cycle: int, *, simulated: bool = False) -> Election:
    return choose_history(simulated=simulated).election(cycle)


def fit(
    model: ModelSource = "standard",
    *,
    through: int | None = None,
    history: HistorySource = None,
    archive: bool = True,
    simulated: bool = False,
    trust: bool = False,
) -> Fit:
    """The model fitted on every election from the history's first up to the year `through`."""
    past, chosen = choose_history(history, archive, simulated), resolve(model, trust)
    first, last = past.cycles[0], past.cycles[-1]
    through = last if through is None else int(through)
    if not first <= through <= last + 1:
        raise ForecastError(f"The history cannot be fitted through {through}. Choose {first} to {last}.")
    return fits_before(chosen.model if isinstance(chosen, Fit) else chosen, [through + 1], past)[0]


def fit_before(
    cycle: int,
    model: ModelSource = "standard",
    history: History | None = None,
    trust: bool = False,
    *,
    simulated: bool = False,
) -> Fit:
    """The fit that may forecast `cycle`: the shipped one if it saw the same elections, else one made on them."""
    history, chosen = history or choose_history(simulated=simulated), resolve(model, trust)
    if isinstance(chosen, Model) and cycle > history.cycles[-1] and history.digest == archived_history().digest:
        for name in MODELS:
            if fingerprint(chosen) == fingerprint(load_model(name)):
                return replace(shipped_fit(name), model=chosen)
    return fits_before(chosen, [cycle], history)[0]


def fits_before(model: Model | Fit, cycles: Sequence[int], history: History) -> list[Fit]:
    """For each cycle, the model fitted on the cycles before it. A fit that is given stands for all of them."""
    if isinstance(model, Fit):
        if model.simulated and not history.simulated:
            raise ForecastError("These parameters were fitted on simulated data. Refit without --simulated.")
        return [model] * len(cycles)
    last_seen = [history.last_before(cycle) for cycle in cycles]

    @cache
    def chain() -> dict[int, Fit]:
        return fit_each(model, history.before(max(cycles)))

    key = cache_key(model, history)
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


def cache_key(model: Model, history: History) -> str | None:
    """Changes with the model, the code and the data. None where the model's code cannot be hashed."""
    digest = fingerprint(model)
    return digest and f"{digest[:20]}-{source_digest('forecast')}-{history.digest}"
