"""Compiles the very files that will be written, runs them anew, and drops whatever differs."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from purity._base.assets import asset_folder
from purity._scan.running.options import Progress
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of
from purity._uses.testing.generation.cases import Case, Source
from purity._uses.testing.generation.writing import NAMESPACE, Place, TestClass, Writer
from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import ToolError
from purity._uses.testing.session import Session

_ELSEWHERE: Final = (
    ("tr-TR", "Asia/Kathmandu"),  # A decimal comma and a dotless i; 5:45 ahead.
    ("fa-IR", "America/St_Johns"),  # Another calendar and minus sign; behind, with summer time.
)
_HASH_ORDERED: Final = re.compile(
    r"\|M:System\.Collections\.\w*\.?"
    r"(Hashtable|ConcurrentDictionary|ImmutableDictionary|ImmutableHashSet|Frozen)"
)
"""Their order follows hash codes, which differ between processes, yet may happen to agree."""
_HASHED_REPLAYS: Final = 6
_ERROR: Final = re.compile(r"(\w+)\.cs\((\d+),\d+\): error (.*)")


class Replayed(NamedTuple):
    cases: list[Case]
    rejections: list[str]
    """What the compiler said of each test that it rejected."""
    unrepeatable: int
    """How many assertions were dropped because they differed."""
    blocked: dict[str, str]
    """What the tests of each member tried that confinement refused."""


class _Failures(Struct):
    """What came of running one test."""

    lines: list[int]
    """The lines of the assertions that failed."""
    threw: bool


def replay(
    session: Session, writer: Writer, cases: list[Case], seed: int, progress: Progress
) -> Replayed:
    progress("Compiling", 0, 1)
    rejections, classes, tests = _compile(session, writer, cases)
    compiled = [each for each in cases if each not in rejections]
    failed: set[Place] = set()
    blocked: dict[str, str] = {}
    agenda = [(each, case) for each in classes for case in each.methods]
    random = Random(seed)
    settings = replay_settings(session.scan)
    for number, (culture, zone) in enumerate(settings):
        random.shuffle(agenda)
        with session.new_runner({"TZ": zone}, tests) as runner:
            for done, (owner, case) in enumerate(agenda, number * len(agenda)):
                progress("Replaying", done, len(agenda) * len(settings))
                failed.update(_failures(runner, owner, case, culture))
                if runner.attempt:
                    blocked[case.operation.id] = runner.attempt
    harmless = [case for case in compiled if not case.calls_any(blocked)]
    kept = [each for case in harmless if (each := _without(case, failed))]
    return Replayed(kept, [*rejections.values()], _weight(harmless) - _weight(kept), blocked)


def replay_settings(scan: Scan) -> tuple[tuple[str, str], ...]:
    """A culture and a time zone for each process."""
    keys = (key for each in subjects_of(scan) for key in each.solution.units)
    return _ELSEWHERE * (_HASHED_REPLAYS if any(map(_HASH_ORDERED.search, keys)) else 1)


def _compile(
    session: Session, writer: Writer, cases: list[Case]
) -> tuple[dict[Case, str], list[TestClass], Path]:
    folder = session.scratch / "replay"
    folder.mkdir(exist_ok=True)
    # The stand-in for the framework notes each failed assertion, and lets the test go on.
    frameworks = asset_folder("data") / "frameworks"
    stand_ins = [frameworks / f"{each}.cs" for each in (writer.style.name, "log")]
    output = folder / f"Purity.{NAMESPACE}.dll"
    rejections: dict[Case, str] = {}
    while True:
        classes = {each.name: each for each in writer.write(cases)}
        sources = [folder / f"{name}.cs" for name in classes]
        for source, each in zip(sources, classes.values(), strict=True):
            source.write_text(each.text, encoding="utf-8")
        try:
            session.sdk.compile_library(
                (*stand_ins, *sources), output, references=writer.references, options=("-warn:0",)
            )
        except ToolError as error:
            rejected = {
                classes[name].places[int(line)].case: message.strip()
                for name, line, message in reversed(_ERROR.findall(error.printed))
                if name in classes and int(line) in classes[name].places
            }
            if not rejected:
                raise ToolError("the generated tests do not compile", error.printed) from error
            cases = [each for each in cases if each not in rejected]
            rejections |= rejected
        else:
            return rejections, list(classes.values()), output


def _failures(runner: Runner, owner: TestClass, case: Case, culture: str) -> Iterator[Place]:
    test = {"type": f"{NAMESPACE}.{owner.name}", "method": owner.methods[case]}
    failures = runner.ask("replay", {**test, "culture": culture}, _Failures, seconds=2)
    if failures is None or failures.threw:
        yield Place(case)
    else:
        yield from (owner.places[line] for line in failures.lines)


def _without(case: Case, failed: set[Place]) -> Case | None:
    dropped = [each for each in case.assertions if Place(case, each) in failed]
    # If a prediction was wrong, the other assertions may depend on what that observer did.
    if Place(case) in failed or any(each.grounds.source is Source.FOREST for each in dropped):
        return None
    kept = tuple(each for each in case.assertions if each not in dropped)
    return replace(case, assertions=kept) if kept or case.throws else None


def _weight(cases: list[Case]) -> int:
    return sum(len(each.assertions) or 1 for each in cases)
