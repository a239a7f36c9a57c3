"""Decides whether a type shows all the code that a serialiser will run on its values."""

import re
from collections.abc import Iterator
from typing import Final

from purity._csharp.library import layout
from purity._csharp.symbols.hierarchy import virtual_table
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import (
    ArrayType,
    Attribute,
    MissingType,
    NamedType,
    Type,
    TypeKind,
)

_HOOK: Final = re.compile(
    r"Converter|Resolver|Polymorphic|DerivedType|CreationHandling|On(Des|S)erializ|OnError"
)
"""In the name of an attribute or an interface that has the serialiser run further code."""
_INERT: Final = frozenset(
    f"System.{name}"
    for names in (
        "Object ValueType ICloneable IDisposable IAsyncDisposable",
        "IEquatable`1 IComparable IComparable`1 IFormattable ISpanFormattable IUtf8SpanFormattable",
        "IParsable`1 ISpanParsable`1 ComponentModel.DataAnnotations.IValidatableObject",
        "ComponentModel.INotifyPropertyChanged ComponentModel.INotifyPropertyChanging",
        "ComponentModel.IDataErrorInfo ComponentModel.INotifyDataErrorInfo",
    )
    for name in names.split()
)
"""The library's types that do not change how a serialiser treats their subtypes."""
_DEFERRED: Final = (
    "System.Lazy`1",
    "System.Lazy`2",
    "System.Threading.ThreadLocal`1",
    "System.Threading.Tasks.Task`1",
    "System.Threading.Tasks.ValueTask`1",
)
"""The containers that run code, or wait for it, when their content is read."""


def is_transparent(type_: Type | None, *, is_reading: bool) -> bool:
    if isinstance(type_, ArrayType):
        return True
    if not isinstance(type_, NamedType):
        return False
    definition = type_.definition
    if not definition.is_source:
        is_plain = _is_container(type_) or not layout.holds_references(type_)
        return is_plain or (layout.is_object(type_) and not is_reading)
    if definition.is_abstract or definition.missing_ancestors:
        return False
    if definition.kind is TypeKind.ENUM:
        return not any(map(_names_code, definition.attributes))
    return not has_hook(type_)


def has_hook(type_: NamedType) -> bool:
    attributes = [*_attributes_within(type_)]
    names = (
        *(attribute.name for attribute in attributes),
        *(base.definition.name for base in type_.supertypes),
    )
    return (
        any(map(_HOOK.search, names))
        or any(map(_names_code, attributes))
        or _extends_library(type_)
    )


def _is_container(type_: NamedType) -> bool:
    is_deferred = layout.is_named(type_, *_DEFERRED) or layout.is_queryable(type_)
    return bool(layout.slots(type_) or type_.nullable_underlying) and not is_deferred


def _attributes_within(type_: NamedType) -> Iterator[Attribute]:
    for owner in (base.definition for base in (type_, *type_.supertypes)):
        if owner.is_source:
            yield from owner.attributes
            for member in owner.all_members:
                yield from member.attributes
                for parameter in member.parameters if isinstance(member, Method) else ():
                    yield from parameter.attributes


def _names_code(attribute: Attribute) -> bool:
    """Whether it has a `typeof` that may be a converter which no entry describes."""
    return not attribute.name.startswith("System.Diagnostics.") and any(
        isinstance(argument, MissingType)
        or (isinstance(argument, NamedType) and argument.definition.is_source)
        for argument in (*attribute.arguments, *attribute.named_types)
    )


def _extends_library(type_: NamedType) -> bool:
    """Whether a serialiser may know it as one of the library's types, and so reach other code."""
    classes = (base for base in type_.supertypes if not base.definition.is_interface)
    if any(_is_active(base) and not _is_container(base) for base in classes):
        return True
    return any(
        _is_active(slot.owner) and any(target.owner.definition.is_source for target in targets)
        for slot, targets in virtual_table(type_.definition).items()
    )


def _is_active(type_: NamedType) -> bool:
    return not (type_.definition.is_source or type_.definition.full_name in _INERT)
