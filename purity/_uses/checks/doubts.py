"""Says when a traced effect should not fail a build.

Either the solver is not certain of it, or it is only locking or lazy initialisation.
"""

from collections.abc import Sequence
from typing import Final

from purity._analysis.solver.facts import Certainty
from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect
from purity._uses.checks.probes import CHANGES

_OF_FIRST_USE: Final = (*CHANGES, Effect.RAISES_EVENT)
"""To initialise an object may also be to announce its changes."""
_DOUBTS: Final = {
    Certainty.MAY_BE_UNREACHED: "that code may never be reached",
    Certainty.MAY_BE_NEW: "the object may be a new one",
}


def doubt_about(effect: Effect, chain: Sequence[Step]) -> str | None:
    """The reason in words, if there is one. The chain is that of a whole member."""
    if any(step.is_locking for step in chain):
        return "that is only a lock"
    return doubt_about_part(effect, chain)


def doubt_about_part(effect: Effect, chain: Sequence[Step]) -> str | None:
    """The same for an expression, which need not release a lock that it takes."""
    if effect in _OF_FIRST_USE and any(step.is_lazy for step in chain):
        return "that may be only a cache"
    return _DOUBTS.get(chain[0].certainty)
