"""Fails if the library table is purer than what the framework's members do when called.

python -m benchmarks.catalogue [--match REGEX] [--seed 0] [--save FILE | --load FILE]
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from benchmarks.catalogue.judging import Outcome, judge
from benchmarks.catalogue.members import permissions
from benchmarks.catalogue.probing import Examination, examine, isolation
from benchmarks.markdown import table
from purity._uses.testing.sdk import ToolError, find_sdk


def _examinations(options: argparse.Namespace) -> list[Examination]:
    if options.load:
        saved = msgspec.json.decode(options.load.read_bytes(), type=list[Examination])
        return [examination for examination in saved if options.match.search(examination.id)]
    if not isolation():
        print("This system offers no network namespace; going on without one.", file=sys.stderr)
    allowed = permissions()
    subjects = [member for member in allowed if allowed[member] and options.match.search(member)]
    examinations = list(examine(find_sdk(), allowed, subjects, options.seed))
    if options.save:
        options.save.write_bytes(msgspec.json.encode(examinations))
    return examinations


def _figures(
    examinations: Sequence[Examination], outcomes: Sequence[Outcome]
) -> Iterator[tuple[str, int]]:
    skipped = Counter(examination.skipped for examination in examinations)
    yield "Members that the table makes harmless", len(examinations)
    yield "Called", skipped.pop(None, 0)
    yield from ((f"Skipped: {reason}", count) for reason, count in skipped.most_common())
    yield "Calls on what a member returned or changed", sum(found.sequels for found in examinations)
    yield "Changes seen", len(outcomes)
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    yield from ((f"Judged {verdict}", verdicts[verdict]) for verdict in ("impure", "unknown"))
    yield "Falsely pure", sum(outcome.is_falsely_pure for outcome in outcomes)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the library table against execution.")
    parser.add_argument("--match", type=re.compile, default="", help="only IDs that have this")
    parser.add_argument("--seed", type=int, default=0)
    stored = parser.add_mutually_exclusive_group()
    stored.add_argument("--save", type=Path, help="keep what was seen in this file")
    stored.add_argument("--load", type=Path, help="judge what --save kept, and call nothing")
    options = parser.parse_args()
    try:
        examinations = _examinations(options)
        with tempfile.TemporaryDirectory() as scratch:
            outcomes = judge(examinations, Path(scratch))
    except (ToolError, OSError, msgspec.DecodeError) as error:
        print(error, file=sys.stderr)
        return 2
    wrong = [outcome for outcome in outcomes if outcome.is_falsely_pure]
    print(*wrong, table(("", "Count"), _figures(examinations, outcomes)), sep="\n\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
