"""The weaker purity check that the generated assertions are compared under."""

from collections.abc import Callable, Iterator

from purity._analysis.ir.program import id_of
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of
from purity._uses.testing.generation.cases import Assertion, Case, Source
from purity._uses.testing.generation.locality import assigns_nothing, is_harmless_library
from purity._uses.testing.generation.writing import TestClass
from purity._uses.testing.operations import Operation

Check = Callable[[Case, Assertion], bool]
"""Whether it would allow an assertion."""


def is_local(_: Case, assertion: Assertion) -> bool:
    return assertion.grounds.source in (Source.NONE, Source.LOCAL)


def following_calls(scan: Scan) -> Check:
    """EvoSuite's code goes further than its paper: it accepts calls to methods that pass."""
    passed: set[str] = set()
    for program in subjects_of(scan):
        solution = program.solution
        keys = [each.key for each in program.compilation.methods if each.key in solution.units]
        calls = {
            key: {each for each in solution.callees(key) if not is_harmless_library(solution, each)}
            for key in keys
            if assigns_nothing(solution.units[key])
        }
        while failed := [key for key, callees in calls.items() if not callees <= calls.keys()]:
            calls = {key: callees for key, callees in calls.items() if key not in failed}
        passed.update(map(id_of, calls))

    def passes(operation: Operation) -> bool:
        return operation.is_framework or operation.id in passed

    return lambda case, assertion: (
        is_local(case, assertion) or all(map(passes, assertion.observers or (case.operation,)))
    )


def refuses(check: Check, case: Case, assertion: Assertion) -> bool:
    """The result of the call under test needs no purity."""
    return bool(assertion.observers) and not check(case, assertion)


def with_switch(check: Check, tests: TestClass) -> Iterator[str]:
    """Puts the observers that the check refuses behind a switch."""
    for number, line in enumerate(tests.file.lines, 1):
        case, assertion = tests.places.get(number, (None, None))
        is_refused = case and assertion and refuses(check, case, assertion)
        yield f"if (global::Mutant.HasEveryObserver) {line}" if is_refused else line
