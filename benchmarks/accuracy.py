"""The tables of docs/accuracy.md: `python -m benchmarks.accuracy [--final FILE] [--other FILE] [--president FILE]`.

The files hold FiveThirtyEight's final forecasts, their other models, and presidential forecasters' forecasts, in the
layout that `forecast score` reads.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from tabulate import tabulate

import backtests
from backtests.scoring.bands import band
from forecast import Election, load_model
from historical_data import choose_history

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
LONG_HORIZONS = (0, 60, 180, 365, 600)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n\n{tabulate(table, 'keys', 'github', showindex=False, floatfmt='.4g')}", flush=True)


def versus(evaluation: backtests.Evaluation, rival: str) -> None:
    rows = evaluation.comparisons.query("baseline == @rival and days_out == '0' and metric in ('brier', 'abs_error')")
    rows = rows[(rows["cycle"] == "all") | (rows["office"] == "all")]
    shown = ["cycle", "office", "metric", "n_forecasts", "score", "baseline_score", "ratio", "low", "high"]
    show(f"{evaluation.name} against {rival}", rows.assign(ratio=rows["score"] / rows["baseline_score"])[shown])


def presidential_rivals(path: str) -> None:
    """On the 50 states and DC."""
    theirs = pd.read_csv(path)
    theirs = theirs[theirs["race_id"].str.fullmatch(r"\d{4}-president-(?!US)\w\w")]
    horizons = sorted(set(theirs["days_out"]) & {0, 7, 30, 60, 90})
    evaluation = backtests.backtest(cycles="2016,2020,2024", horizons=horizons, offices="president", against=theirs)
    rows = evaluation.comparisons.query("office == 'all' and days_out != 'all' and metric in ('brier', 'abs_error')")
    rows = rows[rows["baseline"].isin(theirs["forecaster"]) & ((rows["cycle"] == "all") | (rows["days_out"] == "0"))]
    shown = ["baseline", "cycle", "days_out", "metric", "n_forecasts", "score", "baseline_score", "ratio"]
    show("The president", rows.assign(ratio=rows["score"] / rows["baseline_score"])[shown])
    show("The Electoral College", evaluation.chambers.query("days_out == 0 and model == 'standard'").iloc[:, :14])


def calibration(evaluation: backtests.Evaluation) -> None:
    shown = ["office", "days_out", "n_races", "brier", "log_score", "crps", "coverage_80", "coverage_95"]
    scores = evaluation.scores.query("cycle == 'all' and (office == 'all' or days_out == 'all')")
    show("Calibration", scores[[*shown, "seats_coverage_80"]])


def far_out() -> None:
    evaluation = backtests.backtest(horizons=LONG_HORIZONS)
    calibration(evaluation)
    national = evaluation.national.assign(vote=evaluation.national["race_id"].str[5:])
    means = ["abs_error", "margin_sd", "coverage_80", "coverage_95"]
    show("The national votes", national.groupby(["vote", "days_out"], as_index=False)[means].mean())
    chambers = evaluation.chambers.dropna(subset="p_dem_control")
    means = ["control_brier", "seats_abs_error", "dem_seats_sd", "seats_coverage_80"]
    show("Chambers", chambers.groupby(["office", "days_out"], as_index=False)[means].mean())


def ablations() -> None:
    plain = replace(load_model("standard"), name="no reweighting", reweight=False)
    result = backtests.compare(["standard", plain], without=ABLATIONS.values())
    rows = result.comparisons.query("cycle == 'all' and office == 'all' and days_out == 'all'")
    rows = rows.set_index(["model", "metric"])
    table = []
    for label, name in zip(["Reweighting of wild polls", *ABLATIONS], result.rivals, strict=True):
        gaps = (unit * rows.loc[(name, metric), ["difference", "se"]] for metric, unit in METRICS.items())
        table.append((label, *(f"{gap:+.2f} ± {se:.2f}" for gap, se in gaps)))
    show("Ablations", pd.DataFrame(table, columns=["Without", *(f"{m} × {unit}" for m, unit in METRICS.items())]))


def without_the_president() -> None:
    """What the presidential races add to the loss of the Senate and House forecasts of their years."""
    archive = choose_history()

    def congress_only(cycle: int) -> Election:
        election = archive.election(cycle)
        return replace(election, races=election.races[election.races["office"].isin(CONGRESS)], former_races=None)

    bare = replace(archive, load=congress_only, digest=f"{archive.digest} without the president")
    years = "2008,2012,2016,2020,2024"
    joint, alone = (
        backtests.backtest(cycles=years, offices=CONGRESS[:2], history=history).rows["standard"]
        for history in (archive, bare)
    )
    names = ["brier", "log_score", "crps"]
    gap = band((joint[names] - alone[names]).to_numpy() * 1000, joint["cycle"].to_numpy())
    show("Adding the president, × 1000", pd.DataFrame({"metric": names, "loss": gap.mean, "se": gap.se}))


def without_money() -> None:
    """Forecasts with no fundraising figures, by the standard model and by one that has no such term."""
    rows = []
    for model in ("standard", replace(load_model("standard"), without=("fundraising",))):
        scored = backtests.backtest(model, cycles="2008,2010,2014").rows["standard"]
        rows.append(scored[["brier", "log_score", "crps"]].mean())
    show("2008, 2010 and 2014, which have no figures", pd.DataFrame(rows).assign(model=["standard", "no such term"]))


def sums_in_draws() -> None:
    gaps = []
    for cycle in range(2008, 2025, 4):
        result = backtests.run(cycle=cycle, offices="president")
        summed = result.snapshot.races["summed"].to_numpy()
        gaps.append((result.draws.winners[summed] == 1).mean(axis=1) - result.all_races["p_dem"][summed])
    print(f"\nA sum's chance in the draws is within {100 * np.abs(gaps).max():.2f} points of the posterior's.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("final", "other", "president"):
        parser.add_argument(f"--{name}")
    arguments = parser.parse_args()

    standard = backtests.backtest(against=arguments.final)
    for rival in list(standard.rivals)[1:]:
        versus(standard, rival)
    calibration(standard)
    show("On election day", standard.scores.query("cycle == 'all' and days_out == '0'").iloc[:, :15])
    if arguments.president:
        presidential_rivals(arguments.president)
    for given in filter(None, (arguments.final, arguments.other)):
        ratings = backtests.backtest("ratings", horizons=0, against=given)
        versus(ratings, "deluxe" if "deluxe" in ratings.rivals else list(ratings.rivals)[-1])
    far_out()
    sums_in_draws()
    without_the_president()
    without_money()
    ablations()


if __name__ == "__main__":
    main()
