"""Generates tests for one project, runs them in shuffled orders, and counts the mutants they kill.

python -m benchmarks.regression PROJECT --assembly DLL [--framework TFM] [--mutants 200]
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.markdown import table
from benchmarks.regression import baselines, mutants
from benchmarks.regression.nunit import DEBIAN_NUNIT, Suite
from purity._base.errors import InputError
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.scanning import run_scan
from purity._scan.subjects import subjects_of
from purity._uses.reports.text import plain
from purity._uses.testing.building import given_assemblies
from purity._uses.testing.generation.report import as_report
from purity._uses.testing.generation.styles import NUNIT
from purity._uses.testing.generation.suite import generate
from purity._uses.testing.generation.writing import TestClass
from purity._uses.testing.sdk import find_sdk
from purity._uses.testing.session import Session, open_session

_ORDERS = 5
_NO_HURRY = 3600


def measure(session: Session, options: argparse.Namespace) -> Iterator[str]:
    generated = generate(session, NUNIT, options.seed, _NO_HURRY)
    yield plain(as_report(generated, session.scratch))
    classes = generated.writer.write(generated.cases)
    checks: dict[str, baselines.Check] = {
        "purity": lambda _case, _assertion: True,
        "method-local, following calls": baselines.following_calls(session.scan),
        "method-local": baselines.is_local,
    }
    original = session.assemblies[0].path

    def compiled(name: str, check: baselines.Check, subject: Path) -> Suite:
        folder = session.scratch / name
        sources = _write(folder, classes, check)
        others = (each for each in original.parent.glob("*.dll") if each != original)
        return Suite(session.sdk, folder, sources, [options.nunit, subject, *others])

    whole = compiled("shuffled", checks["purity"], original)
    for order in range(_ORDERS):
        results = whole.run(order)
        passed = sum(each is not None for each in results.values())
        yield f"Order {order}: {passed:,} of {len(generated.cases):,} tests pass."
        yield from (f"  {name} fails." for name, each in results.items() if each is None)
    target = subjects_of(session.scan)[0].target
    mutated = mutants.mutate(
        session.sdk,
        target,
        original,
        session.scratch,
        options.seed,
        checks_overflow=options.checked,
    )
    suites = [compiled(f"check{n}", each, mutated) for n, each in enumerate(checks.values())]
    reached, tried, kills = mutants.count_kills(suites, options.mutants)
    yield f"\nThe tests reach {reached:,} of at most {mutants.SITES:,} sampled sites.\n"
    assertions = [(case, each) for case in generated.cases for each in case.assertions]
    exceptions = sum(case.throws is not None for case in generated.cases)
    rows = []
    for (name, check), killed in zip(checks.items(), kills, strict=True):
        allowed = [each for case, each in assertions if check(case, each)]
        observers = sum(bool(each.observers) for each in allowed)
        rows.append((name, len(allowed) + exceptions, observers, killed))
    yield table(("Check", "Assertions", "On observers", f"Killed, of {tried}"), rows)


def _write(folder: Path, classes: Sequence[TestClass], check: baselines.Check) -> list[Path]:
    folder.mkdir()
    for each in classes:
        lines = baselines.with_observers_of(check, each)
        (folder / f"{each.name}.cs").write_text("\n".join(lines), encoding="utf-8")
    return sorted(folder.iterdir())


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure generated regression tests.")
    parser.add_argument("project", type=Path, help="one that refers to no other project")
    parser.add_argument("--assembly", type=Path, required=True, help="its build")
    parser.add_argument("--framework")
    parser.add_argument("--checked", action="store_true", help="it was built to check overflow")
    parser.add_argument("--mutants", type=int, default=200)
    parser.add_argument("--nunit", type=Path, default=DEBIAN_NUNIT, help="nunit.framework.dll")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        assemblies = given_assemblies([options.assembly])
        settings = Settings(framework=options.framework)
        scan = run_scan(options.project, settings, ForestChoice(None, None))
        with open_session(scan, find_sdk(), assemblies) as session:
            for text in measure(session, options):
                print(text, flush=True)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
