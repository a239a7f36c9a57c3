"""Lists the framework's members with what the table says of calling each."""

from enum import IntEnum

from purity._base.vocabulary import Effect
from purity._csharp.library.conventions import entry_of
from purity._csharp.library.entries import Entry
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Accessibility

_HARMFUL = frozenset((Effect.IO, Effect.LOGS, Effect.WRITES_STATIC))


class Permission(IntEnum):
    """The numbers are those of `prober/Framework.cs`."""

    FORBIDDEN = 0
    """It is unknown, or reaches beyond its operands. It is never called."""
    READS = 1
    WRITES = 2
    VARIES = 3
    """Its result is nondeterministic, so it cannot show whether an object has changed."""


def permissions() -> dict[str, Permission]:
    """Every public method, constructor and accessor, by ID."""
    return {
        member.id: _permission(entry_of(member))
        for type_ in base_library().types()
        for member in type_.all_members
        if isinstance(member, Method)
        and member.accessibility is Accessibility.PUBLIC
        and not member.explicit_interface
    }


def _permission(entry: Entry | None) -> Permission:
    if entry is None or entry.cause or entry.effects & _HARMFUL:
        return Permission.FORBIDDEN
    if "this" in (*entry.writes, *entry.disposes):
        return Permission.WRITES
    return Permission.VARIES if Effect.NONDETERMINISTIC in entry.effects else Permission.READS
