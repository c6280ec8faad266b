"""Fitting a model on past elections, one after another."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from forecast.components.rows import Inputs, inputs
from forecast.components.terms import Array
from forecast.elections.election import Election, Snapshot
from forecast.engine.likelihood import Observed, maximise
from forecast.errors import ForecastError
from forecast.models import pollster_records as pollsters
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.tails import fleishman
from forecast.models.third_candidates import THIRD, third_contests
from forecast.results.odds import solve

# The tails are fitted on the errors of forecasts made this many days out.
TAIL_HORIZONS = (0, 30)


def fit_model(model: Model, elections: Sequence[Election]) -> Fit:
    """The model fitted on `elections`, which must have results."""
    if not elections:
        raise ForecastError("There are no elections to fit on. Give at least one.")
    *_, last = fits(model, elections)
    return last


def fits(model: Model, elections: Iterable[Election]) -> Iterator[Fit]:
    """The fit as it stood after each election, in order of date.

    Each election is first forecast from the fit before it, which gives the out-of-sample errors for the tails.
    It then enters the likelihood with the pollsters' records as they were before it, so that the fit learns
    how much a record is worth in an election that the record has not seen.
    """
    main: list[tuple[dict[str, Observed], int]] = []
    third: list[tuple[dict[str, Observed], int]] = []
    readings, errors, runoffs = [], [np.zeros(0)], [np.zeros(0)]
    last = None
    for election in sorted(elections, key=lambda e: e.date):
        cycle, results = election.cycle, election.results.set_index("race_id")
        final = election.as_of(election.date)
        if last and model.tails:
            errors += [_errors(final, days_out, last, results["margin"]) for days_out in TAIL_HORIZONS]

        for days_out in (0, model.also_fit_days_out) if model.also_fit_days_out else (0,):
            view = final.earlier(final.date - dt.timedelta(days_out))
            known = decided(view, results["margin"], last.pollsters if last else None)
            main.append((observe(model, known, results["margin"]), cycle))
        contests = decided(third_contests(final), results["other_margin"], None)
        third.append((observe(THIRD, contests, results["other_margin"]), cycle))
        parameters = _maximise(model, main, last.parameters if last else None)

        unrated = decided(final, results["margin"], None)
        polls = observe(model, unrated, results["margin"])["polls"]
        readings.append(pollsters.readings(polls, unrated.polls.pollster, parameters["value"].to_dict(), cycle))
        runoffs.append((results["runoff_margin"] - results["margin"]).dropna().to_numpy())
        last = Fit(
            model=model,
            through=cycle,
            parameters=parameters,
            third_parameters=_maximise(THIRD, third, last.third_parameters if last else None),
            pollsters=pollsters.record(readings),
            kurtosis=_kurtosis(np.concatenate(errors)) if model.tails else 0.0,
            runoff_sd=_runoff_sd(np.concatenate(runoffs)),
            simulated=election.simulated or bool(last and last.simulated),
        )
        yield last


def observe(model: Model, known: Inputs, truth: pd.Series) -> dict[str, Observed]:
    """The model's equations with θ known: `polls`, and `races` and `nation` if it has those priors."""
    theta = truth.reindex(known.ids).to_numpy()
    equations = model.equations(known)
    own = theta[known.polls.race]
    observed = {"polls": Observed(equations.polls, known.polls.margin - own, own)}
    if equations.races.noise_sources:
        national = np.full(len(known.races), np.nan_to_num(theta[-1]))
        observed["races"] = Observed(equations.races, theta[:-1], national)
    if equations.nation.noise_sources:
        observed["nation"] = Observed(equations.nation, theta[-1:], np.zeros(1))
    if not all(np.isfinite(o.response).all() for o in observed.values()):
        raise ForecastError(f"{known.ids[-1]} has no result. Fit only on elections that are over.")
    return observed


def decided(snapshot: Snapshot, truth: pd.Series, record: pd.DataFrame | None) -> Inputs:
    has_result = snapshot.races["race_id"].isin(truth.dropna().index)
    return inputs(replace(snapshot, races=snapshot.races[has_result]), record)


def _maximise(model: Model, data: list[tuple[dict[str, Observed], int]], start: pd.DataFrame | None) -> pd.DataFrame:
    newest = data[-1][1]
    share = 0.5 if model.also_fit_days_out else 1.0
    weighted = [
        (observed, share * 0.5 ** ((newest - cycle) / (model.race_half_life if table == "races" else model.half_life)))
        for equations, cycle in data
        for table, observed in equations.items()
    ]
    return maximise(weighted, fixed=model.fixed, start={} if start is None else start["value"].to_dict())


def _errors(final: Snapshot, days_out: int, earlier: Fit, truth: pd.Series) -> Array:
    """The standardised errors of a forecast from an earlier fit."""
    posterior = solve(final.earlier(final.date - dt.timedelta(days_out)), earlier)
    z = ((truth.reindex(posterior.known.ids).to_numpy() - posterior.mean) / posterior.sd)[:-1]
    z = z[np.isfinite(z)]
    # A cycle whose errors were all too large says little about their shape, and the next fit mends their size.
    return z / np.sqrt(np.mean(z**2)) if len(z) else z


def _kurtosis(z: Array) -> float:
    """The posterior mode of the cubic's kurtosis, under a log-normal prior centred on 1."""

    def cost(log_kurtosis: float) -> float:
        # Each race appears once for each horizon, but is one piece of evidence.
        return log_kurtosis**2 / 2 - fleishman(np.exp(log_kurtosis)).log_density(z).sum() / len(TAIL_HORIZONS)

    return float(np.exp(minimize_scalar(cost, bounds=(-4, 3), options={"xatol": 1e-3}).x))


def _runoff_sd(changes: Array, *, guess: float = 5.0, guess_weight: float = 2.0) -> float:
    """The root mean square of past changes, with a guess that counts as two runoffs."""
    return float(np.sqrt((guess_weight * guess**2 + changes @ changes) / (guess_weight + len(changes))))
