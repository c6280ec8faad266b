"""Ablations and parameter grids, as lists of models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from forecast.errors import ForecastError
from forecast.models.model import Model
from forecast.models.model_files import OPTIONS

MOST_VARIANTS = 1_000


def ablations(model: Model, terms: Iterable[str]) -> list[Model]:
    """The model without each term in turn. `a+b` leaves both out at once, and `tails` makes the errors normal."""
    variants = []
    for term in terms:
        parts = [part.strip() for part in term.split("+")]
        without = (*model.without, *(part for part in parts if part != "tails"))
        name = f"{model.name} without {term}"
        variants.append(replace(model, name=name, without=without, tails=model.tails and "tails" not in parts))
        variants[-1].check()
    return variants


def grid(model: Model, settings: Mapping[str, Sequence[Any]]) -> list[Model]:
    """The model at every combination of the values. A key is an option, or a parameter to hold fixed."""
    if (size := prod(map(len, settings.values()))) > MOST_VARIANTS:
        raise ForecastError(
            "past_limit",
            "The grid has {size:,} points, and the limit is {most_variants:,}.",
            remedy="Give fewer values.",
            size=size,
            most_variants=MOST_VARIANTS,
        )
    variants = []
    for values in product(*settings.values()) if settings else ():
        point = dict(zip(settings, values, strict=True))
        name = f"{model.name} with {', '.join(f'{key}={value}' for key, value in point.items())}"
        options = {key: point.pop(key) for key in OPTIONS if key in point}
        variants.append(replace(model, name=name, fixed={**model.fixed, **point}, **options))
        variants[-1].check()
    return variants
