import subprocess
import sys

CALLER = """
import contextlib, io
from backtests.workers import processes

with contextlib.redirect_stderr(io.StringIO()), processes(1) as pool:
    print(pool.submit(abs, -3).result())
"""


def test_workers_run_while_the_caller_captures_stderr():
    # In a process of its own, since pytest's fault handler would hide the failure.
    assert subprocess.run([sys.executable, "-c", CALLER], capture_output=True, text=True).stdout == "3\n"
