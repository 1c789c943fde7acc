"""What this process has used."""

import os
import time
from pathlib import Path


def cpu_seconds() -> float:
    """With that of the processes that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def peak_megabytes() -> float:
    """Not from getrusage, whose peak starts from that of the parent."""
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000
