"""Turns each build into IR, a file at a time.

A file's piece holds the types that it is the first to declare. It depends on the whole text of the
files that have parts of those types, and only on the surface of all others.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

from msgspec import msgpack

from purity._base.cache.keys import Digest, key_of
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.marking import mark_unsettled
from purity._scan.compiling.members import Compiled, compile_
from purity._scan.reading.build_sets import Build
from purity._scan.running.exhaustion import blaming
from purity._scan.running.run import Run

_BYTES_A_SECOND: Final = 1_000_000


class Piece(NamedTuple):
    key: Digest
    build: int
    """The index of its build among the codebase's."""
    packed: bytes

    def unpack(self) -> Compiled:
        return unpack(self.packed)


class _Order(NamedTuple):
    """What to compile for one piece."""

    key: Digest
    build: int
    file: str
    only_with: frozenset[str] | None
    """If given, types that have no part in these files are left out."""
    seconds: float


def unpack(packed: bytes) -> Compiled:
    return msgpack.decode(zlib.decompress(packed), type=Compiled)


def build_all(codebase: Codebase, run: Run) -> dict[Build, list[Piece]]:
    """Where two of a build's pieces have the same member, the later one's stands.

    Tests are often most of a repository, and seldom differ between frameworks. So a test project's
    types are bound again only where their own text does differ.
    """
    surfaces: dict[Build, Digest] = {}
    firsts: dict[str, Build] = {}
    plans: dict[Build, list[_Order]] = {}
    for number, build in enumerate(codebase.builds):
        surfaces[build] = surface = _surface(build, codebase, surfaces)
        first = firsts.setdefault(build.project.name, build)
        if build.project.is_test and first is not build and not build.unsettled:
            differing = {each.source.name for each in {*build.readings} - {*first.readings}}
            plans[build] = [*plans[first], *_orders(number, codebase, surface, differing)]
        else:
            plans[build] = [*_orders(number, codebase, surface, None)]
    orders = {each.key: each for plan in plans.values() for each in plan}
    packed = run.fetch_or_make("Binding", orders, partial(_compile_batch, codebase))
    return {
        build: [Piece(each.key, each.build, packed[each.key]) for each in plan]
        for build, plan in plans.items()
    }


def _surface(build: Build, codebase: Codebase, known: Mapping[Build, Digest]) -> Digest:
    """A digest of all that binding a type can see, beyond the type's own text."""
    references, options = codebase.references, codebase.options
    return key_of(
        "build",
        (build.project.name, build.project.is_test, build.target.usings, build.unsettled),
        [(each.source.name, codebase.parsed[each].surface) for each in build.readings],
        (build.target.language, references.aliases_for(build.target)),
        [known[each] for each in build.references],
        (references.digest, references.names_for(build.target)),
        (codebase.packs.digest, codebase.packs.by_project[build.project.name]),
        options.calls,
    )


def _orders(
    number: int, codebase: Codebase, surface: Digest, differing: set[str] | None
) -> Iterator[_Order]:
    files = {each.source.name: codebase.parsed[each] for each in codebase.builds[number].readings}
    declaring: dict[str, dict[str, Digest]] = {}
    for name, parsed in files.items():
        for type_ in parsed.types:
            declaring.setdefault(type_, {})[name] = parsed.digest
    digests = {type_: key_of("parts", parts) for type_, parts in declaring.items()}
    changed = {type_: (differing or set()) & parts.keys() for type_, parts in declaring.items()}
    for name, parsed in files.items():
        only_with = None
        if differing is not None:
            only_with = frozenset(file for each in parsed.types for file in changed[each])
        if parsed.types and only_with != frozenset():
            key = key_of("code", surface, name, [digests[each] for each in parsed.types], only_with)
            yield _Order(key, number, name, only_with, len(parsed.encoded) / _BYTES_A_SECOND)


def _compile_batch(codebase: Codebase, orders: Sequence[_Order]) -> list[bytes]:
    packed = []
    for order in orders:
        with blaming(order.file, "binding"):
            packed.append(zlib.compress(msgpack.encode(_compile(codebase, order)), level=1))
    return packed


def _compile(codebase: Codebase, order: _Order) -> Compiled:
    build = codebase.builds[order.build]
    codebase.make_room_for(build)
    types = [
        each for each in codebase.types_in(build, order.file) if each.parts[0].file == order.file
    ]
    if order.only_with is not None:
        types = [each for each in types if any(p.file in order.only_with for p in each.parts)]
    compiled = compile_(types, is_test=build.project.is_test, with_calls=codebase.options.calls)
    if build.unsettled:
        mark_unsettled(compiled, types, build.unsettled)
    return compiled
