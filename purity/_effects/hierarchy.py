"""Class hierarchy analysis: what a dispatched call may run, as a stub that calls each target.

Call sites share the stub, and so share the work of joining its targets' summaries.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from purity._ir import instructions as ir
from purity._ir.builder import Builder
from purity._ir.instructions import NOTHING, Protocol, TypeRef
from purity._ir.program import Formal, Procedure, Role, TypeOutline, id_of, name_of, owner_of
from purity._vocabulary import Assumption, Blocker, Cause, Effect

_GENERIC: Final = "System.Collections.Generic"
_GET_HASH_CODE: Final = "|M:System.Object.GetHashCode"
_SLOTS: Final = {
    Protocol.FORMAT.value: (
        "|M:System.Object.ToString",
        "|M:System.IFormattable.ToString(System.String,System.IFormatProvider)",
    ),
    Protocol.EQUATE.value: (
        "|M:System.Object.Equals(System.Object)",
        "|M:System.IEquatable`1.Equals(`0)",
        _GET_HASH_CODE,
    ),
    Protocol.HASH.value: (_GET_HASH_CODE,),
    Protocol.COMPARE.value: (
        "|M:System.IComparable.CompareTo(System.Object)",
        "|M:System.IComparable`1.CompareTo(`0)",
    ),
    Protocol.ENUMERATE.value: (
        f"|M:{_GENERIC}.IEnumerable`1.GetEnumerator",
        "|M:System.Collections.IEnumerable.GetEnumerator",
    ),
}
_ENUMERATOR: Final = TypeRef("|System.Collections.IEnumerator")
_ENUMERATOR_MEMBERS: Final = (
    "|M:System.Collections.IEnumerator.MoveNext",
    "|M:System.Collections.IEnumerator.get_Current",
    f"|M:{_GENERIC}.IEnumerator`1.get_Current",
)
_DISPOSE: Final = "|M:System.IDisposable.Dispose"


class Request(NamedTuple):
    """A dispatched call, on the objects of one type."""

    callee: str
    receiver: TypeRef
    is_exact: bool
    """Whether subtypes are ruled out."""
    from_test: bool


class Target(NamedTuple):
    key: str
    generics: ir.Generics = ir.INHERITED
    muted: ir.Effects = ir.NO_EFFECTS


class Resolution(NamedTuple):
    targets: tuple[Target, ...]
    blockers: tuple[Blocker, ...]
    enumerates: bool
    assumes_closed_world: bool


class Hierarchy:
    def __init__(
        self, scanned: Mapping[str, TypeOutline], library: Callable[[str], TypeOutline | None]
    ) -> None:
        self._scanned = scanned
        self._library = library
        self._subtypes: dict[str, list[tuple[TypeOutline, TypeRef]]] = {}
        for outline in scanned.values():
            for supertype in outline.supertypes:
                self._subtypes.setdefault(supertype.name, []).append((outline, supertype))

    def outline(self, key: str) -> TypeOutline | None:
        return self._scanned.get(key) or self._library(key)

    def is_scanned(self, key: str) -> bool:
        return key in self._scanned

    def is_sealed(self, key: str) -> bool:
        outline = self.outline(key)
        return outline is not None and outline.is_sealed

    def may_be_overridden(self, key: str) -> bool:
        return key in self._subtypes

    def resolve(self, request: Request) -> Resolution:
        callee, receiver = request.callee, request.receiver
        own = self.outline(receiver.name)
        enumerates = callee == Protocol.ENUMERATE.value
        if own is None:
            missing = Blocker(Cause.UNRESOLVED, receiver.name.lstrip("?"))
            return Resolution((), (missing,) if receiver.is_missing else (), False, False)
        if callee == Protocol.CONSTRUCT.value:
            made_by = (Target(own.constructor),) if own.constructor else ()
            return Resolution(made_by, (), False, False)
        admitted = [own] if request.is_exact else [own, *self._admitted(request)]
        targets: dict[Target, None] = {}
        blockers: dict[Blocker, None] = {}
        for outline in admitted:
            for slot, key in self._implementations(outline, callee):
                if key is None:
                    subject = f"{outline.missing_base}.{name_of(slot).rpartition('.')[2]}"
                    blockers[Blocker(Cause.UNRESOLVED, subject)] = None
                elif not (enumerates and owner_of(key) not in self._scanned):
                    is_lookup = slot == _GET_HASH_CODE and callee == Protocol.EQUATE.value
                    muted = frozenset([Effect.NONDETERMINISTIC] if is_lookup else [])
                    targets[Target(key, self._generics(own, key), muted)] = None
        is_slot = callee not in _SLOTS
        if not (targets or blockers or request.is_exact) and own.is_source:
            has_instances = any(not each.is_abstract for each in admitted)
            if is_slot or (enumerates and not has_instances):
                subject = name_of(callee) if is_slot else id_of(own.key)
                blockers[Blocker(Cause.UNIMPLEMENTED, subject)] = None
        is_open = not (request.is_exact or own.is_sealed)
        return Resolution(tuple(targets), tuple(blockers), enumerates, is_open)

    def _admitted(self, request: Request) -> Iterator[TypeOutline]:
        wanted = request.receiver.arguments
        for outline, supertype in self._subtypes.get(request.receiver.name, ()):
            is_visible = request.from_test or not outline.is_test
            if is_visible and all(map(self._may_be_related, supertype.arguments, wanted)):
                yield outline

    def _may_be_related(self, one: TypeRef, other: TypeRef) -> bool:
        """Whether two type arguments could match, with variance either way."""
        return self.may_derive(one.name, other.name) or self.may_derive(other.name, one.name)

    def may_derive(self, key: str, ancestor: str) -> bool:
        """False only where both types are known, and the first is no kind of the second."""
        if key == ancestor or ancestor == "|System.Object" or not self.outline(ancestor):
            return True
        outline = self.outline(key)
        if outline is None or outline.missing_base:
            return True
        return any(each.name == ancestor for each in outline.supertypes)

    def _implementations(
        self, outline: TypeOutline, callee: str
    ) -> Iterator[tuple[str, str | None]]:
        """Pairs of a slot and what fills it. `None` is something in a missing base class."""
        for slot in _SLOTS.get(callee, (callee,)):
            keys = outline.implementations.get(slot)
            if keys is None:
                continue
            if not (keys or outline.is_source):
                # A library's abstract member stands for all of its own implementations.
                keys = (slot,)
            yield from ((slot, key) for key in keys)
            if outline.missing_base and not outline.is_abstract and not keys:
                yield slot, None
            if callee == Protocol.ENUMERATE.value and keys:
                return
        is_unlisted = not (
            outline.is_source or callee in _SLOTS or callee in outline.implementations
        )
        if is_unlisted and self.may_derive(outline.key, owner_of(callee)):
            yield callee, callee

    @staticmethod
    def _generics(receiver: TypeOutline, key: str) -> ir.Generics:
        """The type arguments of a target's type, in terms of the receiver's."""
        owner = owner_of(key)
        if owner == receiver.key or "`" not in owner:
            return ir.INHERITED
        inherited = next((each.arguments for each in receiver.supertypes if each.name == owner), ())
        return ir.Generics(inherited, None)


def stub_for(key: str, resolution: Resolution, callees: Sequence[Procedure]) -> Procedure:
    """A procedure that does whatever any of the targets does."""
    arity = max((len(each.formals) for each in callees), default=1)
    builder = Builder(arity)
    result = builder.variable()
    for target, callee in zip(resolution.targets, callees, strict=True):
        arguments = list(range(len(callee.formals)))
        if callee.formals and callee.formals[0].is_receiver and callee.formals[0].is_address:
            arguments[0] = builder.address(0, ir.Addressing.VALUE)
        call = ir.Call(
            result,
            callee.key,
            tuple(arguments),
            0,
            target.muted,
            generics=target.generics,
            on_this=True,
        )
        builder.emit(call)
    for cause, subject in resolution.blockers:
        builder.emit(ir.Opaque(result, cause, subject, 0, receiver=0))
    if resolution.assumes_closed_world:
        builder.emit(ir.Assume(Assumption.CLOSED_WORLD))
    if resolution.enumerates:
        _emit_enumeration(builder, result)
    else:
        builder.give_back(result)
    formals = tuple(Formal(str(index)) for index in range(arity))
    return builder.finish(Procedure(key, Role.STUB, formals, arity, (), key))


def _emit_enumeration(builder: Builder, enumerator: ir.Variable) -> None:
    """Runs an enumerator to its end. What it yields becomes the collection's `CONTENT`."""
    element = builder.variable()
    for member in (*_ENUMERATOR_MEMBERS, _DISPOSE):
        target = NOTHING if member == _DISPOSE else element
        virtual = ir.Dispatch.VIRTUAL
        builder.emit(
            ir.Call(target, member, (enumerator,), 0, dispatch=virtual, receiver_type=_ENUMERATOR)
        )
    builder.link(0, ir.CONTENT, element)
