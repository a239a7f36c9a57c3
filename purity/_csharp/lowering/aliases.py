"""Finds the storage that C# lets two names share, though nothing is assigned between them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Field, Method, Parameter, RefKind
from purity._csharp.symbols.types import Attribute, NamedType, find_attribute

_FIELD_OFFSET: Final = "System.Runtime.InteropServices.FieldOffsetAttribute"
_UNSCOPED_REF: Final = "System.Diagnostics.CodeAnalysis.UnscopedRefAttribute"


@remembered
def overlapping(field: Field) -> tuple[Field, ...]:
    """The other fields of an explicit layout that may share bytes with a field's definition."""
    if field.is_static or _offset_attribute(field) is None:
        return ()
    members = field.owner.definition.all_members
    others = (member for member in members if isinstance(member, Field) and member is not field)
    return tuple(other for other in others if not (other.is_static or _are_apart(field, other)))


def _are_apart(one: Field, other: Field) -> bool:
    """The runtime aligns references, so two of them either coincide or do not touch."""
    if one.type.is_reference_type and other.type.is_reference_type:
        offsets = _offset(one), _offset(other)
        return None not in offsets and offsets[0] != offsets[1]
    # It also refuses a type that lays a number over a reference.
    return any(
        first.type.is_reference_type and not layout.holds_references(second.type)
        for first, second in ((one, other), (other, one))
    )


def _offset(field: Field) -> object:
    attribute = _offset_attribute(field)
    return attribute.arguments[0] if attribute and attribute.arguments else None


def _offset_attribute(field: Field) -> Attribute | None:
    """Each field of an explicit layout has one. A property declares that of its backing field."""
    declared = field.associated.attributes if field.associated else ()
    return find_attribute((*field.attributes, *declared), _FIELD_OFFSET)


def is_unscoped(declared: Method | Parameter) -> bool:
    """Whether a reference to the method's struct, or to the argument, may outlive the call."""
    attributes = declared.attributes
    if type(declared) is Method and declared.associated:
        attributes += declared.associated.attributes
    return bool(attributes) and find_attribute(attributes, _UNSCOPED_REF) is not None


def lent_places(node: bound.Node) -> Iterable[bound.Node]:
    """The operands of a call that it sees by two names, or that it may keep a reference to."""
    method: Method | None
    if type(node) is bound.Call:
        method = node.method
    elif type(node) is bound.PropertyAccess:
        method = node.property.getter
    elif type(node) is bound.New:
        method = node.constructor
    else:
        return passed_twice(node.arguments) if type(node) is bound.Invoke else ()
    return _lent_to(method, node) if method and _may_borrow(method.definition) else ()


@remembered
def _may_borrow(method: Method) -> bool:
    kinds = (parameter.ref_kind for parameter in method.parameters)
    return is_unscoped(method) or any(kind is not RefKind.VALUE for kind in kinds)


def _lent_to(
    method: Method, node: bound.Call | bound.PropertyAccess | bound.New
) -> Iterator[bound.Node]:
    if is_unscoped(method) and (receiver := getattr(node, "receiver", None)):
        yield receiver
    if all(parameter.ref_kind is RefKind.VALUE for parameter in method.parameters):
        return
    result = method.return_type if type(node) is not bound.New else node.type
    keeps = method.returns_ref or (isinstance(result, NamedType) and result.definition.is_ref)
    by_reference = []
    for parameter, argument in zip(method.parameters, node.arguments, strict=False):
        place = argument.place if type(argument) is bound.AddressOf else argument
        if is_unscoped(parameter) or (keeps and parameter.ref_kind is RefKind.IN):
            yield place
        if parameter.ref_kind is not RefKind.VALUE:
            by_reference.append(bound.AddressOf(place.span, place.type, place))
    yield from passed_twice(by_reference)


def passed_twice(arguments: Sequence[bound.Node]) -> Iterator[bound.Node]:
    """The variables, and fields of them, that hold references and are passed by reference twice."""
    seen: set[tuple[object, ...]] = set()
    for argument in arguments:
        if type(argument) is bound.AddressOf and (path := _path_to(argument.place)):
            overlaps = any(other[: len(path)] == path[: len(other)] for other in seen)
            if overlaps and layout.holds_references(argument.place.type):
                yield argument.place
            seen.add(path)


def _path_to(place: bound.Node | None) -> tuple[object, ...]:
    if type(place) is bound.FieldAccess and (outer := _path_to(place.receiver)):
        return (*outer, place.field.key)
    return (place.local,) if type(place) is bound.Variable else ()
