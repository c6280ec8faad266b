"""Times every job, through Python and through the command line: `python -m benchmarks.speed`."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

import backtests
from forecast import Forecast, Snapshot, check_polls, explain, over_time, predict
from forecast.elections.states import STATES
from historical_data import sources


def report(job: str, seconds: float, remark: str = "") -> float:
    print(f"| {job} | {seconds:.2f} s | {remark} |", flush=True)
    return seconds


def call(job: str, work: Callable[[], object], repeat: int = 5, remark: str = "") -> float:
    return report(job, float(np.median(timeit.repeat(work, number=1, repeat=repeat))), remark)


def command(line: str, label: str = "") -> None:
    began = time.perf_counter()
    program = Path(sys.executable).with_name("forecast")
    # The wrapper reads the command's own peak memory, and not this process's.
    wrapper = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    wrapper += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    peak = subprocess.check_output([sys.executable, "-S", "-c", wrapper, program, *line.split()])
    report(f"`forecast {line}`{label}", time.perf_counter() - began, f"{int(peak) / 1000:.0f} MB")


def simulated_file(n: int) -> pd.DataFrame:
    """Invented polls in the native layout."""
    random = np.random.default_rng(0)
    end = pd.Timestamp("2026-11-01") - pd.to_timedelta(random.integers(0, 500, n), "D")
    firms = [f"Simulated {k}" for k in random.integers(0, 60, n)]
    shares = {"dem": random.integers(40, 50, n), "rep": random.integers(40, 50, n)}
    return pd.DataFrame(
        {"office": "governor", "state": random.choice(list(STATES), n), "pollster": firms, "end_date": end, **shares}
    )


def tenfold(snapshot: Snapshot, race_id: str | None) -> Snapshot:
    """Ten times the polls, on other days, either where they were or all in one race."""
    polls = pd.concat([snapshot.polls] * 10, ignore_index=True)
    earlier = pd.to_timedelta(np.random.default_rng(0).integers(0, 30, len(polls)), "D")
    dates = {name: polls[name] - earlier for name in ("start_date", "end_date")}
    return replace(snapshot, polls=polls.assign(race_id=race_id or polls["race_id"], other=np.nan, **dates))


def commands() -> None:
    command("--help")
    command("data fetch", ", the first parse")
    command("backtest", ", no fit cached")
    command("backtest --out out", ", fits cached")
    command("score out/predictions.csv")
    for line in ("run --cycle 2022", "run --cycle 2022 --out out", "explain 2022-senate-PA --since 2022-10-01"):
        command(line)
    for line in ("fit --through 2022", "pollsters", "races --cycle 2028", "compare standard textbook average ratings"):
        command(line)
    for n in (10, 100_000):
        simulated_file(n).to_csv(f"{n}.csv", index=False)
        command(f"check {n}.csv")
        command(f"run {n}.csv --cycle 2026")


def calls() -> tuple[Forecast, float]:
    forecast = backtests.run(cycle=2022)

    def whole(snapshot: Snapshot) -> object:
        fresh = predict(snapshot, forecast.fit)
        return fresh.races, fresh.chambers

    base = call("2022: the posterior, 40,000 draws and both tables", lambda: whole(forecast.snapshot), 9)
    call("2022: the posterior alone", lambda: predict(forecast.snapshot, forecast.fit))
    call("2022: a forecast for each of the last 120 days", lambda: over_time(forecast), 1)
    call("2022: one race's explanation", lambda: explain(forecast, "senate-PA"))
    for where, race_id in (("across all races", None), ("in one race", "2022-senate-PA")):
        larger = tenfold(forecast.snapshot, race_id)
        tracemalloc.start()
        whole(larger)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        seconds = min(timeit.repeat(lambda larger=larger: whole(larger), number=1, repeat=3))
        report(f"ten times 2022's polls, {where}", seconds, f"{seconds / base:.1f} times the time, {peak / 1e6:.0f} MB")
    call("`backtests.backtest()`, fits cached", lambda: backtests.backtest().scores, 1)
    for n in (10, 100_000):
        frame = simulated_file(n)
        call(f"`check_polls` on {n:,} rows", lambda frame=frame: check_polls(frame), 1)
        call(f"`backtests.run` on {n:,} rows", lambda frame=frame: backtests.run(frame, cycle=2026).chambers, 1)
    return forecast, base


def sampler(forecast: Forecast, ours: float) -> None:
    from benchmarks.sampler_twin import sample

    nuts = sample(forecast.posterior)
    report("2022 by NUTS, without compilation", nuts.seconds, f"{nuts.seconds / ours:.0f} times ours")
    print(
        f"\nNUTS: {nuts.draws} draws, least effective size {nuts.least_ess:.0f}, {nuts.divergences} divergences. "
        f"Its means are off by {np.sqrt(np.mean(nuts.mean_z**2)):.2f} Monte Carlo errors (root mean square), at most "
        f"{np.abs(nuts.mean_z).max():.1f}; its sds are {nuts.sd_ratio.min():.2f} to {nuts.sd_ratio.max():.2f} of ours."
    )
    if np.abs(nuts.mean_z).max() > 4.5 or abs(nuts.sd_ratio.mean() - 1) > 0.02:
        sys.exit("The sampler disagrees with the exact posterior.")


def main() -> None:
    with tempfile.TemporaryDirectory() as place:
        os.environ["FORECAST_CACHE"] = place
        os.chdir(place)
        for name in sources.SOURCES:
            sources.fetch(name)
        print("| Job | Time | |\n|---|---|---|")
        commands()
        forecast, seconds = calls()
        if find_spec("numpyro"):
            sampler(forecast, seconds)
        else:
            print("\nInstall the `benchmark` extra to time the sampler too.")


if __name__ == "__main__":
    main()
