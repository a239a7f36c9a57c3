"""What a method's declaration says of it, without its body."""

from collections.abc import Iterator

from purity._csharp.library.table import load_table
from purity._csharp.symbols.members import Field, Method, MethodKind, Parameter, RefKind
from purity._csharp.symbols.types import NamedType, Type, TypeKind

_PRIMITIVES = frozenset(
    f"System.{name}"
    for name in (
        *("Boolean", "Char", "Single", "Double", "Decimal", "Byte", "SByte"),
        *("Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64"),
    )
)
_TASKS = ("System.Threading.Tasks.Task", "System.Threading.Tasks.ValueTask")


def signature_facts(method: Method) -> Iterator[str]:
    yield f"kind {method.kind.name.lower()}"
    for parameter in method.parameters:
        yield "parameter"
        yield f"{_parameter_kind(parameter)} parameter"
    for attribute in method.attributes:
        # A claim of purity is something to check, never evidence.
        if not attribute.name.endswith("PureAttribute"):
            yield "attribute"
    returned = _full_name(method.return_type)
    if method.return_type is not None and returned not in _TASKS:
        yield "result"
    if returned in _PRIMITIVES:
        yield "primitive result"
    if method.is_static:
        yield "static"
        return
    if method.is_readonly or method.owner.definition.is_readonly:
        yield "readonly"
    for member in method.owner.definition.all_members:
        if isinstance(member, Field) and not member.is_static:
            yield "owner's field"
            if not member.is_readonly:
                yield "owner's assignable field"


def is_inspector(method: Method) -> bool:
    """Whether MetPurity's evaluation would include it: no parameters, and a primitive result."""
    return (
        method.kind in (MethodKind.ORDINARY, MethodKind.GETTER)
        and not method.parameters
        and _full_name(method.return_type) in _PRIMITIVES
    )


def _parameter_kind(parameter: Parameter) -> str:
    if parameter.ref_kind in (RefKind.REF, RefKind.OUT):
        return parameter.ref_kind.name.lower()
    if not isinstance(parameter.type, NamedType):
        return "mutable"
    definition = parameter.type.definition
    if definition.kind is TypeKind.DELEGATE:
        return "delegate"
    is_inert = definition.kind is TypeKind.ENUM or load_table().is_immutable(definition.full_name)
    return "immutable" if is_inert else "mutable"


def _full_name(of: Type | None) -> str | None:
    return of.definition.full_name if isinstance(of, NamedType) else None
