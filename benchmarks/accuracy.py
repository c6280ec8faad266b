"""The tables of docs/accuracy.md: `python -m benchmarks.accuracy [--final FILE] [--other FILE]`.

The files hold FiveThirtyEight's final forecasts and their other models, in the layout that `forecast score` reads.
"""

import argparse
import datetime as dt

import pandas as pd

import backtests
from backtests.scoring.bands import band
from backtests.scoring.metrics import LOSSES
from forecast import fit_model, load_model, predict
from historical_data import history, load

ABLATIONS = {
    "Sampling floor": "sampling.floor",
    "House effects": "house_effect",
    "Pollsters' records": "house_effect.past_lean+house_effect.past_noise+sampling.record",
    "Day effect": "day_effect",
    "Its change of pace": "day_effect.pace",
    "General bias": "general_bias",
    "Tails": "tails",
    "Approval": "fundamentals.approval",
    "Incumbent's last result": "fundamentals.*.record+candidates.record+attention.record+candidates.first_defence",
    "Wider priors for hostile seats and rough leans": "fundamentals.hostile_seat+fundamentals.rough_lean",
    "`candidates`": "candidates",
    "`attention`": "attention",
    "`understatement`": "understatement",
}
FAMOUS_MISSES = {"2000-senate-MI": 20, "2010-senate-NV": 0}


def show(title: str, table: pd.DataFrame) -> None:
    rows = [list(table.columns), ["---"] * table.shape[1], *table.astype(object).fillna("").to_numpy()]
    print(f"\n{title}\n", *("| " + " | ".join(map(str, row)) + " |" for row in rows), sep="\n")


def versus(evaluation: backtests.Evaluation, rival: str) -> None:
    rows = evaluation.comparisons.query("baseline == @rival and days_out == '0' and metric in ('brier', 'abs_error')")
    rows = rows[(rows["cycle"] == "all") | (rows["office"] == "all") & (rows["metric"] == "brier")]
    rows = rows.assign(ratio=rows["score"] / rows["baseline_score"]).drop(
        columns=["model", "baseline", "days_out", "se"]
    )
    show(f"{evaluation.name} against {rival}", rows.round(4))


def ablations(horizons: str, cycles: str, terms: dict[str, str]) -> None:
    result = backtests.compare(without=terms.values(), cycles=cycles, horizons=horizons)
    rows = result.rows
    table = []
    for label, name in zip(terms, result.rivals, strict=True):
        gaps = (rows[name][["log_score", "crps"]] - rows["standard"][["log_score", "crps"]]).to_numpy() * 1000
        mean, se, *_ = band(gaps, rows[name]["cycle"].to_numpy())
        table.append((label, f"{mean[0]:+.1f} ± {se[0]:.1f}", f"{mean[1]:+.0f} ± {se[1]:.0f}"))
    show(
        f"Ablations, {cycles}, {horizons} days out",
        pd.DataFrame(table, columns=["Without", "Log score × 1000", "CRPS × 1000"]),
    )


def famous_misses() -> None:
    rows = []
    for race, days_out in FAMOUS_MISSES.items():
        past = load(int(race[:4]))
        for model in ("average", "textbook", "standard"):
            fit = fit_model(load_model(model), history(past.cycle - 2))
            row = predict(past.as_of(past.date - dt.timedelta(days_out)), fit).races.set_index("race_id").loc[race]
            rows.append((race, model, row["n_polls"], round(row["margin_mean"], 1), round(row["p_dem"], 4)))
    show("Famous misses", pd.DataFrame(rows, columns=["race", "model", "polls", "margin", "p_dem"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--final")
    parser.add_argument("--other")
    arguments = parser.parse_args()
    shown = ["cycle", "office", "days_out", "n_races", *LOSSES, "coverage_80", "coverage_95", "seats_coverage_80"]

    standard = backtests.backtest(against=arguments.final)
    for rival in list(standard.rivals)[1:]:
        versus(standard, rival)
    show("All horizons", standard.scores.query("cycle == 'all' and days_out == 'all'")[shown].round(4))
    show("Coverage, and the band that the joint draws give", standard.coverage.query("days_out == 0").round(3))
    final = standard.rows["standard"].query("days_out == 0")
    polled = final.groupby([final["office"] == "house", final["n_polls"] > 0])["coverage_80"].agg(["size", "mean"])
    show("80% coverage, by whether in the House and whether polled", polled.round(3).reset_index())
    for cycles, horizons in (("2006-2020", "0,7,30,60"), ("2022-2024", "0,7,30,60"), ("2018-2024", "120,180")):
        scores = backtests.backtest(cycles=cycles, horizons=horizons).scores
        show(cycles, scores.query("cycle == 'all' and office == 'all'")[shown].round(4))
    for given in filter(None, (arguments.final, arguments.other)):
        ratings = backtests.backtest("ratings", horizons=0, against=given)
        versus(ratings, "deluxe" if "deluxe" in ratings.rivals else list(ratings.rivals)[-1])
    ablations("0,7,30,60", "2006-2020", ABLATIONS)
    far = backtests.compare(without=["day_effect.pace"], cycles="2018-2024", horizons="120,180").comparisons
    show(
        "A pure random walk, far out", far.query("office == 'all' and days_out == 'all' and metric == 'crps'").round(4)
    )
    famous_misses()


if __name__ == "__main__":
    main()
