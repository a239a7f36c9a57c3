"""Scans every checkout in a folder, and fails if a scan crashes or meets an internal error.

python -m benchmarks.corpus FOLDER [--only PATH]... [--scans FOLDER] [--jobs N] [--time-limit S]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.checkouts import Scan, add_options, scan_each
from benchmarks.markdown import share, table
from benchmarks.scanning import Scanned
from purity._base.vocabulary import Cause, Verdict


def describe(scans: Mapping[str, Scan]) -> Iterator[str]:
    header = ("Repository", "Methods", *map(str.title, Verdict), "Wall s", "CPU s", "Peak MiB")
    rows = [
        (
            name,
            *_verdicts(scan.methods),
            round(scan.cost.wall_seconds),
            round(scan.cost.cpu_seconds),
            scan.cost.peak_bytes >> 20,
        )
        for name, scan in scans.items()
    ]
    everything = [method for scan in scans.values() for method in scan.methods]
    yield table(header, [*rows, ("All", *_verdicts(everything), "", "", "")])

    failures = {name: _failures(scan.methods) for name, scan in scans.items()}
    causes = sorted({cause for counts in failures.values() for cause in counts})
    if causes:
        yield table(
            ("Methods that failed", *causes),
            ((name, *(n[cause] for cause in causes)) for name, n in failures.items() if n),
        )
    else:
        yield "No method failed."


def _verdicts(methods: Sequence[Scanned]) -> tuple[int | str, ...]:
    counts = Counter(method.verdict for method in methods)
    return len(methods), *(share(counts[verdict], len(methods)) for verdict in Verdict)


def _failures(methods: Sequence[Scanned]) -> Counter[str]:
    return Counter(method.failure.cause for method in methods if method.failure)


def main() -> int:
    parser = argparse.ArgumentParser(description="Scan every checkout in a folder.")
    add_options(parser)
    parser.add_argument(
        "--only", action="append", metavar="PATH", help="scan this part of the folder (repeatable)"
    )
    options = parser.parse_args()
    checkouts = options.only or [
        path.name for path in options.folder.glob("[!.]*") if path.is_dir()
    ]
    if not checkouts:
        parser.error(f"{options.folder} holds no checkouts")
    scans = dict(scan_each(checkouts, options))
    print(*describe(scans), sep="\n\n")
    if missing := sorted(set(checkouts) - scans.keys()):
        print(f"\nDid not finish: {', '.join(missing)}")
    crashed = any(Cause.INTERNAL_ERROR in _failures(scan.methods) for scan in scans.values())
    return 1 if missing or crashed else 0


if __name__ == "__main__":
    sys.exit(main())
