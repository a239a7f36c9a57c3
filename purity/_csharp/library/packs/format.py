"""Reads a pack: its preamble, its sections and their lines. C# is left to `signatures`.

A scan that uses one pack reads every preamble, so all else is parsed when it is first needed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Final, NamedTuple

from msgspec import Struct

from purity._base.errors import InputError
from purity._csharp.library.entries import VERBS, Entry, parse_clauses
from purity._csharp.library.packs.coverage import Coverage
from purity._csharp.library.packs.text import (
    COMMENT,
    SUFFIX,
    Line,
    expanded,
    lines_of,
    shipped_texts,
    split_at_commas,
)
from purity._csharp.library.table import MemberPattern

FORMAT: Final = 1
STORES: Final = ("aspnetcore",)
"""The files of signatures in `data/dotnet` that a pack may take its types from."""
TRAITS: Final = ("immutable", "view", "sink", "unordered", "database")

_LISTS: Final = ("packages", "namespaces", "except", "needs", "signatures", "using")
# The patterns are compiled on first use, since a scan without packs needs none.
_SECTION_START: Final = r"\n(?=\[)"
_HEADER_END: Final = r"\n(?![ \t]+\S)"
_KEYWORDS: Final = (
    r"(?:(?:static|sealed|abstract|readonly|ref)\s+)*(class|struct|interface|enum|delegate)\s"
)
_DECLARED_NAME: Final = r"\s*([\w.]+)(<[^<>]*>)?"
_DELEGATE_NAME: Final = r".*?\s([\w.]+)(<[^<>()]*>)?\("
_TYPE_PATTERN: Final = r"[\w.*`]+"
_MEMBER_PATTERN: Final = r"(#ctor|[\w*]+)(?:\(([^()]*)\))?"
_SIGNATURE: Final = r"=>|;\s*\}?$"
_MACRO: Final = r"let ([A-Z][A-Z0-9_]+) *= *(.+)"
_OPERAND_BY_NAME: Final = r"this|arguments|fresh|static|\$\d+"
_VERBS_BY_NAME: Final = (
    *("writes", "consumes", "changes", "adopts", "disposes", "reads", "returns", "keeps", "runs"),
    *("holds", "wraps", "owns", "formats", "equates", "hashes", "compares"),
)
"""Those that can be applied to a member without a signature."""


class Meaning(Struct, frozen=True):
    """The right-hand side of a line."""

    pack: str
    line: Line
    clauses: tuple[str, ...]
    """The clauses that are in the table's language."""
    entry: Entry
    gives: str = ""
    """The result's type in C#, for a member without a signature."""
    is_vouched: bool = False
    """Whether the clauses are all that a member without a signature does."""


class Rule(NamedTuple):
    """A line that speaks of members by their names."""

    patterns: tuple[MemberPattern, ...]
    meaning: Meaning


class Signature(NamedTuple):
    line: Line
    texts: list[str]
    """In C#, with the braces expanded."""
    meaning: Meaning | None


class Declaration(NamedTuple):
    """A type that a section's header declares."""

    full_name: str
    kind: str
    text: str
    """In C#, with the type's simple name."""


class Section:
    def __init__(self, pack: "Pack", number: int, text: str) -> None:
        self.pack, self._text = pack, text
        (self.header,) = lines_of(pack.file, number, re.split(_HEADER_END, text, maxsplit=1)[0])
        inside = self.header.text[1:-1].strip()
        if not (inside and self.header.text.endswith("]")):
            raise self.header.error("expected types, or a declaration, between '[' and ']'")
        self.declarations: tuple[Declaration, ...] = ()
        if re.match(_KEYWORDS, inside):
            texts = expanded(pack.with_macros(inside), self.header)
            self.declarations = tuple(_declaration(text, self.header) for text in texts)
            self.types = tuple(declaration.full_name for declaration in self.declarations)
        else:
            self.types = tuple(_type_patterns(inside, self.header))

    @cached_property
    def _lines(self) -> list[Line]:
        return lines_of(self.pack.file, self.header.number, self._text)[1:]

    @property
    def is_enum(self) -> bool:
        return bool(self.declarations) and self.declarations[0].kind == "enum"

    @property
    def may_extend(self) -> bool:
        return bool(self.declarations) and self.header.text.startswith("[static")

    @cached_property
    def enum_members(self) -> list[str]:
        words = ((word, line) for line in self._lines for word in line.text.split())
        return [name.strip(",") for word, line in words for name in expanded(word, line)]

    @cached_property
    def traits(self) -> frozenset[str]:
        return frozenset(line.text for line in self._lines if line.text in TRAITS)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        lines = () if self.is_enum else self._lines
        return tuple(
            _rule(self.pack, line)
            for line in lines
            if line.text not in TRAITS and not re.search(_SIGNATURE, line.text)
        )

    @cached_property
    def signatures(self) -> dict[int, Signature]:
        """By the line's number."""
        lines = [line for line in self._lines if re.search(_SIGNATURE, line.text)]
        if lines and not self.declarations:
            raise lines[0].error("a signature needs a header such as [class Acme.Client] above it")
        return {line.number: _signature(self.pack, line) for line in lines}


class Pack:
    def __init__(self, name: str, file: str, text: str) -> None:
        self.name, self.file = name, file
        first_section = re.search(_SECTION_START, text)
        end = first_section.start() if first_section else len(text)
        self._body, self._body_line = text[end + 1 :], text.count("\n", 0, end) + 2
        self._macros: dict[str, str] = {}
        self.places: dict[str, Line] = {}
        """Where each word of the preamble's lists is written."""
        lists = self._read_preamble(lines_of(file, 1, COMMENT.sub("", text[:end])))
        self.coverage, self.needs = Coverage(lists), lists["needs"]
        self.stores, self.usings = lists["signatures"], lists["using"]
        for store in {*self.stores}.difference(STORES):
            raise self.places[store].error(f"no signatures {store!r}; there are {STORES[0]}'s")

    def _read_preamble(self, lines: Sequence[Line]) -> dict[str, list[str]]:
        _check_format(self.file, lines)
        lists: dict[str, list[str]] = {key: [] for key in _LISTS}
        for line in lines[1:]:
            key, *words = line.text.split()
            if macro := re.fullmatch(_MACRO, line.text):
                self._macros[macro[1]] = self.with_macros(macro[2])
            elif key in lists and words:
                names = [name for word in words for name in expanded(word, line)]
                lists[key] += names
                self.places.update(dict.fromkeys(names, line))
            else:
                raise line.error(
                    f"expected a [Type] header, 'let NAME = text', or names after one of "
                    f"{', '.join(_LISTS)}"
                )
        return lists

    def with_macros(self, text: str) -> str:
        if not self._macros:
            return text
        return re.sub(r"\w+", lambda word: self._macros.get(word[0], word[0]), text)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        sections, number = [], self._body_line
        for text in re.split(_SECTION_START, COMMENT.sub("", self._body)) if self._body else ():
            sections.append(Section(self, number, text))
            number += text.count("\n") + 1
        return tuple(sections)

    @cached_property
    def declared(self) -> dict[str, tuple[Declaration, Section]]:
        """By full name."""
        found = {}
        for section in self.sections:
            for declaration in section.declarations:
                if declaration.full_name in found:
                    raise section.header.error(f"{declaration.full_name} is declared twice")
                found[declaration.full_name] = declaration, section
        return found


@cache
def shipped_packs() -> dict[str, Pack]:
    return {name: Pack(name, name + SUFFIX, text) for name, text in shipped_texts().items()}


def _check_format(file: str, lines: Sequence[Line]) -> None:
    stated = re.fullmatch(r"format ([1-9]\d{0,8})", lines[0].text) if lines else None
    if stated is None:
        raise InputError(f"{file}:1: expected 'format {FORMAT}' before anything else")
    if int(stated[1]) > FORMAT:
        raise lines[0].error(f"{stated[0]} is newer than this purity reads; upgrade purity")


def _declaration(text: str, header: Line) -> Declaration:
    keywords = re.match(_KEYWORDS, text)
    pattern = _DELEGATE_NAME if keywords and keywords[1] == "delegate" else _DECLARED_NAME
    name = re.compile(pattern).match(text, keywords.end()) if keywords else None
    if not (keywords and name):
        raise header.error("expected a type's full name, as in [class Acme.Client]")
    arity = f"`{name[2].count(',') + 1}" if name[2] else ""
    simple = text[: name.start(1)] + name[1].rpartition(".")[2] + text[name.end(1) :]
    return Declaration(name[1] + arity, keywords[1], simple)


def _words(text: str) -> list[str]:
    """A family may go on after a comma, as it does on a continued line."""
    return re.sub(r",\s+", ",", text).split()


def _type_patterns(text: str, header: Line) -> Iterator[str]:
    for word in _words(text):
        for name in expanded(word, header):
            if not re.fullmatch(_TYPE_PATTERN, name):
                raise header.error(f"{name!r} is not a type, such as Acme.Box`1 or Acme.*Client")
            yield name


def _signature(pack: Pack, line: Line) -> Signature:
    declared, arrow, clauses = line.text.partition("=>")
    meaning = _meaning(pack, line, clauses) if arrow else None
    if meaning and (meaning.gives or meaning.is_vouched):
        raise line.error("'gives' and 'vouched' are for members without a signature")
    return Signature(line, expanded(pack.with_macros(declared).strip("; "), line), meaning)


def _rule(pack: Pack, line: Line) -> Rule:
    members, colon, clauses = line.text.partition(":")
    if not (colon and members):
        raise line.error("expected 'members : clauses', 'signature => clauses' or 'signature;'")
    patterns = []
    for word in _words(pack.with_macros(members)):
        for member in expanded(word, line):
            if not (found := re.fullmatch(_MEMBER_PATTERN, member)):
                raise line.error(
                    f"{member!r} is not a member, such as Add or Parse(String,..). "
                    "A signature has '=>' before its clauses"
                )
            parameters = None if found[2] is None else tuple(filter(None, found[2].split(",")))
            patterns.append(MemberPattern(found[1], parameters))
    return Rule(tuple(patterns), _meaning(pack, line, clauses))


def _meaning(pack: Pack, line: Line, text: str) -> Meaning:
    written = [" ".join(clause.split()) for clause in split_at_commas(pack.with_macros(text))]
    given = [clause for clause in written if clause.startswith("gives ")]
    clauses = tuple(clause for clause in written if clause not in (*given, "vouched"))
    entry = parse_clauses(", ".join(clauses), line.where) if clauses else Entry()
    if is_vouched := "vouched" in written:
        if entry.serializes or entry.deserializes:
            raise line.error("a serialiser needs a signature, and cannot be vouched for")
        if entry.sends:
            raise line.error("a mediator needs a signature, and cannot be vouched for")
        for verb in (*VERBS, "calls", "heeds", "registers"):
            if getattr(entry, verb) and verb not in _VERBS_BY_NAME:
                raise line.error(f"{verb!r} needs a signature, and cannot be vouched for")
        for name in (name for verb in VERBS for name in getattr(entry, verb)):
            if not re.fullmatch(_OPERAND_BY_NAME, name):
                raise line.error(f"without a signature, write {name!r} by position: $0, $1, ...")
    gives = given[0].removeprefix("gives ") if given else ""
    return Meaning(pack.name, line, clauses, entry, gives, is_vouched)
