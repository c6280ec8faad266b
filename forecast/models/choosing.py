"""The fit that forecasts a coming election."""

from dataclasses import replace
from pathlib import Path

from forecast.elections.history import History
from forecast.elections.offices import OFFICES
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.model_files import MODELS, fingerprint, load_model
from forecast.models.parameter_files import load_fit
from forecast.models.shipped import shipped_fit

ModelSource = str | Path | Model | Fit


def resolve(source: ModelSource, trust: bool = False) -> Model | Fit:
    """A model by name or TOML file, or a fit by its JSON parameter file, which runs no Python without `trust`."""
    if isinstance(source, Fit):
        return source
    if isinstance(source, Model) or source in MODELS or not Path(source).is_file():
        return load_model(source)
    is_json = Path(source).read_bytes().lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return load_fit(source, trust=trust) if is_json else load_model(source)


def shipped_for(model: Model) -> Fit | None:
    """The package's own fit of this model, if it is one of the built-in ones under any name."""
    same = (name for name in MODELS if fingerprint(model) == fingerprint(load_model(name)))
    return next((replace(shipped_fit(name), model=model) for name in same), None)


def fit_for(cycle: int, model: Model | Fit, history: History | None) -> Fit:
    """The model fitted on the history. A few later elections alone would tell less than the shipped fit does."""
    if isinstance(model, Fit):
        return model
    shipped = shipped_for(model)
    if shipped and history is None:
        return shipped
    if history is None:
        raise ForecastError(
            f"The package ships no fit of the {model.name} model. Give a history or a parameter file, "
            "or use backtests.run, which fits it on the archive."
        )
    if shipped and shipped.through < history.cycles[0] and history.offices == OFFICES:
        return shipped
    from forecast.models.estimation import fit_model

    return fit_model(model, history.before(history.last_before(cycle) + 1))
