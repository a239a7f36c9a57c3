"""Class hierarchy analysis: which procedures a dispatched call may run."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import Protocol, TypeRef
from purity._analysis.ir.program import TypeOutline, id_of, name_of, owner_of, simple_name_of
from purity._base.vocabulary import Blocker, Cause, Effect

_OBJECT: Final = "|System.Object"
_PROTOCOLS: Final = {protocol.value: protocol for protocol in Protocol}
_UNSEEN_HASH: Final = frozenset([Effect.NONDETERMINISTIC])
"""A look-up hashes its key, but its result does not show the hash."""


class Request(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    """A dispatched call, on the objects of one type."""

    callee: str
    receiver: TypeRef
    is_exact: bool
    """Whether subtypes are ruled out."""
    from_test: bool

    def outermost(self) -> "Request":
        """Only the receiver's outermost type arguments count, so most requests share an answer."""
        name, arguments = self.receiver.name, self.receiver.arguments
        if not arguments:
            return self
        outer = [TypeRef("" if argument.is_parameter else argument.name) for argument in arguments]
        return Request(self.callee, TypeRef(name, tuple(outer)), self.is_exact, self.from_test)


class Target(NamedTuple):
    key: str
    generics: ir.Generics = ir.INHERITED
    muted: ir.Effects = ir.NO_EFFECTS
    is_doubtful: bool = False
    """Whether it may never run: that depends on a missing class, or on the library's own code."""


class Resolution(NamedTuple):
    targets: tuple[Target, ...]
    blockers: tuple[Blocker, ...] = ()
    protocol: Protocol | None = None
    assumes_closed_world: bool = False


class Hierarchy:
    def __init__(
        self,
        scanned: Mapping[str, TypeOutline],
        library: Callable[[str], TypeOutline | None],
        library_subtypes: Callable[[str], Sequence[TypeOutline]],
        unread: Collection[str],
    ) -> None:
        """`unread` names the members that syntax errors may have hidden."""
        self._unread = unread
        self._scanned = scanned
        self._library = library
        self._library_subtypes = library_subtypes
        self._resolutions: dict[Request, Resolution] = {}
        self._slots: dict[str, dict[str, list[str]]] = {}
        self._ancestors: dict[str, frozenset[str]] = {}
        self._subtypes: dict[str, list[tuple[TypeOutline, TypeRef]]] = {}
        self._strays: dict[str, list[tuple[TypeOutline, str]]] = {}
        for outline in scanned.values():
            for key in outline.stray_overrides:
                self._strays.setdefault(simple_name_of(key), []).append((outline, key))
            for supertype in outline.supertypes:
                self._subtypes.setdefault(supertype.name, []).append((outline, supertype))

    def outline(self, key: str) -> TypeOutline | None:
        return self._scanned.get(key) or self._library(key)

    def slots_of(self, owner: str, method: str) -> Sequence[str]:
        """The virtual members and protocols that a method implements in its own type."""
        if owner not in self._slots:
            slots, outline = self._slots.setdefault(owner, {}), self.outline(owner)
            for slot, targets in outline.implementations.items() if outline else ():
                for target in targets:
                    slots.setdefault(target, []).append(slot)
        return self._slots[owner].get(method, ())

    def is_scanned(self, key: str) -> bool:
        return key in self._scanned

    def scanned(self, key: str) -> TypeOutline | None:
        return self._scanned.get(key)

    def scanned_subtypes(self, key: str) -> list[str]:
        return [outline.key for outline, _ in self._subtypes.get(key, ())]

    def scanned_with(self, protocol: Protocol) -> set[str]:
        """The scanned types on which a protocol runs anything."""
        outlines = self._scanned.values()
        return {outline.key for outline in outlines if outline.implementations.get(protocol.value)}

    def standing_of(self, key: str) -> tuple[object, ...]:
        """All that the scanned code adds to the answers of this class's tests, for one type."""
        outline, is_base = self._scanned.get(key), key in self._subtypes
        if outline is None:
            return (is_base,)
        supertypes = [supertype.name for supertype in outline.supertypes]
        return is_base, bool(self._strays), outline.is_sealed, outline.missing_base, supertypes

    def is_sealed(self, key: str) -> bool:
        outline = self.outline(key)
        return outline is not None and outline.is_sealed

    def is_below(self, key: str, ancestor: str) -> bool:
        """Whether the first is known to be a proper subtype of the second."""
        ancestors = self._ancestors.get(key)
        if ancestors is None:
            supertypes = outline.supertypes if (outline := self.outline(key)) else ()
            ancestors = self._ancestors[key] = frozenset(base.name for base in supertypes)
        return ancestor in ancestors

    def may_be_overridden(self, key: str) -> bool:
        if key in self._subtypes or self._library_subtypes(key):
            return True
        return bool(self._strays) and key in self._scanned and not self.is_sealed(key)

    def resolve(self, request: Request) -> Resolution:
        request = request.outermost()
        if request not in self._resolutions:
            self._resolutions[request] = self._resolve(request)
        return self._resolutions[request]

    def _resolve(self, request: Request) -> Resolution:
        callee, receiver = request.callee, request.receiver
        own, protocol = self.outline(receiver.name), _protocol_of(callee)
        if own is None:
            missing = Blocker(Cause.UNRESOLVED, receiver.name.lstrip("?"))
            return Resolution((), (missing,) if receiver.is_missing else ())
        is_exact = request.is_exact or own.is_sealed or protocol is Protocol.CONSTRUCT
        admitted = [own] if is_exact else [own, *self._admitted(request)]
        is_doubtful = protocol in (Protocol.SERVE, Protocol.INSTANTIATE)
        targets: dict[Target, None] = {}
        blockers: dict[Blocker, None] = {}
        for outline in admitted:
            keys = self._implementations(outline, callee)
            for key in keys or ():
                is_lookup = protocol is Protocol.COLLATE or (
                    protocol is Protocol.EQUATE and key.endswith("GetHashCode")
                )
                muted = _UNSEEN_HASH if is_lookup else ir.NO_EFFECTS
                targets[Target(key, self._generics(own, key), muted, is_doubtful)] = None
            if keys is not None and _may_inherit_unseen(outline, keys, protocol):
                member = protocol.name.lower() if protocol else simple_name_of(callee)
                blockers[Blocker(Cause.UNRESOLVED, f"{outline.missing_base}.{member}")] = None
        if own.is_source and not (is_exact or protocol) and self._may_be_unread(callee):
            blockers[Blocker(Cause.SYNTAX_ERROR, f"an override of {name_of(callee)}")] = None
        if own.is_imported and not protocol:
            blockers[Blocker(Cause.EXTERN, name_of(callee))] = None
        if own.is_source and not (targets or blockers or is_exact):
            if protocol is None:
                blockers[Blocker(Cause.UNIMPLEMENTED, name_of(callee))] = None
            elif protocol is Protocol.ENUMERATE and all(type_.is_abstract for type_ in admitted):
                blockers[Blocker(Cause.UNIMPLEMENTED, id_of(own.key))] = None
        if not (is_exact or protocol):
            strays = (key for key in self._strays_like(request) if Target(key) not in targets)
            targets |= {
                Target(key, ir.Generics((), None), is_doubtful=True): None for key in strays
            }
        return Resolution(tuple(targets), tuple(blockers), protocol, not is_exact)

    def _strays_like(self, request: Request) -> Iterator[str]:
        """The overrides that a call runs if a missing class derives from its receiver's type."""
        for outline, key in self._strays.get(simple_name_of(request.callee), ()):
            is_visible = request.from_test or not outline.is_test
            is_admitted = self.is_below(outline.key, request.receiver.name)
            if is_visible and not is_admitted and _may_override(key, request.callee):
                yield key

    def _may_be_unread(self, callee: str) -> bool:
        name = simple_name_of(callee).removeprefix("get_").removeprefix("set_")
        return name in self._unread or (name == "Item" and "this" in self._unread)

    def _admitted(self, request: Request) -> Iterator[TypeOutline]:
        wanted = request.receiver.arguments
        key = request.receiver.name
        compiled = (
            (outline, supertype)
            for outline in self._library_subtypes(key)
            for supertype in outline.supertypes
            if supertype.name == key
        )
        for outline, supertype in (*self._subtypes.get(key, ()), *compiled):
            is_visible = request.from_test or not outline.is_test
            if is_visible and all(map(self._may_be_related, supertype.arguments, wanted)):
                yield outline

    def _may_be_related(self, one: TypeRef, other: TypeRef) -> bool:
        """Whether two type arguments could match, with variance either way."""
        return self.may_derive(one.name, other.name) or self.may_derive(other.name, one.name)

    def may_derive(self, key: str, ancestor: str) -> bool:
        """False only where both types are known, and the first is no kind of the second."""
        if key == ancestor or ancestor == _OBJECT or self.is_below(key, ancestor):
            return True
        outline = self.outline(key)
        return outline is None or bool(outline.missing_base) or not self.outline(ancestor)

    def _implementations(self, outline: TypeOutline, callee: str) -> tuple[str, ...] | None:
        """What runs on exactly this type, or `None` if it has no such member."""
        keys = outline.implementations.get(callee)
        if keys is None and outline.missing_base and not _protocol_of(callee):
            # The missing ancestor may bring the member with it.
            if outline.lacks_base_class:
                return self._own_strays(outline, callee)
            if self.is_interface(owner_of(callee)):
                return ()
        if outline.is_source or keys or _protocol_of(callee):
            return keys
        # A library's abstract member stands for all of the library's own implementations.
        return (callee,) if self.may_derive(outline.key, owner_of(callee)) else None

    def _own_strays(self, outline: TypeOutline, callee: str) -> tuple[str, ...]:
        """What runs on exactly this type, should its missing base class have the member."""
        namesakes = (key for _, key in self._strays.get(simple_name_of(callee), ()))
        slots = (key for key in namesakes if _may_override(key, callee))
        return tuple(key for slot in slots for key in outline.implementations.get(slot, ()))

    def is_public_interface(self, key: str) -> bool:
        outline = self.outline(key)
        return bool(outline and outline.is_source and outline.is_exposed) and self.is_interface(key)

    def is_interface(self, key: str) -> bool:
        return key != _OBJECT and self.outline(key) is not None and not self.is_below(key, _OBJECT)

    @staticmethod
    def _generics(receiver: TypeOutline, key: str) -> ir.Generics:
        """The type arguments of a target's type, in terms of the receiver's."""
        owner = owner_of(key)
        if owner == receiver.key or "`" not in owner:
            return ir.INHERITED
        bases = (base.arguments for base in receiver.supertypes if base.name == owner)
        inherited = next(bases, None)
        if inherited is None and not receiver.is_source:
            return ir.INHERITED  # A library's interface, for which its usual class stands in.
        return ir.Generics(inherited or (), None)


def _may_override(key: str, declared: str) -> bool:
    """Compares the parameters of two namesakes. A type parameter may stand for anything."""
    own, inherited = id_of(key).partition("(")[2], id_of(declared).partition("(")[2]
    return own == inherited or (bool(own) and "`" in inherited)


def _protocol_of(callee: str) -> Protocol | None:
    return _PROTOCOLS.get(callee.partition(" ")[0])


def _may_inherit_unseen(
    outline: TypeOutline, keys: tuple[str, ...], protocol: Protocol | None
) -> bool:
    """Whether a base class that is missing may supply, or override, the member."""
    if not outline.missing_base or outline.is_abstract:
        return False
    if protocol is None and not keys:
        return True
    return outline.lacks_base_class and bool(keys) and all(owner_of(key) == _OBJECT for key in keys)
