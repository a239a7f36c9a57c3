"""Runs one cold scan, and prints the wall seconds of each stage as JSON. `bench` starts it."""

import gc
import json
import sys
import time
from collections import defaultdict
from pathlib import Path

from purity._project.settings.model import ForestChoice, Settings
from purity._scan.scanning import answer


def main(path: str, framework: str | None = None) -> None:
    starts = [("Starting and reading", time.perf_counter() - _age())]

    def note(stage: str, _done: int, _total: int) -> None:
        if (name := stage.partition(",")[0]) != starts[-1][0]:
            starts.append((name, time.perf_counter()))

    gc.disable()
    answer(Path(path), Settings(framework=framework), ForestChoice(), note)
    ends = [*(start for _, start in starts[1:]), time.perf_counter()]
    seconds: dict[str, float] = defaultdict(float)
    for (stage, start), end in zip(starts, ends, strict=True):
        seconds[stage] += end - start
    print(json.dumps(seconds))


def _age() -> float:
    """Until now the process has only computed, so its CPU time is its age."""
    return time.process_time()


if __name__ == "__main__":
    main(*sys.argv[1:])
