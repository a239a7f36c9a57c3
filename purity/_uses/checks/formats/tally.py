"""The line that sums up a check."""

from purity._project.settings.model import Severity
from purity._uses.checks.findings import Outcome
from purity._uses.reports.text import counted


def tally(outcome: Outcome) -> str:
    counts = [counted(outcome.count(Severity.WARNING), "finding")]
    counts += [counted(notes, "note")] if (notes := outcome.count(Severity.NOTE)) else []
    counts += [f"{outcome.baselined:,} in the baseline"] if outcome.baselined else []
    counts += [f"{outcome.ignored:,} ignored"] if outcome.ignored else []
    return ", ".join(counts)
