"""The result of a comparison. The JSON output is these same records, field for field."""

from collections.abc import Collection, Iterator
from enum import StrEnum

from msgspec import Struct

from purity._base.errors import Notice
from purity._uses.diff.snapshot import Word


class Direction(StrEnum):
    GAINED = "gained"
    LOST = "lost"


class Status(StrEnum):
    """What became of a member or an endpoint as such."""

    KEPT = "kept"
    RENAMED = "renamed"
    """Or moved to another type, or given other parameters or another route."""
    NEW = "new"
    REMOVED = "removed"


class Subject(Struct, frozen=True, kw_only=True):
    """A member or an endpoint, where it is now or, if it was removed, where it was."""

    id: str
    """A member's ID, or an endpoint's route."""
    project: str
    file: str
    line: int
    status: Status
    was: str | None
    """Its ID or route in the base, if that was another."""
    effects: tuple[Word, ...]
    """Those that it gained or lost by the edit."""


class Link(Struct, frozen=True):
    """One step of a chain: at this line, this member calls the next, or has the effect."""

    member: str
    file: str
    line: int
    action: str


class Edit(Struct, frozen=True, kw_only=True):
    """One place in the code, with all that changed because of it. That of a loss is in the base."""

    change: Direction
    effects: tuple[Word, ...]
    member: str
    """The ID of the member that holds it, or the route of an endpoint."""
    file: str
    line: int
    chain: tuple[Link, ...]
    """From the edit to the first of the effects."""
    members: tuple[Subject, ...]
    endpoints: tuple[Subject, ...]


class Comparison(Struct, frozen=True, kw_only=True):
    base: str
    """As the user named it."""
    edits: tuple[Edit, ...]
    """The gains, then the losses, each by file and line."""
    notices: tuple[Notice, ...]
    """The warnings about the input that the base does not have too."""

    def gains_of(self, wanted: Collection[str]) -> Iterator[Edit]:
        """The edits that bring any of these effects or kinds."""
        for edit in self.edits:
            names = {name for word in edit.effects for name in (word, word.partition(":")[0])}
            if edit.change is Direction.GAINED and not names.isdisjoint(wanted):
                yield edit
