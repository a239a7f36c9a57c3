"""Counts the steps of an evaluation, and says how it economises once it has taken too many.

Steps are counted, and never seconds, so that a scan gives the same answer on every machine.
"""

from enum import IntEnum, auto
from typing import Final, NamedTuple

from purity._analysis.ir.program import Procedure
from purity._analysis.solver import limits
from purity._base.vocabulary import Blocker, Cause

TOO_LARGE: Final = Blocker(Cause.LIMIT, "a method with too many objects to tell apart")
MERGED_WRITE: Final = Blocker(Cause.LIMIT, "a write to one of many merged objects")
TOO_RECURSIVE: Final = Blocker(Cause.LIMIT, "a recursion that settled too slowly")
BULK: Final = 8
"""How many nodes are copied from set to set in the time that it takes to visit one."""


class Grain(IntEnum):
    """How finely an evaluation tells new objects apart. The next is tried if one is too dear."""

    SITES = auto()
    """Each instruction has objects of its own."""
    TYPES = auto()
    """The objects of one type are one, whichever instruction makes them."""
    KINDS = auto()
    """All scanned objects are one, and no callee is asked to defer its calls."""
    NONE = auto()
    """New objects are not followed, so the procedure is unknown unless it is impure."""


class OverBudgetError(Exception):
    """An evaluation has taken all the steps that it may."""


class Budget:
    """A step is one node visited, or `BULK` nodes copied."""

    __slots__ = ("_allowed", "spent")

    def __init__(self, procedure: Procedure, grain: Grain) -> None:
        self.spent = 0
        # Merging by type loses little, so a long method is quick to resort to it.
        rate = limits.STEPS_PER_INSTRUCTION * grain**2
        self._allowed = limits.STEPS_PER_EVALUATION + rate * len(procedure.instructions)

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._allowed:
            raise OverBudgetError


class Account(NamedTuple):
    """Running totals of the steps that some procedures may take between them, and have taken."""

    allowed: int = 0
    spent: int = 0

    def joined_by(self, procedure: Procedure) -> "Account":
        size = len(procedure.instructions) + 1
        return Account(self.allowed + limits.SHARED_STEPS_PER_INSTRUCTION * size, self.spent)

    def charged(self, steps: int) -> "Account":
        return Account(self.allowed, self.spent + steps)

    def overdraft_since(self, opening: "Account") -> int:
        """How many times the procedures that have joined since then have spent their budget."""
        allowed = limits.STEPS_PER_COMPONENT + self.allowed - opening.allowed
        return (self.spent - opening.spent) // allowed
