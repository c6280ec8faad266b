"""A fitted model, and its file."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from forecast.errors import ForecastError
from forecast.models.model import Model
from forecast.models.model_files import describe, from_description
from forecast.models.pollster_records import RECORD
from forecast.models.tails import Cubic, fleishman

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Fit:
    """All that a model learnt from the elections up to and including the year `through`.

    `parameters` and `third_parameters` have each parameter's `label`, `value` and standard error `se`, and
    `pollsters` has each pollster's record. `kurtosis` is that of the out-of-sample errors, and `runoff_sd` is
    how far a runoff's margin moves from November's.
    """

    model: Model
    through: int
    parameters: pd.DataFrame
    third_parameters: pd.DataFrame
    pollsters: pd.DataFrame
    kurtosis: float
    runoff_sd: float
    simulated: bool

    @cached_property
    def values(self) -> dict[str, float]:
        return self.parameters["value"].to_dict()

    @cached_property
    def cubic(self) -> Cubic:
        return fleishman(self.kurtosis)

    def __repr__(self) -> str:
        history = "simulated elections" if self.simulated else "elections"
        return f"<{self.model.name}, fitted on {history} through {self.through}>"

    def _repr_html_(self) -> str:
        return self.parameters.style.format(precision=3, escape="html").set_caption(repr(self)[1:-1]).to_html()

    def to_json(self) -> str:
        """The parameter file's text, with one line for each parameter and pollster."""
        scalars = {name: getattr(self, name) for name in ("through", "simulated", "kurtosis", "runoff_sd")}
        head = {"format": FORMAT, "model": describe(self.model), **scalars}
        parts = [f' "{key}": {json.dumps(value)}' for key, value in head.items()]
        for name in _TABLES:
            rows = getattr(self, name).to_dict("index").items()
            lines = ",".join(f"\n  {json.dumps(key)}: {json.dumps(row)}" for key, row in rows)
            parts.append(f' "{name}": {{{lines}\n }}')
        return "{\n" + ",\n".join(parts) + "\n}\n"

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.to_json(), encoding="utf-8")


_TABLES = {"parameters": "parameter", "third_parameters": "parameter", "pollsters": "pollster"}


def load_fit(path: str | Path) -> Fit:
    """Reads a parameter file. Raises ForecastError if it is damaged, or in a newer format."""
    path = Path(path)
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ForecastError(f"it is in format {stored['format']}, and this release reads format {FORMAT}")
        return from_stored(stored, from_description(stored["model"], folder=path.parent))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as problem:
        cause = f"it has no {problem}" if isinstance(problem, KeyError) else str(problem).rstrip(".")
        raise ForecastError(f"{path} is no usable parameter file: {cause}. `forecast fit` writes one.") from None


def from_stored(stored: dict[str, Any], model: Model) -> Fit:
    """The fit of `model` that a parameter file's contents hold."""
    columns = {"parameter": ["label", "value", "se"], "pollster": RECORD}
    tables = {
        name: pd.DataFrame(
            [[row[column] for column in columns[index]] for row in stored[name].values()],
            index=pd.Index(list(stored[name]), name=index, dtype="str"),
            columns=columns[index],
        )
        for name, index in _TABLES.items()
    }
    if unusable := [n for n in model.parameters() if type(stored["parameters"][n]["value"]) not in (int, float)]:
        raise ForecastError(f"{unusable[0]} is not a number")
    return Fit(
        model=model,
        through=int(stored["through"]),
        kurtosis=float(stored["kurtosis"]),
        runoff_sd=float(stored["runoff_sd"]),
        simulated=bool(stored["simulated"]),
        **tables,
    )
