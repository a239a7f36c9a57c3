"""Counts what each further build of a project has to bind again.

python -m benchmarks.rebinding PATH ... [--check]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.markdown import table
from purity._base.cache.store import NO_CACHE
from purity._base.deep_stack import run_deep
from purity._project.settings.model import Settings
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.pieces import compile_batch, order_for
from purity._scan.compiling.reuse import Pieces
from purity._scan.preparing import prepare
from purity._scan.reading.inputs import read_inputs
from purity._scan.reading.parsing import Parser
from purity._scan.reading.planning import Plan
from purity._scan.running.run import Run
from purity._scan.running.workers import collector_paused


def _rows(path: Path, is_checked: bool) -> Iterator[tuple[str, str, int, int, int]]:
    workspace, options = prepare(path, Settings(cache=False))
    inputs, run, parser = read_inputs(workspace), Run(options, NO_CACHE), Parser()
    plan, pieces = Plan(inputs, run), Pieces(parser.shelf)
    codebase = Codebase(plan, parser.parse(plan.readings, inputs, run))
    made = pieces.of(codebase, run)
    origins, keys = set[bytes](), set[bytes]()
    for number, (build, bindings) in enumerate(pieces.bindings.items()):
        reused = [portion for portion, binding in bindings.items() if binding.origin in origins]
        packed = {piece.key: piece.packed for piece in made[build]}
        for portion in reused if is_checked else ():
            ((fresh, _),) = compile_batch(codebase, [order_for(codebase, number, portion)])
            if fresh != packed[bindings[portion].piece]:
                raise SystemExit(f"{portion} binds otherwise for {build.target.framework}")
        bound, differing = len(bindings) - len(reused), len(packed.keys() - keys)
        yield build.project.name, build.target.framework, len(bindings), bound, differing
        origins.update(binding.origin for binding in bindings.values())
        keys.update(packed)


def main() -> None:
    parser = argparse.ArgumentParser(description="Count what further builds bind again.")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument(
        "--check", action="store_true", help="also bind what was used again, and compare"
    )
    options = parser.parse_args()
    with collector_paused():
        rows = [row for path in options.paths for row in run_deep(list, _rows(path, options.check))]
    print(table(("Project", "Framework", "Portions", "Bound", "New pieces"), rows))


if __name__ == "__main__":
    main()
