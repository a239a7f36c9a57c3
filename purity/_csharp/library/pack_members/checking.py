"""Reads the whole of a pack, which a scan does only as far as it needs, to find its mistakes."""

from purity._csharp.library.pack_members.advice import result_reference
from purity._csharp.library.pack_members.virtuals import virtuals_named
from purity._csharp.library.packs.format import Pack
from purity._csharp.library.packs.symbols import PackSet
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
