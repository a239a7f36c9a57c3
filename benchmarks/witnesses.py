"""Counts how many methods that are known to mutate `verify` catches doing so.

python -m benchmarks.witnesses LIST.tsv PATH DLL [--seconds N]

The list is that of `benchmarks.mutations`, and the assembly a build of PATH. The command itself
would not run these methods, since the analysis has already found them impure.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.mutations import read_changes
from purity._base.errors import InputError
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.testing.building import given_assemblies
from purity._uses.testing.sdk import find_sdk
from purity._uses.testing.session import open_session
from purity._uses.testing.verification.campaign import search


def main() -> int:
    parser = argparse.ArgumentParser(description="Check that verify sees known mutations.")
    parser.add_argument("list", type=Path)
    parser.add_argument("path", type=Path)
    parser.add_argument("assembly", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    options = parser.parse_args()
    try:
        changes = read_changes(options.list)
        scan = run_scan(options.path, Settings(), None)
        with open_session(scan, find_sdk(), given_assemblies([options.assembly])) as session:
            results = search(session, changes, 0, options.seconds)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    for member in sorted(results.calls.keys() - results.witnesses.keys()):
        why = "Taken for a cache" if member in results.fillers else "Nothing changed"
        print(f"{why}: {member}: {', '.join(changes[member])}")
    print(f"Listed: {len(changes)}")
    print(f"Safe to call: {sum(map(session.plan.may_call, changes))}")
    print(f"Called: {len(results.calls)}{' before the time ran out' * results.is_cut_short}")
    print(f"Witnessed: {len(results.witnesses)}")
    print(f"Taken for a cache: {len(results.fillers - results.witnesses.keys())}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
