"""Makes the next baseline. What a scan did not check keeps the entries that it had."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Basis, Cause, Verdict
from purity._project.settings.model import CheckSettings
from purity._project.workspace.paths import readable, relative_name
from purity._scan.scanning import Scan
from purity._uses.checks.baseline import FORMAT, Baseline, entries_of, unqualified
from purity._uses.checks.checking import check
from purity._uses.checks.faults import FILE_ID
from purity._uses.checks.findings import Outcome
from purity._uses.checks.unchecked_members import UncheckedMembers, is_searched, unchecked_members

_LACKS: Final = (Cause.UNRESOLVED, Cause.UNCATALOGUED, Cause.UNIMPLEMENTED)


class Update(NamedTuple):
    baseline: Baseline
    outcome: Outcome
    kept: int
    """How many of the earlier entries stand only because they were not checked."""


class Scope(NamedTuple):
    """What was asked for."""

    path: Path
    home: Path
    """The baseline's folder."""
    is_one_build: bool
    """Whether a framework or symbols were chosen, in place of the projects' own."""


def updated(scan: Scan, settings: CheckSettings, earlier: Baseline | None, scope: Scope) -> Update:
    folders = _folders(scan, earlier, scope.home)
    old = earlier or Baseline(FORMAT, (), (), ())
    members = {*old.pure, *(entry.member for entry in old.findings)}
    files = {member for member in members if member.startswith(FILE_ID)}
    missed = UncheckedMembers(set(), set())
    if earlier:
        missed = run_deep(unchecked_members, scan, members - files, folders)
    unchecked = {*missed.elsewhere, *missed.varying, *_unchecked_files(scan, files, scope)}
    unchecked.update(_lacking_libraries(scan))

    proven, impure = _verdicts(scan)
    # What is pure in the part that was checked may be impure in the rest.
    proven -= (unchecked if scope.is_one_build else missed.elsewhere) - set(old.pure)
    unchecked.update(_respelled(old.pure, {*proven, *unchecked} - impure, scan))
    still_pure = (unchecked & set(old.pure)) - proven - impure
    names = tuple(readable(relative_name(str(folder), str(scope.home))) for folder in folders)
    pure = tuple(sorted(proven | still_pure))
    baseline = Baseline(FORMAT, scan.report.allowed, (), pure, () if names == (".",) else names)

    outcome = check(scan, settings, baseline, scope.home)
    ran, doubted = {rule.code for rule in outcome.rules}, set(map(unqualified, unchecked))
    found = entries_of(outcome.findings)
    kept = [
        entry
        for entry in old.apart_from(found)
        if entry.rule not in ran or unqualified(entry.member) in doubted
    ]
    if kept or still_pure:
        # What was not checked keeps the meaning of pure that it had.
        baseline = replace(baseline, allowed=old.allowed, projects=old.projects)
    baseline = baseline.with_findings([*found, *kept]).with_meanings(scan.report)
    accepted = tuple(replace(state, findings=()) for state in outcome.contracts)
    outcome = replace(outcome, findings=(), baselined=len(outcome.findings), contracts=accepted)
    return Update(baseline, outcome, len(kept) + len(still_pure))


def _verdicts(scan: Scan) -> tuple[set[str], set[str]]:
    """The IDs that are proven pure in every project, and those that are certainly impure in any."""
    decided = [method for method in scan.report.methods if method.basis is not Basis.PREDICTED]
    impure = {method.id for method in decided if method.verdict is Verdict.IMPURE}
    unknown = {j.id for j in scan.analysis.judgements if j.verdict is Verdict.UNKNOWN}
    return {method.id for method in decided} - impure - unknown, impure


def _lacking_libraries(scan: Scan) -> Iterator[str]:
    """The members whose verdicts a missing DLL, or a package that is not restored, may change."""
    for judgement in scan.analysis.judgements:
        if any(blocker.cause in _LACKS for blocker in judgement.blockers):
            yield judgement.id


def _respelled(old_ids: Iterable[str], ids: Iterable[str], scan: Scan) -> Iterator[str]:
    """The old IDs that are now shorter. A parameter's type is named in full only if it is found."""
    seen = {judgement.id for judgement in scan.analysis.judgements}
    shortest = {
        unqualified(one): len(one) for one in sorted(seen.intersection(ids), key=len, reverse=True)
    }
    for member in old_ids:
        if member not in seen and shortest.get(unqualified(member), len(member)) < len(member):
            yield member


def _unchecked_files(scan: Scan, ids: Iterable[str], scope: Scope) -> Iterator[str]:
    """Of the files that have an entry of their own, those that are there and were not read."""
    projects = scan.analysis.workspace.projects
    read = {source.path for project in projects for source in project.listed_sources}
    read |= {project.path for project in projects if project.listed_sources}
    read.add(scope.path.resolve())
    for file_id in ids:
        file = Path(os.path.normpath(scope.home / file_id.removeprefix(FILE_ID)))
        if file not in read and os.path.lexists(file):
            yield file_id


def _folders(scan: Scan, earlier: Baseline | None, home: Path) -> list[Path]:
    """The fewest folders whose search finds all the code that the baseline has been given."""
    if earlier and earlier.folders:
        folders = [Path(os.path.normpath(home / name)) for name in earlier.folders]
    elif earlier or scan.root.is_relative_to(home):
        # A baseline that names no folder is about what lies around both it and this scan.
        shared = (outer for outer in (home, *home.parents) if scan.root.is_relative_to(outer))
        folders = [next(shared, Path(scan.root.anchor))]
    else:
        folders = []
    for project in scan.analysis.workspace.projects:
        for inner in sorted({source.path.parent for source in project.listed_sources}):
            if not any(_reaches(folder, inner) for folder in folders):
                choices = (scan.root, project.path.parent, inner)
                folders.append(next(folder for folder in choices if _reaches(folder, inner)))
    return sorted(
        inner
        for inner in set(folders)
        if not any(outer != inner and _reaches(outer, inner) for outer in folders)
    )


def _reaches(outer: Path, inner: Path) -> bool:
    return inner.is_relative_to(outer) and all(map(is_searched, inner.relative_to(outer).parts))
