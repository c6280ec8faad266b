import signal
import subprocess
import sys

import pytest

# The workers inherit this program's stdout, which therefore closes only once they have all ended.
PROGRAM = """
import time
from backtests.workers import processes
with processes(2) as pool:
    pool.submit(int).result()
    busy = pool.submit(time.sleep, 60)
    print("started", flush=True)
    busy.result()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forks only on Linux")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_a_killed_command_leaves_no_workers(how):
    command = subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE, text=True)
    assert command.stdout.readline() == "started\n"
    command.send_signal(getattr(signal, how))
    assert command.communicate(timeout=30)[0] == ""
