"""The `Equals`, `GetHashCode` and `ToString` that work field by field without being written.

The compiler gives all three to an anonymous type, and the runtime gives the first two to a struct
that does not override them. Each runs the same member of every field.
"""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Protocol
from purity._analysis.ir.program import FIELDWISE, Formal, Procedure, Role
from purity._csharp.binding.anonymous import AnonymousType
from purity._csharp.library import layout
from purity._csharp.lowering.receivers import dispatch_on_value
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import NamedType, TypeDefinition, TypeKind, TypeParameter

_CALLS: Final = {
    "Equals": ("|M:System.Object.Equals(System.Object)", "|M:System.IEquatable`1.Equals(`0)"),
    "GetHashCode": (Protocol.HASH.value,),
    "ToString": (Protocol.FORMAT.value,),
}


def fieldwise_key(definition: TypeDefinition, inherited: Method) -> str | None:
    """The procedure that does the work where a type inherits this method, if there is one."""
    if inherited.name not in _names_for(definition):
        return None
    if not layout.is_named(inherited.owner, "System.Object", "System.ValueType"):
        return None
    return _key(definition, inherited.name)


def fieldwise_procedures(definition: TypeDefinition) -> tuple[Procedure, ...]:
    return tuple(_procedure(definition, name) for name in _names_for(definition))


def _names_for(definition: TypeDefinition) -> tuple[str, ...]:
    if isinstance(definition, AnonymousType):
        return tuple(_CALLS)
    is_struct = definition.is_source and definition.kind is TypeKind.STRUCT
    return ("Equals", "GetHashCode") if is_struct and _fields(definition) else ()


def _key(definition: TypeDefinition, name: str) -> str:
    return f"{definition.key_prefix}M:{definition.full_name}.{FIELDWISE}{name}"


def _fields(definition: TypeDefinition) -> list[Field]:
    """The instance fields that may lead to scanned code."""
    return [
        field
        for field in definition.all_members
        if isinstance(field, Field) and not field.is_static
        if layout.holds_references(field.type)
        or (isinstance(field.type, NamedType) and field.type.definition.is_source)
    ]


def _procedure(definition: TypeDefinition, name: str) -> Procedure:
    formals = (Formal("this"), Formal("other"))[: 2 if name == "Equals" else 1]
    builder = Builder(len(formals))
    # The runtime boxes a struct's fields, and so never finds their `IEquatable<T>.Equals`.
    callees = _CALLS[name][:1] if definition.is_value_type else _CALLS[name]
    for field in _fields(definition):
        dispatch, declared = dispatch_on_value(field.type)
        values = [builder.load(number, field.key) for number in range(len(formals))]
        if dispatch is ir.Dispatch.VIRTUAL or isinstance(field.type, TypeParameter):
            values[0] = builder.union(values[0], builder.type_token(layout.type_ref(field.type)))
        for callee in callees:
            receiver_type = layout.type_ref(declared)
            builder.emit(
                ir.Call(
                    NOTHING, callee, (*values,), 0, dispatch=dispatch, receiver_type=receiver_type
                )
            )
    key = _key(definition, name)
    return builder.finish(Procedure(key, Role.STUB, formals, len(formals), (), member=key))
