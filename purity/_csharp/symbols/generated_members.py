"""Lets a member that stands for a generator's output give way to the real one."""

from purity._csharp.symbols.members import Member, Method
from purity._csharp.symbols.partial_members import is_declaring_half
from purity._csharp.syntax.declarations import Declaration


def without_superseded(namesakes: list[Member]) -> list[Member]:
    """Of two stand-ins for one member, as two parts of a type may ask for, the first is kept."""
    kept = [member for member in namesakes if not is_generated(member)]
    for stand_in in filter(is_generated, namesakes):
        if not any(_supersedes(member, stand_in) for member in kept):
            kept.append(stand_in)
    return kept


def is_generated(member: Member) -> bool:
    syntax = member.source and member.source.syntax
    return isinstance(syntax, Declaration) and syntax.extent.is_generated


def _supersedes(member: Member, stand_in: Member) -> bool:
    if isinstance(member, Method) and isinstance(stand_in, Method):
        # Where a library is missing, one type can have two spellings in an ID.
        is_real = any(one.name.endswith(".GeneratedCodeAttribute") for one in member.attributes)
        is_alike = is_real and len(member.parameters) == len(stand_in.parameters)
        if member.id != stand_in.id and not is_alike:
            return False
    return is_declaring_half(stand_in) or not is_declaring_half(member)
