"""Each command and its Python call, on a small input and on one ten times as large."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.checkouts import Checkout
from benchmarks.speed.inputs import CYCLE, KEYWORDS, ON_THE_DAY
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict

MOST_GROWTH = 12
# The first call, on an input of its own, pays for the imports, which would otherwise hide how the work grows.
CALLS = """
import json, sys, timeit
import backtests, forecast, reports

def tables(result):
    return result.races, result.chambers

print(json.dumps([timeit.timeit(lambda: {call}, number=1) for path in sys.argv[1:]][1:]))
"""


@dataclass(frozen=True)
class Job:
    label: str
    write: Callable[[Path, int], Path]
    size: int
    unit: str
    line: str  # {0} is the input's path
    call: str  # and here `path` is
    fitted: bool = False


def _scoring(name: str) -> tuple[str, str]:
    line = f"score {{0}}/{name} --results {{0}}/results.csv --cycle {CYCLE}"
    return line, f"backtests.score(path + '/{name}', results=path + '/results.csv', cycle={CYCLE}).scores"


def _with_file(option: str) -> tuple[str, str]:
    return f"run {ON_THE_DAY} --{option} {{0}}", f"tables(forecast.run({KEYWORDS}, {option}=path))"


def _on_a_legislature(command: str, call: str) -> Job:
    line, call = f"{command} --history {{0}} --no-archive", call.format("history=path, archive=False")
    return Job(f"`{command.split()[0]}`", inputs.legislature, 50, "seats", line, call)


JOBS = [
    Job(
        "`run --out`",
        inputs.polls,
        1_000,
        "polls",
        f"run {{0}} {ON_THE_DAY} --out out",
        f"reports.forecast_report(forecast.run(path, {KEYWORDS}))",
    ),
    Job("`run --fundraising`", inputs.filers, 3_000, "filers", *_with_file("fundraising")),
    Job("`run --approval`", inputs.approval_polls, 3_000, "polls", *_with_file("approval")),
    Job(
        "`run --returns`",
        inputs.night,
        50,
        "races",
        f"run {{0}}/polls.csv {ON_THE_DAY} --returns {{0}}/returns.csv",
        f"tables(forecast.run(path + '/polls.csv', {KEYWORDS}, returns=path + '/returns.csv'))",
    ),
    Job(
        "`run --log`",
        inputs.log,
        50,
        "days",
        f"run {{0}}/polls.csv {ON_THE_DAY} --log {{0}}/log",
        f"reports.forecast_report(forecast.run(path + '/polls.csv', {KEYWORDS}), log=path + '/log')",
    ),
    Job(
        "`diff`",
        inputs.two_forecasts,
        1_000,
        "polls",
        "diff {0}/old {0}/new",
        "(moved := forecast.diff(forecast.load(path + '/old'), path + '/new'), moved.causes, moved.polls)",
    ),
    Job("`score`, a log", inputs.log, 50, "days", *_scoring("log"), fitted=True),
    Job("`score`, by county", inputs.county_results, 10_000, "results", *_scoring("forecasts.csv"), fitted=True),
    Job(
        "`pollsters`",
        inputs.finished_election,
        2_000,
        "polls",
        f"pollsters --cycle {CYCLE} --history {{0}}",
        f"backtests.pollsters(cycle={CYCLE}, history=path)",
        fitted=True,
    ),
    _on_a_legislature("backtest", "backtests.backtest({}).scores"),
    _on_a_legislature("candidates --cycle 2023", "backtests.candidates(2023, {})"),
    _on_a_legislature("years incumbency", "backtests.years('incumbency', {})"),
]


def report(now: Checkout, named: str) -> Table:
    table = Table("Job", "Larger input", "Command", "Growth", "Python's growth", "Memory", "Met")
    for job in (job for job in JOBS if named in job.label):
        with table.row(job.label) as cells:
            paths = [job.write(now.new_folder(), size) for size in (job.size // 2, job.size, 10 * job.size)]
            calls = now.python("-c", CALLS.format(call=job.call), *paths, fitted=job.fitted).succeeded()
            small, large = (now.forecast(job.line, path, fitted=job.fitted).succeeded() for path in paths[1:])
            small_call, large_call = json.loads(calls.output)
            growth, in_python = large.seconds / small.seconds, large_call / small_call
            peak = max(large.megabytes, calls.megabytes)
            cells |= {"Larger input": f"{10 * job.size:,} {job.unit}", "Command": seconds(large.seconds)}
            cells |= {"Growth": f"{growth:.1f}", "Python's growth": f"{in_python:.1f}", "Memory": megabytes(peak)}
            cells["Met"] = verdict(growth=max(growth, in_python) > MOST_GROWTH, memory=peak > MOST_MEGABYTES)
    return table
