"""Makes the `Image` of an assembly. Decoding its instructions is left to `il`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Final

from msgspec import Raw, msgpack
from msgspec.structs import replace

from purity._csharp.metadata import images
from purity._csharp.metadata.attributes import Attributes, method_parent
from purity._csharp.metadata.blobs import Blob, referenced_type
from purity._csharp.metadata.reader import blaming, read_types
from purity._csharp.metadata.records import MethodSignature, Named, Slot, TypeRecord, TypeReference
from purity._csharp.metadata.store import encode_types
from purity._csharp.metadata.tables import METHOD_DEF_OR_REF, MalformedError, Table, Tables

_NOT_IL: Final = 0x1007
"""The flags of a method that is native, supplied by the runtime, or an internal call."""


def read_image(path: Path, data: bytes) -> images.Image:
    with blaming(path):
        tables = Tables(data)
        if not tables.numbers(Table.Assembly):
            raise MalformedError("it is a module without a manifest")
        manifest = tables.row(Table.Assembly, 1)
        is_reference = Attributes(tables, Table.Assembly, 1).has("ReferenceAssembly")
        types = read_types(tables, whole=True)
        code = images.Code({}, {})
        if not is_reference:
            code = images.Code(dict(_bodies(tables, len(data))), dict(_tokens(tables)))
        return images.Image(
            tables.string(manifest.Name_StringIndex),
            (manifest.MajorVersion, manifest.MinorVersion, manifest.BuildNumber),
            frozenset(
                tables.string(tables.row(Table.AssemblyRef, number).Name_StringIndex)
                for number in tables.numbers(Table.AssemblyRef)
            ),
            is_reference,
            encode_types(types),
            frozenset(
                each.full_name
                for each in types
                if each.access == "public" and not each.containing_type
            ),
            _subtypes(types),
            Raw(msgpack.encode(code)),
        )


def _subtypes(types: list[TypeRecord]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for record in types:
        for base in (record.base_type, *record.interfaces):
            if isinstance(base, Named):
                found.setdefault(base.name, []).append(record.full_name)
    try:
        TopologicalSorter(found).prepare()
    except CycleError as error:
        raise MalformedError("a type derives from itself") from error
    return found


def _bodies(tables: Tables, size: int) -> Iterator[tuple[int, int]]:
    """The runtime replaces the body of an intrinsic, which often just calls itself."""
    for owner in tables.numbers(Table.TypeDef):
        if _is_intrinsic(tables, owner):
            continue
        for number in tables.methods_of(owner):
            row = tables.row(Table.MethodDef, number)
            is_il = row.Rva and not row.ImplFlags & _NOT_IL
            if is_il and not Attributes(tables, Table.MethodDef, number).has("Intrinsic"):
                if not 0 < (offset := tables.file_offset(row.Rva)) < size:
                    raise MalformedError("a method's code lies outside the file")
                yield number, offset


def _is_intrinsic(tables: Tables, type_number: int) -> bool:
    return Attributes(tables, Table.TypeDef, type_number).has("Intrinsic")


def _tokens(tables: Tables) -> Iterator[tuple[int, Raw]]:
    for table, (code, read) in _READERS.items():
        for number in tables.numbers(table):
            # C# has no use for some valid signatures. Code that names one will be unknown.
            with suppress(MalformedError):
                yield code << 24 | number, Raw(msgpack.encode(read(tables, table, number)))


def _type(tables: Tables, table: Table, number: int) -> images.Token:
    return images.TypeToken(referenced_type(tables, table, number))


def _member(tables: Tables, table: Table, number: int) -> images.Token:
    row = tables.row(table, number)
    owner: TypeReference
    if table is Table.Field:
        owner = referenced_type(tables, Table.TypeDef, tables.field_owners[number])
    else:
        owner = method_parent(tables, table, number)
    name = tables.string(row.Name_StringIndex)
    match Blob(tables, row.Signature_BlobIndex).signature():
        case Slot() as slot:
            return images.FieldToken(owner, name, slot)
        case MethodSignature() as signature:
            return images.MethodToken(owner, name, signature)
    raise MalformedError("a member has neither a field's signature nor a method's")


def _instantiation(tables: Tables, table: Table, number: int) -> images.Token:
    row = tables.row(table, number)
    declared_in, declared = METHOD_DEF_OR_REF.decode(row.Method_CodedIndex)
    method = _member(tables, declared_in or Table.MemberRef, declared)
    slots = Blob(tables, row.Instantiation_BlobIndex).signature()
    if not isinstance(method, images.MethodToken) or isinstance(slots, Slot | MethodSignature):
        raise MalformedError("type arguments are applied to something other than a method")
    return replace(method, type_arguments=tuple(each.type for each in slots if each.type))


def _signature(tables: Tables, table: Table, number: int) -> images.Token:
    match signature := Blob(tables, tables.row(table, number).Signature_BlobIndex).signature():
        case MethodSignature():
            return images.SignatureToken(signature)
        case Slot():
            return images.LocalsToken((signature,))
    return images.LocalsToken(signature)


_READERS: Final[dict[Table, tuple[int, Callable[[Tables, Table, int], images.Token]]]] = {
    Table.TypeRef: (0x01, _type),
    Table.TypeDef: (0x02, _type),
    Table.Field: (0x04, _member),
    Table.MethodDef: (0x06, _member),
    Table.MemberRef: (0x0A, _member),
    Table.StandAloneSig: (0x11, _signature),
    Table.TypeSpec: (0x1B, _type),
    Table.MethodSpec: (0x2B, _instantiation),
}
"""For each table, the byte that stands for it in a token, and the reader of its rows."""
