"""Joins the two halves of each partial member. `source_assembly` joins the parts of types."""

from msgspec import structs

from purity._csharp.symbols.members import Event, Field, Member, Method, Property, Source
from purity._csharp.syntax.declarations import PropertyDeclaration


def join_partial_members(members: list[Member]) -> list[Member]:
    """The members, without each declaring half that has an implementing one."""
    declaring = {each.id: each for each in members if is_declaring_half(each)}
    if not declaring:
        return members
    joined = set()
    for member in members:
        half = declaring.get(member.id)
        if half and not is_declaring_half(member):
            _adopt(member, half)
            joined.add(half)
    return [member for member in members if member not in joined]


def is_declaring_half(member: Member) -> bool:
    if isinstance(member, Property | Event):
        member = member.accessors[0]
    return isinstance(member, Method) and member.is_unimplemented_partial


def _adopt(member: Member, half: Member) -> None:
    """Gives the implementing half what only the declaring half may say."""
    member.attributes += half.attributes
    if isinstance(member, Method | Property) and isinstance(half, Method | Property):
        member.parameters = tuple(
            structs.replace(
                own,
                is_optional=declared.is_optional,
                evaluate_default=declared.evaluate_default,
                attributes=own.attributes + declared.attributes,
            )
            for own, declared in zip(member.parameters, half.parameters, strict=False)
        )
    match member, half.source:
        case Property(backing_field=Field() as field), Source(
            syntax=PropertyDeclaration(initializer=initializer)
        ) as source if initializer is not None:
            field.source = structs.replace(source, body=initializer)
