"""What solving has found of each procedure. A later solution may share these, so none changes."""

from msgspec import Struct

from purity._analysis.ir.program import Procedure
from purity._analysis.solver.budget import TOO_LARGE, TOO_RECURSIVE
from purity._analysis.solver.facts import Facts
from purity._analysis.solver.lookups import Topic
from purity._analysis.solver.summary import Summary
from purity._base.vocabulary import Blocker


class Unit(Struct, frozen=True, eq=False, gc=False):
    procedure: Procedure
    summary: Summary
    facts: Facts
    failure: Blocker | None = None
    is_abridged: bool = False
    """Whether it has forgotten new objects, so that it or a caller may miss a call through one."""

    @property
    def is_unfinished(self) -> bool:
        """Whether a limit or a crash cut its evaluation short, so that its facts may lack any."""
        blockers = self.facts.blockers
        return bool(self.failure) or TOO_LARGE in blockers or TOO_RECURSIVE in blockers

    def is_like(self, other: "Unit") -> bool:
        """Whether two solutions found the same of it. If it is unfinished, its code counts too."""
        is_same = self.facts == other.facts and not (self.is_unfinished or other.is_unfinished)
        return is_same and self.summary.is_twin_of(other.summary)


class Component(Struct, frozen=True, array_like=True, gc=False):
    """The keys of units that call one another in a cycle, or of one unit that is in none.

    Their summaries depend only on their code, and on the other three fields.
    """

    members: tuple[str, ...]
    entry: str
    """The member that the search met first."""
    needs: tuple[str, ...]
    """The other units that its members asked for, in the order of asking."""
    topics: tuple[Topic, ...]
