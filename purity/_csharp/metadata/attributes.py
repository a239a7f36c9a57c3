"""Reads custom attributes, through which metadata expresses much of C#."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final

from msgspec.structs import replace

from purity._csharp.metadata.blobs import Blob, referenced_type
from purity._csharp.metadata.records import (
    Array,
    AttributeRecord,
    Constant,
    Dynamic,
    FunctionPointer,
    Named,
    Pointer,
    TypeReference,
)
from purity._csharp.metadata.tables import (
    ATTRIBUTE_TYPE,
    HAS_ATTRIBUTE,
    MEMBER_REF_PARENT,
    Row,
    Table,
    Tables,
)

_COMPILER: Final = "System.Runtime.CompilerServices.{}Attribute"
_OBSOLETE: Final = "System.ObsoleteAttribute"

# Those that change how a call binds or what it does. The rest are folded into flags, or dropped.
_KEPT: Final = (
    "System.Diagnostics.ConditionalAttribute",
    "System.Diagnostics.CodeAnalysis.DoesNotReturnAttribute",
    "System.Diagnostics.CodeAnalysis.DoesNotReturnIfAttribute",
    "System.Diagnostics.CodeAnalysis.UnscopedRefAttribute",
    _COMPILER.format("AsyncMethodBuilder"),
    _COMPILER.format("CallerArgumentExpression"),
    _COMPILER.format("CollectionBuilder"),
    _COMPILER.format("InlineArray"),
    _COMPILER.format("InterpolatedStringHandler"),
    _COMPILER.format("InterpolatedStringHandlerArgument"),
    _COMPILER.format("OverloadResolutionPriority"),
)
_TUPLE_REST: Final = 7


def method_parent(tables: Tables, table: Table | None, number: int) -> TypeReference:
    """The type that declares a `MethodDef` or a `MemberRef`."""
    if table is Table.MethodDef:
        return referenced_type(tables, Table.TypeDef, tables.method_owners[number])
    parent = tables.row(Table.MemberRef, number).Class_CodedIndex
    return referenced_type(tables, *MEMBER_REF_PARENT.decode(parent))


class Attributes:
    """The attributes on one row. Row 0 stands for a parameter that has no row, and so has none."""

    def __init__(self, tables: Tables, table: Table, number: int) -> None:
        self._tables = tables
        self._rows: dict[str, list[Row]] = {}
        parent = HAS_ATTRIBUTE.encode(table, number)
        for row in tables.rows_where(Table.CustomAttribute, "Parent_CodedIndex", parent):
            declarer = method_parent(tables, *ATTRIBUTE_TYPE.decode(row.Type_CodedIndex))
            if isinstance(declarer, Named):
                self._rows.setdefault(declarer.name, []).append(row)

    def has(self, compiler_attribute: str) -> bool:
        return _COMPILER.format(compiler_attribute) in self._rows

    def arguments(self, compiler_attribute: str) -> tuple[Constant | Named, ...]:
        return next(self._each(_COMPILER.format(compiler_attribute)), ())

    def _each(self, name: str) -> Iterator[tuple[Constant | Named, ...]]:
        for row in self._rows.get(name, ()):
            table, number = ATTRIBUTE_TYPE.decode(row.Type_CodedIndex)
            constructor = self._tables.row(table or Table.MemberRef, number)
            signature = Blob(self._tables, constructor.Signature_BlobIndex).method_signature()
            yield Blob(self._tables, row.Value_BlobIndex).attribute_arguments(signature)

    @property
    def is_params(self) -> bool:
        return "System.ParamArrayAttribute" in self._rows or self.has("ParamCollection")

    @property
    def decimal_constant(self) -> float | None:
        match self.arguments("DecimalConstant"):
            case int(scale), int(sign), int(high), int(middle), int(low):
                digits = high % 2**32 << 64 | middle % 2**32 << 32 | low % 2**32
                return float(f"{'-' if sign else ''}{digits}e-{scale}")
        return None

    @property
    def kept(self) -> tuple[AttributeRecord, ...]:
        found = [AttributeRecord(name, each) for name in _KEPT for each in self._each(name)]
        # The compiler marks newer features obsolete so that older compilers keep away from them.
        if not (self.has("CompilerFeatureRequired") or self.has("IsByRefLike")):
            errors = (each for each in self._each(_OBSOLETE) if each[1:] == (True,))
            found += [AttributeRecord(_OBSOLETE, (None, True)) for _ in errors]
        return tuple(found)

    def annotate(self, erased: TypeReference) -> TypeReference:
        """Restores the tuple names and the `dynamic` that the compiler moved into attributes."""
        if self.has("TupleElementNames"):
            erased = _name_tuples(erased, iter(self.arguments("TupleElementNames")))
        return _make_dynamic(erased) if self.has("Dynamic") else erased


def map_parts(
    whole: TypeReference, convert: Callable[[TypeReference], TypeReference]
) -> TypeReference:
    """Converts the types directly inside `whole`, in the order in which attributes count them."""
    match whole:
        case Named():
            return replace(whole, arguments=tuple(map(convert, whole.arguments)))
        case Array() | Pointer() if whole.element:
            return replace(whole, element=convert(whole.element))
        case FunctionPointer():
            returns = whole.returns and convert(whole.returns)
            parameters = tuple(replace(each, type=convert(each.type)) for each in whole.parameters)
            return FunctionPointer(parameters, returns)
    return whole


def _name_tuples(erased: TypeReference, names: Iterator[object]) -> TypeReference:
    if isinstance(erased, Named) and (length := _tuple_length(erased)):
        taken = (next(names, None) for _ in range(length))
        own = tuple(name if isinstance(name, str) else None for name in taken)
        erased = replace(erased, element_names=own if any(own) else ())
    return map_parts(erased, lambda part: _name_tuples(part, names))


def _tuple_length(candidate: TypeReference) -> int:
    if not (isinstance(candidate, Named) and candidate.name.startswith("System.ValueTuple`")):
        return 0
    if len(candidate.arguments) > _TUPLE_REST:
        return _TUPLE_REST + _tuple_length(candidate.arguments[-1])
    return len(candidate.arguments)


def _make_dynamic(erased: TypeReference) -> TypeReference:
    # Where `object` and `dynamic` share a type both become `dynamic`, which errs towards unknown.
    return Dynamic() if erased == Named("System.Object") else map_parts(erased, _make_dynamic)
