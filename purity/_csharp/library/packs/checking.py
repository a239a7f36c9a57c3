"""Reads the whole of a pack, which a scan does only as far as it needs, to find its mistakes."""

from collections.abc import Iterator

from purity._csharp.library.conventions import simple_name
from purity._csharp.library.packs.advice import result_reference
from purity._csharp.library.packs.format import Pack, Section, matches
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.library.packs.virtuals import virtuals_named
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import TypeDefinition


def check_pack(packs: PackSet, pack: Pack) -> None:
    """Raises `InputError` for the first line that cannot be used."""
    library = packs.libraries([pack.name])[0]
    for section in pack.sections:
        for signature in section.signatures.values():
            if signature.line.text.startswith("+async") and "(" not in signature.texts[0]:
                raise signature.line.error("only a method can have '+async'")
        for rule in section.rules:
            if rule.meaning.gives:
                result_reference(packs, rule.meaning)
        signed = (signature.meaning for signature in section.signatures.values())
        for meaning in (*filter(None, signed), *(rule.meaning for rule in section.rules)):
            for name in meaning.entry.calls:
                if not any(virtuals_named(packs, name)):
                    raise meaning.line.error(f"no virtual member of a pack's type matches {name}")
    for full_name, (_, section) in pack.declared.items():
        definition = library.defined_type(full_name)
        ancestors: list[TypeDefinition] = [definition] if definition else []
        for ancestor in ancestors:
            for base in filter(None, (ancestor.bases.base_type, *ancestor.bases.interfaces)):
                if base.definition is definition:
                    raise section.header.error(f"{full_name} derives from itself")
                if base.definition not in ancestors:
                    ancestors.append(base.definition)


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
