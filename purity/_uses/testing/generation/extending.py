"""Searches for new tests, and adds those worth keeping to the files of a folder."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from purity._uses.testing.coverage import Probed
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.checking import Check, Checker
from purity._uses.testing.generation.compiling import PartId
from purity._uses.testing.generation.manifest import as_subjects, subjects_tested
from purity._uses.testing.generation.omissions import Omission, Reason
from purity._uses.testing.generation.searching import Goal
from purity._uses.testing.generation.stored import FACTORIES, Authorship, TestFile
from purity._uses.testing.generation.suite import Search, Suite, generate
from purity._uses.testing.generation.writing import Writer


class Folder(NamedTuple):
    """A tests folder as it stands, before it is saved."""

    path: Path
    files: Sequence[TestFile]
    check: Check
    others: Collection[str]
    """The names of the files that are in it besides."""


class Extension(NamedTuple):
    folder: Folder
    goal: Goal
    suite: Suite
    cases: list[Case]
    """Those of the suite's that were added."""
    omissions: dict[str, Omission]


def extend(probed: Probed, checker: Checker, folder: Folder, search: Search) -> Extension:
    closed = {part.file for part in (*folder.check.skipped, *folder.check.changes)}
    closed |= {file.name for file in folder.files if file.authorship is Authorship.EDITED}
    hosts = {
        Path(file.name).stem: file
        for file in folder.files
        if file.authorship is Authorship.GENERATED
        and file.name not in closed
        and file.style == search.style
    }
    # What the user made of a member's tests stands, so it gets no others beside them.
    holders = {s: file.name for file in folder.files if file.name in closed for s in file.subjects}
    omissions = {
        member: Omission(Reason.KEPT, holders[subject])
        for member in {subject.member for subject in holders}
        for subject in as_subjects(member, probed.session.plan, folder.path)
        if subject in holders
    }
    suite = generate(
        probed,
        search,
        hosts=hosts,
        home_for=lambda name: next(n for n in _names(name) if n in hosts or _is_free(n, folder)),
        factories=[file for file in folder.files if file.name == FACTORIES],
        excluded=omissions.keys(),
    )
    cases, extended = suite.cases, folder
    if cases:
        files, parts = _with(cases, suite.writer, probed, folder)
        check = checker.check(files, is_thorough=False)
        cases = [
            case
            for case in cases
            if parts[case] not in check.changes
            and _is_wanted(case, check.passed.get(parts[case]), search.goal, probed, folder)
        ]
        files, names = _with(cases, suite.writer, probed, folder)
        passed = {names[case]: check.passed.get(parts[case], frozenset()) for case in cases}
        reasons = {names[case]: check.skipped.get(parts[case]) for case in cases}
        skipped = folder.check.skipped | {part: why for part, why in reasons.items() if why}
        check = replace(folder.check, passed=folder.check.passed | passed, skipped=skipped)
        extended = folder._replace(files=files, check=check)
    return Extension(extended, search.goal, suite, cases, suite.omissions | omissions)


def _names(name: str) -> Iterator[str]:
    """`CartTests`, then `Cart2Tests`."""
    yield name
    yield from (f"{name.removesuffix('Tests')}{number}Tests" for number in count(2))


def _is_free(name: str, folder: Folder) -> bool:
    """Some file systems ignore case."""
    taken = {*folder.others, *(file.name for file in folder.files)}
    is_declared = any(name in file.classes for file in folder.files)
    return not is_declared and f"{name}.cs".lower() not in map(str.lower, taken)


def _with(
    cases: Sequence[Case], writer: Writer, probed: Probed, folder: Folder
) -> tuple[list[TestFile], dict[Case, PartId]]:
    files = {file.name: file for file in folder.files}
    classes = writer.write(cases)
    for written in classes:
        subjects = subjects_tested(written.methods, probed.session.plan, folder.path)
        files[written.file.name] = replace(written.file, subjects=written.file.subjects | subjects)
    for helper in writer.helpers_of(classes):
        if helper.name not in folder.others:
            files.setdefault(helper.name, helper)
    parts = {
        case: PartId(written.file.name, name)
        for written in classes
        for case, name in written.methods.items()
    }
    return list(files.values()), parts


def _is_wanted(
    case: Case, hit: frozenset[int] | None, goal: Goal, probed: Probed, folder: Folder
) -> bool:
    """A later run adds a test only for a wanted member that has none, or for what it misses."""
    if goal.members is None:
        return True
    member = case.operation.id
    listed = (subject.member for file in folder.files for subject in file.subjects)
    if member in goal.members and member not in listed:
        return True
    new = (hit or frozenset()) - goal.covered
    return any(not new.isdisjoint(probed.statements[wanted]) for wanted in goal.members)
