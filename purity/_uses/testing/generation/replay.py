"""Compiles new tests as they will be written, runs them anew, and drops whatever differs."""

import re
from collections.abc import Container, Sequence
from pathlib import Path
from random import Random
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._scan.running.options import Progress
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of
from purity._uses.testing.generation.admission import Admission, CompiledTest
from purity._uses.testing.generation.cases import Case, Source
from purity._uses.testing.generation.compiling import PartId, compile_tests
from purity._uses.testing.generation.failures import run_test
from purity._uses.testing.generation.omissions import Omission
from purity._uses.testing.generation.stored import NAMESPACE
from purity._uses.testing.generation.writing import Place, TestClass, Writer
from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import ToolError
from purity._uses.testing.session import Session

ELSEWHERE: Final = (
    ("tr-TR", "Asia/Kathmandu"),  # A decimal comma and a dotless i; 5:45 ahead.
    ("fa-IR", "America/St_Johns"),  # Another calendar and minus sign; behind, with summer time.
)
_HASH_ORDERED: Final = re.compile(
    r"\|M:System\.Collections\.\w*\.?"
    r"(Hashtable|ConcurrentDictionary|ImmutableDictionary|ImmutableHashSet|Frozen)"
)
"""Their order follows hash codes, which differ between processes, yet may happen to agree."""
_HASHED_REPLAYS: Final = 6
_INVARIANT: Final = ""


class Replayed(NamedTuple):
    cases: list[Case]
    rejections: dict[Case, str]
    """What the compiler said of each test that it rejected."""
    unrepeatable: int
    """How many assertions were dropped because they differed."""
    blocked: dict[str, str]
    """What the tests of each member tried that confinement refused."""
    barred: dict[Case, Omission]
    """The permit that each test lacks, as it was compiled. None of these was run."""


def replay(
    session: Session, writer: Writer, cases: list[Case], seed: int, progress: Progress
) -> Replayed:
    """A test that reads the culture, or fails in another, is made to set the invariant one."""
    if not cases:
        return Replayed([], {}, 0, {}, {})
    progress("Compiling", 0, 1)
    classes = writer.write(cases)
    assembly, rejections = _compile(session, writer, classes)
    failed: set[Place] = set()
    pinned: set[Case] = set()
    blocked: dict[str, str] = {}
    admission = Admission(session)
    with session.new_runner({}, assembly) as runner:
        tests = _tests_of(classes, admission.tests_in(runner), rejections)
    barred = {case: risk for case, test in tests.items() if (risk := admission.risk(test))}
    admitted = tests.keys() - barred.keys()
    agenda = [(owner, case) for owner in classes for case in owner.methods if case in admitted]
    random = Random(seed)
    settings = replay_settings(session.scan)
    for number, (culture, zone) in enumerate(settings):
        random.shuffle(agenda)
        with session.new_runner({"TZ": zone}, assembly) as runner:
            for done, (owner, case) in enumerate(agenda, number * len(agenda)):
                progress("Replaying", done, len(agenda) * len(settings))
                with admission.isolation(runner, tests[case]):
                    places, reads_culture = _run(
                        runner, owner, case, _INVARIANT if case in pinned else culture
                    )
                    may_pin = case.culture is None and case not in pinned and not runner.attempt
                    if may_pin and (places or reads_culture):
                        pinned.add(case)
                        places = _once_pinned(runner, owner, case, culture, places)
                failed |= places
                if runner.attempt:
                    blocked[case.operation.id] = runner.attempt
    harmless = [case for case in cases if case in admitted and not case.calls_any(blocked)]
    kept = [
        replace(steady, culture=_INVARIANT) if case in pinned else steady
        for case in harmless
        if (steady := _without(case, failed))
    ]
    return Replayed(kept, rejections, _weight(harmless) - _weight(kept), blocked, barred)


def replay_settings(scan: Scan) -> tuple[tuple[str, str], ...]:
    """A culture and a time zone for each process."""
    keys = (key for program in subjects_of(scan) for key in program.solution.units)
    return ELSEWHERE * (_HASHED_REPLAYS if any(map(_HASH_ORDERED.search, keys)) else 1)


def _compile(
    session: Session, writer: Writer, classes: Sequence[TestClass]
) -> tuple[Path, dict[Case, str]]:
    files = [*(owner.file for owner in classes), *writer.helpers_of(classes)]
    assembly, rejected = compile_tests(session, files, writer.references)
    rejections = {
        case: rejection.message
        for owner in classes
        for case, name in owner.methods.items()
        for part in ("", name)
        if (rejection := rejected.get(PartId(owner.file.name, part)))
    }
    if len(rejections) == sum(len(owner.methods) for owner in classes) > len(classes):
        raise ToolError("the generated tests do not compile", next(iter(rejections.values())))
    return assembly, rejections


def _tests_of(
    classes: Sequence[TestClass], compiled: Sequence[CompiledTest], rejected: Container[Case]
) -> dict[Case, CompiledTest]:
    by_name = {(test.type, test.method): test for test in compiled}
    return {
        case: test
        for owner in classes
        for case, name in owner.methods.items()
        if case not in rejected and (test := by_name.get((f"{NAMESPACE}.{owner.name}", name)))
    }


def _run(runner: Runner, owner: TestClass, case: Case, culture: str) -> tuple[set[Place], bool]:
    """What failed, and whether it read the culture."""
    ending = run_test(runner, f"{NAMESPACE}.{owner.name}", owner.methods[case], culture)
    if ending is None or any(failure.ends_test for failure in ending.failures):
        return {Place(case)}, False
    places = {owner.places.get(failure.line, Place(case)) for failure in ending.failures}
    return places, ending.reads_culture


def _once_pinned(
    runner: Runner, owner: TestClass, case: Case, culture: str, places: set[Place]
) -> set[Place]:
    """Failures that do not repeat are not the culture's doing, and so they stand."""
    if places and (_run(runner, owner, case, culture)[0] != places or runner.attempt):
        return places
    return _run(runner, owner, case, _INVARIANT)[0]


def _without(case: Case, failed: set[Place]) -> Case | None:
    dropped = [said for said in case.assertions if Place(case, said) in failed]
    # If a prediction was wrong, the other assertions may depend on what that observer did.
    if Place(case) in failed or any(said.grounds.source is Source.FOREST for said in dropped):
        return None
    kept = tuple(said for said in case.assertions if said not in dropped)
    return replace(case, assertions=kept) if kept or case.throws else None


def _weight(cases: list[Case]) -> int:
    return sum(len(case.assertions) or 1 for case in cases)
