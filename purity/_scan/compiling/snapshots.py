"""Names the state of all that binding a build can see."""

import re
from typing import Final

from msgspec import Struct, msgpack

from purity._base.cache.keys import Digest, key_of
from purity._base.cache.store import Cache
from purity._csharp.syntax.surface import shape_of
from purity._scan.compiling.codebase import Codebase
from purity._scan.reading.build_sets import Build
from purity._scan.reading.shelves import Shelf

_ALIAS: Final = re.compile(r"(\w+)\s*=")


class Snapshot(Struct, frozen=True, array_like=True, gc=False):
    """One build's own source."""

    files: dict[str, Digest]
    """The key of each file's syntax."""
    namespaces: frozenset[str]
    aliases: frozenset[tuple[str, bytes]]
    """The global ones, with their shapes. Each bears only on the code that names it."""


class State(Struct, frozen=True, array_like=True, gc=False):
    setting: Digest
    """What bears on all of a build's files: options, references, packs and global imports."""
    snapshots: tuple[Digest, ...]
    """The key of each visible build's, its own first. `setting` fixes their order."""


def states_of(codebase: Codebase, snapshots: Shelf[Snapshot], cache: Cache) -> dict[Build, State]:
    """Puts each build's snapshot on the shelf."""
    references, packs = codebase.references, codebase.packs
    states: dict[Build, State] = {}
    for build in codebase.builds:
        directory, usings = codebase.directory(build), _global_usings(codebase, build)
        files = {name: parsed.key for name, parsed in codebase.files(build).items()}
        aliases = [(alias, shape) for alias, shape in usings if alias]
        key = key_of("snapshot", msgpack.encode(files), aliases)
        if snapshots.get(key, cache) is None:
            snapshot = Snapshot(files, directory.namespaces, frozenset(aliases))
            snapshots.put(key, msgpack.encode(snapshot), cache)
        setting = key_of(
            "setting",
            (build.project.name, build.project.is_test, build.target.language),
            ([shape for alias, shape in usings if not alias], directory.friends),
            [states[reference].setting for reference in build.references],
            (references.digest, references.names_for(build.target)),
            references.aliases_for(build.target),
            (packs.digest, packs.by_project[build.project.name]),
            codebase.options.calls,
        )
        seen = (states[other].snapshots[0] for other in build.visible[1:])
        states[build] = State(setting, (key, *seen))
    return states


def _global_usings(codebase: Codebase, build: Build) -> list[tuple[str | None, bytes]]:
    """The alias that each declares, if any, and its shape."""
    usings = [(using.alias, shape_of(using)) for using in codebase.directory(build).global_usings]
    for text in build.target.usings:
        alias = _ALIAS.search(text)
        usings.append((alias[1] if alias else None, text.encode()))
    return usings
