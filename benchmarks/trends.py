"""Times and tests the trend models: `python -m benchmarks.trends POLLS... [--stan POLLS POSTERIOR]`."""

import argparse
import timeit

import numpy as np
import pandas as pd

from forecast import Trend, trend

AHEAD = pd.Timedelta(days=14)
WINDOW = pd.Timedelta(days=21)
HISTORY = pd.Timedelta(days=730)


def against_stan(polls: str, posterior: str) -> None:
    seconds = np.median(timeit.repeat(lambda: trend(polls, model="trangucci").table, number=1, repeat=5))
    both = trend(polls, model="trangucci").table.merge(
        pd.read_csv(posterior, parse_dates=["date"]), on=["date", "option"]
    )
    both = both[both["option"] != "Other"]
    means, sds = (both["mean_x"] - both["mean_y"]).abs().max(), (both["sd_x"] / both["sd_y"] - 1).abs().max()
    print(f"trangucci: {seconds:.2f} s; means within {means:.2f} point of Stan's, sds within {sds:.0%}.\n")


def held_out(path: str, whole: Trend) -> pd.Series:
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
        leans = effects.reindex(polls["pollster"][later]).fillna(0).set_axis(polls.index[later])
        guesses["standard, with house effects"] = leans + guesses["standard"]
        errors.append(pd.DataFrame({name: (shares[later] - guess).abs().stack() for name, guess in guesses.items()}))
    return pd.concat(errors).dropna().mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("polls", nargs="*")
    parser.add_argument("--stan", nargs=2, metavar=("POLLS", "POSTERIOR"))
    arguments = parser.parse_args()
    if arguments.stan:
        against_stan(*arguments.stan)
    for path in arguments.polls:
        whole = trend(path)
        for share in (0.25, 0.5, 1):
            days = whole.dates[-round(share * len(whole.dates)) :]
            seconds = timeit.timeit(lambda p=path, d=days: trend(p, start=d[0]).table, number=1)
            print(f"{path}: {len(days):,} days in {seconds:.1f} s")
        print(held_out(path, whole).round(3).to_string(), "\n")


if __name__ == "__main__":
    main()
