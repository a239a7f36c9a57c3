"""What packs can tell the binder about members that have no symbol."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Type


class Advice(Struct, frozen=True):
    """A pack's line that fits a missing member."""

    pack: str
    member: str
    """Its full name, as the line has it."""
    clauses: tuple[str, ...]
    is_vouched: bool = False
    """Whether the member does nothing else."""
    names_type: bool = False
    """Whether the line's section has the type's name, and not just a wildcard for it."""
    names_member: bool = False
    result: Type | None = None


class Adviser(Protocol):
    def covers(self, namespace: str) -> bool:
        """Whether a namespace belongs to a pack's library."""

    def describes(self, type_name: str) -> bool:
        """Whether some section speaks of the type."""

    def on_name(
        self,
        owner: str,
        member: str,
        argument_types: Sequence[Type | None],
        type_arguments: Sequence[Type],
    ) -> Advice | None:
        """The names are those of documentation IDs."""

    def on_overloads(self, methods: Sequence[Method]) -> Advice | None:
        """What they all do, and so what another overload of theirs is taken to do."""
