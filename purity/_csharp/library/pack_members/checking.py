"""Reads the whole of a pack, which a scan does only as far as it needs, to find its mistakes."""

from collections.abc import Iterator, Sequence
from typing import Final

from purity._csharp.library.conventions import simple_name
from purity._csharp.library.entries import VERBS
from purity._csharp.library.pack_members.advice import result_reference
from purity._csharp.library.pack_members.virtuals import virtuals_named
from purity._csharp.library.packs.format import Meaning, Pack, Section
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.library.table import MemberPattern
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import TypeDefinition

_ORIGINS: Final = ("fresh", "static", "database", "unknown")
"""What `returns` takes besides names."""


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
    for section in pack.sections:
        types = (library.defined_type(declared.full_name) for declared in section.declarations)
        members = (member for type_ in filter(None, types) for member in type_.all_members)
        methods = [member for member in members if isinstance(member, Method)]
        for meaning, described in _lines_with_members(section, methods):
            _check_names(meaning, described)


def _lines_with_members(
    section: Section, methods: Sequence[Method]
) -> Iterator[tuple[Meaning, list[Method]]]:
    for row, signature in section.signatures.items():
        if signature.meaning:
            yield signature.meaning, [method for method in methods if method.row == row]
    for patterns, meaning in section.rules:
        if not (meaning.gives or meaning.is_vouched):  # Those are for members with no signature.
            yield meaning, [method for method in methods if _is_matched(method, patterns)]


def _is_matched(method: Method, patterns: Sequence[MemberPattern]) -> bool:
    name = method.name.replace(".", "#")
    types = [simple_name(parameter.type) for parameter in method.parameters]
    return any(pattern.matches(name, types) for pattern in patterns)


def _check_names(meaning: Meaning, methods: Sequence[Method]) -> None:
    """A clause about a name that nothing has would say nothing, and so hide an effect."""
    known = {name for method in methods for name in _names_in(method)}
    for verb in (verb for verb in VERBS if methods and verb != "amends"):
        for name in getattr(meaning.entry, verb):
            if name not in known and not (verb == "returns" and name in _ORIGINS):
                raise meaning.line.error(f"no member of this line has a parameter {name!r}")


def _names_in(method: Method) -> Iterator[str]:
    yield from ("arguments",) if method.is_static else ("this", "arguments")
    for position, parameter in enumerate(method.parameters):
        yield from (parameter.name, f"${position}")
    generic = (*method.type_parameters, *method.owner.definition.type_parameters)
    yield from (parameter.name for parameter in generic)
