"""What a procedure does whoever calls it, and the traces that explain it.

Facts stay out of the summaries, and so out of their fixpoint. They spread afterwards along the
call graph that solving has discovered.
"""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Final

from msgspec import Struct
from msgspec.structs import astuple

from purity._analysis.ir.instructions import Call, Dispatch, Effects, Rival, Use
from purity._analysis.ir.program import Procedure, Role
from purity._base.vocabulary import Assumption, Blocker, EffectOrKind


class Action(IntEnum):
    CALLS = auto()
    WRITES = auto()
    DISPOSES = auto()
    READS = auto()
    INVOKES = auto()
    PERFORMS = auto()
    IS_BLOCKED = auto()


class Certainty(IntEnum):
    """How sure the solver is that a trace can happen, the surest first. Conditions are ignored."""

    CERTAIN = auto()
    JOINED = auto()
    """One of several overrides or delegates does it, and the procedure's own caller picks which."""
    MAY_BE_UNREACHED = auto()
    """One of several targets does it, and the procedure supplies what may pick another."""
    MAY_BE_NEW = auto()
    """Widening has joined the old object with a new one, which may be the one written."""
    MERGED = auto()
    """The object written may be a new one, since objects were merged to keep within a budget."""
    AMBIGUOUS = auto()
    """Only some of a call's ambiguous candidates do it."""

    def through(self, *, joins: bool, picks: bool) -> Certainty:
        """The certainty in a caller that is a stub of several targets, or may pick among them."""
        if joins and self is Certainty.CERTAIN:
            return Certainty.JOINED
        return Certainty.MAY_BE_UNREACHED if picks and self is Certainty.JOINED else self


def joins_targets(procedure: Procedure) -> bool:
    """Whether it is a stub that stands for several overrides or delegates."""
    if procedure.role is not Role.STUB:
        return False
    calls = (call for call in procedure.instructions if type(call) is Call)
    return sum(call.dispatch is Dispatch.DIRECT for call in calls) > 1


class Trace(Struct, frozen=True, array_like=True, gc=False):
    """The calls that lead to an effect. It has no lines, so moving code leaves it the same."""

    procedure: str
    at: int
    """The number of an instruction, or `HEADING`."""
    action: Action
    subject: str = ""
    next: Trace | None = None
    length: int = 1
    certainty: Certainty = Certainty.CERTAIN

    @property
    def is_in_doubt(self) -> bool:
        """Whether it is no traced effect at all, and makes its procedure unknown."""
        return self.certainty >= Certainty.MERGED

    @property
    def rank(self) -> tuple[Certainty, int]:
        """Orders the traces of one effect: the surest is kept, and of those the shortest."""
        return self.certainty, self.length

    def called_from(
        self, procedure: Procedure, at: int, certainty: Certainty | None = None
    ) -> Trace:
        length, certainty = self.length + 1, certainty or self.certainty
        return Trace(procedure.key, at, Action.CALLS, "", self, length, certainty)


HEADING: Final = -1
"""The instruction number that means the procedure as a whole."""


class Edge(Struct, frozen=True, array_like=True, gc=False):
    """A call, after dispatch."""

    callee: str
    muted: Effects
    on_this: bool
    rival: Rival | None


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    """Where a blocker was met."""

    trace: Trace
    use: Use = Use.CALL
    exposes: frozenset[int] = frozenset()
    """The parameters that unseen code is handed, and `STATIC_STATE`."""


STATIC_STATE: Final = -1
"""The parameter number that means all static fields."""
UNNAMED: Final = ""
"""The key for the fields, static or not, that a summary has merged or has lost track of."""


class Facts(Struct, array_like=True, gc=False):
    """What a procedure does whoever calls it.

    Its sets are `dict`s: most are empty, and an empty `dict` is a third of the size of a `set`.
    """

    calls: dict[Edge, int] = {}
    """Each call, with the number of the first instruction that makes it."""
    effects: dict[EffectOrKind, Trace] = {}
    blockers: dict[Blocker, Sighting] = {}
    assumptions: dict[Assumption, None] = {}
    statics_read: dict[str, int] = {}
    statics_written: dict[str, Trace] = {}
    statics_doubted: dict[str, None] = {}
    """The statics that it may write. That is no traced effect, but they are no constants."""
    fields_read: dict[str, None] = {}
    """Here and in the next two, the fields are of objects that existed before the call."""
    fields_assigned: dict[str, None] = {}
    fields_written_through: dict[str, None] = {}
    """The fields that lead to a changed object. `UNNAMED` stands for those that its path lacks."""
    fields_shared: dict[str, None] = {}
    """The fields that were given an object that existed before the call."""
    sharing_calls: dict[str, None] = {}
    """The callees that are handed anything that existed before the call, even in a new object."""
    picking_calls: dict[str, None] = {}
    """The callees that are handed a new object or a scanned type, which may pick an override."""
    fills: dict[str, Facts] = {}
    """For each would-be cache that it fills, what it does besides if that proves to be none."""

    def joined(self, other: Facts) -> Facts:
        """Where both have a trace of something, this one's is kept."""
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Facts(*[mine | theirs | mine if theirs else mine for mine, theirs in pairs])

    def remember(self, earlier: Facts) -> None:
        """Keeps what an earlier evaluation reached through objects that callees have forgotten."""
        self.calls |= earlier.calls | self.calls
        self.blockers |= earlier.blockers | self.blockers
        self.statics_written |= earlier.statics_written | self.statics_written
        self.fills |= earlier.fills | self.fills
