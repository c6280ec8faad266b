"""A list of terms as one linear model: `response = X β + (S β) θ + error`, with `error ~ N(0, K)`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from forecast.components.terms import Array, Coefficient, Effect, Noise, Parameter, Scale, Shift, Slope, Term
from forecast.engine.covariance import Covariance
from forecast.engine.stacks import Structure
from forecast.errors import ForecastError

Values = Mapping[str, float]


@dataclass(frozen=True)
class Source:
    """Where some of the error comes from: a component, and the standard deviation of one of its terms."""

    component: str
    sd: Scale


class Equation:
    """The terms of some rows, as matrices. `race` gives each row's race, and `terms` each one's component.

    Every log standard deviation is linear in the `variance_parameters`, which makes the gradient simple.
    With `separate`, each race gets its own copy of every effect, so that none informs another.
    """

    def __init__(self, race: Array, terms: Iterable[tuple[str, Term]], *, separate: bool = False) -> None:
        self.race = race
        labelled = list(terms)
        means = [term for _, term in labelled if isinstance(term, Shift | Slope)]
        noises = [(name, term) for name, term in labelled if isinstance(term, Noise)]
        effects = [(name, term) for name, term in labelled if isinstance(term, Effect)]

        # X and S
        self.linear: list[Coefficient] = list(dict.fromkeys(term.coefficient for term in means))
        self.shifts, self.slopes = np.zeros((2, len(race), len(self.linear)))
        for term in means:
            matrix = self.shifts if isinstance(term, Shift) else self.slopes
            matrix[:, self.linear.index(term.coefficient)] += _numbers(term.x, race.shape, term.coefficient)

        # Each noise term's sd is `size · exp(features · logs)`, where `logs` holds the variance parameters.
        named: list[list[Parameter]] = [
            [term.sd, *term.widen] for _, term in labelled if isinstance(term, Noise | Effect)
        ]
        self.variance_parameters: list[Parameter] = list(dict.fromkeys(p for parameters in named for p in parameters))
        self.noise_sources = [Source(name, term.sd) for name, term in noises]
        self.noise_sizes = np.zeros((len(noises), len(race)))
        self.noise_features = np.zeros((len(noises), len(race), len(self.variance_parameters)))
        for k, (_, noise) in enumerate(noises):
            self.noise_sizes[k] = _numbers(noise.size, race.shape, noise.sd)
            self.noise_features[k, :, self.variance_parameters.index(noise.sd)] = 1
            for parameter, x in noise.widen.items():
                column = self.variance_parameters.index(parameter)
                self.noise_features[k, :, column] = _numbers(x, race.shape, parameter)

        # Each effect's sd is `exp(features · logs)`, and it has a column of Z.
        parts = [self._effect(effect, (race,) if separate else ()) for _, effect in effects]
        self.effect_sources = [Source(name, term.sd) for name, term in effects]
        self.source_of_effect = np.repeat(np.arange(len(parts)), [len(features) for _, features in parts])
        self.effect_features = np.vstack([np.zeros((0, len(self.variance_parameters))), *(f for _, f in parts)])
        starts = np.cumsum([0, *(len(features) for _, features in parts)])
        entries = [(row, start + column, x) for ((row, column, x), _), start in zip(parts, starts, strict=False)]
        rows, columns, loadings = map(np.concatenate, zip(np.zeros((3, 0), dtype=int), *entries, strict=True))
        cells = rows.astype(np.int32), columns.astype(np.int32)
        self.loadings = sparse.coo_array((loadings.astype(float, copy=False), cells), shape=(len(race), starts[-1]))

    def _effect(self, effect: Effect, also_by: tuple[Array, ...]) -> tuple[tuple[Array, Array, Array], Array]:
        """An effect's entries of Z, in a column for each draw that some row loads on, and those columns' features."""
        n = len(self.race)
        shape = (n, *np.shape(effect.loading)[1:])
        draws = shape[1] if len(shape) > 1 else 1
        loading = _numbers(effect.loading, shape, effect.sd)
        group = np.zeros(n, dtype=int)
        for labels in (*effect.by, *also_by):
            codes, distinct = pd.factorize(labels, use_na_sentinel=False)
            group = group * len(distinct) + codes
        cells = np.nonzero(loading)
        row = cells[0]
        column, used = pd.factorize(group[row] * draws + (cells[1] if len(shape) > 1 else 0))

        features = np.zeros((len(used), len(self.variance_parameters)))
        features[:, self.variance_parameters.index(effect.sd)] = 1
        for coefficient, x in effect.widen.items():
            of_cell = _numbers(x, shape, coefficient)[cells]
            of_draw = features[:, self.variance_parameters.index(coefficient)]
            of_draw[column] = of_cell
            if np.abs(of_draw[column] - of_cell).max(initial=0) > 1e-9:
                raise ForecastError(
                    "bad_term",
                    "{coefficient} widens {sd} differently in rows that share one draw.",
                    remedy="Add what it varies with to `by`, or put it in `loading`.",
                    coefficient=coefficient.name,
                    sd=effect.sd.name,
                )
        return (row, column, loading[cells]), features

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.race, self.loadings)

    @cached_property
    def z(self) -> sparse.csr_array:
        return self.loadings.tocsr()

    @property
    def parameters(self) -> list[Parameter]:
        return [*self.linear, *self.variance_parameters]

    def coefficients(self, values: Values) -> Array:
        """β"""
        return np.array([values[p.name] for p in self.linear])

    def variances(self, values: Values) -> tuple[Array, Array]:
        """The variance of each noise term in each row, and of each effect."""
        logs = np.array([unconstrained(p, values[p.name]) for p in self.variance_parameters])
        noise = (self.noise_sizes * np.exp(self.noise_features @ logs)) ** 2
        return noise, np.exp(2 * self.effect_features @ logs)

    def covariance(self, values: Values, extra_noise: Array | float = 0.0) -> Covariance:
        """K, with any further variance of each row on its diagonal."""
        noise, effects = self.variances(values)
        if not np.all(noise.sum(axis=0) > 0):
            raise ForecastError(
                "no_noise",
                "The model leaves some polls or races with no error of their own.",
                remedy="Keep the components `sampling` and `fundamentals`, or give yours a Noise term.",
            )
        return Covariance(self.structure, noise.sum(axis=0) + extra_noise, effects)

    def marginal_variance(self, values: Values) -> Array:
        """The diagonal of K."""
        noise, effects = self.variances(values)
        return noise.sum(axis=0) + self.z.power(2) @ effects

    def variance_by_source(self, values: Values, weights: Array) -> list[tuple[Source, Array]]:
        """How the variance of `weights · error` divides among the terms, for each column of weights."""
        noise, effects = self.variances(values)
        of_effect = effects[:, None] * (self.z.T @ weights) ** 2
        shared = (np.arange(len(self.effect_sources))[:, None] == self.source_of_effect) @ of_effect
        return list(zip(self.noise_sources + self.effect_sources, [*noise @ weights**2, *shared], strict=True))

    def national_errors(self, values: Values) -> tuple[Array, list[Scale]]:
        """The rows' loadings on the standard normals of the national scales, a column each, and each one's scale."""
        noise, effects = self.variances(values)
        national = np.flatnonzero(np.array([s.sd.national for s in self.effect_sources], bool)[self.source_of_effect])
        columns = [self.z[:, national].toarray() * np.sqrt(effects[national])]
        scales = [self.effect_sources[k].sd for k in self.source_of_effect[national]]
        for source, variance in zip(self.noise_sources, noise, strict=True):
            if source.sd.national:
                columns.append(np.diag(np.sqrt(variance)))
                scales += [source.sd] * len(variance)
        return np.hstack(columns), scales


def unconstrained(parameter: Parameter, value: float) -> float:
    """The value on the scale where its prior is normal. A zero Scale becomes a negligible one."""
    return float(np.log(max(value, 1e-9))) if isinstance(parameter, Scale) else value


def _numbers(x: ArrayLike, shape: tuple[int, ...], parameter: Parameter) -> Array:
    values = np.asarray(x, dtype=float)
    if not np.isfinite(values).all():
        raise ForecastError(
            "bad_term",
            "The term of {parameter} has missing or infinite values.",
            remedy="Fill them, for example with or_zero().",
            parameter=parameter.name,
        )
    return np.broadcast_to(values, shape)
