"""Decodes the blob heap (ECMA-335, II.23): signatures, constants and attribute arguments."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Final

from purity._csharp.metadata.records import (
    Array,
    Constant,
    FunctionPointer,
    MethodSignature,
    Named,
    ParameterRecord,
    Pointer,
    Slot,
    TypeReference,
    Variable,
)
from purity._csharp.metadata.tables import TYPE_DEF_OR_REF, MalformedError, Table, Tables

_VOID, _STRING, _POINTER, _BY_REF, _VALUE_TYPE, _CLASS = 0x01, 0x0E, 0x0F, 0x10, 0x11, 0x12
_TYPE_VARIABLE, _ARRAY, _GENERIC, _FUNCTION_POINTER = 0x13, 0x14, 0x15, 0x1B
_VECTOR, _METHOD_VARIABLE, _REQUIRED_MODIFIER, _OPTIONAL_MODIFIER = 0x1D, 0x1E, 0x1F, 0x20
_CONVENTION_MASK, _VARARG, _HAS_TYPE_PARAMETERS = 0x0F, 0x05, 0x10
_FIELD, _LOCALS, _INSTANTIATION, _HAS_THIS, _PINNED = 0x06, 0x07, 0x0A, 0x20, 0x45
_NULL_STRING: Final = 0xFF
_MAX_RANK: Final = 32

# By element type: the name in `System`, and the layout of a constant.
_PRIMITIVES: Final = {
    0x02: ("Boolean", "<?"),
    0x03: ("Char", "<H"),
    0x04: ("SByte", "<b"),
    0x05: ("Byte", "<B"),
    0x06: ("Int16", "<h"),
    0x07: ("UInt16", "<H"),
    0x08: ("Int32", "<i"),
    0x09: ("UInt32", "<I"),
    0x0A: ("Int64", "<q"),
    0x0B: ("UInt64", "<Q"),
    0x0C: ("Single", "<f"),
    0x0D: ("Double", "<d"),
    0x0E: ("String", ""),
    0x16: ("TypedReference", ""),
    0x18: ("IntPtr", ""),
    0x19: ("UIntPtr", ""),
    0x1C: ("Object", ""),
}
_TYPES: Final = {code: Named(f"System.{name}") for code, (name, _) in _PRIMITIVES.items()}
_LAYOUTS: Final = {_TYPES[code]: layout for code, (_, layout) in _PRIMITIVES.items() if layout}


def referenced_type(tables: Tables, table: Table | None, number: int) -> TypeReference:
    if table is None:
        raise MalformedError("a type reference points at no type")
    if table is Table.TypeSpec:
        return Blob(tables, tables.row(table, number).Signature_BlobIndex).type()
    return Named(tables.type_name(table, number))


class Blob:
    """A cursor in one blob."""

    def __init__(self, tables: Tables, offset: int) -> None:
        self._tables = tables
        self._data = tables.blob_heap
        self._position = offset
        size = self._compressed()
        # A damaged count can then reach no further than the blob's own end.
        self._data, self._position = self._take(size), 0

    def _take(self, count: int) -> bytes:
        self._position += count
        return self._data[self._position - count : self._position]

    def _byte(self) -> int:
        self._position += 1
        return self._data[self._position - 1]

    def _accept(self, *codes: int) -> bool:
        found = self._data[self._position] in codes
        self._position += found
        return found

    def _compressed(self) -> int:
        first = self._byte()
        if first < 0x80:
            return first
        if first < 0xC0:
            return (first & 0x3F) << 8 | self._byte()
        return (first & 0x1F) << 24 | int.from_bytes(self._take(3))

    def _scalar(self, layout: str) -> int:
        value: int = struct.unpack(layout, self._take(struct.calcsize(layout)))[0]
        return value

    def field_signature(self) -> Slot:
        self._byte()
        return self._slot()

    def method_signature(self) -> MethodSignature:
        convention = self._byte()
        arity = self._compressed() if convention & _HAS_TYPE_PARAMETERS else 0
        count = self._compressed()
        returns = self._slot()
        parameters = tuple(self._slot() for _ in range(count))
        is_vararg = convention & _CONVENTION_MASK == _VARARG
        return MethodSignature(returns, parameters, is_vararg, bool(convention & _HAS_THIS), arity)

    def signature(self) -> Slot | MethodSignature | tuple[Slot, ...]:
        """Reads the signature of a field, a method, or a list of locals or type arguments."""
        convention = self._data[self._position]
        if convention == _FIELD:
            return self.field_signature()
        if self._accept(_LOCALS, _INSTANTIATION):
            return tuple(self._slot() for _ in range(self._compressed()))
        return self.method_signature()

    def _modifiers(self) -> Iterator[TypeReference]:
        while self._accept(_REQUIRED_MODIFIER, _OPTIONAL_MODIFIER):
            yield self._token()

    def _slot(self) -> Slot:
        modifiers = tuple(self._modifiers())
        self._accept(_PINNED)
        by_ref = self._accept(_BY_REF)
        modifiers += tuple(self._modifiers())
        return Slot(None if self._accept(_VOID) else self.type(), by_ref, modifiers)

    def _token(self) -> TypeReference:
        return referenced_type(self._tables, *TYPE_DEF_OR_REF.decode(self._compressed()))

    def type(self) -> TypeReference:
        code = self._byte()
        if code in _TYPES:
            return _TYPES[code]
        if code in (_CLASS, _VALUE_TYPE):
            return self._token()
        if code in (_TYPE_VARIABLE, _METHOD_VARIABLE):
            return Variable(self._compressed(), of_method=code == _METHOD_VARIABLE)
        if code in (_REQUIRED_MODIFIER, _OPTIONAL_MODIFIER):
            self._token()
            return self.type()
        if code not in _COMPOSITES:
            raise MalformedError(f"a signature has the unknown element type {code:#x}")
        return _COMPOSITES[code](self)

    def _generic(self) -> TypeReference:
        definition = self.type()
        if not isinstance(definition, Named):
            raise MalformedError("type arguments are applied to an unnamed type")
        return Named(definition.name, tuple(self.type() for _ in range(self._compressed())))

    def _vector(self) -> TypeReference:
        return Array(self.type())

    def _array(self) -> TypeReference:
        array = Array(self.type(), self._compressed())
        if not 0 < array.rank <= _MAX_RANK:
            raise MalformedError(f"an array has {array.rank} dimensions")
        for _sizes_then_lower_bounds in range(2):
            for _ in range(self._compressed()):
                self._compressed()
        return array

    def _pointer(self) -> TypeReference:
        return Pointer(self._slot().type)

    def _function_pointer(self) -> TypeReference:
        signature = self.method_signature()
        parameters = tuple(
            ParameterRecord("", slot.type, "ref" if slot.by_ref else "value")
            for slot in signature.parameters
            if slot.type
        )
        return FunctionPointer(parameters, signature.returns.type)

    def constant(self, code: int) -> Constant:
        if code == _STRING:
            return self._data.decode("utf-16-le", errors="replace")
        return self._scalar(_LAYOUTS[_TYPES[code]]) if code in _TYPES else None

    def attribute_arguments(self, constructor: MethodSignature) -> tuple[Constant | Named, ...]:
        """The positional arguments, with arrays spread. None may be an enum or an `object`."""
        self._take(2)
        return tuple(each for slot in constructor.parameters for each in self._argument(slot.type))

    def _argument(self, declared: TypeReference | None) -> Iterator[Constant | Named]:
        match declared:
            case Array(element):
                for _ in range(self._scalar("<i")):
                    yield from self._argument(element)
            case Named("System.String"):
                yield self._text()
            case Named("System.Type"):
                name = self._text()
                yield name and Named(name.partition(",")[0].replace("+", "."))
            case Named() if declared in _LAYOUTS:
                yield self._scalar(_LAYOUTS[declared])
            case _:
                raise MalformedError("a well-known attribute has an unexpected constructor")

    def _text(self) -> str | None:
        if self._accept(_NULL_STRING):
            return None
        return self._take(self._compressed()).decode(errors="replace")


_COMPOSITES: Final = {
    _GENERIC: Blob._generic,
    _VECTOR: Blob._vector,
    _ARRAY: Blob._array,
    _POINTER: Blob._pointer,
    _FUNCTION_POINTER: Blob._function_pointer,
}
