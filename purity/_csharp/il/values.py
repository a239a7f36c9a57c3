"""What the evaluation stack holds: bound nodes that are safe to evaluate any number of times.

An address is an `AddressOf` its place, so that using it at once gives back the code that was
written. Every number is alike, except that zero may be a null pointer.
"""

from purity._base.spans import NOWHERE
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Parameter, RefKind
from purity._csharp.symbols.types import FunctionPointerType, PointerType, Type


def number(value: int = 1) -> Node:
    return bound.Constant(NOWHERE, core.keyword_type("int"), value)


def null() -> Node:
    return bound.Constant(NOWHERE, None)


def is_blank(node: Node) -> bool:
    """Whether it is `null` or zero."""
    return isinstance(node, bound.Constant) and (node.type is None or node.value == 0)


def is_pointer(node: Node) -> bool:
    return isinstance(node.type, PointerType)


def address_of(place: Node) -> Node:
    return bound.AddressOf(NOWHERE, PointerType(place.type), place)


def variable(local: bound.Local) -> Node:
    return bound.Variable(NOWHERE, local.type, local)


def value_of(local: bound.Local) -> Node:
    """What IL finds in a variable: for one that is passed by reference, an address."""
    return variable(local) if local.ref_kind is RefKind.VALUE else address_of(variable(local))


def place_at(address: Node, type_: Type | None = None) -> Node:
    """What an address or a pointer leads to, seen as `type_` if that is given."""
    if isinstance(address, bound.AddressOf) and type_ in (None, address.place.type):
        return address.place
    element = address.type.element if isinstance(address.type, PointerType) else None
    type_ = type_ or element or core.keyword_type("object")
    return bound.Element(NOWHERE, type_, convert(address, PointerType(type_)))


def convert(node: Node, type_: Type | None) -> Node:
    """Writes out a conversion that IL leaves implicit."""
    if is_blank(node) and isinstance(type_, PointerType | FunctionPointerType):
        return null()
    is_same = node.type in (None, type_) and not isinstance(node, bound.AddressOf)
    return node if is_same or type_ is None else bound.Convert(NOWHERE, type_, node)


def assignment(place: Node, value: Node) -> Node:
    return bound.Assign(NOWHERE, place.type, place, convert(value, place.type))


def rebinding(place: Node, address: Node) -> Node:
    """Makes a `ref` variable or field lead to another place."""
    target = address_of(place_at(address))
    return bound.Assign(NOWHERE, place.type, place, target, rebinds=True)


def argument_for(parameter: Parameter, node: Node) -> Node:
    if parameter.ref_kind is RefKind.VALUE:
        return convert(node, parameter.type)
    place = place_at(node, None if isinstance(node, bound.AddressOf) else parameter.type)
    if parameter.ref_kind is RefKind.IN:
        return place
    return bound.AddressOf(NOWHERE, place.type, place, is_out=parameter.ref_kind is RefKind.OUT)
