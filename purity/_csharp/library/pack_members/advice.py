"""Tells the binder what one compilation's packs say of a member that it could not find."""

from collections.abc import Sequence
from functools import partial
from typing import Final, cast

from purity._analysis.ir.program import name_of
from purity._base.errors import InputError
from purity._csharp.library.conventions import pack_meaning, simple_name
from purity._csharp.library.packs.catalogue import Catalogue
from purity._csharp.library.packs.format import Meaning
from purity._csharp.library.packs.signatures import Names, parse_type
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.metadata.records import TypeReference
from purity._csharp.symbols.advice import Advice
from purity._csharp.symbols.library_members import Linker
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Type, TypeParameter

_TYPE_ARGUMENTS: Final = ("T", "T2", "T3", "T4")


class PackAdviser:
    def __init__(self, packs: PackSet, names: Sequence[str]) -> None:
        self.packs = packs
        self._catalogue = Catalogue(packs.packs[name] for name in names)
        self._results: dict[tuple[str, int], TypeReference] = {}

    def covers(self, namespace: str) -> bool:
        return any(pack.coverage.has_namespace(namespace) for pack in self._catalogue.packs)

    def describes(self, type_name: str) -> bool:
        return bool(self._catalogue.sections_of(type_name))

    def on_name(
        self,
        owner: str,
        member: str,
        argument_types: Sequence[Type | None],
        type_arguments: Sequence[Type],
    ) -> Advice | None:
        match = self._catalogue.match(owner, member, [*map(simple_name, argument_types)])
        if match is None:
            return None
        meaning = match.meaning
        return Advice(
            meaning.pack,
            f"{owner}.{member}",
            meaning.clauses,
            meaning.is_vouched and meaning.entry.cause is None,
            match.names_type,
            match.names_member,
            self._result(meaning, type_arguments),
        )

    def on_overloads(self, methods: Sequence[Method]) -> Advice | None:
        meanings = [*filter(None, (pack_meaning(method.definition) for method in methods))]
        if not meanings or len(meanings) < len(methods):
            return None
        shared = set.intersection(*map(_about_receiver, meanings, methods))
        name = name_of(methods[0].definition.key)
        return Advice(meanings[0].pack, name, tuple(sorted(shared))) if shared else None

    def _result(self, meaning: Meaning, type_arguments: Sequence[Type]) -> Type | None:
        if not meaning.gives:
            return None
        place = meaning.pack, meaning.line.number
        if place not in self._results:
            self._results[place] = result_reference(self.packs, meaning)
        own = self.packs.libraries([meaning.pack])[0]
        # The linker only indexes its method's parameters, so arguments can stand in for them.
        given = cast("tuple[TypeParameter, ...]", tuple(type_arguments))
        return Linker(own.find_referenced_type, (), given).type(self._results[place])


def result_reference(packs: PackSet, meaning: Meaning) -> TypeReference:
    """A result may be of a type that has no signatures, if a section speaks of it."""
    pack, syntax = packs.packs[meaning.pack], parse_type(meaning.gives, meaning.line)
    declared = partial(packs.kind_of, pack)

    def named(full_name: str) -> str | None:
        sections = packs.catalogue.sections_of(full_name)
        is_named = any(full_name in section.types for section in sections)
        return declared(full_name) or ("class" if is_named else None)

    def matched(full_name: str) -> str | None:
        return named(full_name) or ("class" if packs.catalogue.sections_of(full_name) else None)

    namespaces = (*pack.usings, *pack.coverage.namespaces)
    try:
        return Names(named, namespaces, meaning.line, (), _TYPE_ARGUMENTS).type(syntax)
    except InputError:  # A wildcard would match under any namespace, so the name must be full.
        return Names(matched, (), meaning.line, (), _TYPE_ARGUMENTS).type(syntax)


def _about_receiver(meaning: Meaning, method: Method) -> set[str]:
    """The clauses that hold whatever the parameters are."""
    clauses = {clause for clause in meaning.clauses if " " not in clause} - {"pure", "cultural"}
    receiver = {"$0", method.parameters[0].name} if method.is_extension else {"this"}
    if receiver.intersection(meaning.entry.writes):
        clauses.add("writes this")
    return clauses | {"keeps arguments"} if clauses else clauses
