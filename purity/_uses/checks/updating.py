"""Makes the next baseline. What a scan did not check keeps the entries that it had."""

import os
from collections.abc import Callable, Iterable, Iterator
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
from purity._uses.checks.findings import Finding, Outcome
from purity._uses.checks.lineage import impure_namesakes
from purity._uses.checks.rules import lost_purity
from purity._uses.checks.unchecked_members import UncheckedMembers, code_folders, unchecked_members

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
    folders = code_folders(scan, earlier.folders if earlier else None, scope.home)
    old = earlier or Baseline(FORMAT, (), (), ())
    members = {*old.pure, *(old.impure or ()), *(entry.member for entry in old.findings)}
    files = {member for member in members if member.startswith(FILE_ID)}
    missed = UncheckedMembers(set(), set())
    if earlier:
        missed = run_deep(unchecked_members, scan, members - files, folders)
    unchecked = {*missed.elsewhere, *missed.varying, *_unchecked_files(scan, files, scope)}
    unchecked.update(_lacking_libraries(scan))

    proven, impure = _verdicts(scan)
    spelling = _spellings(old, scan)
    proven, impure, unchecked = (set(map(spelling, ids)) for ids in (proven, impure, unchecked))
    # What is pure in the part that was checked may be impure in the rest.
    proven -= (unchecked if scope.is_one_build else missed.elsewhere) - set(old.pure)
    still_pure = (unchecked & set(old.pure)) - proven - impure
    names = tuple(readable(relative_name(str(folder), str(scope.home))) for folder in folders)
    pure = proven | still_pure
    others = {spelling(judgement.id) for judgement in scan.analysis.judgements}
    others.update(unchecked.intersection(old.impure or ()))
    baseline = Baseline(
        *(FORMAT, scan.report.allowed, (), tuple(sorted(pure)), () if names == (".",) else names),
        impure=tuple(sorted(impure_namesakes(others - pure, pure))),
    )

    outcome = check(scan, settings, baseline, scope.home)
    ran, doubted = {rule.code for rule in outcome.rules}, set(map(unqualified, unchecked))
    found = list(old.as_spelled(entries_of(_lasting(outcome, scan))))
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


def _spellings(old: Baseline, scan: Scan) -> Callable[[str], str]:
    """Gives each ID as the baseline has it, where a restore is all that differs."""
    held = {*old.pure, *(old.impure or ())}
    seen = {judgement.id for judgement in scan.analysis.judgements}
    free = {unqualified(member): member for member in sorted(held - seen)}
    taken = {member: free.pop(unqualified(member), member) for member in sorted(seen - held)}
    return lambda member: taken.get(member, member)


def _lasting(outcome: Outcome, scan: Scan) -> Iterator[Finding]:
    """The findings, less the notes that a restore would take away again."""
    unrestored = {one.id for one in scan.analysis.judgements if lost_purity.lacks_package(one)}
    for finding in outcome.findings:
        if finding.rule.code != lost_purity.RULE.code or finding.fault.member not in unrestored:
            yield finding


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
