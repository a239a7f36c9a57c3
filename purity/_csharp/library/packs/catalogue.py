"""Finds what some packs say of a member that is known by its type's name and its own."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from purity._base.wildcards import matches
from purity._csharp.library.packs.format import Meaning, Pack, Section


class Match(NamedTuple):
    meaning: Meaning
    names_type: bool
    """Whether the section names the type without a wildcard."""
    names_member: bool


class Catalogue:
    """The first line that matches wins. Sections that name a type come before its wildcards."""

    def __init__(self, packs: Iterable[Pack]) -> None:
        self.packs = tuple(packs)
        self._matches: dict[tuple[str, ...], Match | None] = {}
        self._by_type: dict[str, tuple[Section, ...]] = {}

    @cached_property
    def _index(self) -> tuple[dict[str, list[Section]], list[tuple[str, Section]]]:
        exact: dict[str, list[Section]] = {}
        wildcards = []
        for section in (section for pack in self.packs for section in pack.sections):
            for name in section.types:
                if "*" in name:
                    wildcards.append((name, section))
                else:
                    exact.setdefault(name, []).append(section)
        return exact, wildcards

    @cached_property
    def has_databases(self) -> bool:
        return any("database" in section.traits for pack in self.packs for section in pack.sections)

    def sections_of(self, type_name: str) -> tuple[Section, ...]:
        if type_name not in self._by_type:
            exact, wildcards = self._index
            self._by_type[type_name] = (
                *exact.get(type_name, ()),
                *(section for pattern, section in wildcards if matches(pattern, type_name)),
            )
        return self._by_type[type_name]

    def match(self, type_name: str, member: str, parameter_types: Sequence[str]) -> Match | None:
        """A pack that names the member wins over another's wildcard, whichever comes first."""
        key = (type_name, member, *parameter_types)
        if key not in self._matches:
            self._matches[key] = self._match(type_name, member, parameter_types)
        return self._matches[key]

    def _match(self, type_name: str, member: str, parameter_types: Sequence[str]) -> Match | None:
        first_by_pack: dict[str, Match] = {}
        for section in self.sections_of(type_name):
            if section.pack.name in first_by_pack:
                continue
            found = (
                Match(meaning, type_name in section.types, "*" not in pattern.name)
                for patterns, meaning in section.rules
                for pattern in patterns
                if pattern.matches(member, parameter_types)
            )
            if first := next(found, None):
                first_by_pack[section.pack.name] = first
        return max(first_by_pack.values(), key=_precision, default=None)

    def has_trait(self, type_name: str, trait: str) -> bool:
        return any(trait in section.traits for section in self.sections_of(type_name))


def _precision(match: Match) -> tuple[bool, bool, bool]:
    """A line that keeps its family unknown yields to one that knows the family."""
    return match.names_type, match.names_member, match.meaning.is_vouched
