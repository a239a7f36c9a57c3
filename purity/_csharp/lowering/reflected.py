"""Finds the members that a framework may set or call by reflection, however private they are.

Serialisers, containers and engines each mark such members with attributes of their own. So any
attribute counts, unless it is known to be inert.
"""

from collections.abc import Container, Iterable
from typing import Final

from purity._csharp.symbols.members import Field, Member, Method
from purity._csharp.symbols.types import Attribute

_INERT_NAMESPACES: Final = (
    "System.Diagnostics.",
    "System.Runtime.CompilerServices.",
    "System.Runtime.InteropServices.",
    "System.Runtime.Versioning.",
    "System.Security.",
)
_SERIALIZED_WHOLE: Final = ("Serializable", "DataContract")
"""On a type, these offer its instance fields to a serialiser."""
_LEFT_OUT: Final = ("NonSerialized", "IgnoreDataMember")
# By simple name, which is all that is known of one whose package or using directive is missing.
_INERT: Final = frozenset(
    name
    for names in (
        "CLSCompliant ContextStatic Obsolete ThreadStatic",
        "Browsable Category DefaultValue Description DisplayName EditorBrowsable GeneratedCode",
        "Conditional DebuggerBrowsable DebuggerHidden DebuggerStepThrough MethodImpl Pure",
        "AllowNull DisallowNull MaybeNull MemberNotNull MemberNotNullWhen NotNull SuppressMessage",
        "CanBeNull ContractAnnotation ItemCanBeNull ItemNotNull MustUseReturnValue",
        "IgnoreDataMember IgnoreMember JsonIgnore NonSerialized NotMapped ProtoIgnore XmlIgnore",
        "Header HideInInspector Range Space Tooltip",
        # What their generators write is analysed.
        "GeneratedRegex LibraryImport LoggerMessage NotifyCanExecuteChangedFor",
        "NotifyPropertyChangedFor ObservableProperty",
    )
    for name in names.split()
)


def is_reflected(member: Member) -> bool:
    """A property's attributes speak for its accessors and its storage too."""
    if not member.source:
        return False
    associated = member.associated if type(member) is Field or type(member) is Method else None
    attributes = (*member.attributes, *(associated.attributes if associated else ()))
    if attributes and not all(_is_inert(attribute.name) for attribute in attributes):
        return True
    return (
        type(member) is Field
        and not member.is_static
        and _has_any(member.owner.definition.attributes, _SERIALIZED_WHOLE)
        and not _has_any(attributes, _LEFT_OUT)
    )


def _has_any(attributes: Iterable[Attribute], names: Container[str]) -> bool:
    return any(_simple(attribute.name) in names for attribute in attributes)


def _simple(name: str) -> str:
    return name.rpartition(".")[2].removesuffix("Attribute")


def _is_inert(name: str) -> bool:
    return _simple(name) in _INERT or name.startswith(_INERT_NAMESPACES)
