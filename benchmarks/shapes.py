"""Scans generated code of awkward shapes at two sizes, to show that cost grows linearly.

python -m benchmarks.shapes [NAME ...] [--scale FACTOR]

Each shape is scanned at its full size and at a tenth of it, in a process of its own, with one job
and no cache. What a scan of the smallest size costs is taken off both before they are compared.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.generated import SHAPES, SMALLEST, Shape, write
from benchmarks.markdown import table
from benchmarks.scanning import read_methods, scan_command

_FACTOR = 10
_TRIES = 3
_LEAST_SECONDS = 0.05
_LEAST_MEGABYTES = 2.0
"""Growth from less than these is noise, so it is counted from these."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    verdict: str


def measure(shape: Shape, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory is at least its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write, shape, size, Path(folder)).result()
        command = scan_command(Path(folder), "--jobs", "1", "--no-cache")
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as scan:
            assert scan.stdout
            report = scan.stdout.read()
            _, status, usage = os.wait4(scan.pid, 0)
    probes = [] if status else [each for each in read_methods(report) if ".Probe" in each.id]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    verdict = probes[0].verdict if probes else "no verdict"
    return Cost(usage.ru_utime + usage.ru_stime, megabytes, verdict)


def compare(name: str, size: int) -> list[str | int]:
    shape = SHAPES[name]
    sizes = (SMALLEST, max(SMALLEST, size // _FACTOR), size)
    # The smaller scans add little to start-up, so noise would decide the ratio.
    fixed, small = (min(measure(shape, size) for _ in range(_TRIES)) for size in sizes[:2])
    large = measure(shape, size)
    time = (large.seconds - fixed.seconds) / max(small.seconds - fixed.seconds, _LEAST_SECONDS)
    memory = (large.megabytes - fixed.megabytes) / max(
        small.megabytes - fixed.megabytes, _LEAST_MEGABYTES
    )
    is_expected = large.verdict == shape.verdict
    return [
        name,
        size,
        f"{large.seconds:.1f}",
        f"{large.megabytes:.0f}",
        f"{max(time, 1):.0f}",
        f"{max(memory, 1):.0f}",
        large.verdict if is_expected else f"{large.verdict} (should be {shape.verdict})",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SHAPES))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - SHAPES.keys():
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    rows = [
        compare(name, max(SMALLEST, round(SHAPES[name].size * arguments.scale)))
        for name in arguments.names or SHAPES
    ]
    header = ("Shape", "Size", "CPU s", "MB", "CPU growth", "Memory growth", "Verdict")
    print(table(header, rows))


if __name__ == "__main__":
    main()
