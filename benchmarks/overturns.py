"""Hides part of a project from the scan, and counts the predictions that `verify` overturns.

python -m benchmarks.overturns FOLDER DLL --hide SUBFOLDER... [--unseen] [--seconds N]

The assembly is a build of the whole folder, so what is hidden acts as a library with no source.
A scan of the whole says which methods may write. A witness against any other fails the run.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from purity._base.errors import InputError
from purity._base.vocabulary import Verdict
from purity._forest.learning.masks import Mask
from purity._project.settings.model import SHIPPED, ForestChoice, Settings
from purity._scan.observations.records import WRITES
from purity._scan.preparing import prepare
from purity._scan.scanning import Scan, run_scan, scan_workspace
from purity._uses.testing.building import given_assemblies
from purity._uses.testing.risks import Risk
from purity._uses.testing.sdk import find_sdk
from purity._uses.testing.session import open_session
from purity._uses.testing.verification.campaign import Results, search
from purity._uses.testing.verification.cases import Case, Standing, cases_of


def scan_without(folder: Path, hidden: Sequence[str]) -> Scan:
    """The files stay on the disk, since an assembly is refused if one that it names has gone."""
    workspace, options = prepare(folder, Settings())
    mask = Mask("folders", frozenset(workspace.root / name for name in hidden))
    return scan_workspace(mask.applied_to(workspace), options, ForestChoice(SHIPPED), None)


def describe(
    cases: Sequence[Case], results: Results, writers: set[tuple[str, int]]
) -> Iterator[str]:
    for standing in dict.fromkeys(each.standing for each in cases):
        group = [each.method for each in cases if each.standing is standing]
        called = [each for each in group if each.id in results.calls]
        yield (
            f"{standing.value.capitalize()}: {len(group)} methods, {len(called)} called, "
            f"{sum((each.file, each.line) in writers for each in called)} of which may write, "
            f"{sum(each.id in results.witnesses for each in called)} witnessed"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description="Count the predictions that verify overturns.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("assembly", type=Path)
    parser.add_argument("--hide", nargs="+", required=True, metavar="SUBFOLDER")
    parser.add_argument("--unseen", action="store_true", help="as --permit unseen")
    parser.add_argument("--seconds", type=float, default=600)
    options = parser.parse_args()
    try:
        whole = run_scan(options.folder, Settings(), None).report.methods
        scan = scan_without(options.folder, options.hide)
        permitted = [Risk.UNSEEN] if options.unseen else []
        assemblies = given_assemblies([options.assembly])
        with open_session(scan, find_sdk(), assemblies, permitted) as session:
            cases = [each for each in cases_of(session) if each.standing is not Standing.PROVEN]
            results = search(session, {each.method.id for each in cases}, 0, options.seconds)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    # Not by ID, which changes when a parameter's type is hidden.
    writers = {(each.file, each.line) for each in whole if set(WRITES) & set(each.effects)}
    pure = {
        (each.file, each.line)
        for each in whole
        if each.verdict in (Verdict.PURE, Verdict.CONDITIONAL)
    }
    witnessed = [each.method for each in cases if each.method.id in results.witnesses]
    disputed = [each for each in witnessed if (each.file, each.line) in pure - writers]
    print(*describe(cases, results, writers), sep="\n")
    for method in disputed:
        print(f"Pure with nothing hidden: {method.id}: {results.witnesses[method.id]}")
    print(f"Witnessed, yet pure with nothing hidden: {len(disputed)}")
    return 1 if disputed else 0


if __name__ == "__main__":
    sys.exit(main())
