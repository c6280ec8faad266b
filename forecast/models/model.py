"""A model: a list of components, and how to use them."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from forecast.components.rows import Inputs, Rows, inputs
from forecast.components.terms import Component, Effect, Noise, Parameter, Scale, Term
from forecast.elections.election import Election
from forecast.engine.equation import Equation
from forecast.errors import ForecastError


class Equations(NamedTuple):
    polls: Equation
    races: Equation
    nation: Equation


@dataclass(frozen=True)
class Model:
    """What a TOML model file describes.

    joint: forecast all races together, or else each from its own polls and prior alone.
    tails: fit the errors' kurtosis on past out-of-sample errors, or else take them as normal.
    pseudo_poll_weight: the prior's weight in 600-voter polls, or None for the fitted one.
    recent_days: use only the polls that end within this many days of the race's newest.
    half_life: the years after which a past election counts half in the fit.
    race_half_life: the same for the races' fundamentals, which change faster and have far more data.
    also_fit_days_out: fit on each past election as it stood this many days out, as well as on election day.
        A component that reads a late covariate needs it, so that the fit also sees races without one.
    without: components, or parameters by name, dotted prefix or wildcard, to leave out.
    fixed: parameters to hold at a value.
    """

    name: str
    components: Mapping[str, Component]
    joint: bool = True
    tails: bool = True
    pseudo_poll_weight: float | None = None
    recent_days: float | None = None
    half_life: float = 12.0
    race_half_life: float = 4.0
    also_fit_days_out: int | None = None
    without: tuple[str, ...] = ()
    fixed: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for option in ("pseudo_poll_weight", "recent_days", "half_life", "race_half_life", "also_fit_days_out"):
            value = getattr(self, option)
            if value is not None and not (type(value) in (int, float) and value > 0):
                raise ForecastError(f"{option} is {value!r}. Give a number above zero.")
        for option in ("joint", "tails"):
            if not isinstance(getattr(self, option), bool):
                raise ForecastError(f"{option} is {getattr(self, option)!r}. Give true or false.")

    def adding(self, component: Component, *, name: str | None = None) -> "Model":
        """This model with one more component."""
        kind = type(component)
        components = {**self.components, f"{kind.__module__}:{kind.__qualname__}": component}
        return replace(self, name=name or f"{self.name}+{kind.__name__}", components=components)

    def equations(self, known: Inputs, *, separate: bool = False) -> Equations:
        return Equations(
            Equation(known.polls.race, self._terms("polls", known.polls), separate=separate),
            Equation(np.arange(len(known.races)), self._terms("races", known.races), separate=separate),
            Equation(np.arange(1), self._terms("nation", known.nation)),
        )

    def parameters(self) -> dict[str, Parameter]:
        """Every parameter, by name."""
        return {p.name: p for e in self.equations(_no_data()) for p in (*e.linear, *e.spread)}

    def covariates(self) -> set[str]:
        """The names of the dated covariates that its components read."""
        self.equations(known := _no_data())
        return known.polls.covariates_read | known.races.covariates_read | known.nation.covariates_read

    def check(self) -> None:
        """Raises ForecastError if `without` or `fixed` names something that the model does not have."""
        every = replace(self, without=()).parameters()
        for pattern in self.without:
            if pattern not in self.components and not any(_matches(name, pattern) for name in every):
                raise ForecastError(f"There is no {pattern!r} to leave out. Choose from: {', '.join(every)}.")
        for name, value in self.fixed.items():
            if name not in every:
                raise ForecastError(f"There is no parameter {name!r} to set. Choose from: {', '.join(every)}.")
            number = type(value) in (int, float) and np.isfinite(value)
            if not number or (isinstance(every[name], Scale) and value < 0):
                raise ForecastError(f"{name} is {value!r}. Give a number; a standard deviation is 0 or more.")

    def _terms(self, table: str, rows: Rows) -> Iterator[tuple[str, Term]]:
        for key, component in self.components.items():
            if key in self.without:
                continue
            label = component.label or type(component).__name__
            for term in getattr(component, table)(rows):
                if not isinstance(term, Noise | Effect):
                    if self._keeps(term.coefficient):
                        yield label, term
                elif self._keeps(term.sd):
                    yield label, replace(term, widen={p: x for p, x in term.widen.items() if self._keeps(p)})

    def _keeps(self, parameter: Parameter) -> bool:
        return not any(_matches(parameter.name, pattern) for pattern in self.without)


def _no_data() -> Inputs:
    day = dt.date(2000, 11, 7)
    return inputs(Election(day.year, day, "DEM", None, None).as_of(day))


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")
