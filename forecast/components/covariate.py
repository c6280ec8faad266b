"""A user's own signal, named in a model file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from forecast.components.rows import Rows
from forecast.components.terms import (
    Array,
    Coefficient,
    Component,
    Noise,
    Scale,
    Shift,
    Term,
    incumbency,
    last_result,
    or_zero,
)
from forecast.errors import ForecastError


@dataclass(frozen=True)
class Covariate(Component):
    """Adds `β · value` to the prior of each race, and of the national vote, that has a value.

    name, names: one or several dated covariates, or further columns of the races.
    doubt: the standard deviation of β's prior, in points of margin for each unit of the value.
    """

    label = "Fundamentals"

    name: str = ""
    names: Sequence[str] = ()
    doubt: float = 10.0

    def __post_init__(self) -> None:
        listed = [self.names] if isinstance(self.names, str) else self.names
        if not (isinstance(listed, list | tuple) and all(isinstance(name, str) for name in (self.name, *listed))):
            raise ForecastError(
                "bad_covariate", 'The covariate\'s names must be text, as in covariate = {{names = ["ads"]}}.'
            )
        if not (names := tuple(dict.fromkeys(name.strip().lower() for name in (self.name, *listed) if name))):
            raise ForecastError(
                "bad_covariate", "The covariate has no name.", remedy='Write it as covariate = {{name = "ads"}}.'
            )
        if not (isinstance(self.doubt, Real) and 0 < self.doubt < np.inf):
            raise ForecastError(
                "bad_covariate",
                "The covariate's doubt is {doubt!r}.",
                remedy="Give a number above zero.",
                doubt=self.doubt,
            )
        object.__setattr__(self, "names", names)

    @property
    def often_missing(self) -> tuple[str, ...]:
        return tuple(self.names)

    def races(self, races: Rows) -> Iterator[Term]:
        for name in self.names:
            dated, column = races.covariate(name), pd.to_numeric(races.column(name), errors="coerce")
            value, parameter = np.where(np.isnan(dated), column, dated), f"covariate.{name}"
            yield from self._terms(parameter, name, value)
            # A signal may repeat what the fundamentals say. They must keep their whole weight where it is missing.
            known, label = ~np.isnan(value), f"Interaction of known {name} with the fundamentals"
            yield Shift(Coefficient(f"{parameter}.lean", label, doubt=0.3), known * races.lean)
            yield Shift(Coefficient(f"{parameter}.incumbent", label, doubt=4), known * incumbency(races))
            yield Shift(Coefficient(f"{parameter}.record", label, doubt=0.2), known * last_result(races))
            yield Noise(Scale(f"{parameter}.unknown", f"Further error where {name} is unknown", 1.5), ~known)

    def nation(self, nation: Rows) -> Iterator[Term]:
        for name in self.names:
            yield from self._terms(f"covariate.{name}.national", name, nation.covariate(name))

    def _terms(self, parameter: str, label: str, value: Array) -> Iterator[Term]:
        yield Shift(Coefficient(parameter, label, doubt=self.doubt), or_zero(value))
        # With an intercept of its own, a value need not be centred, and a missing one is not read as zero.
        yield Shift(Coefficient(f"{parameter}.known", label, doubt=10), ~np.isnan(value))
