"""Measures time and memory, and prints the tables of docs/speed.md. It fails if a job fails, not if one is slow."""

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

from benchmarks.speed import checkouts, limits, sampler, scaling, targets

USUAL = ("everyday", "scaling", "limits", "sampler")
# The oracle times nothing, and its long chains take minutes.
GROUPS = (*USUAL, "oracle")


def machine() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    libraries = ", ".join(f"{library} {version(library)}" for library in ("NumPy", "SciPy", "pandas"))
    return (
        f"The machine has {os.cpu_count()} cores ({name}) and {psutil.virtual_memory().total / 1e9:.0f} GB of memory. "
        f"It runs {platform.system()}, Python {platform.python_version()}, {libraries}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=GROUPS, default=USUAL, help="the tables; by default all but oracle"
    )
    parser.add_argument("--once", action="store_true", help="run the short commands once, not two or three times")
    parser.add_argument("--verbose", action="store_true", help="report each process, with its CPU time, on stderr")
    arguments, began = parser.parse_args(), time.perf_counter()
    logging.basicConfig(format="%(message)s")
    checkouts.log.setLevel(logging.INFO if arguments.verbose else logging.WARNING)
    if mirror := os.environ.get("FORECAST_MIRROR"):  # the jobs run in other folders
        os.environ["FORECAST_MIRROR"] = str(Path(mirror).resolve())
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        place = Path(folder)
        now = checkouts.current(place)
        reports = {
            "everyday": lambda: targets.report(now, checkouts.released(place), once=arguments.once),
            "scaling": lambda: scaling.report(now, place),
            "limits": lambda: limits.report(now, place),
            "sampler": lambda: sampler.report_speed(now),
            "oracle": lambda: sampler.report_agreement(now),
        }
        tables = [reports[group]() for group in GROUPS if group in arguments.only]
    print(f"\nThis run took {(time.perf_counter() - began) / 60:.1f} minutes.")
    if any(table.failed for table in tables):
        sys.exit("Some jobs FAILED.")


if __name__ == "__main__":
    main()
