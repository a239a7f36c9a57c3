"""Names the hidden type that the compiler makes for C# 14 extension blocks.

Documentation IDs place a block's members in that type. Its name is a hash of the block's header,
written much as IL would write it.
"""

from __future__ import annotations

from collections.abc import Sequence

from purity._csharp.symbols.types import (
    ArrayType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeParameter,
    name_with_arity,
)
from purity._csharp.syntax import tree


def group_name(
    type_parameters: Sequence[TypeParameter], clauses: Sequence[tree.TypeParameter], receiver: Type
) -> str:
    from xxhash import xxh3_128_hexdigest  # Few projects need it, so few should wait for it.

    declared = [_declaration(*pair) for pair in zip(type_parameters, clauses, strict=False)]
    # An unconstrained parameter is written as nothing, without even the space before it.
    listed = ",".join(f" {each}".rstrip() for each in declared).lstrip()
    header = f"extension{f'<{listed}>' if declared else ''}({_spell(receiver)})"
    return f"<G>${xxh3_128_hexdigest(header.encode('utf-16-le')).upper()}"


def _declaration(parameter: TypeParameter, clause: tree.TypeParameter) -> str:
    constraints = [_spell(each) for each in parameter.constraints]
    if "unmanaged" in clause.constraint_keywords:
        constraints.append("System.ValueType modreq(System.Runtime.InteropServices.UnmanagedType)")
    elif parameter.has_struct_constraint:
        constraints.append("System.ValueType")
    words = (
        ("class", parameter.has_class_constraint),
        ("valuetype", parameter.has_struct_constraint),
        ("byreflike", "allows ref struct" in clause.constraint_keywords),
        (".ctor", parameter.has_constructor_constraint or parameter.has_struct_constraint),
        (f"({', '.join(sorted(constraints))})", bool(constraints)),
    )
    return " ".join(word for word, applies in words if applies)


def _spell(subject: Type | None) -> str:
    match subject:
        case NamedType():
            nesting = reversed(subject.definition.enclosing_types)
            name = "/".join(name_with_arity(each.name, each.arity) for each in nesting)
            prefix = f"{subject.definition.namespace}." if subject.definition.namespace else ""
            return prefix + name + _angled([_spell(each) for each in subject.arguments])
        case MissingType(name, arguments):
            return name_with_arity(name, len(arguments)) + _angled([*map(_spell, arguments)])
        case TypeParameter():
            return f"!{subject.ordinal}"
        case ArrayType(element, rank):
            return f"{_spell(element)}[{',' * (rank - 1)}]"
        case PointerType(element):
            return f"{_spell(element)}*"
        case None:
            return "void"
    return "System.Object"


def _angled(items: Sequence[str]) -> str:
    return f"<{', '.join(items)}>" if items else ""
