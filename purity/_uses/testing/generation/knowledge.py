"""What the scan allows a test to call, and to assert on."""

from collections.abc import Iterable, Mapping
from enum import IntFlag
from typing import Final

from purity._base.vocabulary import Basis, Effect, EffectOrKind, Kind
from purity._csharp.symbols.members import Method, MethodKind
from purity._csharp.symbols.types import NamedType, find_attribute
from purity._scan.subjects import purities, subjects_of
from purity._uses.testing.coverage import Probed
from purity._uses.testing.generation.cases import Grounds, Source
from purity._uses.testing.generation.environment import environment_readers
from purity._uses.testing.generation.locality import locally_pure
from purity._uses.testing.generation.omissions import Omission, Reason
from purity._uses.testing.operations import Operation


class Trait(IntFlag):
    """What the runner is told of a member. `data/runner/Search/Briefing.cs` has the same values."""

    SAFE = 1 << 0
    """The plan lets it run."""
    USABLE = 1 << 1
    """A test may call it."""
    SELECTED = 1 << 2
    """A test may be about it."""
    UNTESTED = 1 << 3
    """It should have a test of its own, even if others run all its code."""
    OBSERVER = 1 << 4
    WRITES_THIS = 1 << 5
    WRITES_ARGUMENT = 1 << 6
    WRITES_STATIC = 1 << 7
    READS_CULTURE = 1 << 8
    HASHES = 1 << 9
    RACES = 1 << 10
    RISKY = 1 << 11
    """It may do input or output, and nothing will stop it."""


_WRITES: Final = Trait.WRITES_THIS | Trait.WRITES_ARGUMENT
_TRAITS: Final[Mapping[EffectOrKind, Trait]] = {
    Effect.WRITES_THIS: Trait.WRITES_THIS,
    Effect.WRITES_ARGUMENT: Trait.WRITES_ARGUMENT,
    Effect.WRITES_STATIC: Trait.WRITES_STATIC,
    Effect.READS_CULTURE: Trait.READS_CULTURE,
    Kind.HASH: Trait.HASHES,
    Kind.THREAD: Trait.RACES,
}
_UNREPEATABLE: Final = (Effect.NONDETERMINISTIC, Effect.READS_STATIC)
_STATEFUL: Final = (MethodKind.CONSTRUCTOR, MethodKind.GETTER, MethodKind.SETTER)
_SOURCES: Final = {Basis.PREDICTED: Source.FOREST, Basis.DECLARED: Source.DECLARED}


class Knowledge:
    def __init__(self, probed: Probed) -> None:
        scan = probed.session.scan
        self._plan = probed.session.plan
        self._is_confined = probed.session.unconfined is None
        self._purities, self._local = purities(scan), locally_pure(scan)
        self.barred = environment_readers(scan, self._plan.entries)
        """The IDs of the members that read the environment. The probes stop any call of one."""
        self._is_watched = probed.is_whole and self.barred <= probed.statements.keys()
        programs = subjects_of(scan)
        compilations = (c for p in programs for c in (p.compilation, *p.compilation.references))
        self._methods = {m.id: m for compilation in compilations for m in compilation.methods}

    def objection(self, member: str) -> Omission | None:
        """Why no test may call it, if none may.

        The probes notice when a call reads the clock, the environment, a `Random`, a hash code or
        a thread, so those bar only the calls that do.
        """
        if risk := self._plan.obstacle(member):
            return Omission(Reason[risk.name])
        effects, method = self._plan.entries[member].effects, self._methods.get(member)
        if method is None:
            return None
        if find_attribute(method.attributes, "System.Diagnostics.ConditionalAttribute"):
            return Omission(Reason.UNSUPPORTED, "a [Conditional] attribute")
        if method.is_async and not _has_result(method):
            return Omission(Reason.UNSUPPORTED, "no task to await")
        is_unwatched = Effect.NONDETERMINISTIC in effects and not self._is_watched
        if member in self.barred or is_unwatched or method.name == "GetHashCode":
            return Omission(Reason.VARIES)
        if Effect.WRITES_STATIC in effects and not _may_fill_cache(method, effects):
            return Omission(Reason.WRITES_STATIC)
        return None

    def is_boilerplate(self, member: str) -> bool:
        """Whether the compiler wrote it, as it does a record's `Equals`."""
        method = self._methods.get(member)
        return bool(method and method.synthesis and method.kind not in _STATEFUL)

    def traits(self, member: str) -> Trait:
        """All but those that depend on what is asked for."""
        effects, purity = self._plan.entries[member].effects, self._purities.get(member)
        traits = Trait.SAFE if self._plan.may_call(member) else Trait(0)
        if self.objection(member):
            return traits
        if self._plan.entries[member].risks and not self._is_confined:
            traits |= Trait.RISKY
        for effect in effects & _TRAITS.keys():
            traits |= _TRAITS[effect]
        if purity is None:
            # What the scan could not see, or what an event sets off, may write anything.
            is_known = member not in self._methods or traits & (_WRITES | Trait.WRITES_STATIC)
            traits |= Trait(0) if is_known and Effect.RAISES_EVENT not in effects else _WRITES
        elif effects.isdisjoint(_UNREPEATABLE) and not self.is_boilerplate(member):
            traits |= Trait.OBSERVER
        return traits | Trait.USABLE

    def is_pure(self, operation: Operation) -> bool:
        return operation.id in self._plan.entries and not self.traits(operation.id) & _WRITES

    def grounds(self, operations: Iterable[Operation]) -> Grounds:
        """The weakest of those on which each is pure."""
        order = list(Source)
        found = map(self._grounds, operations)
        return max(found, key=lambda grounds: (order.index(grounds.source), -grounds.confidence))

    def _grounds(self, operation: Operation) -> Grounds:
        purity = self._purities.get(operation.id)
        if purity is None:
            return Grounds(Source.LOCAL if operation.is_framework else Source.NONE)
        fallback = Source.LOCAL if operation.id in self._local else Source.STATIC
        return Grounds(_SOURCES.get(purity.basis, fallback), purity.confidence)


def _has_result(method: Method) -> bool:
    result = method.return_type
    return not (isinstance(result, NamedType) and result.definition.full_name == "System.Void")


def _may_fill_cache(method: Method, effects: frozenset[EffectOrKind]) -> bool:
    """A cache is read as well as written, on the way to a result. The runner tests the rest."""
    has_result = _has_result(method) or method.kind is MethodKind.CONSTRUCTOR
    return has_result and Effect.READS_STATIC in effects
