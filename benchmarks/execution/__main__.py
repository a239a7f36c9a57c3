"""Fails if any generated method that changed something is called pure.

python -m benchmarks.execution [--count 20000] [--seed 0]
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.execution.generator import generate
from benchmarks.execution.oracle import Outcome, judge, observe, write_batch
from benchmarks.scanning import scan_statically
from purity._uses.testing.sdk import ToolError, find_sdk

_BATCH = 1000
_VERDICTS = ("pure", "conditional", "impure", "unknown")


def _run(seed: int, count: int) -> Iterator[Outcome]:
    sdk = find_sdk()
    for start in range(0, count, _BATCH):
        cases = [generate(seed, index) for index in range(start, min(start + _BATCH, count))]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_batch(cases, folder)
            yield from judge(cases, observe(sdk, folder), scan_statically(folder, "--no-cache"))


def _describe(outcomes: list[Outcome], examples: int) -> Iterator[str]:
    harmless = [outcome for outcome in outcomes if not outcome.changes]
    writing = [outcome for outcome in outcomes if outcome.changes]
    faults = (
        ("Unknown with no change seen", [o for o in harmless if o.verdict == "unknown"], harmless),
        ("Impure with no change seen", [o for o in harmless if o.verdict == "impure"], harmless),
        ("Falsely pure", [o for o in outcomes if o.is_falsely_pure], outcomes),
    )
    for title, found, _ in faults:
        for outcome in sorted(found, key=lambda each: len(each.case.source))[:examples]:
            yield f"// {title}\n{outcome}"

    yield f"{'':18}" + "".join(f"{verdict:>13}" for verdict in _VERDICTS)
    for title, group in (("Changed something", writing), ("Changed nothing", harmless)):
        counts = Counter(outcome.verdict for outcome in group)
        yield f"{title:18}" + "".join(f"{counts[verdict]:13}" for verdict in _VERDICTS)
    yield ""
    for title, found, among in faults:
        yield f"{title}: {len(found)} of {len(among)} ({len(found) / max(len(among), 1):.1%})"


def main() -> int:
    parser = argparse.ArgumentParser(description="Check static verdicts against execution.")
    parser.add_argument("--count", type=int, default=20_000, help="how many methods to generate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--examples", type=int, default=5, help="the shortest of each fault to show"
    )
    options = parser.parse_args()
    try:
        outcomes = list(_run(options.seed, options.count))
    except ToolError as error:
        print(error, file=sys.stderr)
        return 2
    print(*_describe(outcomes, options.examples), sep="\n")
    return 1 if any(outcome.is_falsely_pure for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
