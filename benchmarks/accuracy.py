"""The figures of docs/accuracy.md, in its order: `python -m benchmarks.accuracy [--final FILE] [--ablations]`.

The file holds FiveThirtyEight's final forecasts, in the layout that `forecast score` reads. The README's figures are
among the first sections'.
"""

import argparse
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from tabulate import tabulate

import backtests
from backtests import Evaluation
from backtests.frozen import Frozen
from backtests.scoring.bands import jackknife
from backtests.scoring.scores import shared
from forecast import load_model
from forecast.models.tails import fleishman
from historical_data import archive
from historical_data.rivals import FIVETHIRTYEIGHT
from reports import frozen_records

CONGRESS = ("senate", "house", "governor")
ABLATIONS = {
    "House effects": "house_effect",
    "Day effect": "day_effect",
    "General bias": "general_bias",
    "Tails": "tails",
    "Approval": "fundamentals.approval+fundamentals.popular_vote.approval",
    "Errors that shrink with the years": "fundamentals.*.fading",
    "`candidates`": "candidates",
    "`understatement`": "understatement",
    "`fundraising`": "fundraising",
    "`president`": "president",
    "`shared_errors`": "shared_errors",
}
METRICS = {"log_score": 1000, "crps": 1000, "joint_log_score": 1, "seats_crps": 1}
LONG_HORIZONS = (0, 60, 180, 600)
# A state is close if the rival gave each side at least this chance.
CLOSE = 0.1
SCORES = ["n_races", "n_cycles", "effective_cycles", "brier", "baseline_brier", "ratio", "low", "high"]
NIGHT = ["closing", "eve_abs_error", "abs_error", "coverage_80", "eve_coverage_80"]
MARGINS = ["n_margins", "abs_error", "baseline_abs_error"]


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n\n{tabulate(table, 'keys', 'github', showindex=False, floatfmt='.6g')}", flush=True)


def against(record: Evaluation, theirs: pd.DataFrame, offices: Collection[str]) -> Evaluation:
    """The record with one rival alone, in these offices."""
    return replace(record, rivals={FIVETHIRTYEIGHT: theirs[theirs["office"].isin(offices)]})


def by_cycle(record: Evaluation) -> pd.DataFrame:
    rows = record.comparisons.query("office == 'all' and days_out == '0' and metric in ('brier', 'abs_error')")
    rows = rows[["cycle", "metric", "n_forecasts", "score", "baseline_score"]]
    return rows.assign(ratio=rows["score"] / rows["baseline_score"])


def clean_test(frozen: Frozen, record: Evaluation) -> None:
    shown = ["baseline", "days_out", "our_days_out", "n_races", "brier", "baseline_brier", "ratio", *MARGINS]
    show(f"The frozen forecast of {frozen.cycle}", frozen.versus[[*shown, "n_transcribed"]])
    shown = ["model", "days_out", "n_races", "brier", "abs_error", "error", "coverage_80", "coverage_95"]
    year = f"cycle == '{frozen.cycle}' and office == 'all' and days_out != 'all'"
    show(
        "Its scores, and the refitted model's", pd.concat(r.scores.query(year) for r in (frozen.record, record))[shown]
    )
    shown = ["office", "p_dem_control", "dem_seats_mean", "dem_seats_p10", "dem_seats_p90", "actual_dem_seats"]
    show("Its seats", frozen.record.chambers.query("days_out == 0")[[*shown, "undecided_seats"]])


def same_races(record: Evaluation, model: str) -> pd.DataFrame:
    """The record beside one of FiveThirtyEight's models, on the races for which it gave a chance 30 days out."""
    figures = archive.fivethirtyeight(offices=CONGRESS).dropna(subset="p_dem")
    figures = figures[figures["model"] == model].drop(columns="model")
    figures = figures[figures["race_id"].isin(figures["race_id"][figures["days_out"] == 30])]
    outcomes = record.rivals[FIVETHIRTYEIGHT].drop(columns=["p_dem", "margin_mean"])
    return against(record, outcomes.merge(figures, on=["race_id", "days_out"]), CONGRESS).versus


def congress(record: Evaluation, final: str | None) -> None:
    theirs = record.rivals[FIVETHIRTYEIGHT]
    versus = against(record, theirs, CONGRESS).versus.query("office != 'all' or days_out == 0")
    show("Congress and governors, against FiveThirtyEight", versus[["days_out", "office", *SCORES, *MARGINS]])
    for model in ("classic", "deluxe"):
        show(
            f"The races that `{model}` forecast 30 days out", same_races(record, model)[["days_out", "office", *SCORES]]
        )
    if final:
        given = list(backtests.backtest(against=final).rivals.values())[-1]
        transcribed = given["cycle"].isin([2020, 2022]) & given["office"].isin(["senate", "house"])
        wider = against(record, given.assign(transcribed=transcribed), CONGRESS)
        show("All their final forecasts", wider.versus[["office", *SCORES, "n_transcribed", *MARGINS]])
        ours, theirs = shared([wider.final, wider.rows[FIVETHIRTYEIGHT]])
        gaps = (ours["brier"] - theirs["brier"]).groupby(ours["cycle"])
        naive = jackknife(gaps.sum().to_numpy(), gaps.count().to_numpy(), np.ones(gaps.ngroups))
        print(f"\nIf each election counted as one, the interval would be {naive.low:.4f} to {naive.high:.4f}.")
        show("Those by election", by_cycle(wider).query("metric == 'brier'"))


def president(record: Evaluation) -> None:
    theirs = record.rivals[FIVETHIRTYEIGHT]
    rival = against(record, theirs, ["president"])
    show(
        "The president, against FiveThirtyEight", rival.versus.query("office == 'all'")[["days_out", *SCORES, *MARGINS]]
    )
    show("On election day, by election", by_cycle(rival))
    ours, theirs = shared([rival.final, rival.rows[FIVETHIRTYEIGHT]])
    rows = ours.assign(close=theirs["p_dem"].between(CLOSE, 1 - CLOSE), gap=ours["margin_mean"] - theirs["margin_mean"])
    table = rows.assign(lead=theirs["brier"] - ours["brier"]).groupby("cycle").apply(one_shift)
    show("The lead in summed Brier score, and what is left of it without one shift", table.reset_index())


def one_shift(rows: pd.DataFrame) -> pd.Series:
    """One election's lead, and the same with our close states moved back by their mean gap from the rival's."""
    close = rows[rows["close"]]
    shift = close["gap"].mean()
    cubic = fleishman(rows["kurtosis"].iloc[0])
    moved = cubic.cdf(((close["margin_mean"] - np.nan_to_num(shift)) / close["margin_sd"]).to_numpy())
    lost = ((moved - close["dem_won"]) ** 2 - close["brier"]).sum() if np.isfinite(shift) else 0.0
    lead = rows["lead"].sum()
    return pd.Series(
        {"close": len(close), "shift": shift, "lead": lead, "in_close": close["lead"].sum(), "unshifted": lead - lost}
    )


def calibration(record: Evaluation) -> None:
    shown = ["office", "n_races", "brier", "crps", "coverage_80", "coverage_95", "seats_coverage_80"]
    show("Calibration", record.scores.query("cycle == 'all' and days_out == 'all'")[shown])


def far_out() -> None:
    record = backtests.backtest(horizons=LONG_HORIZONS)
    races = record.rows[record.name].groupby("days_out")["coverage_80"].mean()
    house_vote = record.national[record.national["race_id"].str.endswith("generic")].groupby("days_out")
    parts = {"races": races, "vote": house_vote[["abs_error"]].mean()}
    for office in ("house", "senate"):
        chambers = record.chambers[record.chambers["office"] == office].groupby("days_out")
        parts[office] = chambers[["seats_coverage_80", "control_brier"]].mean()
    table = pd.concat(parts, axis=1)
    show("Far from the election", table.set_axis(list(map(" ".join, table.columns)), axis=1).reset_index())


def ablations() -> None:
    plain = replace(load_model("standard"), name="no reweighting", reweight=False)
    result = backtests.compare(["standard", plain], without=ABLATIONS.values())
    rows = result.comparisons.query("cycle == 'all' and office == 'all' and days_out == 'all'")
    rows = rows.set_index(["model", "metric"])
    table = []
    for label, name in zip(["Down-weighting of far polls", *ABLATIONS], result.rivals, strict=True):
        gaps = [unit * rows.loc[(name, metric), ["difference", "se"]] for metric, unit in METRICS.items()]
        passed = ", ".join(metric for metric, (gap, se) in zip(METRICS, gaps, strict=True) if gap > se)
        table.append((label, *(f"{gap:+.2f} ± {se:.2f}" for gap, se in gaps), passed))
    headers = ["Without", *(f"{metric} × {unit}" for metric, unit in METRICS.items()), "Kept for"]
    show("What each term earns", pd.DataFrame(table, columns=headers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--final")
    parser.add_argument("--ablations", action="store_true", help="Also refit without each term, which is slow.")
    arguments = parser.parse_args()

    record = backtests.backtest()
    for frozen in frozen_records(record):
        clean_test(frozen, record)
    congress(record, arguments.final)
    president(record)
    calibration(record)
    far_out()
    show("Election night", backtests.backtest_nights().scores[NIGHT])
    if arguments.ablations:
        ablations()


if __name__ == "__main__":
    main()
