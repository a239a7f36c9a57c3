"""Says when a traced effect is too thin a ground on which to fail a build.

The solver says how certain each effect is. Two idioms are certain effects, and yet no mistakes.
"""

import re
from collections.abc import Sequence
from typing import Final

from purity._analysis.solver.facts import Certainty
from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect
from purity._uses.checks.laziness import CodeOf, is_lazy
from purity._uses.checks.probes import CHANGES
from purity._uses.reports.names import full_name

_DOUBTS: Final = {
    Certainty.MAY_BE_UNREACHED: "that code may never be reached",
    Certainty.MAY_BE_NEW: "the object may be a new one",
}
_LOCKING: Final = re.compile(
    r"System\.Threading\.(?:Monitor|Mutex|Lock|SpinLock|Semaphore\w*|ReaderWriterLock\w*|WaitHandle)"
    r"\.(?:(?:Try)?Enter|Exit|Acquire|Release|Wait|Scope\.)\w*"
)


def doubt_about(effect: Effect, chain: Sequence[Step], code_of: CodeOf) -> str | None:
    """The reason in words, if there is one. The chain is that of a whole member."""
    if any(not step.file and _LOCKING.fullmatch(full_name(step.member)) for step in chain):
        return "that is only a lock"
    return doubt_about_part(effect, chain, code_of)


def doubt_about_part(effect: Effect, chain: Sequence[Step], code_of: CodeOf) -> str | None:
    """The same for an expression, which need not release a lock that it takes."""
    if effect in CHANGES and is_lazy(chain, code_of):
        return "that may be only a cache"
    return _DOUBTS.get(chain[0].certainty)
