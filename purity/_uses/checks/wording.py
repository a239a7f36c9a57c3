"""The phrases that several rules share."""

from collections.abc import Sequence
from typing import Final

from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect
from purity._uses.reports.names import short_name

_REMEDIES: Final = {
    Effect.USES_THIS: "make it static, and pass in what it needs",
    Effect.WRITES_THIS: "return a new value instead of changing this one",
    Effect.WRITES_ARGUMENT: "work on a copy of the argument",
    Effect.WRITES_STATIC: "keep that state in a local variable",
    Effect.READS_STATIC: "take that state as a parameter",
    Effect.IO: "leave the input and output to the caller",
    Effect.LOGS: 'leave the logging to the caller, or set allow = ["logs"]',
    Effect.NONDETERMINISTIC: "take what varies as a parameter",
    Effect.READS_CULTURE: "pass a culture or a StringComparison",
    Effect.THROWS: "return the failure instead of throwing it",
    Effect.RAISES_EVENT: "let the caller raise the event",
    Effect.FILLS_CACHE: "compute the value each time",
}


def remedy(effect: Effect) -> str:
    return _REMEDIES[effect]


def guilty_step(chain: Sequence[Step]) -> Step:
    """The last in scanned code, since nobody can mend a library."""
    return next((each for each in reversed(chain) if each.file), chain[-1])


def deed(chain: Sequence[Step]) -> str:
    step = guilty_step(chain)
    return f"{short_name(step.member)} {step.action}"
