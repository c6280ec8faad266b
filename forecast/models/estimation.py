"""Fitting a model on past elections, one after another."""

import datetime as dt
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.components.inputs import Inputs
from forecast.components.terms import Array
from forecast.elections.election import Election, Snapshot
from forecast.elections.offices import Office
from forecast.engine.optimiser import Estimates
from forecast.errors import ForecastError
from forecast.models import pollster_records
from forecast.models.borrowing import borrowed_priors, offices_of
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.observations import Observations, decided, observed_polls
from forecast.models.runoffs import fit_runoffs, past_runoffs
from forecast.models.tails import fleishman
from forecast.models.third_candidates import THIRD, third_contests, third_strength

# The tails are fitted on the errors of forecasts made this many days out.
TAIL_HORIZONS = (0, 30)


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
    main, third = Observations(model), Observations(THIRD)
    waiting: list[tuple[Inputs, pd.Series, int]] = []  # elections whose pollsters are not yet rated, for want of a fit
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
        strength = third_strength(final)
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
        readings += [_readings(model, *past, main.values) for past in waiting]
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
    polls = observed_polls(model.poll_equation(unrated), unrated, unrated.truth(truth))
    return pollster_records.readings(polls, unrated.polls.pollster, values, cycle)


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
