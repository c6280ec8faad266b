"""Fitting a model on past elections, one after another."""

import datetime as dt
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forecast.components.inputs import Inputs, inputs
from forecast.components.terms import Array, Parameter
from forecast.elections.election import Election, Snapshot
from forecast.elections.offices import Office
from forecast.engine.equation import Equation
from forecast.engine.likelihood import Observed
from forecast.engine.optimiser import Estimates, maximise
from forecast.errors import ForecastError
from forecast.models import pollster_records
from forecast.models.borrowing import borrowed_priors, offices_of
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.runoffs import fit_runoffs, past_runoffs
from forecast.models.tails import fleishman
from forecast.models.third_candidates import THIRD, standing, third_contests

# The tails are fitted on the errors of forecasts made this many days out.
TAIL_HORIZONS = (0, 30)
# Results are good to about a tenth of a point. That also keeps a covariate which foretells them from breaking the fit.
ROUNDING = 0.1**2


def fit_model(model: Model, elections: Sequence[Election]) -> Fit:
    """The model fitted on finished elections.

    Parameters
    ----------
    model : as `load_model` gives it.
    elections : in any order. Races with no result are passed over.

    Examples
    --------
    >>> from forecast import load_model
    >>> from historical_data import simulated_history
    >>> fit_model(load_model("standard"), simulated_history([2020, 2022], house_seats=20))
    <standard, fitted on simulated elections through 2022>
    """
    if not elections:
        raise ForecastError("no_elections", "There are no elections to fit on.", remedy="Give at least one.")
    *_, last = fits(model, elections)
    return last


def fits(
    model: Model, elections: Iterable[Election], off_years: Container[int] = (), start: Fit | None = None
) -> Iterator[Fit]:
    """The fit as it stood after each election, in order of date. Off years get none, and count in the next one.

    Each election is first forecast from the fit before it, which gives the out-of-sample errors for the tails.
    It then enters the likelihood with the pollsters' records as they were before it, so that the fit learns
    how much a record is worth in an election that the record has not seen.

    A `start` stands for earlier elections that are not on hand. Its estimates and their covariance are the
    prior, and its pollsters' records are carried on. Its tails and runoffs, which one election barely moves, are kept.
    """
    main, third = _Evidence(model), _Evidence(THIRD)
    waiting: list[tuple[Inputs, pd.Series, int]] = []
    readings, runoffs, errors = [], [], [np.zeros(0)]
    last = start
    if start:
        main.resume(Estimates(start.parameters, start.correlations), start.through)
        third.resume(Estimates(start.third_parameters), start.through)
        readings.append(pollster_records.readings_behind(start.pollsters, start.through))
    seen_races, third_contests_fitted = False, -1
    offices: dict[str, Office] = {}
    for election in sorted(elections, key=lambda e: e.date):
        offices |= offices_of(election)
        results = election.results.set_index("race_id")
        truth, record = results["margin"], last.pollsters if last else None
        final = _thinned(election.as_of(election.date))
        # A national vote that was only guessed from a few races serves as their mood, and is no evidence of its own.
        guessed = results.index[results["rough"]]
        final = replace(final, polls=final.polls[~final.polls["race_id"].isin(guessed)])
        # An off year has too few errors to standardise.
        if last and not start and seen_races and model.tails and election.cycle not in off_years:
            errors += [_errors(final, days_out, last, truth) for days_out in TAIL_HORIZONS]

        completed, seen_until = _with_final_totals(election, final, model.often_missing)
        views = [completed]
        if model.also_fit_days_out:
            views.append(final.earlier(final.date - dt.timedelta(model.also_fit_days_out)))
        for view in views:
            main.add(view, truth, record, share=1 / len(views), national=guessed.empty)
        strength = standing(final)
        if not last or (strength >= 0.5).any():
            third.add(third_contests(final, strength.index[strength >= 0.5]), results["other_margin"], None)

        unrated = decided(final, truth, None)
        waiting.append((unrated, truth, election.cycle))
        runoffs.append(past_runoffs(unrated.races, results))
        if election.cycle in off_years:
            continue

        parameters, correlations = main.maximise(borrowed_priors(model, offices, alone=not start))
        if len(third.equations) > third_contests_fitted:
            third_parameters, third_contests_fitted = third.maximise().table, len(third.equations)
        readings += [_readings(model, *unread, main.values) for unread in waiting]
        waiting.clear()
        seen_races = seen_races or len(unrated.places["races"]) > 0
        last = Fit(
            model=model,
            through=election.cycle,
            parameters=parameters,
            correlations=correlations,
            third_parameters=third_parameters,
            pollsters=pollster_records.record(readings),
            kurtosis=_kurtosis(np.concatenate(errors)) if model.tails else 0.0,
            seen_until=seen_until,
            runoffs=fit_runoffs(pd.concat(runoffs)),
            simulated=election.simulated or bool(last and last.simulated),
        )
        if start:
            through, seen_until = max(last.through, start.through), max(seen_until, start.seen_until)
            last = replace(last, through=through, seen_until=seen_until, kurtosis=start.kurtosis, runoffs=start.runoffs)
        yield last


def _readings(model: Model, unrated: Inputs, truth: pd.Series, cycle: int, values: dict[str, float]) -> pd.DataFrame:
    polls = _observed_polls(model.poll_equation(unrated), unrated, unrated.truth(truth))
    return pollster_records.readings(polls, unrated.polls.pollster, values, cycle)


@dataclass
class _Evidence:
    """A model's equations in the elections so far: each with its year, its half-life and its share of that year."""

    model: Model
    equations: list[tuple[Observed, int, float, float]] = field(default_factory=list)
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
            self.equations += [(version, view.cycle, half_life, share / len(versions)) for version in versions]

    def maximise(self, priors: dict[str, Parameter] | None = None) -> Estimates:
        if self.earlier is not None and not self.equations:
            return self.earlier
        newest = max(self.equations[-1][1], self.earlier_through)
        weighted = [(o, share * 0.5 ** ((newest - cycle) / half_life)) for o, cycle, half_life, share in self.equations]
        fading = {
            parameter.name: 0.5 ** ((newest - self.earlier_through) / half_life)
            for observed, _, half_life, _ in (self.equations if self.earlier else ())
            for parameter in observed.equation.parameters
        }
        found = maximise(
            weighted,
            fixed=self.model.fixed,
            start=self.values,
            earlier=self.earlier,
            earlier_weights=fading,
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
    observed = {"polls": _observed_polls(equations.polls, known, theta)}
    for table, place in known.places.items():
        if (equation := getattr(equations, table)).noise_sources:
            followed = np.nan_to_num(theta[known.margins.leader[place]]) * (table != "nation")
            observed[table] = Observed(equation, theta[place], followed, ROUNDING)
    if not all(np.isfinite(o.response).all() for o in observed.values()):
        missing = known.margins.result_id[np.isnan(theta)][0]
        raise ForecastError(
            "no_result", "{missing} has no result.", remedy="Fit only on elections that are over.", missing=missing
        )
    return observed


def _observed_polls(equation: Equation, known: Inputs, theta: Array) -> Observed:
    own = theta[known.polls.race]
    return Observed(equation, known.polls.margin - own, own)


def decided(snapshot: Snapshot, truth: pd.Series, record: pd.DataFrame | None) -> Inputs:
    has_result = snapshot.races["race_id"].isin(truth.dropna().index)
    return inputs(replace(snapshot, races=snapshot.races[has_result]), record, finished=True)


def _thinned(snapshot: Snapshot) -> Snapshot:
    """Of a tracker's overlapping releases, only one for each whole new sample.

    Such releases differ less than independent polls would, which a fit would take for a lack of noise.
    """
    polls = snapshot.polls
    overlapping = polls[polls["fresh"] < 0.5].sort_values("end_date", kind="stable")
    samples = overlapping.groupby(["race_id", "pollster"])["fresh"].cumsum() + 1e-9
    whole = np.floor(samples) > np.floor(samples - overlapping["fresh"])
    polls = polls.assign(fresh=polls["fresh"].where(polls["fresh"] >= 0.5, 1.0))
    return replace(snapshot, polls=polls.drop(index=overlapping.index[~whole]))


def _with_final_totals(election: Election, final: Snapshot, names: set[str]) -> tuple[Snapshot, dt.date]:
    """The election-day snapshot, and the last day that it has seen.

    Where a race had no figure by then, its `_final` one stands in. That is later than this election, and so is known
    only to the forecasts of later ones.
    """
    late = election.covariates[election.covariates["name"].isin([f"{name}_final" for name in names])]
    late = late[~late["race_id"].isin(final.covariates["race_id"][final.covariates["name"].isin(names)])]
    if late.empty:
        return final, election.date
    stand_ins = late.assign(name=late["name"].str.removesuffix("_final"), date=pd.Timestamp(election.date))
    completed = replace(final, covariates=pd.concat([final.covariates, stand_ins]))
    return completed, max(election.date, late["date"].max().date())


def _errors(final: Snapshot, days_out: int, earlier: Fit, truth: pd.Series) -> Array:
    """The standardised errors of a forecast from an earlier fit."""
    solved = earlier.solve(final.earlier(final.date - dt.timedelta(days_out)))
    z = ((solved.known.truth(truth) - solved.mean) / solved.sd)[solved.known.margins.is_race]
    z = z[np.isfinite(z)]
    # A cycle whose errors were all too large says little about their shape, and the next fit mends their size.
    return z / np.sqrt(np.mean(z**2)) if len(z) else z


def _kurtosis(z: Array) -> float:
    """The posterior mode of the cubic's kurtosis, under a log-normal prior centred on 1."""
    from scipy.optimize import minimize_scalar

    if not len(z):
        return 1.0

    def cost(log_kurtosis: float) -> float:
        # Each race appears once for each horizon, but is one piece of evidence.
        return log_kurtosis**2 / 2 - fleishman(np.exp(log_kurtosis)).log_density(z).sum() / len(TAIL_HORIZONS)

    return float(np.exp(minimize_scalar(cost, bounds=(-4, 3), options={"xatol": 1e-3}).x))
