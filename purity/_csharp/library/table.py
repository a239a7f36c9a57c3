"""The curated table of .NET's effects: reads `data/dotnet/effects` and looks members up in it.

The table knows members by name alone. It knows neither signatures nor inheritance, so falling back
from an override to the member that it overrides is left to the caller, as is asking about an
explicit implementation by its interface's name. `docs/catalogue.md` describes the format.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Final, NamedTuple, Self

from msgspec import Struct

from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._base.wildcards import matches
from purity._csharp.library.entries import Entry, parse_clauses

FORMAT: Final = "format 1"
"""The first line of every file."""

_COMMENT: Final = re.compile(r"#(?!ctor).*")
_SECTION_START: Final = re.compile(r"\n(?=\[)")
_HEADER: Final = re.compile(r"\[\s*([^]\s][^]]*)\][ \t]*$", re.MULTILINE)
_PATTERN: Final = re.compile(r"(#ctor|[\w*]+)(?:\(([^()]*)\))?")
_TRAITS: Final = ("immutable", "view", "sink", "unordered")


class _Line(NamedTuple):
    """A line with its continuations, less comments."""

    where: str
    text: str


class MemberPattern(Struct, frozen=True):
    """A name with wildcards and, unless it stands for every overload, a parameter list."""

    name: str
    parameters: tuple[str, ...] | None

    def matches(self, name: str, parameter_types: Sequence[str]) -> bool:
        return matches(self.name, name) and (
            self.parameters is None or _fits(self.parameters, parameter_types)
        )


class Rule(Struct, frozen=True):
    """One line of the table: some members, and what they do."""

    where: str
    patterns: tuple[MemberPattern, ...]
    entry: Entry


class Section:
    """A header and the lines under it. These are parsed when first needed, as most never are."""

    def __init__(self, file: str, line: int, text: str) -> None:
        self._file, self._line, self._text = file, line, text
        self.where = f"{file}:{line}"
        header = _HEADER.match(text)
        if not header:
            raise InputError(f"{self.where}: expected type names between '[' and ']'")
        self.types = tuple(header[1].split())

    @cached_property
    def _lines(self) -> list[_Line]:
        return _lines(self._file, self._line, self._text)[1:]

    @cached_property
    def traits(self) -> frozenset[str]:
        return frozenset(line.text for line in self._lines if line.text in _TRAITS)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(_parse_rule(line) for line in self._lines if line.text not in _TRAITS)


class Table:
    """Entries by member. A type goes by its documentation ID's name, such as ``System.Span`1``."""

    def __init__(self, sections: Iterable[Section]) -> None:
        self.sections = tuple(sections)
        self._exact: dict[str, list[Section]] = {}
        self._wildcards: list[tuple[str, str, Section]] = []
        """Each with the text before its first star, which rules out most types cheaply."""
        self._by_type: dict[str, tuple[Section, ...]] = {}
        for section in self.sections:
            for name in section.types:
                if "*" in name:
                    self._wildcards.append((name.partition("*")[0], name, section))
                else:
                    self._exact.setdefault(name, []).append(section)

    @classmethod
    def parse(cls, files: Iterable[tuple[str, str]]) -> Self:
        """Builds a table from pairs of a file's name and its text."""
        return cls(section for name, text in files for section in _sections(name, text))

    def entry(
        self, type_name: str, member_name: str, parameter_types: Sequence[str]
    ) -> Entry | None:
        """What a member does, or None if the table does not say.

        A parameter's type is its simple name in metadata, without arity or `ref`: `Int32`,
        `Object[]`, `Byte*`, `IEnumerable`, `T`.
        """
        rule = self.rule(type_name, member_name, parameter_types)
        return rule.entry if rule else None

    def rule(self, type_name: str, member_name: str, parameter_types: Sequence[str]) -> Rule | None:
        """The first line that matches a member."""
        for section in self.sections_of(type_name):
            for rule in section.rules:
                if any(pattern.matches(member_name, parameter_types) for pattern in rule.patterns):
                    return rule
        return None

    def is_immutable(self, type_name: str) -> bool:
        """Whether instances never change, and hold nothing mutable but their generic contents."""
        return self.has_trait(type_name, "immutable")

    def is_view(self, type_name: str) -> bool:
        """Whether the type is a struct that only points at storage that others own."""
        return self.has_trait(type_name, "view")

    def has_trait(self, type_name: str, trait: str) -> bool:
        return any(trait in section.traits for section in self.sections_of(type_name))

    def sections_of(self, type_name: str) -> tuple[Section, ...]:
        """The sections about a type: those that name it, then those with a wildcard for it."""
        if type_name not in self._by_type:
            self._by_type[type_name] = (
                *self._exact.get(type_name, ()),
                *(
                    section
                    for prefix, name, section in self._wildcards
                    if type_name.startswith(prefix) and matches(name, type_name)
                ),
            )
        return self._by_type[type_name]


@cache
def load_table() -> Table:
    """The table that ships with the tool."""
    folder = asset_folder("data") / "dotnet" / "effects"
    paths = sorted(path for path in folder.iterdir() if path.suffix == ".txt")
    return Table.parse((path.name, path.read_text(encoding="utf-8")) for path in paths)


def _sections(file: str, text: str) -> Iterator[Section]:
    preamble, *sections = _SECTION_START.split(_COMMENT.sub("", text))
    lines = _lines(file, 1, preamble)
    if not lines or lines[0].text != FORMAT:
        raise InputError(f"{file}:1: expected {FORMAT!r} before anything else")
    if len(lines) > 1:
        raise InputError(f"{lines[1].where}: expected a [Type] header before this line")
    line = preamble.count("\n") + 2
    for section in sections:
        yield Section(file, line, section)
        line += section.count("\n") + 1


def _lines(file: str, first: int, text: str) -> list[_Line]:
    lines: list[_Line] = []
    for number, line in enumerate(text.splitlines(), start=first):
        if not (content := line.strip()):
            continue
        if line[0].isspace() and lines:
            lines[-1] = _Line(lines[-1].where, f"{lines[-1].text} {content}")
        else:
            lines.append(_Line(f"{file}:{number}", content))
    return lines


def _parse_rule(line: _Line) -> Rule:
    members, colon, clauses = line.text.partition(":")
    if not colon or not members:
        raise InputError(f"{line.where}: expected 'members : clauses', or a trait such as 'view'")
    patterns = tuple(_parse_pattern(word, line.where) for word in members.split())
    return Rule(line.where, patterns, parse_clauses(clauses, line.where))


def _parse_pattern(word: str, where: str) -> MemberPattern:
    if not (match := _PATTERN.fullmatch(word)):
        raise InputError(f"{where}: {word!r} is not a member, such as Add or Parse(String,..)")
    name, parameters = match.groups()
    if parameters is None:
        return MemberPattern(name, None)
    return MemberPattern(name, tuple(parameters.split(",")) if parameters else ())


def _fits(pattern: Sequence[str], types: Sequence[str]) -> bool:
    if not pattern:
        return not types
    if pattern[0] == "..":
        return any(_fits(pattern[1:], types[skip:]) for skip in range(len(types) + 1))
    return bool(types) and pattern[0] in ("*", types[0]) and _fits(pattern[1:], types[1:])
