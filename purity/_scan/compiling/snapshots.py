"""Names the state of all that binding a build can see."""

import re
from typing import Final, TypeAlias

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


class Standing(Struct, frozen=True, array_like=True, gc=False):
    """One build, apart from what is in the builds that it references."""

    project: str
    setting: Digest
    """What bears on all of its files: options, assemblies, packs and global imports."""
    snapshot: Digest
    visible: tuple[str, ...]
    """The projects that it can see, in the order in which their types win."""


State: TypeAlias = tuple[Standing, ...]
"""That of a build, then those of the builds that it can see."""


def states_of(codebase: Codebase, snapshots: Shelf[Snapshot], cache: Cache) -> dict[Build, State]:
    """Puts each build's snapshot on the shelf."""
    references, packs = codebase.references, codebase.packs
    standings: dict[Build, Standing] = {}
    for build in codebase.builds:
        directory, usings = codebase.directory(build), _global_usings(codebase, build)
        files = {name: parsed.key for name, parsed in codebase.files(build).items()}
        aliases = [(alias, shape) for alias, shape in usings if alias]
        key = key_of("snapshot", msgpack.encode(files), aliases)
        if snapshots.get(key, cache) is None:
            snapshot = Snapshot(files, directory.namespaces, frozenset(aliases))
            snapshots.put(key, msgpack.encode(snapshot), cache)
        assemblies = (name for seen in build.visible for name in references.names_for(seen.target))
        setting = key_of(
            "setting",
            (build.project.is_test, build.target.language, bool(build.references)),
            ([shape for alias, shape in usings if not alias], directory.friends),
            (references.digest, [*dict.fromkeys(assemblies)], references.aliases_for(build.target)),
            (packs.digest, packs.by_project[build.project.name]),
            codebase.options.calls,
        )
        visible = tuple(seen.project.name for seen in build.visible)
        standings[build] = Standing(build.project.name, setting, key, visible)
    return {build: tuple(map(standings.__getitem__, build.visible)) for build in codebase.builds}


def _global_usings(codebase: Codebase, build: Build) -> list[tuple[str | None, bytes]]:
    """The alias that each declares, if any, and its shape."""
    usings = [(using.alias, shape_of(using)) for using in codebase.directory(build).global_usings]
    for text in build.target.usings:
        alias = _ALIAS.search(text)
        usings.append((alias[1] if alias else None, text.encode()))
    return usings
