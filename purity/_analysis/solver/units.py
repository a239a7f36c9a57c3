"""The solver's records of procedures, and of those that recurse through each other."""

from dataclasses import dataclass, field
from typing import NamedTuple

from purity._analysis.ir.program import Procedure
from purity._analysis.solver.budget import TOO_LARGE, TOO_RECURSIVE, Grain
from purity._analysis.solver.facts import Facts
from purity._analysis.solver.summary import Summary
from purity._analysis.solver.widening import FULL_PRECISION, Precision
from purity._base.vocabulary import Blocker


@dataclass(slots=True, eq=False)
class Unit:
    """A procedure, and all that is known of it."""

    procedure: Procedure
    entered: int
    lowest: int
    """The earliest unsettled unit that it is known to reach."""
    summary: Summary | None = None
    facts: Facts = field(default_factory=Facts)
    precision: Precision = FULL_PRECISION
    changes: int = 0
    failure: Blocker | None = None
    callers: dict["Unit", None] = field(default_factory=dict)
    left: int = 0
    is_settled: bool = False
    is_running: bool = False
    is_stale: bool = False
    recurses: bool = False
    grain: Grain = Grain.SITES

    @property
    def is_unfinished(self) -> bool:
        """Whether a limit or a crash cut its evaluation short, so that its facts may lack any."""
        blockers = self.facts.blockers
        return bool(self.failure) or TOO_LARGE in blockers or TOO_RECURSIVE in blockers


class Component(NamedTuple):
    """Units that call one another in a cycle, or one unit that is in none.

    Their summaries depend only on their code, the entry, and the summaries of `needs`.
    """

    entry: Unit
    members: list[Unit]
    needs: list[Unit]
    """The other units that its members asked for, in the order of asking."""
