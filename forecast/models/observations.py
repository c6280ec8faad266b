"""Past elections as equations in which θ is known, weighted by their age."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.components.inputs import Inputs, inputs
from forecast.components.terms import Array, Parameter
from forecast.elections.election import Snapshot
from forecast.engine.equation import Equation
from forecast.engine.likelihood import Observed
from forecast.engine.optimiser import Estimates, maximise
from forecast.errors import ForecastError
from forecast.models.model import Model

# Results are good to about a tenth of a point. That also keeps a covariate which foretells them from breaking the fit.
RESULT_VARIANCE = 0.1**2


class _Dated(NamedTuple):
    """One equation of one election. Where there are several versions of it, each has a `share` of its weight."""

    observed: Observed
    cycle: int
    half_life: float
    share: float

    def weight(self, year: int) -> float:
        return self.share * 0.5 ** ((year - self.cycle) / self.half_life)


@dataclass
class Observations:
    """A model's equations in the elections so far, and the latest `values` that were fitted on them."""

    model: Model
    equations: list[_Dated] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    earlier: Estimates | None = None
    earlier_through: int = 0

    def resume(self, estimates: Estimates, through: int) -> None:
        """Takes these estimates in place of the equations of the elections up to that year."""
        self.earlier, self.earlier_through, self.values = estimates, through, estimates.table["value"].to_dict()

    def add(
        self,
        view: Snapshot,
        truth: pd.Series,
        record: pd.DataFrame | None,
        *,
        share: float = 1.0,
        national: bool = True,
    ) -> None:
        """Adds one view of an election. Without `national`, its national margins are no evidence of their own."""
        model, known = self.model, decided(view, truth, record)
        half_lives = {"polls": model.half_life, "races": model.race_half_life}
        for table, observed in observe(model, known, truth).items():
            if not national and table not in half_lives:
                continue
            versions = [observed]
            if table == "races" and (optional := view.covariates["name"].isin(model.often_missing)).any():
                bare = decided(replace(view, covariates=view.covariates[~optional]), truth, record)
                versions.append(replace(observed, equation=model.prior_equation(table, bare)))
            half_life = half_lives.get(table, model.national_half_life)
            self.equations += [_Dated(one, view.cycle, half_life, share / len(versions)) for one in versions]

    def maximise(self, priors: dict[str, Parameter] | None = None) -> Estimates:
        if self.earlier is not None and not self.equations:
            return self.earlier
        newest = max(self.equations[-1].cycle, self.earlier_through)
        weighted = [(dated.observed, dated.weight(newest)) for dated in self.equations]
        earlier_weights = {
            parameter.name: 0.5 ** ((newest - self.earlier_through) / half_life)
            for observed, _, half_life, _ in (self.equations if self.earlier else ())
            for parameter in observed.equation.parameters
        }
        found = maximise(
            weighted,
            fixed=self.model.fixed,
            start=self.values,
            earlier=self.earlier,
            earlier_weights=earlier_weights,
            priors=priors,
        )
        if self.earlier:  # the parameters of which the new elections say nothing stay as they were
            untouched = self.earlier.table.drop(index=found.table.index, errors="ignore")
            found = Estimates(pd.concat([found.table, untouched]))
        self.values = found.table["value"].to_dict()
        return found


def observe(model: Model, known: Inputs, truth: pd.Series) -> dict[str, Observed]:
    """The model's equations with θ known: `polls`, and each prior that it has."""
    theta, equations = known.truth(truth), model.equations(known)
    observed = {"polls": observed_polls(equations.polls, known, theta)}
    for table, place in known.places.items():
        if (equation := getattr(equations, table)).noise_sources:
            followed = np.zeros(len(place)) if table == "nation" else np.nan_to_num(theta[known.margins.leader[place]])
            observed[table] = Observed(equation, theta[place], followed, RESULT_VARIANCE)
    if not all(np.isfinite(o.response).all() for o in observed.values()):
        missing = known.margins.result_id[np.isnan(theta)][0]
        raise ForecastError(
            "no_result", "{missing} has no result.", remedy="Fit only on elections that are over.", missing=missing
        )
    return observed


def observed_polls(equation: Equation, known: Inputs, theta: Array) -> Observed:
    own = theta[known.polls.race]
    return Observed(equation, known.polls.margin - own, own)


def decided(snapshot: Snapshot, truth: pd.Series, record: pd.DataFrame | None) -> Inputs:
    """The inputs of the races that have a result, as a fit sees them."""
    has_result = snapshot.races["race_id"].isin(truth.dropna().index)
    return inputs(replace(snapshot, races=snapshot.races[has_result]), record, finished=True)
