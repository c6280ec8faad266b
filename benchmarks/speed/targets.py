"""The jobs that people wait for, in the release and now, against their targets."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.speed.checkouts import Checkout, Measured, Unmeasured, beside_mirror
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict
from benchmarks.trends import IN_PROCESS as TRANGUCCI

# Each round starts from new copies of the snapshot and the fit, so that it can reuse nothing of the round before.
WHOLE_FORECAST = """
import statistics, sys, timeit
from dataclasses import replace
import backtests
from forecast import predict

first = backtests.run(cycle=int(sys.argv[1]))

def whole(snapshot, fit):
    fresh = predict(snapshot, fit, draws=40_000)
    return fresh.posterior, fresh.draws, fresh.races, fresh.chambers

copies = [(replace(first.snapshot), replace(first.fit)) for _ in range(9)]
print(statistics.median(timeit.repeat(lambda: whole(*copies.pop()), number=1, repeat=len(copies))))
"""
NYT = "samples/nyt_2026_senate.csv samples/nyt_2026_house_and_generic.csv"
RUN_2026 = f"run {NYT} --cycle 2026 --as-of 2026-05-20"
# Where whole results are cached, as opposed to fits.
RESULTS = ("backtests", "sweeps")

Work = Callable[[Checkout], Measured]


@dataclass(frozen=True)
class Job:
    label: str
    work: Work
    target: float | None = None  # seconds
    tries: int = 1
    in_release: bool = True


def command(line: str) -> Work:
    def work(checkout: Checkout) -> Measured:
        words = [beside_mirror(word) if word.startswith("samples/") else word for word in line.split()]
        return checkout.forecast(*words).succeeded()

    return work


def fits_cached(line: str) -> Work:
    """A command that finds the archive and the fits in the cache, but none of its own results."""

    def work(checkout: Checkout) -> Measured:
        checkout.need_archive(fitted=True)
        checkout.forget(*RESULTS)
        return command(line)(checkout)

    return work


def first_backtest(checkout: Checkout) -> Measured:
    checkout.need_archive()
    checkout.forget("fits", *RESULTS)
    return checkout.forecast("backtest", keep=True).succeeded()


def with_archive(line: str) -> Work:
    """A command that finds the archive in the cache, and whatever the jobs before it left there."""

    def work(checkout: Checkout) -> Measured:
        checkout.need_archive()
        return command(line)(checkout)

    return work


def whole_forecast(cycle: int) -> Work:
    def work(checkout: Checkout) -> Measured:
        checkout.need_archive(fitted=True)
        return checkout.timed_inside(WHOLE_FORECAST, str(cycle))

    return work


def trangucci(checkout: Checkout) -> Measured:
    return checkout.timed_inside(TRANGUCCI, beside_mirror("reference/trend_2016_polls.csv"))


# The order matters: the first job fills the cache for the next two.
JOBS = [
    Job("`backtest`, no fit cached", first_backtest, 12),
    Job("`backtest` again, with all that the first run cached", with_archive("backtest")),
    Job(
        "`compare standard --without general_bias`, after that backtest",
        with_archive("compare standard --without general_bias"),
        10,
    ),
    Job("`backtest`, only the fits cached", fits_cached("backtest"), 4),
    Job("`backtest --out DIR`, only the fits cached", fits_cached("backtest --out out"), 7),
    Job("2022: the posterior, 40,000 draws and both tables, in process", whole_forecast(2022), 0.12),
    Job("2020, all four offices: the same", whole_forecast(2020), 0.2, in_release=False),
    Job("`run --cycle 2022 --out DIR`", fits_cached("run --cycle 2022 --out out"), 3, tries=2),
    Job("`run` on the two 2026 samples", with_archive(RUN_2026), 1.8, tries=3),
    Job("`run --out DIR` on the two 2026 samples", with_archive(f"{RUN_2026} --out out"), 4, tries=2),
    Job("`trend` on the Danish sample", command("trend samples/denmark_2010_2021.csv"), 6),
    Job(
        "`trend` on the RealClearPolitics 2016 sample",
        command("trend samples/realclearpolitics_2016_national.csv"),
        2,
        tries=3,
    ),
    Job("`trangucci` on 84 polls, in process", trangucci, 0.24),
]


def best(job: Job, checkout: Checkout, once: bool) -> Measured:
    runs = [job.work(checkout) for _ in range(1 if once else job.tries)]
    return replace(min(runs, key=lambda run: run.seconds), megabytes=max(run.megabytes for run in runs))


def _cells(measured: Measured) -> list[str]:
    return [seconds(measured.seconds), megabytes(measured.megabytes)]


def _released(job: Job, release: Checkout | None, once: bool) -> list[str]:
    if not job.in_release:
        return ["no president", ""]
    try:
        return _cells(best(job, release, once)) if release else ["skipped: not in git", ""]
    except Unmeasured as reason:
        return [str(reason), ""]


def report(now: Checkout, release: Checkout | None, *, once: bool) -> Table:
    table = Table("Everyday jobs", "Job", "Released", "Its memory", "Now", "Its memory", "Target", "Met")
    for job in JOBS:
        before = _released(job, release, once)
        try:
            measured = best(job, now, once)
        except Unmeasured as reason:
            table.row(job.label, *before, reason)
            continue
        slow = job.target is not None and measured.seconds > job.target
        met = verdict([("time", slow), ("memory", measured.megabytes > MOST_MEGABYTES)])
        table.row(job.label, *before, *_cells(measured), f"{job.target:g} s" if job.target else "none", met)
    return table
