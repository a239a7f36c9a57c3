"""Divides a build into portions, turns each into a piece of IR, and finds what that depends on.

A file's portion has the types that it alone declares, and its own share of any others. What the
parts of such a type have in common is a further portion, named after the first of their files.
A piece depends on the whole text of its portion's files, and on some declarations of the others.
"""

import zlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec import msgpack

from purity._base.cache.keys import Digest, key_of
from purity._csharp.symbols.directory import Directory
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax.surface import Mentions
from purity._csharp.syntax.words import word_for
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.dependencies import dependencies_of
from purity._scan.compiling.marking import mark_unsettled
from purity._scan.compiling.members import Compiled, Consulted, Share, compile_
from purity._scan.reading.build_sets import Build
from purity._scan.running.exhaustion import blaming

_COMMON: Final = "/"
"""Follows a file's name in that of a common portion."""
_BYTES_BOUND_A_SECOND: Final = 1_000_000
_SEARCH_SECONDS: Final = 0.002


class Piece(NamedTuple):
    key: Digest
    """A digest of its code, which is therefore one piece in whichever builds have it."""
    packed: bytes

    def unpack(self) -> Compiled:
        return unpack(self.packed)


def unpack(packed: bytes) -> Compiled:
    return msgpack.decode(zlib.decompress(packed), type=Compiled)


class Order(NamedTuple):
    """A portion to bind."""

    build: int
    """The index of its build among the codebase's."""
    portion: str
    seconds: float

    @property
    def file(self) -> str:
        return self.portion.removesuffix(_COMMON)


class Inquiry(NamedTuple):
    """A portion whose dependencies are wanted."""

    build: int
    portion: str
    consulted: Consulted
    seconds: float = _SEARCH_SECONDS

    @property
    def file(self) -> str:
        return self.portion.removesuffix(_COMMON)


def portions_of(codebase: Codebase, build: Build) -> dict[str, Digest]:
    """A build's portions in order, each with a digest of its text."""
    files, directory = codebase.files(build), codebase.directory(build)
    texts = {name: parsed.digest for name, parsed in files.items() if parsed.contents.types}
    for name in directory.sharing:
        shared = [type_ for type_ in files[name].contents.types if type_ in directory.spread]
        texts[name] = key_of("share", texts[name], shared)
    for first in dict.fromkeys(declaring[0] for declaring in directory.spread.values()):
        parts = [(name, files[name].digest) for name in directory.sharing[first]]
        texts[first + _COMMON] = key_of("parts", parts)
    doubts = {doubt.file: doubt for doubt in build.unsettled}
    for portion in texts if doubts else ():
        file = portion.removesuffix(_COMMON)
        if own := [doubts[name] for name in directory.sharing.get(file, [file]) if name in doubts]:
            texts[portion] = key_of("doubts", texts[portion], own)
    return texts


def order_for(codebase: Codebase, build: int, portion: str) -> Order:
    parsed = codebase.files(codebase.builds[build])[portion.removesuffix(_COMMON)]
    return Order(build, portion, len(parsed.encoded) / _BYTES_BOUND_A_SECOND)


def compile_batch(codebase: Codebase, orders: Sequence[Order]) -> list[tuple[bytes, Consulted]]:
    """Each portion's packed piece."""
    pieces = []
    for order in orders:
        with blaming(order.file, "binding"):
            pieces.append(_compile(codebase, order))
    return pieces


def _compile(codebase: Codebase, order: Order) -> tuple[bytes, Consulted]:
    build = codebase.builds[order.build]
    codebase.make_room_for(build)
    types = _shares(codebase, build, order)
    compiled, consulted = compile_(
        types, order.file, is_test=build.project.is_test, with_calls=codebase.options.calls
    )
    if build.unsettled:
        mark_unsettled(compiled, types, build.unsettled)
    return zlib.compress(msgpack.encode(compiled), level=1), consulted


def _shares(codebase: Codebase, build: Build, order: Order) -> dict[SourceType, Share]:
    directory = codebase.directory(build)
    if order.portion == order.file:
        return {
            definition: Share.OWN if definition.full_name in directory.spread else Share.WHOLE
            for definition in codebase.types_in(build, order.file)
        }
    names = _outlined_in(order.portion, directory)
    files = directory.sharing[order.file]
    types = (definition for file in files for definition in codebase.types_in(build, file))
    return {definition: Share.COMMON for definition in types if definition.full_name in names}


def _outlined_in(portion: str, directory: Directory) -> set[str]:
    """The full names of the types whose outlines a portion has."""
    file, spread = portion.removesuffix(_COMMON), directory.spread
    names = directory.contents[file].types
    if portion == file:
        return {name for name in names if name not in spread}
    return {name for name in names if name in spread and spread[name][0] == file}


def search_batch(codebase: Codebase, inquiries: Sequence[Inquiry]) -> list[bytes]:
    """Each portion's encoded `Dependencies`."""
    found = []
    for inquiry in inquiries:
        build, file, consulted = codebase.builds[inquiry.build], inquiry.file, inquiry.consulted
        directory = codebase.directory(build)
        outlined = _outlined_in(inquiry.portion, directory)
        further = Mentions(
            types=frozenset(
                dot + word_for(name) for name in consulted.unresolved for dot in ("", ".")
            ),
            whole=frozenset(word_for(name.rpartition(".")[2].split("`")[0]) for name in outlined),
            serialised=frozenset(map(word_for, consulted.serialised)),
        )
        own = (file,) if inquiry.portion == file else directory.sharing[file]
        surfaces = [*map(codebase.surfaces(build).of_file, own)]
        visible = [*map(codebase.surfaces, build.visible)]
        found.append(msgpack.encode(dependencies_of(surfaces, further, visible)))
    return found
