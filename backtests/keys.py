"""The names under which fits and backtests are cached. Each changes with all that its result depends on.

The built-in components are functions of the source and of the history, which have digests. Anyone else's may also
read a file, so their part of a key is the terms that they yield.
"""

import datetime as dt
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from backtests.plans import Plan
from forecast.components import COMPONENTS
from forecast.components.inputs import UNRATED, inputs
from forecast.components.terms import Component
from forecast.elections.history import History
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.model_files import fingerprint
from historical_data.cache import source_digest


class Keys:
    """The keys of one call. A key is None where a component's code is in no file, and so cannot be hashed."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.made: dict[tuple[int, int], str] = {}  # the call's own fits, which a read-only cache cannot keep
        self.opened: dict[tuple[int, int], Fit] = {}  # those that it has already read from their texts
        self._yielded: dict[tuple[int, int, int], str] = {}

    def fit(self, model: Model, through: int) -> str | None:
        if (description := fingerprint(model)) is None:
            return None
        terms = []
        if _foreign(model):
            from forecast.models.estimation import TAIL_HORIZONS

            years = [year for year in (*self.history.early, *self.history.cycles) if year <= through]
            terms = self._terms(model, years, sorted({0, model.also_fit_days_out or 0, *TAIL_HORIZONS}))
        return _hash([description, source_digest("forecast"), self.history.digest, through, *terms])

    def backtest(self, model: Model, plan: Plan, kind: str) -> str | None:
        fit = self.fit(model, self.history.last_before(plan.cycles[-1]))
        terms = self._terms(model, plan.cycles, plan.horizons) if fit else []
        return fit and _hash([fit, plan, kind, source_digest("backtests"), *terms])

    def _terms(self, model: Model, years: Iterable[int], horizons: Iterable[int]) -> list[str]:
        found = []
        for component in _foreign(model):
            for place in ((id(component), year, days_out) for year in years for days_out in horizons):
                if place not in self._yielded:
                    self._yielded[place] = _hash(_flattened(self._yield(component, *place[1:])))
                found.append(self._yielded[place])
        return found

    def _yield(self, component: Component, year: int, days_out: int) -> list[Any]:
        election = self.history.election(year)
        snapshot = election.as_of(election.date - dt.timedelta(days_out))
        # The pollsters' records come from the fit. Any but zeros will do, which would hide what they multiply.
        firms = snapshot.polls["pollster"].unique()
        record = pd.DataFrame(dict.fromkeys(UNRATED, np.cos(np.arange(len(firms)))), firms)
        terms = []
        for finished in (False, True):  # as a forecast sees it, and as the fit does
            known = inputs(snapshot, record, finished=finished)
            tables = {"polls": known.polls} | {name: known.margins.take(place) for name, place in known.places.items()}
            terms += [list(getattr(component, name)(rows)) for name, rows in tables.items() if len(rows)]
        return terms


def _foreign(model: Model) -> list[Component]:
    return [
        component
        for name, component in model.components.items()
        if type(component) not in COMPONENTS.values() and name not in model.without
    ]


def _flattened(part: Any) -> Iterator[Any]:
    """The names and numbers that terms are made of, in order."""
    if is_dataclass(part):
        yield type(part).__name__
        yield from _flattened([getattr(part, field.name) for field in fields(part)])
    elif isinstance(part, Mapping):
        yield from _flattened(list(part.items()))
    elif isinstance(part, list | tuple):
        yield len(part)
        for item in part:
            yield from _flattened(item)
    else:
        yield np.asarray(part).tolist()


def _hash(parts: Iterable[Any]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:32]
