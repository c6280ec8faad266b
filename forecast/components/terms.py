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
    """A parameter with the prior N(`centre`, `doubt`²).

    Parameters
    ----------
    name : its name in model and parameter files.
    label : what `explain` calls it.
    centre, doubt : the prior's mean and standard deviation.

    Examples
    --------
    >>> penalty = Coefficient("appointed.penalty", "Appointed, not elected", centre=0, doubt=5)
    """

    name: str
    label: str
    centre: float = 0.0
    doubt: float = 1.0


@dataclass(frozen=True)
class Scale:
    """A standard deviation, whose logarithm has the prior N(log `centre`, `doubt`²).

    Parameters
    ----------
    name, label : as for a `Coefficient`.
    centre, doubt : the prior's median, and its standard deviation in logs.
    national : each election gives only one reading of it, so forecasts carry the uncertainty of its size.

    Examples
    --------
    >>> regional = Scale("regional", "Error shared by a region", centre=2)
    """

    name: str
    label: str
    centre: float
    doubt: float = 0.7
    national: bool = False


Parameter = Coefficient | Scale


@dataclass(frozen=True)
class Shift:
    """Adds `coefficient · x` to each row's mean.

    Parameters
    ----------
    coefficient : the parameter to fit.
    x : a number, or one for each row.

    Examples
    --------
    >>> term = Shift(Coefficient("special", "Special election"), [0, 1, 0])
    """

    coefficient: Coefficient
    x: ArrayLike = 1.0


@dataclass(frozen=True)
class Slope:
    """Adds `coefficient · x · θ`: the race's own θ for a poll, and the national θ that it follows for a race.

    Parameters
    ----------
    coefficient : the parameter to fit.
    x : a number, or one for each row.

    Examples
    --------
    >>> term = Slope(Coefficient("elasticity", "Further weight of the national mood"), [0, 1, 0])
    """

    coefficient: Coefficient
    x: ArrayLike = 1.0


@dataclass(frozen=True)
class Noise:
    """An independent error in each row, with standard deviation `sd · size · exp(Σ coefficient · widen)`.

    Parameters
    ----------
    sd : the parameter to fit.
    size : a number, or one for each row.
    widen : for each coefficient, a number or one for each row.

    Examples
    --------
    >>> term = Noise(Scale("open", "Further error of an open seat", 3), size=[0, 1, 0])
    """

    sd: Scale
    size: ArrayLike = 1.0
    widen: Mapping[Coefficient, ArrayLike] = field(default_factory=dict)


@dataclass(frozen=True)
class Effect:
    """A random effect: rows that agree on every array in `by` share one normal draw, times their `loading`.

    With no `by`, all rows share it. A loading with k columns gives each group k independent draws. A draw's
    standard deviation is `sd · exp(Σ coefficient · widen)`, so `widen` must not vary within a draw's rows.

    Parameters
    ----------
    sd : the parameter to fit.
    by : arrays of labels, one label for each row.
    loading : a number, one for each row, or a row of k for each row.
    widen : for each coefficient, a number or one for each row.

    Examples
    --------
    >>> term = Effect(Scale("regional", "Error shared by a region", 2), by=(np.array(["South", "West", "South"]),))
    """

    sd: Scale
    by: tuple[Array, ...] = ()
    loading: ArrayLike = 1.0
    widen: Mapping[Coefficient, ArrayLike] = field(default_factory=dict)


Term = Shift | Slope | Noise | Effect


@dataclass(frozen=True)
class Component:
    """One term of the model. Override any of its methods; dataclass fields are its options.

    `label` names it in explanations. `often_missing` lists covariates that it reads and that a forecast may lack:
    the fit then sees each election's races both with and without them, so that either kind of forecast is calibrated.

    Examples
    --------
    >>> class Specials(Component):
    ...     def races(self, races):
    ...         yield Noise(Scale("special", "Further error of a special election", 3), races.special)
    """

    label: ClassVar[str] = ""

    @property
    def often_missing(self) -> tuple[str, ...]:
        return ()

    def polls(self, polls: Rows) -> Iterable[Term]:
        """The terms of `Y - θ`, for each poll."""
        return ()

    def races(self, races: Rows) -> Iterable[Term]:
        """The terms of θ, for each contested race."""
        return ()

    def nation(self, nation: Rows) -> Iterable[Term]:
        """The terms of the national θ, the House popular vote, in a table of one row."""
        return ()

    def popular_vote(self, vote: Rows) -> Iterable[Term]:
        """The terms of the president's national θ, in a table of one row, or of none in a midterm."""
        return ()


def side(party: Array) -> Array:
    """+1 for DEM, -1 for REP and 0 for anything else.

    Parameters
    ----------
    party : an array of parties.

    Examples
    --------
    >>> side(np.array(["DEM", "", "REP"]))
    array([ 1.,  0., -1.])
    """
    return (party == "DEM").astype(float) - (party == "REP")


def or_zero(x: Array) -> Array:
    """Zero where `x` is unknown, so that its term drops out.

    Parameters
    ----------
    x : an array of numbers.

    Examples
    --------
    >>> or_zero(np.array([2.0, np.nan]))
    array([2., 0.])
    """
    return np.where(np.isnan(x), 0.0, x)


def incumbency(rows: Rows) -> Array:
    """The side of each race's sitting member. A president's incumbency belongs to the national vote instead."""
    return side(rows.incumbent) * rows.incumbent_runs * ~rows.electoral_college


def last_result(rows: Rows) -> Array:
    """How far each race's sitting member last ran ahead of the lean and the nation, toward the Democrats."""
    return or_zero(rows.incumbent_excess) * rows.incumbent_runs


def era_decay(rows: Rows) -> Array:
    """An exponential decay over the years: 2 up to 1998, 1 in 2010, and half as much every twelve years."""
    return np.minimum(0.5 ** ((rows.cycle - 2010) / 12), 2)
