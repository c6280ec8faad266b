"""What a component is made of: parameters, mean shifts and random effects.

A component describes two things, by yielding terms: how a poll differs from the true margin θ, and what θ
is expected to be before any poll. The engine fits, predicts and explains whatever the terms add up to.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forecast.components.rows import Rows

Array = NDArray[Any]


@dataclass(frozen=True)
class Coefficient:
    """A parameter with the prior N(`centre`, `doubt`²)."""

    name: str
    label: str
    centre: float = 0.0
    doubt: float = 1.0


@dataclass(frozen=True)
class Scale:
    """A standard deviation, whose logarithm has the prior N(log `centre`, `doubt`²)."""

    name: str
    label: str
    centre: float
    doubt: float = 0.7


Parameter = Coefficient | Scale


@dataclass(frozen=True)
class Shift:
    """Adds `coefficient · x` to each row's mean."""

    coefficient: Coefficient
    x: ArrayLike = 1.0


@dataclass(frozen=True)
class Slope:
    """Adds `coefficient · x · θ`: the race's own θ for a poll, and the national θ for a race."""

    coefficient: Coefficient
    x: ArrayLike = 1.0


@dataclass(frozen=True)
class Noise:
    """An independent error in each row, with standard deviation `sd · size · exp(Σ coefficient · widen)`."""

    sd: Scale
    size: ArrayLike = 1.0
    widen: Mapping[Coefficient, ArrayLike] = field(default_factory=dict)


@dataclass(frozen=True)
class Effect:
    """A random effect: rows that agree on every array in `by` share one normal draw, times their `loading`.

    With no `by`, all rows share it. A loading with k columns gives each group k independent draws. A draw's
    standard deviation is `sd · exp(Σ coefficient · widen)`, so `widen` must not vary within a draw's rows.
    """

    sd: Scale
    by: tuple[Array, ...] = ()
    loading: ArrayLike = 1.0
    widen: Mapping[Coefficient, ArrayLike] = field(default_factory=dict)


Term = Shift | Slope | Noise | Effect


@dataclass(frozen=True)
class Component:
    """One term of the model. Override any of the three methods; dataclass fields are its options."""

    label: ClassVar[str] = ""

    def polls(self, polls: Rows) -> Iterable[Term]:
        """The terms of `Y - θ`, for each poll."""
        return ()

    def races(self, races: Rows) -> Iterable[Term]:
        """The terms of θ, for each contested race."""
        return ()

    def nation(self, nation: Rows) -> Iterable[Term]:
        """The terms of the national θ, the House popular vote, in a table of one row."""
        return ()


def side(party: Array) -> Array:
    """+1 for DEM, -1 for REP and 0 for anything else."""
    return (party == "DEM").astype(float) - (party == "REP")


def or_zero(x: Array) -> Array:
    """Zero where `x` is unknown, so that its term drops out."""
    return np.where(np.isnan(x), 0.0, x)
