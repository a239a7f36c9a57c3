"""What a procedure does whoever calls it, and the traces that explain it.

Facts stay out of the summaries, and so out of their fixpoint. They spread afterwards along the
call graph that solving has discovered.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final, NamedTuple

from purity._ir.instructions import Effects, Rival, Use
from purity._ir.program import Procedure
from purity._vocabulary import Assumption, Blocker, Effect


class Action(Enum):
    CALLS = auto()
    WRITES = auto()
    DISPOSES = auto()
    READS = auto()
    INVOKES = auto()
    PERFORMS = auto()
    IS_BLOCKED = auto()


class Trace(NamedTuple):
    """A chain of calls that ends in a deed."""

    procedure: Procedure
    line: int
    action: Action
    subject: str = ""
    next: Trace | None = None
    length: int = 1

    def called_from(self, procedure: Procedure, line: int) -> Trace:
        return Trace(procedure, line, Action.CALLS, "", self, self.length + 1)


class Edge(NamedTuple):
    """A call, after dispatch."""

    callee: str
    muted: Effects
    on_this: bool
    rival: Rival | None


class Sighting(NamedTuple):
    """Where a blocker was met."""

    trace: Trace
    use: Use = Use.CALL
    exposes: frozenset[int] = frozenset()
    """The parameters that unseen code is handed, and `STATIC_STATE`."""


STATIC_STATE: Final = -1
"""Stands among the numbers of parameters for all static fields."""


@dataclass(slots=True)
class Facts:
    calls: dict[Edge, int] = field(default_factory=dict)
    """With the line of the first."""
    effects: dict[Effect, Trace] = field(default_factory=dict)
    blockers: dict[Blocker, Sighting] = field(default_factory=dict)
    assumptions: set[Assumption] = field(default_factory=set)
    statics_read: dict[str, int] = field(default_factory=dict)
    statics_written: dict[str, Trace] = field(default_factory=dict)
    fields_read: set[str] = field(default_factory=set)
    """Of objects that existed before the call, as are the next two."""
    fields_assigned: set[str] = field(default_factory=set)
    fields_written_through: set[str] = field(default_factory=set)
    """Those that lead to an object that was changed."""
    fields_shared: set[str] = field(default_factory=set)
    """Those that were given an object that existed before the call."""
    statics_kept: set[tuple[str, str]] = field(default_factory=set)
    """Pairs of a static field, and a field that was given its object."""
    sharing_calls: set[str] = field(default_factory=set)
    """The callees that are handed anything that existed before the call."""
