"""Measures what a command costs, its workers included."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

import psutil
from msgspec import Struct

from purity._uses.testing.sdk import ToolError

_SAMPLING_SECONDS = 0.1


class Cost(Struct, frozen=True):
    wall_seconds: float
    cpu_seconds: float
    """Windows does not report it."""
    peak_bytes: int
    """Sampled, so it may be a little low. On Linux, a page that workers share counts once."""


def measure(
    command: Sequence[str], time_limit: float, environment: Mapping[str, str] | None = None
) -> tuple[bytes, Cost]:
    """Run a command, and return its standard output with what it cost."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        before, start = os.times(), time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=errors, env=environment) as process:
            watch = _Watch(psutil.Process(process.pid), time_limit)
            watch.start()
            process.wait()
        wall, after = time.perf_counter() - start, os.times()
        watch.is_over.set()
        watch.join()
        output.seek(0)
        errors.seek(0)
        if wall > time_limit:
            raise ToolError(f"stopped at the limit of {time_limit:g} s")
        if process.returncode != 0:
            printed = errors.read()[-4000:].decode(errors="replace")
            raise ToolError(f"exited with {process.returncode}:\n{printed}")
        user, system = (after[each] - before[each] for each in (2, 3))
        return output.read(), Cost(wall, user + system, watch.peak)


class _Watch(threading.Thread):
    def __init__(self, root: psutil.Process, time_limit: float) -> None:
        super().__init__(daemon=True)
        self.peak = 0
        self.is_over = threading.Event()
        self._root, self._deadline = root, time.perf_counter() + time_limit

    def run(self) -> None:
        # Reading a large process's memory takes long enough to slow it down.
        while not self.is_over.wait(_SAMPLING_SECONDS * max(1, self.peak >> 27)):
            with suppress(psutil.Error):
                family = [self._root, *self._root.children(recursive=True)]
                memories = [each.memory_full_info() for each in family]
                self.peak = max(self.peak, sum(getattr(m, "pss", m.rss) for m in memories))
                for each in family if time.perf_counter() > self._deadline else ():
                    each.kill()
