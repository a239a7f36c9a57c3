"""What the scan allows a test to call, and to assert on."""

from typing import Final

from purity._base.vocabulary import Basis, Effect
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Accessibility, NamedType, find_attribute
from purity._scan.scanning import Scan
from purity._scan.subjects import is_visible, purities, subjects_of
from purity._uses.testing.generation.cases import Grounds, Source
from purity._uses.testing.generation.locality import locally_pure
from purity._uses.testing.operations import Operation
from purity._uses.testing.plan import Plan

_UNSTEADY: Final = frozenset((Effect.NONDETERMINISTIC, Effect.WRITES_STATIC))
"""A replay would miss a test that fails next year, or only after some other test."""
_SOURCES: Final = {Basis.PREDICTED: Source.FOREST, Basis.DECLARED: Source.DECLARED}


class Knowledge:
    def __init__(self, scan: Scan, plan: Plan) -> None:
        self._plan, self._purities, self._local = plan, purities(scan), locally_pure(scan)
        methods = [each for program in subjects_of(scan) for each in program.compilation.methods]
        self._unfit = {each.id for each in methods if _is_unfit(each)}
        self.public = {each.id for each in methods if _is_public(each)}
        """The members with a written body that another assembly could call."""

    def is_steady(self, member: str) -> bool:
        """Whether a test that calls it stands alone, and will do the same another day."""
        effects = self._plan.entries[member].effects
        return member not in self._unfit and _UNSTEADY.isdisjoint(effects)

    def may_observe(self, operation: Operation) -> bool:
        purity = self._purities.get(operation.id)
        if purity is None:
            return operation.is_framework
        is_callable = self._plan.may_call(operation.id) and self.is_steady(operation.id)
        return is_callable and not purity.variations

    def grounds(self, operation: Operation) -> Grounds:
        purity = self._purities.get(operation.id)
        if purity is None:
            return Grounds(Source.LOCAL if operation.is_framework else Source.NONE)
        fallback = Source.LOCAL if operation.id in self._local else Source.STATIC
        return Grounds(_SOURCES.get(purity.basis, fallback), purity.confidence)


def _is_unfit(method: Method) -> bool:
    """A task may finish at any time, and no type promises to keep its hash codes.

    Whether a `[Conditional]` call is made at all depends on how the test is built.
    """
    if find_attribute(method.attributes, "System.Diagnostics.ConditionalAttribute"):
        return True
    result = method.return_type
    is_task = isinstance(result, NamedType) and result.definition.name in ("Task", "ValueTask")
    return is_task or method.is_async or method.name == "GetHashCode"


def _is_public(method: Method) -> bool:
    is_written = method.source is not None and method.source.is_listed
    is_public = method.accessibility is Accessibility.PUBLIC and not method.explicit_interface
    return is_written and is_public and is_visible(method.owner.definition)
