"""Doubts the writes that have the shape of filling a cache.

Whether private storage is a cache depends on every member that touches it, and most of an
assembly is never read. So such a write is neither an effect nor harmless: it is unknown.
"""

from typing import Final

from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il.frames import Frame
from purity._csharp.il.values import LINE
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import Accessibility

_TESTS: Final = ("TryGetValue", "ContainsKey", "get_HasValue", "GetOrAdd", "EnsureInitialized")
_FILLS: Final = (
    "Add",
    "TryAdd",
    "Clear",
    "set_Item",
    "GetOrAdd",
    "EnsureInitialized",
    "CompareExchange",
)


def note_test(frame: Frame, tested: Node) -> None:
    if frame.method.return_type and (field := _storage(tested)):
        frame.tested.add(field.key)


def doubted(frame: Frame, place: Node, *operands: Node) -> Node | None:
    """What stands for a place that is written, if it was tested first."""
    field = _storage(place)
    if field is None or field.key not in frame.tested:
        return None
    subject = f"{field.owner.definition.full_name}.{field.name}, which may be a cache"
    return bound.Unresolved(LINE, place.type, Cause.UNSUPPORTED, subject, place, operands)


def doubted_call(frame: Frame, method: Method, operands: list[Node]) -> Node | None:
    """What stands for a call of the base library, if it fills storage that was tested."""
    if operands and method.name in _TESTS:
        note_test(frame, operands[0])
    if operands and method.name in _FILLS and (fill := doubted(frame, *operands)):
        fill.type = method.return_type
        return frame.keep(fill)
    return None


def _storage(node: Node) -> Field | None:
    """The private field, of `this` or static, that a node is, or is an element of."""
    match node:
        case bound.Convert(operand=inner) | bound.AddressOf(place=inner):
            return _storage(inner)
        case bound.Element():
            return _storage(node.container)
        case bound.FieldAccess(receiver=None | bound.This()):
            return node.field if node.field.accessibility is Accessibility.PRIVATE else None
    return None
