"""What is compared: the call graph of one version of the code, with the effects along it.

It is plain data without absolute paths, so it is cached, and serves wherever the files are put.
"""

from enum import Enum, auto
from typing import Final, TypeAlias

from msgspec import Struct

from purity._base.errors import Notice
from purity._base.vocabulary import Effect

Word: TypeAlias = str
"""An effect that has no kinds, a kind, or `UNKNOWN`."""

UNKNOWN: Final = "unknown"
"""Reaching code that cannot be seen. It may hide any effect, so it is compared like one."""

WRITES: Final = frozenset[Word]((Effect.WRITES_THIS, Effect.WRITES_ARGUMENT))
"""One write is either of these, by how each caller comes to hold the object."""

UNSHARED: Final = WRITES | {Effect.USES_THIS, Effect.FILLS_CACHE}
"""A caller need not have these because its callee has."""


def family_of(word: Word) -> frozenset[Word]:
    """The words by which a callee may know what its caller knows by this one."""
    return WRITES if word in WRITES else frozenset([word])


class Form(Enum):
    MEMBER = auto()
    ENDPOINT = auto()
    LAMBDA = auto()
    """Or a local function. It has no lasting name, so it counts as a part of what leads to it."""


class Site(Struct, frozen=True, array_like=True, gc=False):
    """One way in which a routine comes by some effects."""

    file: str
    """Not always the routine's: a constructor runs the initialisers in each part of its type."""
    line: int
    operation: str
    """One of the routine's `operations`, or empty if what is done has no name."""
    words: frozenset[Word]
    callee: str | None
    """The key of the routine that has the effects, if one has."""
    action: str
    """In words: `calls File.Delete`."""


class Routine(Struct, array_like=True, gc=False):
    """A scanned member, a lambda or an endpoint, joined over all its builds."""

    form: Form
    id: str
    """A member's ID, that of the member around a lambda, or a route."""
    project: str
    file: str
    line: int
    is_shown: bool
    owner: str = ""
    """The key of the member around a lambda."""
    words: set[Word] = set()
    sites: list[Site] = []
    operations: dict[str, int] = {}
    """How often its code names each member, field or effect. Layout and locals do not count."""
    links: set[str] = set()
    """The keys of the routines that it calls, or makes delegates of."""
    may_lack_writes: bool = False
    """Whether the solver may have stopped looking for `WRITES`, having found it never pure."""
    is_unread: bool = False
    """Whether a syntax error, a limit or a bug hides some of what it does."""


class Snapshot(Struct, frozen=True, array_like=True, gc=False):
    routines: dict[str, Routine] = {}
    """By key."""
    declared: frozenset[str] = frozenset()
    """The operations that name something of the scanned code, which an edit can rename."""
    forbidden: frozenset[str] = frozenset()
    """The effects and kinds that make a method impure."""
    notices: tuple[Notice, ...] = ()
