"""Solves one build set, if it can from the solution of a like one, and judges its members."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from purity._analysis.effects.solution import Schedule, Solution
from purity._analysis.ir.program import Procedure, assembly_of
from purity._analysis.linking.declarations import Declarations
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.encoding import Memo
from purity._analysis.verdicts.definitions import forbidden_by
from purity._analysis.verdicts.judging import Listing
from purity._base.cache.keys import Digest
from purity._base.vocabulary import Declaration
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.members import Compiled
from purity._scan.compiling.pieces import Piece
from purity._scan.judging.endpoints import endpoints_in
from purity._scan.judging.findings import Finding, Outcome, Place, View, endpoint_finding, finding
from purity._scan.reading.build_sets import Build
from purity._scan.running.options import Options, Policy


class Task(NamedTuple):
    build_set: int
    settled: frozenset[Place] = frozenset()
    """The tests that need no second look, since the first build set found them not to be pure."""


class SolvedSet(NamedTuple):
    policy: Policy
    code: Mapping[Digest, Compiled]
    """By the key of each piece."""
    solution: Solution
    findings: Mapping[str, tuple[Listing, Finding]]
    outcome: Outcome


def solve(
    codebase: Codebase,
    pieces: Mapping[Build, Sequence[Piece]],
    task: Task,
    schedule: Schedule,
    earlier: SolvedSet | Memo | None = None,
) -> SolvedSet:
    """What is `earlier` must have had the same policy and libraries. It is left as it is."""
    build_set, options = codebase.build_sets[task.build_set], codebase.options
    known = earlier.code if isinstance(earlier, SolvedSet) else {}
    code = {
        piece.key: known.get(piece.key) or piece.unpack()
        for build in build_set.builds
        for piece in pieces[build]
    }
    by_build = {build: [code[piece.key] for piece in pieces[build]] for build in build_set.builds}
    wanted = list(_wanted(codebase, task, by_build))
    solution = _solution(
        codebase, task, code, [view.key for _, _, view in wanted], schedule, earlier
    )
    allowed, findings = build_set.policy.tolerated, {}
    before = earlier.findings if isinstance(earlier, SolvedSet) else {}
    for project, listing, view in wanted:
        was, found = before.get(view.key) or (None, None)
        if found is None or was is not listing or view.key in solution.revisited:
            found = finding(project, listing, view, solution, allowed)
        findings[view.key] = listing, found if found.view == view else replace(found, view=view)
    endpoints = [
        endpoint_finding(located, task.build_set, solution, allowed)
        for located in endpoints_in(build_set, by_build, options)
    ]
    matched = {*solution.linker.declarations_used_by(solution.units)}
    outcome = Outcome([found for _, found in findings.values()], endpoints, matched)
    return SolvedSet(build_set.policy, code, solution, findings, outcome)


def _solution(
    codebase: Codebase,
    task: Task,
    code: Mapping[Digest, Compiled],
    wanted: Sequence[str],
    schedule: Schedule,
    earlier: SolvedSet | Memo | None,
) -> Solution:
    build_set = codebase.build_sets[task.build_set]
    procedures = [procedure for compiled in code.values() for procedure in compiled.procedures]
    types = [outline for compiled in code.values() for outline in compiled.types]
    # What a test does cannot change a verdict elsewhere, so after the first build set few matter.
    roots = [one.key for one in procedures if build_set.with_all_tests or not one.is_test]
    roots += wanted
    unread, policy = codebase.unread_in(build_set), build_set.policy
    if isinstance(earlier, SolvedSet):
        return earlier.solution.revised(procedures, types, unread, roots, schedule)
    declarations = Declarations(policy.declarations, _own_declarations(codebase.options))
    linker = Linker(procedures, types, codebase.libraries, declarations, unread)
    return Solution(linker, roots, forbidden_by(policy.tolerated), schedule, earlier)


def _own_declarations(options: Options) -> Callable[[Procedure], tuple[Declaration, ...]] | None:
    def at(procedure: Procedure) -> tuple[Declaration, ...]:
        if procedure.file is None:
            return ()
        return options.policy_for(assembly_of(procedure), procedure.file).declarations

    return at if options.regions else None


def _wanted(
    codebase: Codebase, task: Task, code: Mapping[Build, Sequence[Compiled]]
) -> Iterator[tuple[str, Listing, View]]:
    """The members that a build set judges, each with its project's name."""
    build_set, settled = codebase.build_sets[task.build_set], task.settled
    for build in build_set.judged:
        listed = build_set.files_of(build, codebase.options)
        listings = (listing for compiled in code[build] for listing in compiled.listings)
        members = {listing.key: listing for listing in listings if listing.file in listed}
        project, number = build.project.name, codebase.builds.index(build)
        for key, listing in members.items():
            if not (settled and (project, listing.id, listing.file) in settled):
                yield project, listing, View(task.build_set, number, key)
