"""Very large inputs under a cap on the address space. Each must finish, or be refused at once by a named limit."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.checkouts import Checkout
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict

CAP = 2 * 10**9  # bytes
TO_FINISH, TO_REFUSE = 60, 10  # seconds
RUN = f"run {{0}} {inputs.ON_THE_DAY}"
# A refusal for another cause, such as a bad cell, would not show that the size was handled.
NAMES_A_LIMIT = re.compile(r"^Error: .*\b(limit|at most|more than|over)\b\D*\d", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    label: str
    write: Callable[[Path], Path]
    line: str  # {0} is the input's path
    fitted: bool = False
    ordinary: bool = False  # it may not be refused, and has the memory of any other job


JOBS = [
    Job("`run`, 100,000 polls", partial(inputs.polls, n=100_000, firms=60), RUN, ordinary=True),
    Job("`run`, 30,000 polls by 2,000 firms", partial(inputs.polls, n=30_000, firms=2_000), RUN),
    Job("The same, in one race", partial(inputs.polls_of_one_race, n=30_000, firms=2_000), RUN),
    Job("`run`, a ragged file of 500 columns", partial(inputs.ragged, size=2_000_000), RUN),
    Job(
        "`score`, a million forecasts",
        partial(inputs.forecasts_and_results, n=1_000_000),
        f"score {{0}}/forecasts.csv --results {{0}}/results.csv --cycle {inputs.CYCLE}",
        fitted=True,
    ),
]


def report(now: Checkout, named: str) -> Table:
    table = Table("Job", "Outcome", "Time", "Memory", "Met")
    for job in (job for job in JOBS if named in job.label):
        with table.row(job.label) as cells:
            run = now.forecast(job.line, job.write(now.new_folder()), fitted=job.fitted, cap=CAP)
            refused = not job.ordinary and run.status == 1 and bool(NAMES_A_LIMIT.match(run.last_words))
            if not refused:
                run.succeeded()
            cells["Outcome"] = "refused" if refused else "finished"
            cells |= {"Time": seconds(run.seconds), "Memory": megabytes(run.megabytes)}
            slow = run.seconds > (TO_REFUSE if refused else TO_FINISH)
            cells["Met"] = verdict(time=slow, memory=job.ordinary and run.megabytes > MOST_MEGABYTES)
    return table
