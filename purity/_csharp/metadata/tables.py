"""The metadata tables of one assembly (ECMA-335, II.22), indexed for look-up by row.

dnfile finds the tables and splits their rows. Blobs are decoded by `blobs`, and what the rows
mean in C# is left to `reader`.
"""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any, Final, NamedTuple, TypeAlias

import dnfile

Row: TypeAlias = Any
"""One of dnfile's raw row structures, whose fields it creates at run time."""


class Table(Enum):
    """Named as in the standard, and so as in dnfile."""

    TypeRef = auto()
    TypeDef = auto()
    TypeSpec = auto()
    Field = auto()
    MethodDef = auto()
    Param = auto()
    InterfaceImpl = auto()
    MemberRef = auto()
    Constant = auto()
    CustomAttribute = auto()
    EventMap = auto()
    Event = auto()
    PropertyMap = auto()
    Property = auto()
    MethodSemantics = auto()
    MethodImpl = auto()
    NestedClass = auto()
    GenericParam = auto()
    GenericParamConstraint = auto()
    StandAloneSig = auto()
    MethodSpec = auto()
    Assembly = auto()
    AssemblyRef = auto()


class Coding(NamedTuple):
    """A coded index: a row number above a few bits that say which table it is in."""

    bits: int
    tags: dict[Table, int]

    def encode(self, table: Table, number: int) -> int:
        return number << self.bits | self.tags[table]

    def decode(self, coded: int) -> tuple[Table | None, int]:
        tag = coded & ((1 << self.bits) - 1)
        table = next((table for table, each in self.tags.items() if each == tag), None)
        return table, coded >> self.bits


TYPE_DEF_OR_REF: Final = Coding(2, {Table.TypeDef: 0, Table.TypeRef: 1, Table.TypeSpec: 2})
HAS_CONSTANT: Final = Coding(2, {Table.Field: 0, Table.Param: 1})
HAS_SEMANTICS: Final = Coding(1, {Table.Event: 0, Table.Property: 1})
HAS_GENERIC_PARAMS: Final = Coding(1, {Table.TypeDef: 0, Table.MethodDef: 1})
METHOD_DEF_OR_REF: Final = Coding(1, {Table.MethodDef: 0, Table.MemberRef: 1})
MEMBER_REF_PARENT: Final = Coding(3, {Table.TypeDef: 0, Table.TypeRef: 1, Table.TypeSpec: 4})
ATTRIBUTE_TYPE: Final = Coding(3, {Table.MethodDef: 2, Table.MemberRef: 3})
RESOLUTION_SCOPE: Final = Coding(2, {Table.TypeRef: 3})
HAS_ATTRIBUTE: Final = Coding(
    5,
    {
        Table.MethodDef: 0,
        Table.Field: 1,
        Table.TypeDef: 3,
        Table.Param: 4,
        Table.InterfaceImpl: 5,
        Table.Property: 9,
        Table.Assembly: 14,
    },
)


class MalformedError(Exception):
    """The bytes are not valid metadata."""


class Tables:
    """Rows are numbered from 1, as in the file."""

    def __init__(self, image: bytes) -> None:
        # dnfile logs each fault that it finds, and the caller reports the file once.
        quiet = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            file: Any = dnfile.dnPE(data=image, clr_lazy_load=True)  # type: ignore[no-untyped-call]
            net = file.net
            self._rows: dict[Table, list[Row]] = {
                table: [row.struct for row in getattr(net.mdtables, table.name, None) or ()]
                for table in Table
            }
            self._strings: bytes = net.strings.__data__
            self.blob_heap: Final[bytes] = net.blobs.__data__
        except Exception as error:  # dnfile and pefile have no one error for a bad image.
            raise MalformedError("it has no readable .NET metadata") from error
        finally:
            logging.disable(quiet)
        self._file = file
        self._groups: dict[tuple[Table, str], dict[int, list[int]]] = {}

    def file_offset(self, address: int) -> int:
        section = self._file.get_section_by_rva(address)
        if section is None:
            raise MalformedError("a method's code lies in no section")
        return int(section.get_offset_from_rva(address))

    def numbers(self, table: Table) -> range:
        return range(1, len(self._rows[table]) + 1)

    def row(self, table: Table, number: int) -> Row:
        return self._rows[table][number - 1]

    def string(self, offset: int) -> str:
        text = self._strings[offset : self._strings.index(0, offset)].decode(errors="replace")
        # The compiler puts a bar in the names of local functions, and keys reserve it.
        return text.replace("|", "-")

    def where(self, table: Table, column: str, value: int) -> list[int]:
        """The numbers of the rows that have that value in that column."""
        groups = self._groups.get((table, column))
        if groups is None:
            groups = self._groups[table, column] = defaultdict(list)
            for number, row in enumerate(self._rows[table], 1):
                groups[getattr(row, column)].append(number)
        return groups.get(value, [])

    def rows_where(self, table: Table, column: str, value: int) -> Iterator[Row]:
        return (self.row(table, number) for number in self.where(table, column, value))

    def run(self, table: Table, number: int, column: str, target: Table) -> range:
        """The rows of `target` that a row owns: from where it points to where the next does."""
        start, end = getattr(self.row(table, number), column), len(self._rows[target]) + 1
        if number < len(self._rows[table]):
            end = min(end, getattr(self.row(table, number + 1), column))
        return range(start, end)

    def methods_of(self, type_number: int) -> range:
        return self.run(Table.TypeDef, type_number, "MethodList_Index", Table.MethodDef)

    def fields_of(self, type_number: int) -> range:
        return self.run(Table.TypeDef, type_number, "FieldList_Index", Table.Field)

    def enclosing_type(self, type_number: int) -> int | None:
        rows = self.rows_where(Table.NestedClass, "NestedClass_Index", type_number)
        return next((row.EnclosingClass_Index for row in rows), None)

    def nested_types(self, type_number: int) -> list[int]:
        rows = self.rows_where(Table.NestedClass, "EnclosingClass_Index", type_number)
        return [row.NestedClass_Index for row in rows]

    def generic_parameters(self, table: Table, number: int) -> list[int]:
        owner = HAS_GENERIC_PARAMS.encode(table, number)
        return self.where(Table.GenericParam, "Owner_CodedIndex", owner)

    def type_name(self, table: Table, number: int) -> str:
        """The full name of a `TypeDef` or a `TypeRef`."""
        row = self.row(table, number)
        if table is Table.TypeDef:
            outer = self.enclosing_type(number)
        else:
            scope, scope_number = RESOLUTION_SCOPE.decode(row.ResolutionScope_CodedIndex)
            outer = scope_number if scope else None
        prefix = (
            self.type_name(table, outer) if outer else self.string(row.TypeNamespace_StringIndex)
        )
        name = self.string(row.TypeName_StringIndex)
        if table is Table.TypeDef:
            # Only C# can be relied on to put the arity in the name, and keys need it there.
            inherited = len(self.generic_parameters(table, outer)) if outer else 0
            arity = len(self.generic_parameters(table, number)) - inherited
            name = name.partition("`")[0] + (f"`{arity}" if arity > 0 else "")
        return f"{prefix}.{name}" if prefix else name

    @cached_property
    def method_owners(self) -> dict[int, int]:
        types = self.numbers(Table.TypeDef)
        return {method: owner for owner in types for method in self.methods_of(owner)}

    @cached_property
    def field_owners(self) -> dict[int, int]:
        types = self.numbers(Table.TypeDef)
        return {field: owner for owner in types for field in self.fields_of(owner)}

    @cached_property
    def types_by_name(self) -> dict[str, int]:
        return {self.type_name(Table.TypeDef, each): each for each in self.numbers(Table.TypeDef)}
