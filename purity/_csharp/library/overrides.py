"""Says which scanned overrides the library may call on an object that it does not change.

The table does not say which virtual members a member calls. But one that leaves an object as it was
calls none that writes it, so any of the others may run.
"""

from collections.abc import Iterator
from typing import Final

from purity._csharp.binding.shapes import lineage
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of
from purity._csharp.symbols.hierarchy import VirtualTable
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType, Type, TypeDefinition

_FOLLOWED: Final = (
    *layout.LAZY_SEQUENCES,
    "System.Object",
    "System.ValueType",
    "System.IFormatProvider",
    "System.Collections.IComparer",
    "System.Collections.IEqualityComparer",
    "System.Collections.Generic.IComparer`1",
    "System.Collections.Generic.IEqualityComparer`1",
)
"""The types whose members have rules of their own."""
ENDS_OF_LIFE: Final = ("Close", "Dispose", "DisposeAsync", "Finalize")


def served_within(type_: Type, *, is_receiver: bool) -> Iterator[tuple[tuple[str, ...], NamedType]]:
    """The types that scanned code may extend, among an operand's and an argument's elements'.

    Each comes with the fields that lead to its objects.
    """
    parts = () if is_receiver else layout.slots(type_)
    for path, part in (((), type_), *(((field,), held) for field, held in parts)):
        if isinstance(part, NamedType) and _is_extensible(part):
            yield path, part


def overrides_served(definition: TypeDefinition, table: VirtualTable) -> dict[str, list[Method]]:
    """What may run on a scanned type's object, by the type as which the library has it."""
    hooks = [
        (slot.owner.definition, target)
        for slot, targets in table.items()
        for target in targets
        if target.owner.definition.is_source and _is_hook(slot)
    ]
    served = {}
    for base in filter(_is_extensible, definition.supertypes if hooks else ()):
        is_interface = base.definition.is_interface
        declarers = {ancestor.definition for ancestor in lineage(base)}
        # A class's member may lead, through the library's own overrides, to a subclass's members.
        found = (
            target
            for owner, target in hooks
            if (owner in declarers if is_interface else not owner.is_interface)
        )
        if targets := list(dict.fromkeys(found)):
            served[base.definition.key] = targets
    return served


def _is_extensible(type_: NamedType) -> bool:
    definition = type_.definition
    is_closed = definition.is_source or definition.is_sealed or definition.is_value_type
    return not (is_closed or layout.is_named(type_, *_FOLLOWED))


def _is_hook(slot: Method) -> bool:
    if slot.is_static or slot.name in ENDS_OF_LIFE or not _is_extensible(slot.owner):
        return False
    entry = entry_of(slot.definition)
    return entry is None or "this" not in entry.writes
