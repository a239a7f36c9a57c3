"""Works out which declarations binding some code may consult.

The binder remembers its answers, so watching it would miss what it recalls, and would slow every
scan. Instead the file's words are followed through the surfaces of the files that it can see. Each
word leads to whatever it could mean, found or not, so the result covers all that binding read.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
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

    @cached_property
    def with_global_usings(self) -> list[Surface]:
        files = self._directory.contents.items()
        added = parse("\n".join(self._usings), frozenset()) if self._usings else CompilationUnit()
        return [Surface(added), *(self.of_file(file) for file, own in files if own.global_usings)]

    def outermost(self, words: Set[str]) -> Iterator[TypeSurface]:
        for word in self._declaring.keys() & words:
            for file in self._declaring[word]:
                yield from self.of_file(file).outermost[word]

    def extending(self, words: Set[str]) -> Iterator[TypeSurface]:
        """The types that have an extension member under one of the words."""
        for word in self._extending.keys() & words:
            for file in self._extending[word]:
                yield from (one for one in self.of_file(file).types if word in one.extensions)

    @cached_property
    def _declaring(self) -> dict[str, list[str]]:
        return self._directory.files_by(lambda contents: {*contents.outermost})

    @cached_property
    def _extending(self) -> dict[str, list[str]]:
        return self._directory.files_by(lambda contents: {*map(member_word, contents.extensions)})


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

    def enter(self, file: Surface) -> None:
        if file not in self._entered:
            self._entered.add(file)
            self._pending.append(file.imports)
            self._aliases += file.aliases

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
            reached += project.outermost(words)
            paths = (type_.path.split(".") for type_ in project.extending(names))
            self._pending += (Mentions(frozenset((f".{top}", *inner))) for top, *inner in paths)
        for type_ in reached:
            if type_ not in self.used:
                self.used.add(type_)
                self.enter(type_.file)
                self._pending.append(type_.header)
                reached += self._look_within(type_, self.seen.types, self.seen.names)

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
