"""Counts the statements that a suite runs, and the seeded mutants that it kills.

Both come from one build of the source through Roslyn, which shares nothing with the generator.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.regression.nunit import Harness, Results
from benchmarks.roslyn.oracle import LIBRARIES
from purity._project.workspace.model import Target
from purity._uses.testing.sdk import Sdk


class Site(msgspec.Struct, frozen=True):
    number: int
    kind: str
    file: str
    line: int


class Mutated(msgspec.Struct):
    statements: list[str]
    """The file of each."""
    sites: list[Site]


class Sampling(NamedTuple):
    mutants: int
    seed: int
    skipped: Collection[Path] = ()
    """The sources that are neither counted nor mutated."""
    checks_overflow: bool = False


class Kills(NamedTuple):
    statements: list[int]
    """Those that the tests run."""
    reached: set[Site]
    killed: set[Site]
    killed_with_fewer: set[Site]
    """With only the observers that are not behind `Mutant.HasEveryObserver`."""


def mutate(sdk: Sdk, target: Target, original: Path, output: Path, sampling: Sampling) -> Mutated:
    paths = [source.path for source in target.sources]
    analysers = sdk.reference_pack.parent.parent / "analyzers" / "dotnet" / "cs"
    fields = {
        "sources": [str(path) for path in paths if path not in sampling.skipped],
        "others": [str(path) for path in paths if path in sampling.skipped],
        "symbols": sorted(target.symbols),
        "preamble": "\n".join(target.usings),
        "references": [*map(str, (*sdk.base_library, *target.assemblies))],
        "regexGenerator": str(analysers / "System.Text.RegularExpressions.Generator.dll"),
        "original": str(original),
        "output": str(output),
        "checksOverflow": sampling.checks_overflow,
        "mutants": sampling.mutants,
        "seed": sampling.seed,
    }
    (request := output.with_suffix(".json")).write_bytes(msgspec.json.encode(fields))
    libraries = [sdk.roslyn / name for name in LIBRARIES]
    answer = sdk.run(sdk.build_tool(Path(__file__).parent / "mutator", libraries), request)
    return msgspec.json.decode(answer, type=Mutated)


def count_kills(harness: Harness, sites: Sequence[Site]) -> Kills:
    """Only the tests that reach a mutant are run on it, and mostly in one process."""
    cold, warm = _unmutated(harness), _unmutated(harness)
    reachers = defaultdict(list)
    for test, numbers in warm.sites.items():
        for number in numbers or ():
            reachers[number].append(test)
    first = {number: test for test, numbers in cold.sites.items() for number in numbers or ()}
    kills = Kills(cold.statements, {site for site in sites if site.number in first}, set(), set())
    for site in sorted(kills.reached, key=lambda site: (site.number not in reachers, site.number)):
        # What runs once, as a type initialiser does, needs a new process, and any test may see it.
        tests = reachers.get(site.number)
        if _fails(harness, site, tests, has_every_observer=True):
            kills.killed.add(site)
            if _fails(harness, site, tests, has_every_observer=False):
                kills.killed_with_fewer.add(site)
    return kills


def _unmutated(harness: Harness) -> Results:
    results = harness.run()
    if results is None or results.failed:
        raise ValueError(f"{results.failed if results else 'all'} fail with no mutant active")
    return results


def _fails(
    harness: Harness, site: Site, tests: Sequence[str] | None, *, has_every_observer: bool
) -> bool:
    """A crash or an endless loop is a failure too."""
    if tests is None:
        harness.stop()
    results = harness.run(tests, mutant=site.number, has_every_observer=has_every_observer)
    if tests is not None and results and results.failed:
        control = harness.run(results.failed)
        if control is None or control.failed:
            # A mutant has spoilt some static state, and it may have been an earlier one.
            harness.stop()
            results = harness.run(tests, mutant=site.number, has_every_observer=has_every_observer)
            harness.stop()
    return results is None or bool(results.failed)
