"""Finds the lines of a shipped pack that can have no effect."""

from collections.abc import Iterator

from purity._base.wildcards import matches
from purity._csharp.library.conventions import simple_name
from purity._csharp.library.packs.format import Pack, Section
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.library.table import MemberPattern
from purity._csharp.symbols.members import Field, Method


def shadowed_entries(pack: Pack) -> Iterator[str]:
    """The names that an earlier line of their section takes, since the first match wins."""
    for section in pack.sections:
        earlier: list[tuple[MemberPattern, str]] = []
        for patterns, meaning in section.rules:
            for member in patterns:
                for taker, where in earlier:
                    takes_overloads = taker.parameters in (None, member.parameters)
                    if takes_overloads and matches(taker.name, member.name):
                        yield f"{meaning.line.where}: {member.name} is decided at {where}"
                        break
            earlier += ((member, meaning.line.where) for member in patterns)


def idle_entries(packs: PackSet, pack: Pack) -> Iterator[str]:
    """The names that match nothing in the stored signatures, which have every member.

    A line with `gives` or `vouched` is meant for members that have no signature.
    """
    stores = [library for library in packs.libraries([pack.name]) if library.pack is None]
    for section in (section for section in pack.sections if stores and not section.declarations):
        names = [name for store in stores for name in store.type_names if _is_about(section, name)]
        for pattern in section.types:
            if not any(matches(pattern, name) for name in names):
                yield f"{section.header.where}: no type matches {pattern}"
        types = (store.defined_type(name) for store in stores for name in names)
        members = [
            (member.name.replace(".", "#"), _parameter_types(member))
            for definition in filter(None, types)
            for member in definition.all_members
            if isinstance(member, Method | Field)
        ]
        for patterns, meaning in section.rules:
            for member in () if meaning.gives or meaning.is_vouched else patterns:
                if not any(member.matches(*candidate) for candidate in members):
                    yield f"{meaning.line.where}: no member matches {member.name}"


def _is_about(section: Section, full_name: str) -> bool:
    return any(matches(pattern, full_name) for pattern in section.types)


def _parameter_types(member: Method | Field) -> list[str]:
    parameters = member.parameters if isinstance(member, Method) else ()
    return [simple_name(parameter.type) for parameter in parameters]
