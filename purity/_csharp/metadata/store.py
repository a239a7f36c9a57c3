"""A compact file of type records, each of which can be read without the others.

The file is a header (a mark, the version and the index's size), the index, then the types. The
index and each type are MessagePack, compressed separately.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Final, Protocol, TypeVar

from msgspec import DecodeError, Struct, msgpack

from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._csharp.metadata.records import TypeRecord

VERSION: Final = 1
_MARK: Final = b"purity signatures\n"
_HEADER: Final = struct.Struct(f"<{len(_MARK)}sII")

_T = TypeVar("_T")


class Index(Struct, frozen=True):
    namespaces: tuple[str, ...]
    """With those around them."""
    types: dict[str, int]
    """Full names, sorted, each with its place in `offsets`."""
    offsets: tuple[int, ...]
    """Where each type starts, counted from the end of the index; then where the last ends."""
    extensions: dict[str, tuple[str, ...]]
    """For the name of an extension member, the types that declare one, and so their namespaces."""


_INDEX_DECODER: Final = msgpack.Decoder(Index)
_TYPE_DECODER: Final = msgpack.Decoder(TypeRecord)


def encode_types(types: Iterable[TypeRecord]) -> bytes:
    """The file's bytes, which do not depend on the order of `types`, if their names differ."""
    records = sorted({each.full_name: each for each in types}.items())
    chunks = [_compress(record) for _, record in records]
    offsets = [0]
    namespaces: set[str] = set()
    extensions: dict[str, tuple[str, ...]] = {}
    for (full_name, record), chunk in zip(records, chunks, strict=True):
        offsets.append(offsets[-1] + len(chunk))
        namespace = record.namespace
        while namespace:
            namespaces.add(namespace)
            namespace = namespace.rpartition(".")[0]
        for name in sorted(record.extension_names):
            extensions[name] = (*extensions.get(name, ()), full_name)
    places = {full_name: place for place, (full_name, _) in enumerate(records)}
    index = _compress(Index(tuple(sorted(namespaces)), places, tuple(offsets), extensions))
    return b"".join((_HEADER.pack(_MARK, VERSION, len(index)), index, *chunks))


def _compress(record: Struct) -> bytes:
    return zlib.compress(msgpack.encode(record), level=9)


class Records(Protocol):
    """Types by their full names."""

    @property
    def index(self) -> Index: ...

    def read(self, full_name: str) -> TypeRecord | None: ...


class Store:
    def __init__(self, data: bytes, origin: str) -> None:
        """`origin` names the data in error messages."""
        self._origin = origin
        if len(data) < _HEADER.size or not data.startswith(_MARK):
            raise InputError(f"{origin}: not a file of signatures")
        _, version, index_size = _HEADER.unpack_from(data)
        if version != VERSION:
            raise InputError(f"{origin}: signatures in format {version}, but {VERSION} is needed")
        rest = memoryview(data)[_HEADER.size :]
        self.index: Final = self._decode(rest[:index_size], _INDEX_DECODER)
        self._types = rest[index_size:]

    @classmethod
    def open(cls, path: Path) -> Store:
        try:
            return cls(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error

    def read(self, full_name: str) -> TypeRecord | None:
        place = self.index.types.get(full_name)
        if place is None:
            return None
        start, end = self.index.offsets[place : place + 2]
        return self._decode(self._types[start:end], _TYPE_DECODER)

    def _decode(self, chunk: memoryview, decoder: msgpack.Decoder[_T]) -> _T:
        try:
            return decoder.decode(zlib.decompress(chunk))
        except (zlib.error, DecodeError) as error:
            raise InputError(f"{self._origin}: the signatures are damaged") from error


def base_library_path() -> Path:
    return asset_folder("data") / "dotnet" / "signatures.bin"
