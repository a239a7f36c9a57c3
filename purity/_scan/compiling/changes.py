"""Finds the declarations in which a build differs from an earlier state of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from functools import lru_cache, partial
from typing import NamedTuple

from purity._base.cache.keys import Digest
from purity._base.cache.store import Cache
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import Member, Method
from purity._csharp.symbols.types import NamedType
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import CompilationUnit
from purity._csharp.syntax.surface import OUTSIDE, Place, Surface, TypeSurface, dotted, shape_of
from purity._csharp.syntax.words import UNSPELLED, member_word, outer_words, word_for
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.dependencies import Places
from purity._scan.compiling.snapshots import Snapshot, State
from purity._scan.reading.build_sets import Build
from purity._scan.reading.parsing import Parsed
from purity._scan.reading.shelves import Shelf


class Changes(NamedTuple):
    declarations: Places
    hints: Places
    """Those that only suggest another home for a missing type, to code that has met one."""


class _Difference(NamedTuple):
    """Between two states of one build's own source."""

    places: set[Place]
    types: set[str]
    namespaces: set[str]
    """These two have the full names of those that have come or gone."""


class _LostError(Exception):
    """The cache no longer has a part of the earlier state."""


class Comparer:
    def __init__(
        self,
        codebase: Codebase,
        states: dict[Build, State],
        snapshots: Shelf[Snapshot],
        syntax: Shelf[Parsed],
        cache: Cache,
    ) -> None:
        self._codebase, self._states, self._cache = codebase, states, cache
        self._snapshots, self._syntax = snapshots, syntax
        self._edited = lru_cache(None)(self._difference)

    def changes(self, earlier: State, build: Build) -> Changes | None:
        """`None` if anything at all may bind differently."""
        if earlier == self._states[build]:
            return Changes({}, {})
        try:
            return self._changes(earlier, build)
        except MemoryError:
            raise
        except Exception:  # Binding will meet any fault in the symbols again, and report it.
            return None

    def _changes(self, earlier: State, build: Build) -> Changes | None:
        before, after = (
            {one.project: one for one in state} for state in (earlier, self._states[build])
        )
        differences: list[_Difference] = []
        toggled = set[str]()
        for source in build.visible:
            old, new = before.get(source.project.name), after[source.project.name]
            if old and old != new:
                if old.setting != new.setting or _are_reordered(old.visible, new.visible):
                    return None
                toggled |= {*old.visible} ^ {*new.visible}
                if old.snapshot != new.snapshot:
                    differences.append(self._edited(old.snapshot, source))
        for state in (before, after):
            differences += (self._whole(state[name].snapshot) for name in toggled & state.keys())
        places = {place for difference in differences for place in difference.places}
        types = {name for difference in differences for name in difference.types}
        namespaces = {name for difference in differences for name in difference.namespaces}
        if self._replaces_a_library(build, types):
            return None
        names = {name.rpartition(".")[2] for name in types | namespaces}
        sources = build.visible if names else ()
        hints = (place for source in sources for place in self._hinted_at_by(names, source))
        return Changes(_by_owner(places), _by_owner(hints))

    def _replaces_a_library(self, build: Build, types: Set[str]) -> bool:
        """Source that declares a pack's type hides its extensions, from code that names neither."""
        libraries = self._codebase.compilation(build).libraries if types else ()
        return any(
            name in library.namespaces or (library.assembly and name in library.type_names)
            for library in libraries
            for name in types
        )

    def _hinted_at_by(self, names: Set[str], build: Build) -> Iterator[Place]:
        """The declarations that may have a missing type, in files that import one of the names.

        Whether such an import is itself missing tells where that type is likely to be.
        """
        codebase = self._codebase
        for file, contents in codebase.directory(build).contents.items():
            if names.isdisjoint(contents.imports):
                continue
            surface = codebase.surfaces(build).of_file(file)
            for definition in codebase.types_in(build, file):
                part = surface.first_part(definition.full_name)
                yield from part.places if definition.bases.missing else ()
                for member in filter(_may_give_missing_type, definition.members_in(file)):
                    word = member_word(member.name) if member.name.isidentifier() else UNSPELLED
                    yield from part.places_of(word)

    def _whole(self, key: Digest) -> _Difference:
        """That of a project which has come into sight or gone out of it."""
        snapshot = self._snapshot(key)
        difference = _of_names(snapshot.namespaces, ())
        for parsed in filter(None, map(partial(self._parsed, snapshot), snapshot.files)):
            difference.places.update(_ways_into(parsed))
            difference.types.update(parsed.contents.types)
        return difference

    def _difference(self, key: Digest, build: Build) -> _Difference:
        old, new = self._snapshot(key), self._snapshot(self._states[build][0].snapshot)
        aliases = (alias for alias, _ in old.aliases ^ new.aliases)
        difference = _of_names(old.namespaces ^ new.namespaces, aliases)
        declaring = self._codebase.directory(build).declaring
        for file in {file for file, _ in old.files.items() ^ new.files.items()}:
            states = self._parsed(old, file), self._parsed(new, file)
            gone, come = (set(parsed.contents.types if parsed else ()) for parsed in states)
            difference.types.update(gone ^ come)
            others = (other for name in gone | come for other in declaring.get(name, ()))
            if not (gone and come) and all(other == file for other in others):
                difference.places.update(*map(_ways_into, filter(None, states)))
                continue
            was, now = (parsed and self._codebase.surface(parsed) for parsed in states)
            adds_nothing = partial(self._adds_nothing, build, file)
            before, after = (
                surface.shapes(adds_nothing) if surface else {} for surface in (was, now)
            )
            every = before.keys() | after.keys()
            difference.places.update(one for one in every if before.get(one) != after.get(one))
            if was and now:
                difference.places.update(self._reimported(was, now, after, build, old))
        return difference

    def _snapshot(self, key: Digest) -> Snapshot:
        if snapshot := self._snapshots.get(key, self._cache):
            return snapshot
        raise _LostError

    def _parsed(self, snapshot: Snapshot, file: str) -> Parsed | None:
        if file not in snapshot.files:
            return None
        if parsed := self._syntax.get(snapshot.files[file], self._cache):
            return parsed
        raise _LostError

    def _adds_nothing(self, build: Build, file: str, part: TypeSurface) -> bool:
        """Whether a part of a type, in either state of a file, leaves that type's header as it is.

        A missing base is sought among the imports of every part, so there none does.
        """
        codebase, name = self._codebase, part.full_name
        first = min([file, *codebase.directory(build).declaring.get(name, ())])
        surface = part.file if first == file else codebase.surfaces(build).of_file(first)
        if not part.repeats(surface.first_part(name)):
            return False
        definition = codebase.compilation(build).source.find_type(name)
        return definition is not None and not definition.bases.missing

    def _reimported(
        self, was: Surface, now: Surface, places: Iterable[Place], build: Build, old: Snapshot
    ) -> Iterable[Place]:
        """Those of a file's places that may read differently under its new using directives."""
        earlier, later = _usings_of(was.unit), _usings_of(now.unit)
        if _are_reordered(earlier, later):
            return places
        words = frozenset[str]()
        for shape in earlier.keys() ^ later.keys():
            namespace = (earlier | later)[shape]
            if namespace is None or not self._is_complete(namespace, build, old):
                return places
            words |= self._words_within(namespace, build)
        return now.places_naming(words) if earlier != later else ()

    def _is_complete(self, namespace: str, build: Build, old: Snapshot) -> bool:
        """Importing one that is missing, or that a pack covers, bears on every missing name."""
        adviser = self._codebase.compilation(build).adviser
        exists = namespace in old.namespaces or _is_standard(namespace)
        return exists and not (adviser and adviser.covers(namespace))

    def _words_within(self, namespace: str, build: Build) -> frozenset[str]:
        tables = [self._codebase.directory(source).homes for source in build.visible]
        tables += (library.homes for library in self._codebase.compilation(build).libraries)
        return frozenset(
            f".{word_for(name.partition('`')[0])}"
            for table in tables
            for name, homes in table.items()
            if namespace in homes
        )


def _ways_into(file: Parsed) -> set[Place]:
    """Whatever depends on a file's types has one of these. Finding them needs no decoding."""
    words = (*file.contents.outermost, *map(member_word, file.contents.extensions))
    return {(OUTSIDE, word) for word in words}


def _of_names(namespaces: Iterable[str], aliases: Iterable[str]) -> _Difference:
    """Of namespaces and aliases that have come or gone. The base library's are always there."""
    own = {name for name in namespaces if not _is_standard(name)}
    words = (word for name in (*own, *aliases) for word in outer_words(*name.rpartition(".")[::2]))
    return _Difference({(OUTSIDE, word) for word in words}, set(), own)


def _are_reordered(earlier: Collection[object], later: Collection[object]) -> bool:
    return [*filter(later.__contains__, earlier)] != [*filter(earlier.__contains__, later)]


def _by_owner(places: Iterable[Place]) -> Places:
    words = defaultdict(set)
    for owner, word in places:
        words[owner].add(word)
    return words


def _is_standard(namespace: str) -> bool:
    return namespace in base_library().namespaces


def _may_give_missing_type(member: Member) -> bool:
    type_ = member.return_type if isinstance(member, Method) else member.type
    if isinstance(type_, NamedType) and not type_.nullable_underlying:
        return type_.definition.has_missing_ancestor
    return type_ is not None and (type_.has_missing_part or type_.is_open)


def _usings_of(unit: CompilationUnit) -> dict[bytes, str | None]:
    """The shape of each directive at the top of a file, with its namespace if it imports one."""
    usings: dict[bytes, str | None] = {shape_of(unit.extern_aliases): None}
    for using in unit.usings:
        is_plain = not (using.alias or using.is_static or unit.extern_aliases)
        target = using.target
        usings[shape_of(using)] = dotted(target) if is_plain and type(target) is tree.Name else None
    return usings
