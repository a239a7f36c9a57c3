"""Spells members as the compiler does in documentation comments: `M:N.T.Name(System.Int32)`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Final

from msgspec.structs import replace

from purity._csharp.symbols.members import (
    Event,
    Field,
    Member,
    Method,
    MethodKind,
    Parameter,
    RefKind,
)
from purity._csharp.symbols.types import (
    ArrayType,
    DynamicType,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeParameter,
    name_with_arity,
)

_ESCAPES: Final = str.maketrans(".<>", "#{}")
_NATIVE_INTEGERS: Final = {"System.IntPtr": "nint", "System.UIntPtr": "nuint"}
_ACCESSOR_PREFIX: Final = len("get_")
_LAST_NAME: Final = re.compile(r"[.#](?:[gs]et_|add_|remove_)?(\w+)[`\d]*$")
_UNWRITTEN: Final = re.compile(r"c?ctor|op_\w+|Item|Finalize")


def member_id(member: Member) -> str:
    owner = member.owner.definition.full_name
    if isinstance(member, Field):
        return f"F:{owner}.{member.name}"
    if isinstance(member, Event):
        return f"E:{owner}.{_name(member, member.name)}"
    if block := member.extension_block:
        owner += f".{name_with_arity(block.group_name, len(block.type_parameters))}"
    if isinstance(member, Method):
        return f"M:{owner}.{_signature(_as_declared(member))}"
    # An indexer is called what its accessors are: `Item`, unless it has an `IndexerName`.
    name = member.accessors[0].name[_ACCESSOR_PREFIX:]
    return f"P:{owner}.{_name(member, name)}{_parameter_list(member.parameters)}"


def written_name(id_: str) -> str:
    """The word that a member's declaration must hold.

    Empty for constructors, operators, indexers and finalisers, which source names otherwise.
    """
    name = _LAST_NAME.search(id_.partition("(")[0])
    return name[1] if name and not _UNWRITTEN.fullmatch(name[1]) else ""


def _as_declared(method: Method) -> Method:
    """Undoes the static form of an extension block's member: the block is a generic type again."""
    if method.extension_block is None:
        return method
    shared = len(method.extension_block.type_parameters)
    renumbered = tuple(
        TypeParameter(each.name, i if i < shared else i - shared, is_method_parameter=i >= shared)
        for i, each in enumerate(method.type_parameters)
    )
    parameters = method.construct(renumbered).parameters[method.is_extension :]
    return replace(method, type_parameters=renumbered[shared:], parameters=parameters)


def _signature(method: Method) -> str:
    arity = f"``{len(method.type_parameters)}" if method.type_parameters else ""
    parameters = _parameter_list(method.parameters, is_vararg=method.is_vararg)
    names_result = method.kind is MethodKind.CONVERSION and not method.explicit_interface
    result = f"~{type_id(method.return_type)}" if names_result else ""
    return f"{_name(method, method.name)}{arity}{parameters}{result}"


def _name(member: Member, name: str) -> str:
    interface, verb = member.explicit_interface, ""
    if interface is None and name.isidentifier():
        return name
    if isinstance(interface, MissingType) and isinstance(member, Method) and member.associated:
        # With no interface member to go by, the compiler puts `get_` before the whole name.
        verb = name[: name.find("_") + 1]
    if interface:
        name = f"{verb}{_display(interface)}.{name.removeprefix(verb)}"
    return name.translate(_ESCAPES)


def _parameter_list(parameters: Sequence[Parameter], *, is_vararg: bool = False) -> str:
    spelled = [
        type_id(each.type) + ("" if each.ref_kind is RefKind.VALUE else "@") for each in parameters
    ]
    if is_vararg:
        spelled.append("")
    return f"({','.join(spelled)})" if spelled else ""


def type_id(subject: Type | None) -> str:
    """A type as it appears in a parameter list."""
    match subject:
        case NamedType() if not subject.arguments:
            return subject.definition.full_name
        case NamedType():
            return _qualified(subject, "{", map(type_id, subject.arguments), "}")
        case TypeParameter():
            return f"{'``' if subject.is_method_parameter else '`'}{subject.ordinal}"
        case ArrayType(element, rank):
            return f"{type_id(element)}[{','.join(['0:'] * rank) if rank > 1 else ''}]"
        case PointerType(element):
            return f"{type_id(element)}*"
        case MissingType(name, arguments, qualifier):
            if qualifier:
                name = f"{type_id(qualifier)}.{name.rpartition('.')[2]}"
            name += _enclose("{", map(type_id, arguments), "}")
            return f"System.Nullable{{{name}}}" if subject.is_annotated else name
        case DynamicType():
            return "System.Object"
        case FunctionPointerType():
            return ""  # The compiler has no spelling for these.
        case None:
            return "System.Void"


def _display(subject: Type | None) -> str:
    """A type as it appears in the name of an explicit implementation."""
    match subject:
        case NamedType() if subject.nullable_underlying:
            return f"{_display(subject.nullable_underlying)}?"
        case NamedType():
            keyword = _NATIVE_INTEGERS.get(subject.definition.full_name)
            return keyword or _qualified(subject, "<", map(_display, subject.arguments), ">")
        case TypeParameter():
            return subject.name
        case ArrayType(element, rank):
            return f"{_display(element)}[{',' * (rank - 1)}]"
        case PointerType(element):
            return f"{_display(element)}*"
        case MissingType(name, arguments):
            return name + _enclose("<", map(_display, arguments), ">") + "?" * subject.is_annotated
        case DynamicType():
            return "dynamic"
    return type_id(subject)


def _qualified(subject: NamedType, opening: str, arguments: Iterable[str], closing: str) -> str:
    """The dotted name, with each of the enclosing types given its share of the arguments."""
    definition = subject.definition
    if not subject.arguments:
        return definition.full_name
    remaining = iter(arguments)
    parts = [definition.namespace] if definition.namespace else []
    for each in reversed(definition.enclosing_types):
        share = [next(remaining) for _ in range(each.arity)]
        parts.append(each.name + _enclose(opening, share, closing))
    return ".".join(parts)


def _enclose(opening: str, items: Iterable[str], closing: str) -> str:
    listed = list(items)
    return f"{opening}{','.join(listed)}{closing}" if listed else ""
