"""Says which of a type's members each protocol runs."""

from collections.abc import Iterable, Iterator
from typing import Final

from purity._analysis.ir.instructions import Protocol
from purity._csharp.binding.creation import copy_constructor
from purity._csharp.library import layout
from purity._csharp.library.conventions import methods_named
from purity._csharp.library.models import COMPARERS
from purity._csharp.library.overrides import ENDS_OF_LIFE
from purity._csharp.symbols import core
from purity._csharp.symbols.hierarchy import VirtualTable
from purity._csharp.symbols.members import CONSTRUCTOR, Method, MethodKind
from purity._csharp.symbols.types import TypeDefinition

_SLOTS: Final = {
    Protocol.FORMAT: (
        "M:System.Object.ToString",
        "M:System.IFormattable.ToString(System.String,System.IFormatProvider)",
        "M:System.ISpanFormattable.TryFormat(System.Span{System.Char},System.Int32@,"
        "System.ReadOnlySpan{System.Char},System.IFormatProvider)",
    ),
    Protocol.EQUATE: (
        "M:System.Object.Equals(System.Object)",
        "M:System.IEquatable`1.Equals(`0)",
        "M:System.Object.GetHashCode",
    ),
    Protocol.HASH: ("M:System.Object.GetHashCode",),
    Protocol.COMPARE: (
        "M:System.IComparable.CompareTo(System.Object)",
        "M:System.IComparable`1.CompareTo(`0)",
    ),
}
_GET_ENUMERATORS: Final = (
    "M:System.Collections.Generic.IEnumerable`1.GetEnumerator",
    "M:System.Collections.IEnumerable.GetEnumerator",
)
_GET_ASYNC_ENUMERATOR: Final = (
    "M:System.Collections.Generic.IAsyncEnumerable`1.GetAsyncEnumerator"
    "(System.Threading.CancellationToken)"
)
_SHORTCUTS: Final = (
    "M:System.Collections.Generic.ICollection`1.get_Count",
    "M:System.Collections.Generic.ICollection`1.Contains(`0)",
    "M:System.Collections.Generic.ICollection`1.CopyTo(`0[],System.Int32)",
    "M:System.Collections.Generic.IList`1.get_Item(System.Int32)",
    "M:System.Collections.ICollection.get_Count",
)
"""What the library calls instead of enumerating a sequence, where the sequence has it."""
_DISPOSERS: Final = ("M:System.IDisposable.Dispose", "M:System.IAsyncDisposable.DisposeAsync")
_BY_NAME: Final = {
    ("CompareTo", 1): Protocol.COMPARE,
    ("Equals", 1): Protocol.EQUATE,
    ("GetEnumerator", 0): Protocol.ENUMERATE,
    ("ToString", 2): Protocol.FORMAT,
}
"""With the number of parameters."""


def protocols_of(definition: TypeDefinition, table: VirtualTable) -> dict[Protocol, list[Method]]:
    by_id = {slot.id: targets or (slot,) for slot, targets in table.items() if not slot.source}
    found = {
        protocol: [each for slot in slots for each in by_id.get(slot, ())]
        for protocol, slots in _SLOTS.items()
    }
    constructors = (each for each in definition.members(CONSTRUCTOR) if isinstance(each, Method))
    found[Protocol.CONSTRUCT] = [each for each in constructors if not each.parameters]
    if definition.is_source:
        getters = next(filter(None, map(by_id.get, _GET_ENUMERATORS)), ())
        others = (
            method
            for slot in (_GET_ASYNC_ENUMERATOR, *_SHORTCUTS)
            for method in by_id.get(slot, ())
        )
        found[Protocol.ENUMERATE] = _scanned((*getters, *others))
        comparing = (slot for slot in table if layout.is_named(slot.owner, *COMPARERS))
        found[Protocol.COLLATE] = _scanned(
            dict.fromkeys(method for slot in comparing for method in table[slot])
        )
        found[Protocol.DISPOSE] = _scanned(
            method for slot in _DISPOSERS for method in by_id.get(slot, ())
        )
        found[Protocol.REACT] = overrides = list(dict.fromkeys(_overrides_of_libraries(table)))
        found[Protocol.CONSULT] = [each for each in overrides if each.kind is MethodKind.GETTER]
        if any(layout.is_named(base, "System.Attribute") for base in definition.supertypes):
            found[Protocol.INSTANTIATE] = list(_attribute_makers(definition))
        copier = copy_constructor(definition.type) if definition.is_record else None
        found[Protocol.COPY] = [copier] if copier and not copier.synthesis else []
        if definition.has_missing_ancestor:
            for protocol, method in _by_name(definition):
                if method not in found[protocol]:
                    found[protocol].append(method)
    if definition.is_interface and not definition.is_source:
        # The library's own classes may lie behind it, and most of them hash by identity.
        found[Protocol.HASH] = methods_named(core.keyword_type("object"), "GetHashCode")
    found.setdefault(Protocol.ENUMERATE, []).extend(layout.unordered_enumerators(definition))
    return found


def _attribute_makers(definition: TypeDefinition) -> Iterator[Method]:
    """Its constructors, and the setters that a named argument may call."""
    for owner in (definition, *(base.definition for base in definition.supertypes)):
        for member in owner.all_members if owner.is_source and not owner.is_interface else ():
            if isinstance(member, Method) and not member.is_static:
                is_own_constructor = member.kind is MethodKind.CONSTRUCTOR and owner is definition
                if is_own_constructor or member.kind is MethodKind.SETTER:
                    yield member


def _scanned(methods: Iterable[Method]) -> list[Method]:
    return [method for method in methods if method.owner.definition.is_source]


def _by_name(definition: TypeDefinition) -> Iterator[tuple[Protocol, Method]]:
    """What the protocols run, should a missing ancestor bring their interfaces with it."""
    classes = (each.definition for each in definition.supertypes)
    for owner in (definition, *(each for each in classes if not each.is_interface)):
        for member in owner.all_members if owner.is_source else ():
            if isinstance(member, Method) and not (member.is_static or member.overridden):
                protocol = _BY_NAME.get((member.name, len(member.parameters)))
                if protocol:
                    yield protocol, member


def _overrides_of_libraries(table: VirtualTable) -> Iterator[Method]:
    for slot, targets in table.items():
        owner = slot.owner.definition
        is_hook = not (owner.is_source or owner.is_interface or owner.is_value_type)
        if is_hook and not layout.is_object(slot.owner) and slot.name not in ENDS_OF_LIFE:
            yield from (each for each in targets if each.owner.definition.is_source)
