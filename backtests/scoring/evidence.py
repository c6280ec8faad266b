"""What each term does for a backtest, and the evidence for it in the polls' own errors."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd

from backtests.scoring.bands import band
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.metrics import METRICS, scored
from backtests.scoring.outcomes import outcomes
from backtests.scoring.pollster_accuracy import FINAL_DAYS, less_other_firms
from backtests.scoring.scores import shared
from backtests.walk_forward import races
from forecast.models.estimation import decided, observe
from forecast.models.fit import Fit
from forecast.results.prediction import predict

RUNGS = {
    "Sampling error": "sampling",
    "+ house effects": "house_effect",
    "+ day effect": "day_effect",
    "+ general bias": "general_bias",
}
DAY_BINS = (0, 4, 8, 14, 21, 30, 45, 62, 90, 130, 180, 270, 365)


def ladder(evaluation: Evaluation) -> pd.DataFrame:
    """The scores as terms are switched on one by one, at the nearest horizon, on the races with polls.

    Every rung keeps the whole model's fitted values, so it shows what a term does, and not what the
    others could make up for. `compare` with `without` refits.
    """
    days_out = evaluation.days_out
    offices = evaluation.predictions["office"].unique()
    tables: dict[str, list[pd.DataFrame]] = {}
    for cycle, fit in evaluation.fits.items():
        past = evaluation.history.election(cycle)
        snapshot, truth = past.as_of(past.date - dt.timedelta(days_out)), outcomes(past)
        for rung, partial in _rungs(fit).items():
            tables.setdefault(rung, []).append(races(predict(snapshot, partial, offices=offices), truth))
    rows = shared([scored(pd.concat(parts, ignore_index=True)) for parts in tables.values()])
    means = [{"rung": rung, "n_races": len(r), **r[list(METRICS)].mean()} for rung, r in zip(tables, rows, strict=True)]
    return pd.DataFrame(means)


def _rungs(fit: Fit) -> dict[str, Fit]:
    whole, normal = fit.model.components, replace(fit, kurtosis=0.0)
    rungs, included = {}, {}
    for rung, key in RUNGS.items():
        if key in whole and key not in fit.model.without:
            included[key] = whole[key]
            rungs[rung] = replace(normal, model=replace(fit.model, components=dict(included)))
    if len(included) < len(whole):
        rungs["+ fundamentals"] = normal
    return rungs | ({"+ tails": fit} if fit.model.tails else {})


def poll_errors(evaluation: Evaluation) -> pd.DataFrame:
    """Each race poll's `error` against the result, and its `residual` and `variance` under the earlier fit."""
    tables = []
    for cycle, fit in evaluation.fits.items():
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
    rows = [
        (name, len(own), *map(float, band(own["lean"].to_numpy(), own["cycle"].to_numpy())))
        for name in firms["pollster"].value_counts().index[:n]
        for own in [firms[firms["pollster"] == name]]
    ]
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
