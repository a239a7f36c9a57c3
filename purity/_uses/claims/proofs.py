"""Finds the methods that other tools may be told are pure, and whose result must be used.

Those tools do not know which implementation a call reaches, so to vouch for a virtual or interface
method is to vouch for all of them. Only the analysis can: a prediction never does.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from purity._analysis.verdicts.records import Judgement
from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Assumption, Basis, Effect, Verdict
from purity._csharp.symbols.members import Method, MethodKind
from purity._scan.analysis import Program
from purity._scan.observations.standing import witnesses_for
from purity._scan.scanning import Scan
from purity._uses.claims.calls import calls_through, overrides_in, waiting
from purity._uses.claims.other_builds import varying
from purity._uses.claims.results import needs_its_result

# Whatever a project allows itself, other tools take "pure" to rule these out.
_VISIBLE: Final = frozenset(
    (
        Effect.WRITES_THIS,
        Effect.WRITES_ARGUMENT,
        Effect.WRITES_STATIC,
        Effect.IO,
        Effect.RAISES_EVENT,
    )
)


class Candidate(NamedTuple):
    """A written method, as one build of its project sees it."""

    program: Program
    method: Method
    is_proven: bool

    @property
    def trusts_overrides(self) -> bool:
        """Whether an override that was not scanned could undo the proof."""
        solution, key = self.program.solution, self.method.key
        assumptions = solution.behaviour(key).assumptions if key in solution.units else ()
        return self.method.is_overridable or Assumption.CLOSED_WORLD in assumptions


def candidates(scan: Scan, *, binds_tests: bool) -> list[Candidate]:
    """Every method that can be called by name. What is true of one must be so in all its builds.

    `binds_tests` says whether overrides in test projects count against production code.
    """
    return run_deep(lambda: list(_candidates(scan, binds_tests)))


def _candidates(scan: Scan, binds_tests: bool) -> Iterator[Candidate]:
    programs = scan.analysis.programs
    effects_of_pure = {(each.project, each.file, each.id): each.effects for each in _pure(scan)}
    everywhere = overrides_in(programs)
    in_production = (
        everywhere if binds_tests else overrides_in([p for p in programs if not p.project.is_test])
    )
    calls = calls_through(programs, in_production)
    barred = waiting(calls) | varying(scan, calls)

    def effects_if_pure(method: Method) -> tuple[Effect, ...] | None:
        file = method.source.file if method.source else ""
        return effects_of_pure.get((method.owner.definition.assembly, file, method.id))

    def is_proven(method: Method, overrides: Sequence[Method]) -> bool:
        bodies = [*overrides] if method.is_abstract else [method, *overrides]
        effects = [effects_if_pure(each) for each in bodies]
        if not bodies or None in effects or any(each.key in barred for each in bodies):
            return False
        throws = any(Effect.THROWS in each for each in effects if each)
        return all(needs_its_result(each, throws=throws, trusts_constants=True) for each in bodies)

    for program in programs:
        overrides = everywhere if program.project.is_test else in_production
        for method in filter(_is_called_by_name, program.compilation.methods):
            yield Candidate(program, method, is_proven(method, overrides.get(method.key, ())))


def _pure(scan: Scan) -> Iterator[Judgement]:
    # A mutation that was seen to happen outranks any proof that it cannot.
    refuted = witnesses_for(scan.root, scan.analysis)
    return (
        each
        for each in scan.analysis.judgements
        if each.verdict is Verdict.PURE
        and each.basis is Basis.STATIC
        and each not in refuted
        and _VISIBLE.isdisjoint(each.effects)
    )


def _is_called_by_name(method: Method) -> bool:
    is_written = method.source is not None and method.synthesis is None
    return is_written and method.kind is MethodKind.ORDINARY and method.is_nameable
