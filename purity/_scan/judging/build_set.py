"""Solves one build set, and boils what it finds down to plain data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import Procedure, assembly_of
from purity._analysis.linking.declarations import Declarations
from purity._analysis.linking.linker import Linker
from purity._analysis.unseen.records import Survey
from purity._analysis.verdicts import evidence
from purity._analysis.verdicts.definitions import forbidden_by
from purity._analysis.verdicts.judging import Listing, judge
from purity._analysis.verdicts.records import BlindSpot, Judgement
from purity._base.vocabulary import Basis, Declaration, EffectOrKind, Verdict
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.members import Compiled
from purity._scan.compiling.pieces import Piece
from purity._scan.judging.endpoints import Address, Located, endpoints_in, unfollowed
from purity._scan.judging.history import History, history_entry
from purity._scan.reading.build_sets import Build, BuildSet
from purity._scan.running.options import Options


class Place(NamedTuple):
    """Identifies a member in all of its project's builds."""

    project: str
    id: str
    file: str

    @classmethod
    def of(cls, judgement: Judgement) -> "Place":
        return cls(judgement.project, judgement.id, judgement.file)


class Task(NamedTuple):
    build_set: int
    settled: frozenset[Place] = frozenset()
    """The tests that need no second look, since the first build set found them not to be pure."""
    history: History | None = None


class View(Struct, frozen=True, array_like=True, gc=False):
    """Where to find a member as one build sees it."""

    build_set: int
    build: int
    key: str


class Finding(Struct, frozen=True, array_like=True, gc=False):
    """One build set's judgement of a member, with what the forest would want to know of it."""

    judgement: Judgement
    view: View
    blind_spots: tuple[BlindSpot, ...]
    callees: tuple[str, ...] | None
    """Given for an unknown member only."""


class EndpointFinding(Struct, frozen=True, array_like=True, gc=False):
    address: Address
    judgement: Judgement
    views: tuple[View, ...]
    """One for each build set that has found the endpoint's code."""


class Outcome(Struct, frozen=True, array_like=True, gc=False):
    findings: list[Finding]
    endpoints: list[EndpointFinding]
    matched: set[Declaration]
    history: bytes | None
    """A new entry for the cache."""
    survey: Survey | None = None
    """Made only where the solution is not kept."""


def solve(
    codebase: Codebase,
    pieces: Mapping[Build, Sequence[Piece]],
    task: Task,
    progress: Callable[[int, int], None],
) -> tuple[Solution, Outcome]:
    build_set, options = codebase.build_sets[task.build_set], codebase.options
    code = {piece: piece.unpack() for build in build_set.builds for piece in pieces[build]}
    policy = build_set.policy
    declarations = Declarations(policy.declarations, _own_declarations(options))
    linker = Linker(
        (each for compiled in code.values() for each in compiled.procedures),
        (each for compiled in code.values() for each in compiled.types),
        codebase.libraries,
        declarations,
        codebase.unread_in(build_set),
    )
    wanted = list(_wanted(build_set, task, pieces, code, codebase))
    # What a test does cannot change a verdict elsewhere, so after the first build set few matter.
    roots = [
        key for key, each in linker.scanned.items() if build_set.with_all_tests or not each.is_test
    ]
    roots += [view.key for _, _, view in wanted]
    solution = Solution(
        linker,
        roots,
        forbidden_by(policy.tolerated),
        progress,
        earlier=task.history.earlier(code) if task.history else None,
        remembers=task.history is not None,
    )
    entry = history_entry(solution.memo, code) if solution.memo else None
    solution.memo = None
    findings = [_finding(*each, solution, policy.tolerated) for each in wanted]
    by_build = {build: [code[piece] for piece in pieces[build]] for build in build_set.builds}
    endpoints = [
        _endpoint_finding(located, task, solution, policy.tolerated)
        for located in endpoints_in(build_set, by_build, options)
    ]
    return solution, Outcome(findings, endpoints, declarations.matched, entry)


def _own_declarations(options: Options) -> Callable[[Procedure], tuple[Declaration, ...]] | None:
    def at(procedure: Procedure) -> tuple[Declaration, ...]:
        if procedure.file is None:
            return ()
        return options.policy_for(assembly_of(procedure), procedure.file).declarations

    return at if options.regions else None


def _wanted(
    build_set: BuildSet,
    task: Task,
    pieces: Mapping[Build, Sequence[Piece]],
    code: Mapping[Piece, Compiled],
    codebase: Codebase,
) -> Iterator[tuple[str, Listing, View]]:
    """The members that a build set judges, each with its project's name."""
    for build in build_set.judged:
        listed = build_set.files_of(build, codebase.options)
        members = {
            listing.key: listing
            for piece in pieces[build]
            for listing in code[piece].listings
            if listing.file in listed
        }
        project, number = build.project.name, codebase.builds.index(build)
        for key, listing in members.items():
            if (project, listing.id, listing.file) not in task.settled:
                yield project, listing, View(task.build_set, number, key)


def _endpoint_finding(
    located: Located, task: Task, solution: Solution, allowed: frozenset[EffectOrKind]
) -> EndpointFinding:
    address, project, listing = located
    if listing.key not in solution.units:
        return EndpointFinding(address, unfollowed(project, listing), ())
    view = View(task.build_set, 0, listing.key)  # Only a listed member's build is asked for.
    judgement = _finding(project, listing, view, solution, allowed).judgement
    return EndpointFinding(address, judgement, (view,))


def _finding(
    project: str, listing: Listing, view: View, solution: Solution, allowed: frozenset[EffectOrKind]
) -> Finding:
    behaviour = solution.behaviour(view.key)
    declarations = solution.linker.declarations.for_code(behaviour.procedure)
    is_declared = declarations.of_member(view.key) is not None
    basis = Basis.DECLARED if is_declared else Basis.STATIC
    judgement = judge(project, listing, behaviour, allowed, basis)
    callees = tuple(solution.callees(view.key)) if judgement.verdict is Verdict.UNKNOWN else None
    return Finding(judgement, view, tuple(evidence.blind_spots(behaviour)), callees)
