"""What each term does for a backtest, and the evidence for it in the polls' own errors."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from backtests.scoring.bands import band
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.metrics import METRICS, scored
from backtests.scoring.pollster_accuracy import FINAL_DAYS, less_other_firms
from backtests.scoring.scores import shared
from forecast.components.terms import Array
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.observations import decided, observe
from forecast.models.tails import fleishman
from forecast.results.odds import margin_columns

RUNGS = {
    "Sampling error": "sampling",
    "+ house effects": "house_effect",
    "+ day effect": "day_effect",
    "+ general bias": "general_bias",
}
DAY_BINS = (0, 4, 8, 14, 21, 30, 45, 62, 90, 130, 180, 270, 365)


def ladder(evaluation: Evaluation) -> pd.DataFrame:
    """The scores as terms are switched on one by one, at the nearest horizon, on the races with polls.

    Every rung keeps the whole model's fitted values, so it shows what a term does, and not what the others could
    make up for; `compare` with `without` refits. The terms bear on the margin, so a chance here is that of leading.
    """
    fits = _fits(evaluation)
    polled = evaluation.final.query("n_polls > 0").dropna(subset="error").set_index("race_id")
    tables: dict[str, list[pd.DataFrame]] = {}
    for (cycle, day), whole in polled.groupby(["cycle", "forecast_date"]):
        past, fit = evaluation.history.election(cycle), fits[cycle]
        snapshot = past.as_of(day)
        snapshot = replace(snapshot, races=snapshot.races[snapshot.races["race_id"].isin(whole.index)])
        partial = _partial_fits(fit)
        for rung, part in partial.items():
            solved = part.solve(snapshot)
            place = solved.known.ids.get_indexer(whole.index)
            tables.setdefault(rung, []).append(_rung(whole, solved.mean[place], solved.sd[place], 0.0))
        mean, sd = whole["margin_mean"].to_numpy(), whole["margin_sd"].to_numpy()
        if len(partial) < len(fit.model.components):
            tables.setdefault("+ fundamentals", []).append(_rung(whole, mean, sd, 0.0))
        if fit.model.tails:
            tables.setdefault("+ tails", []).append(_rung(whole, mean, sd, fit.kurtosis))
    rows = shared([scored(pd.concat(parts).reset_index()) for parts in tables.values()])
    means = [{"rung": rung, "n_races": len(r), **r[list(METRICS)].mean()} for rung, r in zip(tables, rows, strict=True)]
    return pd.DataFrame(means)


def _fits(evaluation: Evaluation) -> Mapping[int, Fit]:
    if not evaluation.fits:
        raise ForecastError(
            "no_terms", "Only a backtest knows its model's terms.", remedy="Give the result of `backtests.backtest`."
        )
    return evaluation.fits


def _partial_fits(fit: Fit) -> dict[str, Fit]:
    """Stray polls keep their weight, since with most of the error left out nearly every poll would look stray."""
    rungs, included = {}, {}
    for rung, key in RUNGS.items():
        if key in fit.model.components and key not in fit.model.without:
            included[key] = fit.model.components[key]
            rungs[rung] = replace(fit, model=replace(fit.model, components=dict(included), reweight=False))
    return rungs


def _rung(races: pd.DataFrame, mean: Array, sd: Array, kurtosis: float) -> pd.DataFrame:
    cubic = fleishman(kurtosis)
    return races[["days_out", "contested", "actual_margin"]].assign(
        p_dem=cubic.cdf(mean / sd),
        dem_won=races["actual_margin"] > 0,
        kurtosis=kurtosis,
        **margin_columns(mean, sd, cubic),
    )


def poll_errors(evaluation: Evaluation) -> pd.DataFrame:
    """Each race poll's `error` against the result, and its `residual` and `variance` under the earlier fit."""
    tables = []
    for cycle, fit in _fits(evaluation).items():
        past = evaluation.history.election(cycle)
        truth = past.results.set_index("race_id")["margin"]
        known = decided(past.as_of(past.date), truth, fit.pollsters)
        polls = observe(fit.model, known, truth)["polls"]
        columns = {name: getattr(known.polls, name) for name in ("cycle", "race_id", "office", "pollster", "days_out")}
        figures = {"residual": polls.residual(fit.values), "variance": polls.equation.marginal_variance(fit.values)}
        tables.append(pd.DataFrame({**columns, "error": polls.response, **figures}))
    errors = pd.concat(tables, ignore_index=True)
    return errors[errors["office"].isin(evaluation.predictions["office"].unique())]


def by_pollster(errors: pd.DataFrame, *, n: int = 15) -> pd.DataFrame:
    """The busiest pollsters' mean error, less that of the other firms in the same race, in the last weeks."""
    final = errors[errors["days_out"] <= FINAL_DAYS]
    firms = final.groupby(["cycle", "race_id", "pollster"], as_index=False)["error"].mean()
    firms = firms.assign(lean=less_other_firms(firms["error"], firms["race_id"])).dropna()
    rows = []
    for name in firms["pollster"].value_counts().index[:n]:
        own = firms[firms["pollster"] == name]
        lean = band(own["lean"].to_numpy(), own["cycle"].to_numpy())
        rows.append((name, len(own), *map(float, (lean.mean, lean.se, lean.low, lean.high))))
    return pd.DataFrame(rows, columns=["pollster", "n_races", "mean", "se", "low", "high"]).sort_values("mean")


def by_days_left(errors: pd.DataFrame) -> pd.DataFrame:
    """The root mean square of the residuals, `observed` and `fitted`, in bins of days before the election."""
    bins = errors.assign(square=errors["residual"] ** 2).groupby(pd.cut(errors["days_out"], DAY_BINS))
    table = bins.agg(
        days_out=("days_out", "mean"),
        n_polls=("square", "size"),
        observed=("square", "mean"),
        fitted=("variance", "mean"),
    )
    return table.assign(observed=np.sqrt(table["observed"]), fitted=np.sqrt(table["fitted"])).reset_index(drop=True)


def by_year(errors: pd.DataFrame) -> pd.DataFrame:
    """Each cycle's `bias`: the mean over races of the mean error of their last weeks' polls."""
    final = errors[errors["days_out"] <= FINAL_DAYS]
    return final.groupby(["cycle", "race_id"])["error"].mean().groupby("cycle").mean().rename("bias").reset_index()
