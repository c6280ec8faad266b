"""Models by name, from TOML files, and as plain data."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from forecast.components import COMPONENTS
from forecast.errors import ForecastError, note_of
from forecast.models.component_code import load_component, untrusted
from forecast.models.model import Model

BUILT_IN = Path(__file__).parent.parent / "data"
MODELS = ("average", "textbook", "standard", "ratings")
OPTIONS = tuple(f.name for f in fields(Model) if f.name not in ("name", "components", "without", "fixed"))


def load_model(source: str | Path | Model, *, trust: bool = False) -> Model:
    """A built-in model by name, or the one that a TOML file describes.

    Parameters
    ----------
    source : `average`, `textbook`, `standard` or `ratings`, or the path of a model file.
    trust : lets the file run the Python of the components that it names. Without it, such a file is refused.

    Examples
    --------
    >>> load_model("textbook").pseudo_poll_weight
    0.35
    """
    if isinstance(source, Model):
        source.check()
        return source
    path = BUILT_IN / f"{source}.toml" if source in MODELS else Path(source)
    if not path.is_file():
        raise ForecastError(
            "unknown_model",
            "There is no model {name!r}.",
            remedy="Name a file, or one of {choices}.",
            name=str(source),
            choices=list(MODELS),
        )
    try:
        description = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        named = description.get("components")
        code = [key for key in named if ":" in key] if isinstance(named, dict) else []
        if trust or not code:
            return from_description({"name": path.stem, **description}, folder=path.parent)
    except ValueError as problem:
        cause = note_of(problem, "bad_model_file")
        raise ForecastError(cause.kind, "{path}: {problem}", path=path, problem=cause) from None
    raise untrusted(path, code)


def from_description(description: Mapping[str, Any], *, folder: Path) -> Model:
    """The model that a file's contents describe. Paths in it are relative to `folder`."""
    kinds = {"name": str, "extends": str, "components": dict, "without": list, "fixed": dict}
    for key, value in description.items():
        if key not in (*kinds, *OPTIONS):
            raise ForecastError(
                "unknown_setting",
                "{key!r} is no setting.",
                remedy="Choose from: {choices}.",
                key=key,
                choices=(*kinds, *OPTIONS),
            )
        if not isinstance(value, kinds.get(key, object)):
            shape = {str: "text in quotes", dict: "a table", list: "a list in brackets"}[kinds[key]]
            raise ForecastError(
                "bad_setting", "{key} is {value!r}.", remedy="It must be {shape}.", key=key, value=value, shape=shape
            )
    parent = description.get("extends")
    if parent is not None and parent not in MODELS:
        raise ForecastError(
            "unknown_model",
            "A model cannot extend {parent!r}.",
            remedy="Choose from: {choices}.",
            parent=parent,
            choices=list(MODELS),
        )
    base = load_model(parent) if parent else Model("", {})
    added = dict(load_component(key, options, folder) for key, options in description.get("components", {}).items())
    model = replace(
        base,
        name=description["name"],
        components={**base.components, **added},
        without=(*base.without, *map(str, description.get("without", ()))),
        fixed={**base.fixed, **_dotted(description.get("fixed", {}))},
        **{key: description[key] for key in OPTIONS if key in description},
    )
    if not model.components:
        raise ForecastError(
            "no_components", "The model has no components.", remedy='List some, or add extends = "standard".'
        )
    model.check()
    return model


def describe(model: Model) -> dict[str, Any]:
    """The model as plain data, which `from_description` reads back."""
    return {
        "name": model.name,
        "components": {key: asdict(component) for key, component in model.components.items()},
        **{key: getattr(model, key) for key in OPTIONS},
        "without": list(model.without),
        "fixed": dict(model.fixed),
    }


def fingerprint(model: Model) -> str | None:
    """A hash of all that the model does, or None if it has a component whose code is in no named file."""
    digest = hashlib.sha256(json.dumps(describe(model) | {"name": ""}, default=repr).encode())
    for key in model.components:
        if key not in COMPONENTS:
            place = key.rpartition(":")[0]
            if not place.endswith(".py"):
                return None
            digest.update(type(model.components[key]).__dict__["source_digest"])
    return digest.hexdigest()


def _dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `a.b = 1` as nested tables; this joins the names again."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
