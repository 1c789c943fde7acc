"""The CPU time and the memory that this process has used."""

import os
import time
from pathlib import Path


def cpu_seconds() -> float:
    """Return the CPU time of this process and of the child processes that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def peak_megabytes() -> float:
    """Return the peak resident memory. The peak from getrusage would include that of the parent."""
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000
