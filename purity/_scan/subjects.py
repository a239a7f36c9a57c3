"""Which scanned code a test could be about, and on what grounds each of its methods is pure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.verdicts.definitions import verdict_of
from purity._base.vocabulary import Assumption, Basis, Effect, EffectOrKind, Verdict
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Accessibility, NamedType, TypeDefinition, TypeKind
from purity._scan import records
from purity._scan.analysis import Program
from purity._scan.scanning import Scan

_UNREPEATABLE: Final = frozenset(
    (Effect.NONDETERMINISTIC, Effect.READS_CULTURE, Effect.READS_STATIC)
)
_CHANGES: Final = frozenset((Effect.WRITES_THIS, Effect.WRITES_ARGUMENT, Effect.WRITES_STATIC))
_PRIMITIVES: Final = frozenset(
    f"System.{name}"
    for names in (
        ("Boolean", "Char", "String", "Single", "Double", "Decimal"),
        ("SByte", "Int16", "Int32", "Int64", "Byte", "UInt16", "UInt32", "UInt64"),
    )
    for name in names
)


class Purity(NamedTuple):
    """The grounds on which a method is pure, given pure delegates."""

    basis: Basis
    confidence: float
    variations: frozenset[Effect]
    """Why it may give another result for the same inputs."""


def subjects_of(scan: Scan) -> list[Program]:
    """The builds worth testing. Test projects count only if there is nothing else."""
    programs = scan.analysis.programs
    return [each for each in programs if not each.project.is_test] or list(programs)


def is_visible(definition: TypeDefinition) -> bool:
    return all(each.accessibility is Accessibility.PUBLIC for each in definition.enclosing_types)


def primitive_result(method: Method) -> str | None:
    if not isinstance(method.return_type, NamedType):
        return None
    result = method.return_type.definition
    is_primitive = result.kind is TypeKind.ENUM or result.full_name in _PRIMITIVES
    return result.full_name if is_primitive else None


def purities(scan: Scan) -> dict[str, Purity]:
    """The grounds of each method that is pure in every build, listed or not."""
    reported = {(each.project, each.id): each for each in scan.report.methods}
    options = scan.analysis.options
    views: dict[str, list[Purity | None]] = defaultdict(list)
    for program in subjects_of(scan):
        for compilation in (program.compilation, *program.compilation.references):
            for method in compilation.methods:
                if method.key in program.solution.units:
                    record = reported.get((compilation.assembly, method.id))
                    behaviour = program.solution.behaviour(method.key)
                    file = method.source.file if method.source else ""
                    allowed = options.policy_for(compilation.assembly, file).tolerated - _CHANGES
                    views[method.id].append(_purity(method, behaviour, record, allowed))
    return {member: _joined([*filter(None, each)]) for member, each in views.items() if all(each)}


def _purity(
    method: Method,
    behaviour: Behaviour,
    record: records.Method | None,
    allowed: frozenset[EffectOrKind],
) -> Purity | None:
    is_blocked = bool(behaviour.blockers) and record is None
    verdict = verdict_of(
        behaviour.effects, behaviour.kinds, allowed, is_blocked=is_blocked, has_conditions=False
    )
    if verdict is not Verdict.PURE:
        return None
    # A value of unknown type is taken to be harmless, yet it may format or hash as it likes.
    is_at_mercy = Assumption.OBJECT_METHODS in behaviour.assumptions and (
        method.name == "GetHashCode" or primitive_result(method) == "System.String"
    )
    variations = _UNREPEATABLE if is_at_mercy else _UNREPEATABLE.intersection(behaviour.effects)
    if record is None:
        return Purity(Basis.STATIC, 1.0, variations)
    if record.confidence is None or record.verdict is Verdict.IMPURE:
        return None
    return Purity(record.basis, record.confidence, variations)


def _joined(views: Sequence[Purity]) -> Purity:
    variations = frozenset(each for view in views for each in view.variations)
    return min(views, key=lambda each: each.confidence)._replace(variations=variations)
