"""Runs a command, and prints its time, memory and output as JSON: `python watch.py CAP_IN_BYTES COMMAND...`.

This is a small process of its own, because a child's peak memory starts from that of the process that launched it.
"""

import json
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

INTERVAL = 0.1  # seconds
KILOBYTE = 1 if sys.platform == "darwin" else 1024  # the unit of ru_maxrss, in bytes


def together(processes: list[psutil.Process]) -> int:
    """Their bytes in memory. Linux divides a shared page among its users; elsewhere it counts for each of them."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):  # it has just ended
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total


def sample(peaks: list[int]) -> None:
    """The kernel keeps the exact peak of a lone process, so only a tree of several has to be sampled."""
    while True:
        time.sleep(INTERVAL)
        if len(tree := psutil.Process().children(recursive=True)) > 1:
            peaks.append(together(tree))


def main(cap: int, command: list[str]) -> None:
    if cap:
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    peaks: list[int] = []
    threading.Thread(target=sample, args=(peaks,), daemon=True).start()
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds, usage = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    measured = {"seconds": seconds, "cpu_seconds": usage.ru_utime + usage.ru_stime}
    measured["megabytes"] = max([usage.ru_maxrss * KILOBYTE, *peaks]) / 1e6
    print(json.dumps({**measured, "status": done.returncode, "output": done.stdout, "errors": done.stderr}))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
