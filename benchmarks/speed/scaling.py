"""Each command and its Python call, on a small input and on one ten times as large."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.checkouts import Checkout, Unmeasured
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict

MOST_GROWTH = 12
# The first call, on an input of its own, pays for the imports, which would otherwise hide how the work grows.
CALLS = """
import json, sys, timeit
import backtests, forecast, reports

def both_tables(result):
    return result.races, result.chambers

print(json.dumps([timeit.timeit(lambda: {call}, number=1) for path in sys.argv[1:]][1:]))
"""
IN_2026 = "--cycle 2026 --as-of 2026-11-01"
OPTIONS_2026 = "cycle=2026, as_of='2026-11-01'"


@dataclass(frozen=True)
class Job:
    label: str
    write: Callable[[Path, int], Path]
    size: int
    unit: str
    line: str  # {0} is the input's path
    call: str  # and here `path` is
    archive: bool = False  # without it, the job starts from an empty cache


JOBS = [
    Job(
        "`run --history`, with one election added to the archive",
        inputs.finished_midterm,
        1_000,
        "polls",
        "run --cycle 2028 --as-of 2028-10-01 --history {0}",
        "both_tables(backtests.run(cycle=2028, as_of='2028-10-01', history=path))",
        archive=True,
    ),
    Job(
        "`backtest` of six elections to a legislature",
        inputs.legislature,
        50,
        "seats",
        "backtest --history {0} --no-archive",
        "backtests.backtest(history=path, archive=False).scores",
    ),
    Job(
        "`score --results`",
        inputs.forecasts_and_results,
        5_000,
        "forecasts",
        "score {0}/forecasts.csv --results {0}/results.csv --cycle 2026",
        "backtests.score(path + '/forecasts.csv', results=path + '/results.csv', cycle=2026).scores",
        archive=True,
    ),
    Job(
        "`pollsters --cycle`",
        inputs.finished_midterm,
        2_000,
        "polls",
        "pollsters --cycle 2026 --history {0}",
        "backtests.pollsters(cycle=2026, history=path)",
        archive=True,
    ),
    Job(
        "`explain 2026-senate --since`",
        inputs.midterm_polls,
        1_000,
        "polls",
        f"explain 2026-senate {{0}} {IN_2026} --since 2026-10-01",
        f"forecast.what_moved(forecast.run(path, {OPTIONS_2026}), '2026-senate', '2026-10-01')",
    ),
    Job(
        "`run --fundraising`",
        inputs.filers,
        3_000,
        "filers",
        f"run {IN_2026} --fundraising {{0}}",
        f"both_tables(forecast.run({OPTIONS_2026}, fundraising=path))",
    ),
    Job(
        "`run --approval`",
        inputs.approval_polls,
        3_000,
        "polls",
        f"run {IN_2026} --approval {{0}}",
        f"both_tables(forecast.run({OPTIONS_2026}, approval=path))",
    ),
    Job(
        "`run --out DIR --figures svg`",
        inputs.midterm_polls,
        500,
        "polls",
        f"run {{0}} {IN_2026} --out out --figures svg",
        f"reports.figure_files(forecast.run(path, {OPTIONS_2026}), 'svg')",
    ),
    Job(
        "`run --office president`, with no archive",
        inputs.presidential_polls,
        2_000,
        "polls",
        "run {0} --cycle 2028 --as-of 2028-11-01 --office president",
        "both_tables(forecast.run(path, cycle=2028, as_of='2028-11-01', offices='president'))",
    ),
]


def _cells(job: Job, checkout: Checkout, place: Path) -> list[str]:
    if job.archive:
        checkout.need_archive(fitted=True)
    else:
        checkout = replace(checkout, cache=place / "empty-cache")
    sizes = (job.size // 2, job.size, 10 * job.size)
    paths = [job.write(Path(tempfile.mkdtemp(dir=place)), size) for size in sizes]
    commands = [checkout.forecast(*(word.format(path) for word in job.line.split())).succeeded() for path in paths[1:]]
    calls = checkout.python("-c", CALLS.format(call=job.call), *paths).succeeded()
    pairs = [[run.seconds for run in commands], json.loads(calls.output)]
    peak = max(run.megabytes for run in (*commands, calls))
    steep = any(large > MOST_GROWTH * small for small, large in pairs)
    times = [cell for small, large in pairs for cell in (f"{seconds(small)}, {seconds(large)}", f"{large / small:.1f}")]
    return [*times, megabytes(peak), verdict([("growth", steep), ("memory", peak > MOST_MEGABYTES)])]


def report(now: Checkout, place: Path) -> Table:
    headers = ("Job", "Inputs", "Command", "Ratio", "Python call", "Ratio", "Memory", "Met")
    table = Table("Ten times the input", *headers)
    for job in JOBS:
        sizes = f"{job.size:,} and {10 * job.size:,} {job.unit}"
        try:
            table.row(job.label, sizes, *_cells(job, now, place))
        except Unmeasured as reason:
            table.row(job.label, sizes, reason)
    return table
