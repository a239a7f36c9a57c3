"""Generates tests for one project, and measures them on the real NUnit.

python -m benchmarks.regression PROJECT --assembly DLL [--seconds 300] [--mutants 200]
"""

import argparse
import statistics
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.markdown import share, table
from benchmarks.regression import baselines, mutants
from benchmarks.regression.nunit import DEBIAN_NUNIT, Suite
from purity._base.errors import InputError
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.subjects import subjects_of
from purity._uses.reports.text import plain
from purity._uses.testing.building import given_assemblies
from purity._uses.testing.generation.extending import Extension
from purity._uses.testing.generation.report import as_report
from purity._uses.testing.generation.styles import NUNIT
from purity._uses.testing.generation.updating import Request, update
from purity._uses.testing.sdk import find_sdk
from purity._uses.testing.session import Session, open_session, scan_as_built

_CULTURES = (
    *("en-US", "de-DE", "ar-SA", "th-TH", "ja-JP", "sv-SE", "fr-FR", "he-IL", "hi-IN", "ru-RU"),
    *(
        "pt-BR",
        "zh-CN",
        "az-Latn-AZ",
        "de-CH",
        "lt-LT",
        "ko-KR",
        "en-GB",
        "cs-CZ",
        "da-DK",
        "el-GR",
    ),
)
_ZONES = (
    *("America/Los_Angeles", "Europe/Berlin", "Pacific/Kiritimati", "Pacific/Pago_Pago"),
    *("Australia/Lord_Howe", "Asia/Tehran", "America/Sao_Paulo"),
)
"""None of these is one that the generator replays in."""

Row = tuple[str, str]


def measure(session: Session, options: argparse.Namespace) -> Iterator[str]:
    folder = options.keep or session.scratch / "tests"
    if any(folder.glob("*")):
        raise InputError(f"{folder}: is not empty")
    done = update(session, Request(folder, NUNIT, options.seed, options.seconds), lambda *_: None)
    yield plain(as_report(done, folder))
    if done.extension is None or not done.extension.cases:
        raise InputError(f"{session.scan.root}: got no tests")
    original = session.assemblies[0].path
    libraries = [options.nunit, *(p for p in original.parent.glob("*.dll") if p != original)]
    suite = Suite(session.sdk, session.scratch / "as", folder.glob("*.cs"), [*libraries, original])
    failures = Counter[str]()
    for run in range(options.runs):
        results = suite.run(run, _CULTURES[run % len(_CULTURES)], _ZONES[run % len(_ZONES)])
        assert len(results) == len(done.extension.cases)
        failures.update(name for name, sites in results.items() if sites is None)
    yield from (f"{name} failed {count} times." for name, count in failures.items())
    lengths = sorted(len(test.lines) for file in done.extension.folder.files for test in file.tests)
    rows = [
        ("Tests", f"{len(lengths):,}"),
        ("Those that a later run would not replay", f"{len(done.after.skipped):,}"),
        ("Lines in the median test", f"{statistics.median_low(lengths)}"),
        ("Tests of under 15 lines", share(sum(length < 15 for length in lengths), len(lengths))),
        (f"Failures in {options.runs} runs", f"{failures.total()}"),
        *_mutation_rows(session, done.extension, libraries, options),
    ]
    yield table(("Measure", original.stem), rows)


def _mutation_rows(
    session: Session, extension: Extension, libraries: Sequence[Path], options: argparse.Namespace
) -> Iterator[Row]:
    target, original = subjects_of(session.scan)[0].target, session.assemblies[0].path
    skipped = {s.path for s in target.sources if any(fnmatch(s.name, g) for g in options.skip)}
    sampling = mutants.Sampling(options.mutants, options.seed, skipped, options.checked)
    (folder := session.scratch / "sources").mkdir()
    mutated = mutants.mutate(session.sdk, target, original, folder / original.name, sampling)
    check = baselines.following_calls(session.scan)
    texts = {file.name: file.code for file in extension.folder.files}
    for written in extension.suite.writer.write(extension.cases):
        texts[written.file.name] = "\n".join(baselines.with_switch(check, written))
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    references = [*libraries, folder / original.name]
    suite = Suite(session.sdk, session.scratch / "mutated", folder.glob("*.cs"), references)
    with suite.harness(mutated=original.name) as harness:
        kills = mutants.count_kills(harness, mutated.sites)
    if options.keep:
        survivors = sorted((s.file, s.line, s.kind) for s in kills.reached - kills.killed)
        lines = (f"{file}:{line}: {kind}\n" for file, line, kind in survivors)
        (options.keep / "survivors.txt").write_text("".join(lines), encoding="utf-8")
    said = [(case, assertion) for case in extension.cases for assertion in case.assertions]
    refused = sum(baselines.refuses(check, *pair) for pair in said)
    yield "Assertions on values", f"{len(said):,}"
    yield "Those that the weaker check refuses", share(refused, len(said))
    yield "Statements", f"{len(mutated.statements):,}"
    yield "Statements run", share(len(kills.statements), len(mutated.statements))
    yield "Mutants", f"{len(mutated.sites):,}"
    yield "Mutants reached", share(len(kills.reached), len(mutated.sites))
    yield "Mutants killed", share(len(kills.killed), len(mutated.sites))
    yield "Killed with the weaker check", share(len(kills.killed_with_fewer), len(mutated.sites))


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Measure generated regression tests.")
    add = parser.add_argument
    add("project", type=Path, help="one that refers to no other project")
    add("--assembly", type=Path, required=True, help="its build")
    add("--checked", action="store_true", help="it was built to check overflow")
    add(
        "--skip", action="append", default=[], metavar="GLOB", help="count and mutate none of these"
    )
    add("--seconds", type=float, default=300)
    add("--mutants", type=int, default=200)
    add("--runs", type=int, default=20)
    add("--seed", type=int, default=0)
    add("--keep", type=Path, metavar="DIR", help="for the tests, and the mutants that they miss")
    add("--nunit", type=Path, default=DEBIAN_NUNIT, help="nunit.framework.dll")
    return parser


def main() -> int:
    options = parser().parse_args()
    try:
        sdk, assemblies = find_sdk(), given_assemblies([options.assembly])
        forest = ForestChoice(None, None)
        scan = scan_as_built(sdk, assemblies, options.project, Settings(jobs=1), forest)
        with open_session(scan, sdk, assemblies) as session:
            for text in measure(session, options):
                print(text, flush=True)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
