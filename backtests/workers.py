"""Where a backtest's jobs run: in processes of this machine, or on a Dask cluster."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from forecast.errors import ForecastError


def usable_cores(jobs: int) -> int:
    """`jobs`, or every core for -1. Someone else's worker may start no process of its own."""
    import joblib

    if multiprocessing.current_process().daemon:
        return 1
    return jobs if jobs > 0 else max(joblib.cpu_count() + 1 + jobs, 1)


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Loky's workers, which can be sent a component that no module defines."""
    from joblib.externals.loky import ProcessPoolExecutor

    # A fork has the libraries loaded already, and shares their memory. Only on Linux is it safe.
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else None
    pool = ProcessPoolExecutor(count, context=context, initializer=_start, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _start(parent: int) -> None:
    if os.name == "posix":  # where an orphan gets a new parent
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # A fork inherits a stderr that its caller captures, and loky's worker dies of one that is no real file.
    sys.stderr = sys.__stderr__


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for being orphaned."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


@contextmanager
def cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ForecastError(
            "missing_extra", "--scheduler needs Dask.", remedy="Install this package with its `dask` extra."
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as problem:
        raise ForecastError(
            "no_scheduler",
            "No Dask scheduler answers at {scheduler}: {problem}.",
            remedy="Check the address.",
            scheduler=scheduler,
            problem=problem,
        ) from None
    with client:
        yield client.get_executor(pure=False)
