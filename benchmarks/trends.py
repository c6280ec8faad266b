"""Times and tests the trend models: `python -m benchmarks.trends POLLS... [--stan POLLS POSTERIOR] [--released DIR]`.

Each job is timed in a fresh process, so that the released version, from its own checkout, is timed in the same way.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from forecast import Trend, trend

AHEAD = pd.Timedelta(days=14)
WINDOW = pd.Timedelta(days=21)
HISTORY = pd.Timedelta(days=730)
# It prints the median of five fits, each with its reading and its daily table.
IN_PROCESS = """
import statistics, sys, timeit
from forecast import trend
print(statistics.median(timeit.repeat(lambda: trend(sys.argv[1], model="trangucci").table, number=1, repeat=5)))
"""
# Polls, pollsters and days, ten times over.
SIZES = [(300, 30, 300), (3_000, 30, 3_000), (30_000, 30, 3_000)]


def python(checkout: Path, *arguments: str | Path) -> str:
    """What a fresh Python prints, with the code of this checkout."""
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True, check=True).stdout


def command_seconds(checkout: Path, polls: Path) -> float:
    started = time.perf_counter()
    python(checkout, "-m", "forecast_cli", "trend", polls.resolve())
    return time.perf_counter() - started


def timings(checkout: Path, paths: list[Path], stan_polls: Path | None) -> pd.Series:
    """Seconds on the clock. A command's are the best of two runs."""
    seconds = {f"trend {path.name}": min(command_seconds(checkout, path) for _ in range(2)) for path in paths}
    if stan_polls:
        seconds["trangucci, in process"] = float(python(checkout, "-c", IN_PROCESS, stan_polls.resolve()))
    return pd.Series(seconds, dtype=float)


def scaling(checkout: Path) -> pd.Series:
    """The command's seconds on simulated polls of three parties and the rest."""
    random, seconds = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        for n, pollsters, days in SIZES:
            day, pollster = random.integers(days, size=n), random.integers(pollsters, size=n)
            drift, house = random.normal(0, 0.002, (days, 4)).cumsum(axis=0), random.normal(0, 0.03, (pollsters, 4))
            support = np.array([40, 35, 15, 10]) * np.exp(drift[day] + house[pollster])
            counts = random.multinomial(1000, support / support.sum(axis=1, keepdims=True))
            polls = pd.DataFrame(counts[:, :3] / 10, columns=["Amber", "Teal", "Plum"]).assign(
                pollster=[f"Firm {k}" for k in pollster], date=np.datetime64("2020-01-01") + day, n=1000
            )
            polls.to_csv(path := Path(folder, "polls.csv"), index=False)
            seconds[f"{n:,} simulated polls over {days:,} days"] = command_seconds(checkout, path)
    return pd.Series(seconds)


def against_stan(polls: Path, posterior: Path) -> str:
    stan = pd.read_csv(posterior, parse_dates=["date"])
    both = trend(polls, model="trangucci").table.merge(stan, on=["date", "option"], suffixes=("", "_stan"))
    both = both[both["option"] != "Other"]
    means, sds = (both["mean"] - both["mean_stan"]).abs().max(), (both["sd"] / both["sd_stan"] - 1).abs().max()
    return f"trangucci: means within {means:.2f} point of Stan's, sds within {sds:.0%}."


def held_out(path: Path, whole: Trend) -> pd.Series:
    """Each method's mean absolute error, in points, on the polls of the two weeks after each of eight days."""
    polls, shares = whole.field.polls, whole.field.shares
    day, errors = polls["end_date"], []
    for cut in day.quantile(np.linspace(0.4, 0.95, 8), interpolation="lower"):
        later = (day > cut) & (day <= cut + AHEAD) & (polls["start_date"] > cut)
        guesses = {"rolling average": shares[(day <= cut) & (day > cut - WINDOW)].mean()}
        for model in ("walk", "standard"):
            fitted = trend(path, model=model, start=cut - HISTORY, end=cut)
            guesses[model] = fitted.draws().mean()
        effects = fitted.house_effects.pivot(index="pollster", columns="option", values="mean")
        # A firm goes by its commonest name, which may differ before the cut.
        names = fitted.field.polls["pollster"].groupby(polls["pollster"]).first()
        leans = effects.reindex(polls["pollster"][later].map(names)).fillna(0).set_axis(polls.index[later])
        guesses["standard, with house effects"] = leans + guesses["standard"]
        errors.append(pd.DataFrame({name: (shares[later] - guess).abs().stack() for name, guess in guesses.items()}))
    return pd.concat(errors).dropna().mean()


def primary_error(raw_polls: Path) -> str:
    """The error that a presidential primary's polls shared in its last week, from FiveThirtyEight's raw-polls.csv."""
    polls = pd.read_csv(raw_polls, parse_dates=["polldate", "electiondate"]).query("type_simple == 'Pres-P'")
    polls = polls[(polls["electiondate"] - polls["polldate"]).dt.days <= 7].eval("miss = margin_poll - margin_actual")
    by_race = polls.groupby("race_id").filter(lambda race: len(race) > 1).groupby("race_id")
    shared = by_race["miss"].mean() ** 2 - by_race["miss"].sem() ** 2
    # A reshuffle moves the margin between these shares by this part of the variance of an even two-way one.
    first, second = (by_race[name].mean() / 100 for name in ("cand1_pct", "cand2_pct"))
    error = np.sqrt(shared.sum() / (first + second - (first - second) ** 2).sum())
    return f"The polls of {len(shared)} primaries shared an error of {error:.1f} points."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polls", nargs="*", type=Path)
    parser.add_argument("--stan", nargs=2, type=Path, metavar=("POLLS", "POSTERIOR"))
    parser.add_argument("--released", type=Path, metavar="DIR", help="a checkout to time beside this one")
    parser.add_argument("--primaries", type=Path, metavar="RAW_POLLS")
    parser.add_argument("--only", choices=["speed", "accuracy"])
    arguments = parser.parse_args()
    if arguments.only != "accuracy":
        here, stan_polls = Path(__file__).parents[1], arguments.stan and arguments.stan[0]
        checkouts = {"released": arguments.released.resolve()} if arguments.released else {}
        seconds = {name: timings(at, arguments.polls, stan_polls) for name, at in (checkouts | {"now": here}).items()}
        print(pd.DataFrame(seconds).round(2).to_string(), scaling(here).round(2).to_string(), sep="\n\n", end="\n\n")
    if arguments.only != "speed":
        if arguments.primaries:
            print(primary_error(arguments.primaries), end="\n\n")
        if arguments.stan:
            print(against_stan(*arguments.stan), end="\n\n")
        errors = {path.name: held_out(path, trend(path)) for path in arguments.polls}
        print(pd.DataFrame(errors).T.round(2).to_string())


if __name__ == "__main__":
    main()
