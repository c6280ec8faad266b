"""A model: a list of components, and how to use them."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from forecast.components import COMPONENTS
from forecast.components.inputs import Inputs, inputs
from forecast.components.rows import Rows
from forecast.components.terms import Component, Effect, Noise, Parameter, Scale, Term
from forecast.elections.election import Election, Snapshot
from forecast.elections.offices import OFFICES, Office
from forecast.engine.equation import Equation
from forecast.errors import ForecastError
from forecast.notes import Note

_POSITIVE = (
    "pseudo_poll_weight",
    "recent_days",
    "half_life",
    "race_half_life",
    "national_half_life",
    "also_fit_days_out",
)


class Equations(NamedTuple):
    polls: Equation
    races: Equation
    nation: Equation
    popular_vote: Equation

    @property
    def priors(self) -> dict[str, Equation]:
        """Those of θ that say something. One with no noise term leaves its margins' prior flat."""
        return {name: e for name, e in self._asdict().items() if name != "polls" and e.noise_sources and len(e.race)}

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {p.name: p for equation in self for p in equation.parameters}


@dataclass(frozen=True)
class Model:
    """What a TOML model file describes.

    Parameters
    ----------
    name, components : what it is called, and its terms by the names that `without` uses.
    joint : forecast all races together, or else each from its own polls and prior alone.
    tails : fit the errors' kurtosis on past out-of-sample errors, or else take them as normal.
    reweight : give less weight to a poll that is far from what the other polls and the prior predict.
    pseudo_poll_weight : the prior's weight in 600-voter polls, or None for the fitted one.
    recent_days : use only the polls that end within this many days of the race's newest.
    half_life : the years after which a past election counts half in the fit.
    race_half_life : the same for the races' fundamentals, which change faster and have far more data.
    national_half_life : the same for the national margins, of which an election gives one reading.
    also_fit_days_out : fit on each past election as it stood this many days out, as well as on election day.
        A component that reads a late covariate needs it, so that the fit also sees races without one.
    without : components, or parameters by name, dotted prefix or wildcard, to leave out.
    fixed : parameters to hold at a value.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from forecast import load_model
    >>> plainer = replace(load_model("standard"), without=("day_effect",), tails=False)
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
    reweight: bool = True
    national_half_life: float = 24.0

    def __post_init__(self) -> None:
        tidy: dict[str, Any] = {"without": (self.without,) if isinstance(self.without, str) else tuple(self.without)}
        tidy["fixed"] = {name: _plain(value) for name, value in self.fixed.items()}
        for option in _POSITIVE:
            value = tidy[option] = _plain(getattr(self, option))
            optional = value is None and "half_life" not in option
            if not optional and not (type(value) in (int, float) and 0 < value < np.inf):
                raise ForecastError(
                    "bad_setting",
                    "{option} is {value!r}.",
                    remedy="Give a number above zero.",
                    option=option,
                    value=value,
                )
        for option in ("joint", "tails", "reweight"):
            tidy[option] = _plain(getattr(self, option))
            if not isinstance(tidy[option], bool):
                raise ForecastError(
                    "bad_setting",
                    "{option} is {value!r}.",
                    remedy="Give true or false.",
                    option=option,
                    value=tidy[option],
                )
        for option, value in tidy.items():
            object.__setattr__(self, option, value)

    def adding(self, component: Component, *, name: str | None = None) -> "Model":
        """This model with one more component.

        Parameters
        ----------
        component : an instance of your `Component`.
        name : the new model's. By default it is this one's, with the component's class added.

        Examples
        --------
        >>> from forecast import Component, Noise, Scale, load_model
        >>> class Specials(Component):
        ...     def races(self, races):
        ...         yield Noise(Scale("special", "Further error of a special election", 3), races.special)
        >>> model = load_model("standard").adding(Specials())
        """
        kind = type(component)
        components = {**self.components, f"{kind.__module__}:{kind.__qualname__}": component}
        return replace(self, name=name or f"{self.name}+{kind.__name__}", components=components)

    def equations(self, known: Inputs, *, separate: bool = False) -> Equations:
        """With `separate`, no race shares an effect with another."""
        priors = {table: self.prior_equation(table, known, separate=separate) for table in known.places}
        return Equations(self.poll_equation(known, separate=separate), **priors)

    def poll_equation(self, known: Inputs, *, separate: bool = False) -> Equation:
        return Equation(known.polls.race, self._terms("polls", known.polls), separate=separate)

    def prior_equation(self, table: str, known: Inputs, *, separate: bool = False) -> Equation:
        rows = known.margins.take(known.places[table])
        return Equation(np.arange(len(rows)), self._terms(table, rows), separate=separate)

    def parameters(self, offices: Mapping[str, Office] = OFFICES) -> dict[str, Parameter]:
        """Every parameter that it has for these offices, by name."""
        return self.equations(_no_data(offices)).parameters

    def race_parameters(self, offices: Mapping[str, Office] = OFFICES) -> dict[str, Parameter]:
        """Those of the races' fundamentals alone."""
        return {p.name: p for p in self.prior_equation("races", _no_data(offices)).parameters}

    def covariates(self) -> set[str]:
        """The names of the dated covariates that its components read."""
        self.equations(known := _no_data(OFFICES))
        return set(known.covariates.read)

    @property
    def notes(self) -> list[Note]:
        """Which of the user's Python it ran."""
        places = dict.fromkeys(key.rpartition(":")[0] for key in self.components if key not in COMPONENTS)
        template = "The {model} model ran the Python in {place}."
        return [Note("ran_python", template, model=self.name, place=place) for place in places if place != "__main__"]

    @property
    def often_missing(self) -> set[str]:
        return {name for key, c in self.components.items() if key not in self.without for name in c.often_missing}

    def check(self) -> None:
        """Raises ForecastError if `without` or `fixed` names something that no component has."""
        if not self.without and not self.fixed:
            return
        # A user's own office is not known until there is a history, so a parameter may name any.
        named = re.findall(r"\bfundamentals\.(\w+)\.", " ".join([*self.without, *self.fixed]))
        built_in = {key: kind() for key, kind in COMPONENTS.items() if not fields(kind)}
        widest = replace(self, components={**built_in, **self.components}, without=())
        every = widest.parameters({name: Office(name) for name in named if name != "popular_vote"} | OFFICES)
        for pattern in self.without:
            if pattern not in widest.components and not any(_matches(name, pattern) for name in every):
                raise ForecastError(
                    "unknown_term",
                    "There is no {pattern!r} to leave out.",
                    remedy="Choose from: {choices}.",
                    pattern=pattern,
                    choices=list(every),
                )
        for name, value in self.fixed.items():
            if name not in every:
                raise ForecastError(
                    "unknown_parameter",
                    "There is no parameter {name!r} to set.",
                    remedy="Choose from: {choices}.",
                    name=name,
                    choices=list(every),
                )
            number = type(value) in (int, float) and np.isfinite(value)
            if not number or (isinstance(every[name], Scale) and value < 0):
                raise ForecastError(
                    "bad_parameter",
                    "{name} is {value!r}.",
                    remedy="Give a number; a standard deviation is 0 or more.",
                    name=name,
                    value=value,
                )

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


def _no_data(offices: Mapping[str, Office]) -> Inputs:
    return inputs(replace(_empty_election(), offices=offices))


@cache
def _empty_election() -> Snapshot:
    day = dt.date(2000, 11, 7)
    return Election(day.year, day, "DEM", None, None).as_of(day)


def _plain(value: Any) -> Any:
    """A NumPy number as Python's own."""
    return value.item() if isinstance(value, np.generic) else value


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")
