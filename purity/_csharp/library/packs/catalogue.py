"""Finds what some packs say of a member that is known by its type's name and its own."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from purity._csharp.library.packs.format import Meaning, Pack, Section, matches


class Match(NamedTuple):
    meaning: Meaning
    names_type: bool
    """Whether the section names the type without a wildcard."""
    names_member: bool


class Catalogue:
    """The first line that matches wins. Sections that name a type come before its wildcards."""

    def __init__(self, packs: Iterable[Pack]) -> None:
        self.packs = tuple(packs)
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

    def sections_of(self, type_name: str) -> tuple[Section, ...]:
        if type_name not in self._by_type:
            exact, wildcards = self._index
            self._by_type[type_name] = (
                *exact.get(type_name, ()),
                *(section for pattern, section in wildcards if matches(pattern, type_name)),
            )
        return self._by_type[type_name]

    def match(self, type_name: str, member: str, parameter_types: Sequence[str]) -> Match | None:
        for section in self.sections_of(type_name):
            for patterns, meaning in section.rules:
                for pattern in patterns:
                    if pattern.matches(member, parameter_types):
                        return Match(meaning, type_name in section.types, "*" not in pattern.name)
        return None

    def has_trait(self, type_name: str, trait: str) -> bool:
        return any(trait in section.traits for section in self.sections_of(type_name))
