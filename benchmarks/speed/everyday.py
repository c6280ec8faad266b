"""The jobs that people wait for, against their targets: so many seconds, or so many times the release's time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.checkouts import Checkout, Measured
from benchmarks.speed.inputs import KEYWORDS, ON_THE_DAY
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict

# Each round starts from new copies of the snapshot and the fit, so that it can reuse nothing of the round before.
WHOLE_FORECAST = """
import statistics, timeit
from dataclasses import replace
import backtests
from forecast import predict

first = backtests.run(cycle=2022)

def whole(snapshot, fit):
    fresh = predict(snapshot, fit, draws=40_000)
    return fresh.posterior, fresh.draws, fresh.races, fresh.chambers

copies = [(replace(first.snapshot), replace(first.fit)) for _ in range(7)]
print(statistics.median(timeit.repeat(lambda: whole(*copies.pop()), number=1, repeat=len(copies))))
"""
UPDATE = f"""
import statistics, sys, timeit
import forecast

eve = forecast.run(sys.argv[1] + "/polls.csv", {KEYWORDS})

def update():
    night = eve.with_returns(sys.argv[1] + "/returns.csv")
    return night.races, night.chambers

print(statistics.median(timeit.repeat(update, number=1, repeat=7)))
"""
NYT = "samples/nyt_2026_senate.csv samples/nyt_2026_house_and_generic.csv --cycle 2026 --as-of 2026-05-20"
LONG = 8  # seconds, beyond which a job runs only once

Work = Callable[[Checkout], Measured]
Write = Callable[[Path], Path]


@dataclass(frozen=True)
class Job:
    label: str
    work: Work
    most_seconds: float | None = None
    most_ratio: float | None = None


def command(line: str, write: Write = Path, *, fitted: bool = False) -> Work:
    return lambda checkout: checkout.forecast(line, write(checkout.new_folder()), fitted=fitted).succeeded()


def whole_forecast(checkout: Checkout) -> Measured:
    return checkout.timed_inside(WHOLE_FORECAST, fitted=True)


def update(checkout: Checkout) -> Measured:
    return checkout.timed_inside(UPDATE, inputs.night(checkout.new_folder(), 500))


def most_draws_exported(checkout: Checkout) -> Measured:
    """The limit is the one that the command itself states."""
    line = "run --cycle 2022 --out out --export-draws --draws {0}"
    refusal = checkout.forecast(line, "400000", fitted=True).last_words
    most = refusal.partition("at most ")[2].partition(" ")[0].replace(",", "")
    return checkout.forecast(line, most, fitted=True).succeeded()


JOBS = [
    Job("`run --cycle 2006`, empty cache", command("run --cycle 2006"), most_ratio=0.5),
    Job("`backtest --cycles 2006-2024`, empty cache", command("backtest --cycles 2006-2024"), most_ratio=1.1),
    Job(
        "`backtest`, 2022's last 100 days",
        command(f"backtest --cycles 2022 --horizons {','.join(map(str, range(100)))}", fitted=True),
        most_seconds=10,
    ),
    Job("2022's posterior, 40,000 draws and tables, in process", whole_forecast),
    Job("`run --out`, 2022", command("run --cycle 2022 --out out", fitted=True), most_ratio=1.25),
    Job(
        "`run --out`, the example polls",
        command(f"run {{project}}/docs/examples/polls.csv {ON_THE_DAY} --out out"),
        most_ratio=1.25,
    ),
    Job("`run --out`, The New York Times' 2026 polls", command(f"run {NYT} --out out"), most_ratio=1.25),
    Job("`run --export-draws` at its limit, 2022", most_draws_exported),
    Job(
        "`run --log`, after 500 days",
        command(f"run {{0}}/polls.csv {ON_THE_DAY} --log {{0}}/log", partial(inputs.log, days=500)),
        most_seconds=4,
    ),
    Job("`diff`, a week apart", command("diff {0}/old {0}/new", partial(inputs.two_forecasts, n=1_000)), 2),
    Job(
        "`run --returns`, 500 races",
        command(f"run {{0}}/polls.csv {ON_THE_DAY} --returns {{0}}/returns.csv", partial(inputs.night, n=500)),
        most_seconds=2,
    ),
    Job("Those returns, in process", update, most_seconds=0.3),
    Job("`trend`, Denmark 2010-2021", command("trend samples/denmark_2010_2021.csv"), most_ratio=1.25),
    Job("`trend`, US 2016", command("trend samples/realclearpolitics_2016_national.csv"), most_ratio=1.25),
]


def _best(job: Job, checkout: Checkout, once: bool) -> Measured:
    first = job.work(checkout)
    return first if once or first.seconds > LONG else min(first, job.work(checkout), key=lambda run: run.seconds)


def report(now: Checkout, release: Checkout | None, named: str, *, once: bool) -> Table:
    table = Table("Job", "Time", "Memory", "Released", "Over the release", "Target", "Met")
    for job in (job for job in JOBS if named in job.label):
        with table.row(job.label) as cells:
            run, most = _best(job, now, once), job.most_seconds
            cells |= {"Time": seconds(run.seconds), "Memory": megabytes(run.megabytes)}
            if job.most_ratio and not release:
                cells["Released"] = "not in git"
                continue
            if job.most_ratio and release:
                before = _best(job, release, once).seconds
                cells |= {"Released": seconds(before), "Over the release": f"{run.seconds / before:.2f}"}
                most = job.most_ratio * before
            cells["Target"] = f"{job.most_ratio:g} times" if job.most_ratio else f"{most:g} s" if most else ""
            cells["Met"] = verdict(time=bool(most and run.seconds > most), memory=run.megabytes > MOST_MEGABYTES)
    return table
