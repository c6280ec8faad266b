"""Reading a parameter file, of this release or an earlier one."""

import datetime as dt
import json
import math
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from forecast.components import COMPONENTS
from forecast.components.national import VOTE_HOUSE, VOTE_STRAIGHT
from forecast.components.terms import Parameter, Scale
from forecast.elections.calendar import election_day
from forecast.elections.offices import OFFICES, Office
from forecast.errors import ForecastError, damage
from forecast.models.component_code import untrusted
from forecast.models.fit import FORMAT, TABLES, Fit
from forecast.models.model import Model
from forecast.models.model_files import from_description
from forecast.models.pollster_records import RECORD
from forecast.models.runoffs import Runoffs
from forecast.models.tails import fleishman
from forecast.models.third_candidates import THIRD

_COLUMNS = {"parameter": ["label", "value", "se"], "pollster": RECORD}
# The parameters that format 1 lacks. Where a file has none, they take their priors.
_SINCE_FORMAT_1 = re.compile(
    r"fundamentals\.((president|popular_vote)\..*|.*\.fading|crowded|unknown_holder|no_president)"
    r"|day_effect\.(president|trend)"
)


def load_fit(path: str | Path, *, trust: bool = False) -> Fit:
    """Reads a parameter file. Raises ForecastError if it is damaged, or in a newer format.

    Parameters
    ----------
    path : a file that `forecast fit` or `Fit.save` wrote.
    trust : lets the file run the Python of the components that it names. Without it, such a file is refused.

    Examples
    --------
    >>> from forecast import shipped_fit
    >>> shipped_fit().save("parameters.json")
    >>> load_fit("parameters.json").through
    2026
    """
    return read_fit(Path(path), trust, {})


def read_fit(path: Path, trust: bool, moved: Mapping[str, str]) -> Fit:
    """`moved` has the Python file to run in place of each that is gone."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] not in (1, FORMAT):
            raise ForecastError(
                "newer_format",
                "it is in format {format}, and this release reads up to format {newest}",
                format=stored["format"],
                newest=FORMAT,
            )
        description = stored["model"]
        keys = {key: key.rpartition(":") for key in description["components"]}
        description["components"] = {
            moved.get(place, place) + colon + name: description["components"][key]
            for key, (place, colon, name) in keys.items()
        }
        code = [key for key in description["components"] if key not in COMPONENTS]
        if trust or not code:
            # Before there was reweighting, a model without tails was one of normal errors throughout.
            model = from_description({"reweight": description["tails"], **description}, folder=path.parent)
            return from_stored(_from_format_1(stored) if stored["format"] == 1 else stored, model)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as problem:
        raise ForecastError(
            "bad_parameter_file",
            "{path} is no usable parameter file: {cause}.",
            remedy="`forecast fit` writes one.",
            path=path,
            cause=damage(problem),
        ) from None
    raise untrusted(path, code)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It had one runoff error for every kind of ballot, and knew nothing later than its last election day."""
    added = {"open_runoff_sd": stored["runoff_sd"], "open_runoff_rate": Runoffs().open_rate}
    return {**stored, **added, "seen_until": election_day(int(stored["through"])).isoformat()}


def _with_one_slope(stored: dict[str, Any]) -> dict[str, Any]:
    """An earlier release fitted the popular vote's whole slope on the House vote as one, so nothing is added to it."""
    none = {"label": VOTE_STRAIGHT.label, "value": 0.0, "se": 0.0}
    return {**stored, VOTE_STRAIGHT.name: stored.get(VOTE_STRAIGHT.name, none)}


def from_stored(stored: dict[str, Any], model: Model) -> Fit:
    """The fit of `model` that a parameter file's contents hold."""
    for name, row in (entry for table in TABLES for entry in stored[table].items()):
        for column, value in row.items():
            if column != "label":
                is_se = column == "se" or column.endswith("_se")
                _number(f"the {column} of {name}", value, least=0 if is_se else -math.inf)
    # A user's own offices have parameters that only the file itself can name.
    own = {name.split(".")[1] for name in stored["parameters"] if fnmatchcase(name, "fundamentals.*.lean")}
    parameters = model.parameters({name: OFFICES.get(name, Office(name)) for name in own})
    if VOTE_STRAIGHT.name in parameters and VOTE_HOUSE.name in stored["parameters"]:
        stored = {**stored, "parameters": _with_one_slope(stored["parameters"])}
    for name in parameters:
        if name not in stored["parameters"] and not _SINCE_FORMAT_1.fullmatch(name):
            raise KeyError(name)
    _check_scales(parameters, stored["parameters"])
    _check_scales(_third_parameters(), stored["third_parameters"])
    fleishman(kurtosis := _number("kurtosis", stored["kurtosis"], least=0))
    runoffs = Runoffs(
        *(_number(key, stored[key], least=1e-9) for key in ("runoff_sd", "open_runoff_sd", "open_runoff_rate"))
    )
    tables = {
        name: pd.DataFrame(
            [[row[column] for column in _COLUMNS[index]] for row in stored[name].values()],
            index=pd.Index(list(stored[name]), name=index, dtype="str"),
            columns=_COLUMNS[index],
        )
        for name, index in TABLES.items()
    }
    return Fit(
        model=model,
        through=int(stored["through"]),
        seen_until=dt.date.fromisoformat(stored["seen_until"]),
        kurtosis=kurtosis,
        runoffs=runoffs,
        simulated=bool(stored["simulated"]),
        code=dict(stored.get("code", {})),
        **tables,
    )


_third_parameters = cache(THIRD.parameters)


def _check_scales(parameters: dict[str, Parameter], stored: dict[str, Any]) -> None:
    for name, row in stored.items():
        if isinstance(parameters.get(name), Scale) and not 0 < row["value"] < 1e6:
            raise ForecastError(
                "bad_parameter",
                "{name} is {value}, and a standard deviation must be above zero and finite",
                name=name,
                value=row["value"],
            )


def _number(name: str, value: Any, *, least: float) -> float:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise ForecastError("bad_parameter", "{name} is {value!r}, which is not a number", name=name, value=value)
    if value < least:
        raise ForecastError("bad_parameter", "{name} is {value}, which is too small", name=name, value=value)
    return float(value)
