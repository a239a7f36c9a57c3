"""Works out which declarations binding some code may consult.

The binder remembers its answers, so watching it would miss what it recalls, and would slow every
scan. Instead the file's words are followed through the surfaces of the files that it can see. Each
word leads to whatever it could mean, found or not, so the result covers all that binding read.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from purity._csharp.symbols.directory import Directory
from purity._csharp.syntax.declarations import CompilationUnit
from purity._csharp.syntax.parser import parse
from purity._csharp.syntax.surface import (
    OUTSIDE,
    Mentions,
    Surface,
    TypeSurface,
)
from purity._csharp.syntax.words import NEW, member_word, word_for

Places: TypeAlias = Mapping[str, Set[str]]
"""The words under which some declarations are filed, by the path of their owner."""
_ByNamespace: TypeAlias = Mapping[str, Sequence[TypeSurface]]


class Dependencies(Struct, frozen=True, array_like=True, gc=False):
    """Each field has its items between spaces, which takes a tenth of a set's memory."""

    words: str
    """What binding may look for, outside types or within those that are `used`."""
    used: str
    """The paths of the types that it may come upon."""
    whole: str
    """Those of the types of which it may read any member."""

    def meet(self, changes: Places) -> bool:
        return any(
            (owner != OUTSIDE and f" {owner} " in self.whole)
            or any(f" {word} " in self.words for word in words)
            for owner, words in changes.items()
            if owner == OUTSIDE or f" {owner} " in self.used
        )


class Surfaces:
    """Those of one build's own files, found by the words that lead into them."""

    def __init__(
        self, directory: Directory, of_file: Callable[[str], Surface], usings: Sequence[str]
    ) -> None:
        """`usings` are the directives that the project adds."""
        self._directory, self._usings = directory, usings
        self.of_file = of_file
        self._outermost: dict[str, _ByNamespace] = {}
        self._containers: dict[str, _ByNamespace] = {}

    @cached_property
    def with_global_usings(self) -> list[Surface]:
        files = self._directory.contents.items()
        added = parse("\n".join(self._usings), frozenset()) if self._usings else CompilationUnit()
        return [Surface(added), *(self.of_file(file) for file, own in files if own.global_usings)]

    def outermost(self, words: Set[str]) -> Iterator[tuple[str, _ByNamespace]]:
        for word in self._declaring.keys() & words:
            if word not in self._outermost:
                surfaces = map(self.of_file, self._declaring[word])
                found = (type_ for surface in surfaces for type_ in surface.outermost[word])
                self._outermost[word] = _by_namespace(found)
            yield word, self._outermost[word]

    def extending(self, words: Set[str]) -> Iterator[_ByNamespace]:
        """The types that have an extension member under one of the words."""
        for word in self._extending.keys() & words:
            if word not in self._containers:
                surfaces = map(self.of_file, self._extending[word])
                types = (type_ for surface in surfaces for type_ in surface.types)
                self._containers[word] = _by_namespace(t for t in types if word in t.extensions)
            yield self._containers[word]

    @cached_property
    def _declaring(self) -> dict[str, list[str]]:
        return self._directory.files_by(lambda contents: {*contents.outermost})

    @cached_property
    def _extending(self) -> dict[str, list[str]]:
        return self._directory.files_by(lambda contents: {*map(member_word, contents.extensions)})


def _by_namespace(types: Iterable[TypeSurface]) -> _ByNamespace:
    groups: dict[str, list[TypeSurface]] = {}
    for type_ in types:
        namespace = ".".join(type_.full_name.split(".")[: -1 - type_.path.count(".")])
        groups.setdefault(namespace, []).append(type_)
    return groups


def dependencies_of(
    files: Iterable[Surface], further: Mentions, visible: Sequence[Surfaces]
) -> Dependencies:
    """Of the code in `files`, which also consults `further`."""
    search = _Search(visible)
    for surface in (*files, *(one for project in visible for one in project.with_global_usings)):
        search.enter(surface)
    search.follow([further, *(surface.code for surface in files)])
    used, whole = ({type_.path for type_ in types} for types in (search.used, search.whole))
    return Dependencies(
        *(f" {' '.join(sorted(items))} " for items in (search.seen.types, used, whole))
    )


class _Seen(NamedTuple):
    """As `Mentions`, but `types` includes `names`, and `whole` includes `serialised`."""

    types: set[str]
    names: set[str]
    whole: set[str]
    serialised: set[str]


class _Search:
    """Follows words to declarations, and declarations to words, until nothing is new."""

    def __init__(self, visible: Sequence[Surfaces]) -> None:
        self.seen = _Seen(set(), set(), set(), set())
        self.used: set[TypeSurface] = set()
        self.whole: set[TypeSurface] = set()
        self._serialised: set[TypeSurface] = set()
        self._visible = visible
        self._entered: set[Surface] = set()
        self._aliases: list[tuple[str, frozenset[str]]] = []
        self._pending: list[Mentions] = []
        self._open: set[str] = set()
        self._out_of_scope: dict[str, list[TypeSurface]] = {}
        """What has been named, by the namespaces that no file entered so far is in or imports."""

    def enter(self, file: Surface) -> None:
        if file not in self._entered:
            self._entered.add(file)
            self._pending.append(file.imports)
            self._aliases += file.aliases
            self._open.update(file.namespaces, file.imported)

    def follow(self, mentions: Iterable[Mentions]) -> None:
        self._pending += mentions
        while self._pending:
            found, self._pending = Mentions.union(self._pending), []
            seen = self.seen
            seen.serialised.update(found.serialised)
            seen.whole.update(found.whole, found.serialised)
            names = found.names - seen.names
            words = (found.types | names) - seen.types
            seen.names.update(names)
            seen.types.update(words)
            self._look_up(words, names)
            self._read_whole()
            if not self._pending:
                self._follow_aliases()

    def _look_up(self, words: Set[str], names: Set[str]) -> None:
        reached: list[TypeSurface] = []
        for type_ in self.used if names else filter(attrgetter("nested"), self.used):
            reached += self._look_within(type_, words, names)
        for project in self._visible:
            for word, found in project.outermost(words):
                if word.startswith("."):
                    self._await_scope(found)
                else:
                    reached += chain.from_iterable(found.values())
            for found in project.extending(names):
                self._await_scope(found)
        for type_ in self._in_scope():
            if type_.extensions:  # An extension leads to its class without naming it.
                top, *inner = type_.path.split(".")
                self._pending.append(Mentions(frozenset((f".{top}", *inner))))
            reached.append(type_)
        for type_ in reached:
            if type_ not in self.used:
                self.used.add(type_)
                self.enter(type_.file)
                self._pending.append(type_.header)
                reached += self._look_within(type_, self.seen.types, self.seen.names)

    def _await_scope(self, found: _ByNamespace) -> None:
        for namespace, types in found.items():
            self._out_of_scope.setdefault(namespace, []).extend(types)

    def _in_scope(self) -> list[TypeSurface]:
        """Takes the types that have come into scope."""
        namespaces = [
            namespace
            for namespace in self._out_of_scope
            if namespace in self._open or f".{namespace.rpartition('.')[2]}" in self._open
        ]
        return [type_ for namespace in namespaces for type_ in self._out_of_scope.pop(namespace)]

    def _look_within(
        self, type_: TypeSurface, words: Set[str], names: Set[str]
    ) -> Sequence[TypeSurface]:
        """Gives the nested types that the words name."""
        if names:
            self._pending += map(type_.mentions, type_.members.keys() & names)
        nested = type_.nested
        return [inner for word in nested.keys() & words for inner in nested[word]] if nested else ()

    def _read_whole(self) -> None:
        seen = self.seen
        for type_ in [type_ for type_ in self.used if type_.word in seen.whole]:
            if type_ not in self.whole:
                self.whole.add(type_)
                self._pending.append(type_.whole)
            if type_.word in seen.serialised and type_ not in self._serialised:
                self._serialised.add(type_)
                self._pending.append(type_.serialised)

    def _follow_aliases(self) -> None:
        """What is asked of an alias is asked of its target."""
        seen = self.seen
        aliases = [(name, target) for name, target in self._aliases if word_for(name) in seen.types]
        if not aliases:
            return
        words = [(word_for(name), target) for name, target in aliases]
        qualifiers = tuple({f"{name}." for name, _ in aliases})
        asked = Mentions(
            frozenset(
                word[word.index(".") :] for word in seen.types if word.startswith(qualifiers)
            ),
            frozenset(NEW for word, _ in words if NEW + word in seen.names),
            frozenset(one for word, target in words if word in seen.whole for one in target),
            frozenset(one for word, target in words if word in seen.serialised for one in target),
        )
        if not all(map(frozenset.issubset, asked, seen)):
            self._pending.append(asked)
