"""Fails if a method that was seen to change its receiver or an argument is statically pure.

python -m benchmarks.mutations LIST.tsv FOLDER [--framework TFM]

The list is tab-separated, with the columns `id` and `changed`: a documentation-comment ID, and a
location that the method changed. Filling a cache is no effect that purity forbids, so a pure
method with `fills-cache` is listed for a reader to check, and does not fail the run.
"""

import argparse
import csv
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.scanning import Scanned, scan_statically
from purity._base.errors import InputError
from purity._base.vocabulary import Effect, Verdict
from purity._uses.testing.sdk import ToolError


def read_changes(path: Path) -> dict[str, list[str]]:
    """The locations that each method changed, by its ID."""
    changes: dict[str, list[str]] = {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if not row.get("id") or row.get("changed") is None:
                raise InputError(f"{path}: every row needs the columns 'id' and 'changed'")
            changes.setdefault(row["id"], []).append(row["changed"])
    if not changes:
        raise InputError(f"{path}: lists no method")
    return changes


def falsely_pure(listed: Iterable[Scanned]) -> list[Scanned]:
    return [each for each in listed if each.is_pure and Effect.FILLS_CACHE not in each.effects]


def describe(changes: Mapping[str, Sequence[str]], listed: Sequence[Scanned]) -> Iterator[str]:
    wrong = falsely_pure(listed)
    caching = [method for method in listed if method.is_pure and method not in wrong]
    absent = sorted(changes.keys() - {method.id for method in listed})
    yield from (f"Not found: {method_id}" for method_id in absent)
    for title, methods in (("Fills a cache", caching), ("Falsely pure", wrong)):
        for method in methods:
            yield f"{title}: {method.id}"
            changed = ", ".join(changes[method.id])
            yield f"  {method.file}:{method.line}: {method.verdict}; changed {changed}"
    verdicts = Counter(method.verdict for method in listed)
    yield f"Found: {len(changes) - len(absent)} of {len(changes)}"
    yield f"Impure: {verdicts[Verdict.IMPURE]}"
    yield f"Unknown: {verdicts[Verdict.UNKNOWN]}"
    yield f"Pure, and fills a cache: {len(caching)}"
    yield f"Falsely pure: {len(wrong)}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Check static verdicts against seen mutations.")
    parser.add_argument("list", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--framework", help="default: all that the folder targets")
    options = parser.parse_args()
    choice = ("--framework", options.framework) if options.framework else ()
    try:
        changes = read_changes(options.list)
        listed = [each for each in scan_statically(options.folder, *choice) if each.id in changes]
        if not listed:
            raise InputError(f"{options.folder} has none of the methods in {options.list}")
    except (InputError, ToolError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(*describe(changes, listed), sep="\n")
    return 1 if falsely_pure(listed) else 0


if __name__ == "__main__":
    sys.exit(main())
