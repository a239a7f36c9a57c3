"""Finds the lines whose meaning would differ under the answers that are not analysed.

They are the lines of a doubtful `#if` or file, and all that name something declared there.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.errors import Notice
from purity._csharp.syntax import declarations as syntax
from purity._csharp.syntax.literals import words
from purity._csharp.syntax.parser import parse
from purity._csharp.syntax.preprocessor import branch_directives
from purity._csharp.syntax.scanner import skeleton
from purity._project.workspace.model import Source
from purity._scan.reading.inputs import Inputs
from purity._scan.reading.scenarios import Variant

_LINE_END: Final = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")
_USING: Final = re.compile(rb"\s*using\b")
_GLOBAL_USING: Final = re.compile(rb"\s*global\s+using\b")
_WITH_CODE: Final = (syntax.MethodDeclaration, syntax.PropertyDeclaration)
_ACCESS: Final = ("public", "protected", "internal")
_CALLED_UNNAMED: Final = re.compile(
    r"this|Add|CompareTo|Current|Deconstruct|Dispose(?:Async)?|Equals|GetAwaiter|GetHashCode"
    r"|Get(?:Async)?Enumerator|MoveNext(?:Async)?|ToString"
)


class Unsettled(NamedTuple):
    """The doubtful part of one file."""

    file: str
    lines: tuple[int, ...]
    words: tuple[str, ...]
    """The words in the code that may be compiled or not. It may use any member so named."""


class _Region(NamedTuple):
    """What a file's own doubtful code holds."""

    lines: frozenset[int]
    words: tuple[str, ...]
    local_names: frozenset[str]
    shared_names: frozenset[str]
    has_global_using: bool
    hides_methods: bool


class DoubtFinder:
    def __init__(self, inputs: Inputs) -> None:
        self._sources = inputs.sources
        self._region = cache(self._region_in)
        self._mentions = cache(self._mentions_in)
        self.notices: set[Notice] = set()
        self.has_searched = False
        """Whether any answer so far has depended on the text of a file."""

    def unsettled(self, variants: Mapping[str, Variant]) -> dict[str, tuple[Unsettled, ...]]:
        """The doubtful parts of each project's files. Empty if no project has any."""
        regions = {name: dict(self._regions_of(variant)) for name, variant in variants.items()}
        every = [region for own in regions.values() for region in own.values()]
        if not every:
            return {}
        shared = frozenset[str]().union(*(region.shared_names for region in every))
        return {
            name: tuple(self._spread(variant.target.sources, regions[name], shared))
            for name, variant in variants.items()
        }

    def _regions_of(self, variant: Variant) -> Iterator[tuple[Source, _Region]]:
        target, doubt = variant
        for source in target.sources if doubt.conditions or doubt.sources else ():
            if source.path in self._sources:
                self.has_searched = True
                is_whole = source in doubt.sources
                if region := self._region(source.path, target.symbols, doubt.conditions, is_whole):
                    yield source, region
                    if region.hides_methods and source.listed:
                        message = "it is built in too many ways for all of its methods to be read"
                        self.notices.add(Notice(source.name, f"{message}; see --define", True))

    def _spread(
        self, sources: Sequence[Source], regions: Mapping[Source, _Region], shared: frozenset[str]
    ) -> Iterator[Unsettled]:
        is_everywhere = any(region.has_global_using for region in regions.values())
        for source in (source for source in sources if source.path in self._sources):
            region = regions.get(source)
            lines = self._mentions(source.path, shared | region.local_names if region else shared)
            if is_everywhere:
                lines = _all_lines(self._text(source.path))
            if lines := lines | region.lines if region else lines:
                yield Unsettled(source.name, tuple(sorted(lines)), region.words if region else ())

    def _mentions_in(self, path: Path, names: frozenset[str]) -> frozenset[int]:
        text = self._text(path) if names else ""
        if names.isdisjoint(re.findall(r"\w+", text)):
            return frozenset()
        lines = enumerate(_LINE_END.split(text), 1)
        code = ((number, line) for number, line in lines if not line.lstrip().startswith("//"))
        return frozenset(number for number, line in code if not names.isdisjoint(words(line)))

    def _region_in(
        self, path: Path, symbols: frozenset[str], conditions: frozenset[str], is_whole: bool
    ) -> _Region | None:
        text = self._text(path)
        opened, lines = _opened(text, conditions)
        if not (lines := _all_lines(text) if is_whole else lines):
            return None
        code = dict(enumerate(skeleton(opened, symbols)[0].split(b"\n"), 1))
        lines = frozenset(number for number in lines if code.get(number, b"").strip())
        read = dict(enumerate(skeleton(text, symbols)[0].split(b"\n"), 1))
        hidden = {number for number in lines if not read[number].strip()}
        unit = parse(opened, symbols)
        declared = list(_declarations(unit.members, None))
        outside = set(lines).difference(
            *(_lines_of(one) for one, _ in declared if _is_leaf(one, lines))
        )
        is_broken = bool(unit.problems) or not all(_USING.match(code[line]) for line in outside)

        local, shared = set[str](), set(unit.unread)
        for declaration, owner in declared:
            if is_broken or _is_redeclared(declaration, lines):
                is_local = _is_private(declaration, owner) and "partial" not in text
                (local if is_local else shared).add(declaration.name)
                if owner and _runs_unnamed(declaration):
                    shared.add(owner.name)
        written = enumerate(_LINE_END.split(text), 1)
        return _Region(
            _all_lines(text) if outside or is_broken else lines,
            words("\n".join(line for number, line in written if number in lines)),
            frozenset(local),
            frozenset(shared),
            any(_GLOBAL_USING.match(code[line]) for line in outside),
            any(one.line in hidden for one, _ in declared if isinstance(one, _WITH_CODE)),
        )

    def _text(self, path: Path) -> str:
        return self._sources[path].data.decode()


def _opened(text: str, conditions: frozenset[str]) -> tuple[str, frozenset[int]]:
    """The text with every branch of each doubtful `#if` compiled, and those branches' lines."""
    if not conditions:
        return text, frozenset()
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    chains: list[list[re.Match[str]]] = []
    doubtful: list[list[re.Match[str]]] = []
    is_tested, is_balanced = False, True
    for directive in branch_directives(text):
        is_tested |= directive[2].strip() in conditions
        if directive[1] == "if":
            chains.append([])
        if not chains:
            is_balanced = False
            continue
        chains[-1].append(directive)
        if directive[1] == "endif":
            chain = chains.pop()
            if any(link[2].strip() in conditions for link in chain):
                doubtful.append(chain)
    if is_tested and (chains or not is_balanced):
        return text, _all_lines(text)
    characters, lines = list(text) if doubtful else [], set[int]()
    for chain in doubtful:
        first, last = (bisect_right(starts, link.start()) for link in (chain[0], chain[-1]))
        lines.update(range(first, last + 1))
        for link in chain:
            characters[link.start() : link.end()] = " " * len(link[0])
    return "".join(characters) or text, frozenset(lines)


def _declarations(
    members: Sequence[object], owner: syntax.TypeDeclaration | None
) -> Iterator[tuple[syntax.Declaration, syntax.TypeDeclaration | None]]:
    """Every declaration, at any depth, with the type around it."""
    for member in members:
        if isinstance(member, syntax.NamespaceDeclaration | syntax.ExtensionBlock):
            yield from _declarations(member.members, owner)
        elif isinstance(member, syntax.Declaration):
            yield member, owner
            if isinstance(member, syntax.TypeDeclaration):
                yield from _declarations(member.members, member)


def _is_leaf(declaration: syntax.Declaration, lines: frozenset[int]) -> bool:
    """Whether it accounts for the doubtful lines in it. A type does only if all of it is so."""
    ends = declaration.extent.first_line, declaration.extent.last_line
    return not isinstance(declaration, syntax.TypeDeclaration) or lines.issuperset(ends)


def _is_redeclared(declaration: syntax.Declaration, lines: frozenset[int]) -> bool:
    """Whether more than a body is in doubt."""
    if isinstance(declaration, (*_WITH_CODE, syntax.TypeDeclaration)):
        parameters = getattr(declaration, "parameters", None) or ()
        accessors = getattr(declaration, "accessors", ())
        heading = range(declaration.extent.first_line, declaration.line + 1)
        return not lines.isdisjoint((*heading, *(part.line for part in (*parameters, *accessors))))
    return not lines.isdisjoint(_lines_of(declaration))


def _is_private(declaration: syntax.Declaration, owner: syntax.TypeDeclaration | None) -> bool:
    is_open = any(modifier in _ACCESS for modifier in declaration.modifiers)
    is_explicit = isinstance(declaration, _WITH_CODE) and declaration.explicit_interface is not None
    return owner is not None and owner.kind in ("class", "struct") and not (is_open or is_explicit)


def _runs_unnamed(declaration: syntax.Declaration) -> bool:
    """Whether code can run it without naming it, so that its type's name must stand for it."""
    match declaration:
        case syntax.MethodDeclaration(kind=kind) if kind != "method":
            return True
        case syntax.FieldDeclaration() | syntax.PropertyDeclaration() if declaration.initializer:
            return "const" not in declaration.modifiers
    return bool(_CALLED_UNNAMED.fullmatch(declaration.name))


def _lines_of(declaration: syntax.Declaration) -> range:
    return range(declaration.extent.first_line, declaration.extent.last_line + 1)


def _all_lines(text: str) -> frozenset[int]:
    return frozenset(range(1, len(_LINE_END.findall(text)) + 2))
