"""Joins accessors into properties and events, in the same way for source and for libraries."""

from typing import Any, Final

from purity._csharp.symbols.members import Event, Method, Property
from purity._csharp.symbols.types import Attribute

_SHARED_WITH_ACCESSORS: Final = (
    "owner",
    "accessibility",
    "is_static",
    "is_virtual",
    "is_abstract",
    "is_override",
    "is_sealed",
    "is_extern",
    "explicit_interface",
    "extended_type",
)


def property_of(
    name: str, getter: Method | None, setter: Method | None, attributes: tuple[Attribute, ...] = ()
) -> Property:
    """Joins accessors, one at least, into the property whose type and modifiers they share."""
    accessors = [each for each in (getter, setter) if each]
    first = accessors[0]
    value_type, parameters = first.return_type, first.parameters[first.is_extension :]
    if value_type is None:
        value_type, parameters = parameters[-1].type, parameters[:-1]
    joined = Property(
        name=name,
        type=value_type,
        parameters=parameters,
        getter=getter,
        setter=setter,
        returns_ref=first.returns_ref,
        is_extension=first.is_extension,
        extension_block=first.extension_block,
        attributes=attributes,
        **_shared_by(accessors),
    )
    for accessor in accessors:
        accessor.associated = joined
    return joined


def event_of(
    name: str, adder: Method, remover: Method, attributes: tuple[Attribute, ...] = ()
) -> Event:
    joined = Event(
        name=name,
        type=adder.parameters[-1].type,
        adder=adder,
        remover=remover,
        attributes=attributes,
        **_shared_by([adder, remover]),
    )
    adder.associated = remover.associated = joined
    return joined


def _shared_by(accessors: list[Method]) -> dict[str, Any]:
    widest = max(accessors, key=lambda accessor: accessor.accessibility)
    return {name: getattr(widest, name) for name in _SHARED_WITH_ACCESSORS}
