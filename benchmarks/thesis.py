"""Repeats the evaluation in the CsPurity thesis (its Tables 4 to 7), beside its figures.

python -m benchmarks.thesis FOLDER [--scans FOLDER] [--examples N]

The thesis takes `[Pure]` as the truth, and its absence as impurity. It scanned older commits.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchmarks.checkouts import add_options, scan_each
from benchmarks.claims import split_by_claim
from benchmarks.markdown import share, table
from benchmarks.scanning import Scanned
from purity._base.vocabulary import Level, Verdict


class Tally(NamedTuple):
    """Methods in CsPurity's three classes."""

    pure: float
    impure: float
    unknown: float


class Tallies(NamedTuple):
    """One repository's methods, with and without `[Pure]`."""

    marked: Tally
    unmarked: Tally


class Split(NamedTuple):
    marked: Sequence[Scanned]
    unmarked: Sequence[Scanned]


# Tables 4 and 5, by the name of the checkout. Table 4's two kinds of impure are added up.
PUBLISHED = {
    "nodatime": Tallies(Tally(42, 23 + 82, 14), Tally(276, 2804, 677)),
    "WindowsCommunityToolkit": Tallies(Tally(42, 22 + 139, 65), Tally(326, 5110, 1863)),
    "CsConsoleFormat": Tallies(Tally(31, 16 + 23, 28), Tally(128, 430, 325)),
    "opentk": Tallies(Tally(119, 15 + 444, 100), Tally(120, 1420, 848)),
    "opencvsharp": Tallies(Tally(0, 32, 2591), Tally(164, 2624, 892)),
    "nuke": Tallies(Tally(4, 114 + 17243, 57), Tally(545, 2156, 399)),
    "linq2db": Tallies(Tally(5, 105 + 20, 29), Tally(1045, 8874, 3008)),
    "language-ext": Tallies(Tally(1337, 947 + 16960, 4609), Tally(670, 5558, 1897)),
    "metadata-extractor-dotnet": Tallies(Tally(8, 39, 16), Tally(100, 1317, 227)),
    "Spreads": Tallies(Tally(0, 31 + 3, 1), Tally(205, 1379, 317)),
    "fluentassertions": Tallies(Tally(57, 4, 16), Tally(710, 4075, 803)),
}


def by_level(methods: Sequence[Scanned]) -> Tally:
    """CsPurity reports locally and parametrically impure methods as impure."""
    levels = Counter(method.level for method in methods)
    pure, unknown = levels[Level.PURE], levels[Level.UNKNOWN]
    return Tally(pure, len(methods) - pure - unknown, unknown)


def by_verdict(methods: Sequence[Scanned]) -> Tally:
    verdicts = Counter(method.verdict for method in methods)
    pure = verdicts[Verdict.PURE] + verdicts[Verdict.CONDITIONAL]
    return Tally(pure, verdicts[Verdict.IMPURE], verdicts[Verdict.UNKNOWN])


def scores(repositories: Iterable[Tallies]) -> tuple[str, str, str, str]:
    """The precision and recall of `pure`, and then of `impure`, as Table 7 defines them.

    Each tally is scaled to a total of 1, so every repository and both groups weigh the same. A
    repository that lacks either group cannot be scaled, and is left out.
    """
    usable = [each for each in repositories if sum(each.marked) and sum(each.unmarked)]
    marked = _total(_scaled(each.marked) for each in usable)
    unmarked = _total(_scaled(each.unmarked) for each in usable)
    return (
        share(marked.pure, marked.pure + unmarked.pure),
        share(marked.pure, len(usable)),
        share(unmarked.impure, marked.impure + unmarked.impure),
        share(unmarked.impure, len(usable)),
    )


def _scaled(tally: Tally) -> Tally:
    return Tally(*(count / sum(tally) for count in tally))


def _total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(Tally(0, 0, 0), *tallies, strict=True)))


def _shares(tally: Tally) -> str:
    return " / ".join(f"{count / sum(tally):.0%}"[:-1] for count in tally) if sum(tally) else "-"


def _classes(rows: Sequence[tuple[str, Tally, Sequence[Scanned]]]) -> str:
    header = ("Repository", "Its methods", "CsPurity", "Our methods", "Our levels", "Our verdicts")
    everything = [method for _, _, methods in rows for method in methods]
    total = ("All", _total(published for _, published, _ in rows), everything)
    return table(
        header,
        (
            (
                name,
                int(sum(published)),
                _shares(published),
                len(methods),
                _shares(by_level(methods)),
                _shares(by_verdict(methods)),
            )
            for name, published, methods in (*rows, total)
        ),
    )


def describe(splits: Mapping[str, Split]) -> Iterator[str]:
    yield "Table 4: methods with [Pure], as percentages pure / impure / unknown"
    yield _classes([(name, PUBLISHED[name].marked, s.marked) for name, s in splits.items()])
    yield "Table 5: methods without it"
    yield _classes([(name, PUBLISHED[name].unmarked, s.unmarked) for name, s in splits.items()])

    yield "Table 6: all methods"
    published = _total(tally for name in splits for tally in PUBLISHED[name])
    methods = [method for split in splits.values() for group in split for method in group]
    levels = Counter(method.level for method in methods)
    yield table(
        ("Level", "CsPurity", "Ours"),
        (
            (
                level,
                share(count, sum(published)) if (count := published._asdict().get(level)) else "-",
                share(levels[level], len(methods)),
            )
            for level in Level
        ),
    )

    def ours(classify: Callable[[Sequence[Scanned]], Tally]) -> tuple[str, ...]:
        return scores(Tallies(*map(classify, split)) for split in splits.values())

    yield "Table 7: precision and recall, with each repository weighing the same"
    yield table(
        ("Classifier", "Pure: precision", "Pure: recall", "Impure: precision", "Impure: recall"),
        (
            ("CsPurity", *scores(PUBLISHED[name] for name in splits)),
            ("Our levels", *ours(by_level)),
            ("Our verdicts", *ours(by_verdict)),
        ),
    )


def _disagreements(splits: Mapping[str, Split], examples: int) -> Iterator[str]:
    for name, split in splits.items():
        doubted = [method for method in split.marked if not method.is_pure]
        sample = random.Random(0).sample(doubted, min(examples, len(doubted)))
        if sample:
            yield f"\n{name}: {len(doubted)} marked [Pure] but not judged so, such as"
        for method in sorted(sample, key=lambda each: (each.file, each.line)):
            yield f"  {method.file}:{method.line}: {method.verdict} ({', '.join(method.effects)})"


def main() -> int:
    parser = argparse.ArgumentParser(description="Repeat the CsPurity thesis's evaluation.")
    add_options(parser)
    parser.add_argument(
        "--examples", type=int, default=0, help="random disagreements to list for each repository"
    )
    options = parser.parse_args()
    checkouts = [name for name in PUBLISHED if (options.folder / name).is_dir()]
    if not checkouts:
        parser.error(f"{options.folder} holds none of {', '.join(PUBLISHED)}")
    found = {
        name: Split(*split_by_claim(options.folder / name, scan.methods))
        for name, scan in scan_each(checkouts, options)
    }
    splits = {name: found[name] for name in PUBLISHED if name in found}
    print(*describe(splits), sep="\n\n")
    for line in _disagreements(splits, max(options.examples, 0)):
        print(line)
    if missing := [name for name in PUBLISHED if name not in splits]:
        print(f"\nLeft out on both sides, for want of a scan: {', '.join(missing)}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
