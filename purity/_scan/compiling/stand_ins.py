"""Cautious substitutes for what a bug kept from being compiled. They rely on as little as they can.

Each is written so that whatever depends on it becomes unknown, and nothing becomes pure.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from purity._analysis.ir.instructions import Protocol, TypeRef
from purity._analysis.ir.program import FieldOutline, Procedure, Role, TypeOutline
from purity._analysis.ir.unseen import unseen
from purity._analysis.verdicts.judging import Listing
from purity._base.spans import unpack
from purity._base.vocabulary import Blocker
from purity._csharp.symbols.members import Field, Member, Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import TypeDefinition
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    Accessor,
    ExtensionBlock,
    MethodDeclaration,
    PropertyDeclaration,
)


def procedure(key: str, owner: TypeDefinition, failure: Blocker) -> Procedure:
    return unseen(Procedure(key, Role.METHOD, (), 0, (), key, owner.key), *failure)


def unread_code(owner: TypeDefinition, failure: Blocker) -> Procedure:
    """Stands for any code of a type, and puts all of that type's fields in doubt."""
    return procedure(f"{owner.key_prefix}M:{owner.full_name}.?", owner, failure)


def outline(definition: SourceType, runs: Procedure, *, is_test: bool) -> TypeOutline:
    """A type that answers every dispatched call with `runs`."""
    ancestors = _possible_ancestors(definition)
    slots = [
        member.key
        for owner in (definition, *ancestors)
        for member in readable_members(owner)
        if isinstance(member, Method)
    ]
    return TypeOutline(
        definition.key,
        supertypes=tuple(TypeRef(each.key) for each in ancestors),
        implementations=dict.fromkeys((*slots, *(each.value for each in Protocol)), (runs.key,)),
        is_source=True,
        is_sealed=definition.is_sealed,
        is_abstract=definition.is_abstract,
        fields=tuple(
            FieldOutline(
                each.key,
                "",
                each.is_readonly,
                not each.is_readonly,
                holds_delegate=False,
                is_event=each.is_event,
            )
            for each in readable_members(definition)
            if isinstance(each, Field) and not each.is_const
        ),
        is_test=is_test,
    )


def readable_members(definition: TypeDefinition) -> Sequence[Member]:
    """Members that cannot be read cannot be bound to either, so no call names them."""
    with suppress(Exception):
        return definition.all_members
    return ()


def _possible_ancestors(definition: SourceType) -> Sequence[TypeDefinition]:
    with suppress(Exception):
        return [each.definition for each in definition.supertypes]
    visible = (definition.compilation, *definition.compilation.references)
    types = (each for compilation in visible for each in compilation.source_types)
    return [each for each in types if not each.is_sealed and each is not definition]


def listings(definition: SourceType, failure: Blocker) -> Iterator[Listing]:
    """A type's methods, from its syntax alone. In their IDs, `?` stands for the parameters."""
    seen: Counter[str] = Counter()
    for part in definition.parts:
        for name, kind, syntax in _written(part.syntax.members):
            seen[name] += 1
            id_ = f"M:{definition.full_name}.{name}({'?' * seen[name]})"
            spans = unpack(syntax.span), syntax.extent.span
            yield Listing(definition.key_prefix + id_, id_, part.file, *spans, kind, failure, ())


def _written(
    members: Sequence[tree.Node],
) -> Iterator[tuple[str, str, MethodDeclaration | Accessor]]:
    for member in members:
        match member:
            case MethodDeclaration():
                kinds = {"destructor": "finalizer", "conversion": "operator"}
                yield member.name, kinds.get(member.kind, member.kind), member
            case PropertyDeclaration():
                for each in member.accessors:
                    if each.body is not None:
                        yield f"{each.name}_{member.name}", "accessor", each
            case ExtensionBlock():
                yield from _written(member.members)
