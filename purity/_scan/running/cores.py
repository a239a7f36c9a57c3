"""Counts the cores that this process may use.

joblib's `cpu_count` does the same, but importing it takes as long as parsing 20,000 lines.
"""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Final

_GROUPS: Final = Path("/sys/fs/cgroup")
_QUOTA_FILES: Final = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
"""A container's share of time, and the period that it is of: in version 2, and in version 1."""
_MOST_ON_WINDOWS: Final = 61


def usable_cores(groups: Path = _GROUPS) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1, *([_MOST_ON_WINDOWS] if os.name == "nt" else [])]
    for names in _QUOTA_FILES:
        # Where there is no limit, the quota is `max` or -1.
        with suppress(OSError, ValueError):
            quota, period = map(
                int, " ".join((groups / name).read_text() for name in names).split()
            )
            if quota > 0 and period > 0:
                limits.append(math.ceil(quota / period))
    return min(limits)
