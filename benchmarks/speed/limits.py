"""Very large inputs under a cap on the address space. Each must finish, or be refused at once by a named limit."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.checkouts import Checkout, Unmeasured
from benchmarks.speed.tables import MOST_MEGABYTES, Table, megabytes, seconds, verdict

CAP = 2 * 10**9  # bytes
TO_FINISH, TO_REFUSE = 60, 10  # seconds
RUN = "run {0} --cycle 2026 --as-of 2026-11-03"
# A refusal for another cause, such as a bad cell, would not show that the size was handled.
NAMES_A_LIMIT = re.compile(r"^Error: .*\b(limit|at most|more than|over)\b\D*\d", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    label: str
    write: Callable[[Path], Path]
    line: str  # {0} is the input's path
    archive: bool = False
    ordinary: bool = False  # it may not be refused, and has the memory of any other job


JOBS = [
    Job("`run` on a ragged CSV of 2 MB and 500 columns", partial(inputs.ragged, size=2_000_000), RUN),
    Job("`run` on 30,000 polls by 2,000 firms", partial(inputs.midterm_polls, n=30_000, firms=2_000), RUN),
    Job("The same, all in one race", partial(inputs.polls_of_one_race, n=30_000, firms=2_000), RUN),
    Job(
        "`score` on a million rows",
        partial(inputs.forecasts_and_results, n=1_000_000),
        "score {0}/forecasts.csv --results {0}/results.csv --cycle 2026",
        archive=True,
    ),
    Job("`run` on 100,000 polls, within 1 GB", partial(inputs.governor_polls, n=100_000), RUN, ordinary=True),
]


def _cells(job: Job, checkout: Checkout, folder: Path) -> list[str]:
    if job.archive:
        checkout.need_archive()
    path = job.write(folder)
    run = checkout.forecast(*(word.format(path) for word in job.line.split()), cap=CAP)
    refused = not job.ordinary and run.status == 1 and bool(NAMES_A_LIMIT.match(run.last_words))
    if not refused:
        run.succeeded()
    slow = run.seconds > (TO_REFUSE if refused else TO_FINISH)
    met = verdict([("time", slow), ("memory", job.ordinary and run.megabytes > MOST_MEGABYTES)])
    outcome = run.last_words.replace("Error:", "Refused:", 1).replace(f"{folder}/", "") if refused else "Finished."
    return [outcome, seconds(run.seconds), megabytes(run.megabytes), met]


def report(now: Checkout, place: Path) -> Table:
    table = Table("Very large inputs", "Job", "Outcome", "Time", "Memory", "Met")
    for job in JOBS:
        try:
            table.row(job.label, *_cells(job, now, Path(tempfile.mkdtemp(dir=place))))
        except Unmeasured as reason:
            table.row(job.label, reason)
    return table
