"""Measures time and memory, beside the last release and the targets. It fails if a job fails, not if one is slow."""

import argparse
import logging
import os
import platform
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.speed import checkouts, everyday, limits, sampler, scaling
from benchmarks.speed.tables import filled

USUAL = ("everyday", "scaling", "limits", "sampler")
# The oracle times nothing, and its long chains take minutes.
PARTS = (*USUAL, "oracle")


def machine() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    libraries = ", ".join(f"{library} {version(library)}" for library in ("NumPy", "SciPy", "pandas"))
    return (
        f"The machine has {os.cpu_count()} cores ({name}) and {psutil.virtual_memory().total / 1e9:.0f} GB of memory.\n"
        f"It runs {platform.system()}, Python {platform.python_version()}, {libraries}."
    )


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=USUAL, help="the parts; by default all but oracle")
    parser.add_argument("--once", action="store_true", help="run the short commands once, not twice")
    parser.add_argument("--verbose", action="store_true", help="report each process, with its CPU time, on stderr")
    chosen = parser.add_mutually_exclusive_group()
    chosen.add_argument("--jobs", default="", metavar="TEXT", help="only the jobs that have this text in their names")
    chosen.add_argument("--write", type=Path, metavar="PAGE", help="put today's figures in this page's tables")
    return parser.parse_args()


def main() -> None:
    arguments, began = options(), time.perf_counter()
    logging.basicConfig(format="%(message)s")
    checkouts.log.setLevel(logging.INFO if arguments.verbose else logging.WARNING)
    if mirror := os.environ.get("FORECAST_MIRROR"):  # the jobs run in other folders
        os.environ["FORECAST_MIRROR"] = str(Path(mirror).resolve())
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        now, named = checkouts.current(Path(folder)), arguments.jobs
        reports = {
            "everyday": lambda: everyday.report(now, checkouts.released(Path(folder)), named, once=arguments.once),
            "scaling": lambda: scaling.report(now, named),
            "limits": lambda: limits.report(now, named),
            "sampler": lambda: sampler.report_speed(now),
            "oracle": lambda: sampler.report_agreement(now),
        }
        tables = {part: reports[part]() for part in PARTS if part in arguments.only}
    print(f"\nThis run took {(time.perf_counter() - began) / 60:.1f} minutes.")
    if arguments.write:
        page = filled(arguments.write.read_text(encoding="utf-8"), "machine", machine())
        for part, table in tables.items():
            if table.unmeasured:
                print(f"The page keeps its `{part}` table, since a job was not measured.")
            else:
                page = filled(page, part, table.for_the_page())
        arguments.write.write_text(page, encoding="utf-8")
    if any(reason.startswith("FAILED") for table in tables.values() for reason in table.unmeasured):
        sys.exit("Some jobs FAILED.")


if __name__ == "__main__":
    main()
