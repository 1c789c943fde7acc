"""The CPU time of another process."""

import psutil


def cpu_seconds(process: psutil.Process) -> float:
    """Return the user and system time that the process has used, without that of its children."""
    times = process.cpu_times()
    return float(times.user + times.system)
